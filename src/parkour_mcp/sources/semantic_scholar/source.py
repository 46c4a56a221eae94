"""The `semantic_scholar` tool, and the site's paper and author URLs."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import partial
from typing import Any, Literal

from pydantic import Field

from parkour_mcp.document import Builder, Document
from parkour_mcp.envelope import Front, NextCall, Reply, echo, ident, joined, link, say
from parkour_mcp.errors import BadInput, NotConfigured, UnexpectedShape
from parkour_mcp.memo import Memo
from parkour_mcp.net.probe import Probe
from parkour_mcp.net.service import Credential
from parkour_mcp.net.urls import host_of, is_web
from parkour_mcp.scholar.identifiers import pmc_url
from parkour_mcp.scholar.work import Work
from parkour_mcp.settings import Setting
from parkour_mcp.sources.base import Ask, Citable, Context, Handover, Route, Source
from parkour_mcp.sources.common.papers import present
from parkour_mcp.sources.semantic_scholar import lists, names
from parkour_mcp.sources.semantic_scholar.api import HOST, NAME, GraphApi, S2Paper
from parkour_mcp.toolspec import Arguments, Delegate, Tool

TOOL = "semantic_scholar"
_ACCEPTED = "S2_ACCEPT_TOS"
MAX_LIMIT = 100
MAX_SNIPPETS = 1000

_PAPER_FIELDS = (
    f"{lists.HIT_FIELDS},abstract,publicationDate,publicationTypes,journal,"
    "influentialCitationCount,referenceCount,fieldsOfStudy,openAccessPdf"
)
_UNUSED = {"paper": ("fields", "offset", "paper_id"), "snippets": ("fields", "offset")}
_DESCRIPTION = (
    "Find papers in any field on Semantic Scholar, follow references and citations, look up"
    " authors, or search body text (snippets)."
    " An opened paper is retraction-checked and shelved."
)


class ScholarArguments(Arguments):
    action: Literal[
        "search", "paper", "references", "citations", "author_search", "author", "snippets"
    ] = Field(description="What to do")
    query: str = Field(
        max_length=2000,
        description="Keywords or a name; a paper (S2 id or URL, DOI, ARXIV:…, PMID:…, CorpusId:…);"
        " an author id",
    )
    limit: int = Field(10, description="Results, up to 100")
    offset: int = Field(0, ge=0, description="Results to skip")
    fields: str | None = Field(None, description="API fields for a list, such as title,abstract")
    paper_id: str | None = Field(None, description="Confine snippets to this paper")


class SemanticScholar(Source):
    declares = (
        Setting(
            "S2_API_KEY",
            "Takes Semantic Scholar requests out of the shared anonymous pool.",
            secret=True,
            label="Semantic Scholar API key",
        ),
        Setting(
            _ACCEPTED,
            "`1` accepts Semantic Scholar's API licence and turns on its tool and URLs."
            " So does a file named `s2_accept_tos`.",
            label="Accept https://www.semanticscholar.org/product/api/license",
            kind="boolean",
        ),
    )

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._graph = GraphApi(context)
        self._papers: Memo[S2Paper] = Memo(context.clock)
        # Either will do: a client's settings form sends "false" for a box that nobody touched.
        self._on = self.settings.switch(_ACCEPTED) or os.path.exists(
            self.settings.key_file(_ACCEPTED)
        )

    def tools(self) -> Sequence[Tool[Any]]:
        advice = say("accept its API licence with S2_ACCEPT_TOS=1")
        off = None if self._on else NotConfigured(say("the Semantic Scholar tool is off"), advice)
        return [
            Tool(TOOL, "SemanticScholar", _DESCRIPTION, ScholarArguments, self._run, why_off=off)
        ]

    def probes(self) -> Sequence[Probe]:
        key = self.settings.key("S2_API_KEY")
        credential = Credential((HOST,), key, "x-api-key") if key else None
        url = f"https://{HOST}/graph/v1/paper/DOI:10.1371/journal.pone.0033693?fields=title"
        return [Probe("Semantic Scholar", url, b'"paperId"', {}, credential)] if self._on else []

    def route(self, ask: Ask) -> Route | None:
        """The site's own pages need JavaScript, so there is no falling back on them."""
        if not self._on or ask.host not in names.HOSTS:
            return None
        if paper := names.paper_at(ask.path):
            load = partial(self._paper, paper, ask)
            return Route(f"s2:{paper}:{ask.targeted}", load, "", fallback=False)
        if author := names.author_id(f"{names.SITE}{ask.path}"):
            return Route(f"s2:author:{author}", partial(self._author, author), "", fallback=False)
        return None

    async def _paper(self, name: str, ask: Ask) -> Citable | Handover:
        paper = None if ask.refresh else self._papers.get(name)
        if paper is None:
            path = f"paper/{names.paper_path(name)}"
            paper = await self._graph.get(path, S2Paper, fields=_PAPER_FIELDS)
            if not paper.title:
                raise UnexpectedShape(NAME, "The paper has no title.")
            self._papers.put(name, paper)
        work = paper.full_work()
        text = _full_text(paper, work)
        if ask.targeted and text:
            return Handover(text, work=work)
        front = Front(api=NAME, full_text=link(text) if text else None)
        if ask.targeted:
            front += Front(info=say("no open full text is known, so this is only the record"))
        if own := ident(paper.paper_id, "[0-9a-f]{40}"):
            call = NextCall(TOOL, action=say("citations"), query=own)
            front += Front(see_also=say("{}, or its references likewise", call))
        fields = (
            ("Citations", paper.citation_count),
            ("Influential citations", paper.influential_citation_count),
            ("References", paper.reference_count),
            ("Fields", ", ".join(paper.fields_of_study)),
        )
        return await present(self.context, work, front, fields=fields)

    async def _author(self, number: str) -> Document:
        again = NextCall(TOOL, action=say("author"), query=echo(number))
        reply = await lists.author(self._graph, number, lists.ListPart(again))
        builder = Builder()
        builder.text(reply.body)
        return builder.build(reply.front)

    async def _run(self, given: ScholarArguments) -> Reply | Delegate:
        if not given.query.strip():
            raise BadInput(say("query is empty"), say("give keywords, a name or an id"))
        unused = [echo(n) for n in _UNUSED.get(given.action, ("paper_id",)) if getattr(given, n)]
        front = Front(warning=say("ignored by this action: {}", joined(unused)) if unused else None)
        if given.action == "paper":
            return Delegate({"url": names.paper_url(_paper_id(given.query))}, front)
        return (await self._list(given)).plus(Front(query=echo(given.query)) + front)

    async def _list(self, given: ScholarArguments) -> Reply:
        graph, query, window = self._graph, given.query.strip(), _window(given)
        match given.action:
            case "search":
                return await lists.search(graph, query, window)
            case "author_search":
                return await lists.author_search(graph, query, window)
            case "author":
                return await lists.author(graph, _author_id(query), window)
            case "snippets":
                paper = _paper_id(given.paper_id) if given.paper_id else None
                return await lists.snippets(
                    graph, query, paper, min(max(given.limit, 1), MAX_SNIPPETS)
                )
        return await lists.linked(graph, _paper_id(query), given.action, window)


def _full_text(paper: S2Paper, work: Work) -> str | None:
    """Sources that give real sections come before a PDF, whose URL can be a landing page."""
    if work.arxiv:
        return f"https://arxiv.org/pdf/{work.arxiv}"
    if work.pmcid:
        return pmc_url(work.pmcid)
    url = paper.open_access_pdf.url
    return url if is_web(url) and host_of(url) not in names.HOSTS else None


def _window(given: ScholarArguments) -> lists.ListPart:
    limit = min(max(given.limit, 1), MAX_LIMIT)
    fields = "".join((given.fields or "").split())
    again = NextCall(
        TOOL,
        action=echo(given.action),
        query=echo(given.query),
        limit=limit if "limit" in given.model_fields_set else None,
        fields=echo(fields) if fields else None,
    )
    return lists.ListPart(again, limit, given.offset, fields)


def _paper_id(text: str) -> str:
    if paper := names.paper_id(text):
        return paper
    search = NextCall(TOOL, action=say("search"), query=echo(text))
    hint = say("give an S2 id or URL, a DOI, ARXIV:…, PMID:… or CorpusId:…; or {}", search)
    raise BadInput(say("{} is not a paper id", echo(text)), hint)


def _author_id(text: str) -> str:
    if author := names.author_id(text):
        return author
    search = NextCall(TOOL, action=say("author_search"), query=echo(text))
    raise BadInput(say("{} is not an author id", echo(text)), say("find it with {}", search))
