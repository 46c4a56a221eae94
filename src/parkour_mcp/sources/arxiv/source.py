"""arXiv's URLs and its tool."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from functools import partial
from typing import Any
from urllib.parse import unquote

from parkour_mcp.envelope import OUTLINE, Front, NextCall, Reply, echo, link, say
from parkour_mcp.errors import BadInput, NotFound, ParkourError
from parkour_mcp.net.probe import Probe
from parkour_mcp.scholar.identifiers import (
    ARXIV_DOI,
    Identifier,
    Scheme,
    arxiv_url,
    normalise_doi,
    split_arxiv,
)
from parkour_mcp.scholar.matching import TitleIndex
from parkour_mcp.scholar.work import Work, WorkKind
from parkour_mcp.sources.arxiv.api import TOOL, ArxivApi
from parkour_mcp.sources.arxiv.feed import ArxivPaper
from parkour_mcp.sources.arxiv.search import ArxivArguments, search
from parkour_mcp.sources.base import Ask, Citable, Context, Handover, Route, Source
from parkour_mcp.sources.common.attempts import attempt_within
from parkour_mcp.sources.common.papers import present
from parkour_mcp.toolspec import Delegate, Tool

_HOSTS = ("arxiv.org", "www.arxiv.org", "export.arxiv.org")
_SITE = "https://arxiv.org"
_RECORD_WAIT = 15.0  # the text does not wait longer for the API, which often stalls
_DESCRIPTION = (
    "Search arXiv, open a paper (record, abstract, where its full text is), or list a category's"
    " newest papers. Search fields: ti: au: abs: cat: co: jr: all:, with AND, OR, ANDNOT and"
    ' "phrases".'
)


class Arxiv(Source):
    advertised = "arXiv"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._api = ArxivApi(context)

    def tools(self) -> Sequence[Tool[Any]]:
        return [Tool(TOOL, "ArXiv", _DESCRIPTION, ArxivArguments, self._run)]

    def probes(self) -> Sequence[Probe]:
        return [
            Probe("arXiv", "https://export.arxiv.org/api/query?id_list=quant-ph/0201082", b"<entry")
        ]

    def route(self, ask: Ask) -> Route | None:
        named = split_arxiv("arxiv.org" + unquote(ask.path)) if ask.host in _HOSTS else None
        if named is None:
            return None
        name, version = named
        form = _insisted_on(ask)
        if form or ask.targeted or ask.fragment:
            load = partial(self._full_text, name, version, form, ask.refresh)
            return Route(f"arxiv:text:{form}:{name}{version}", load, fallback=False)
        return Route(f"arxiv:{name}{version}", partial(self._record, name, version, ask.refresh))

    async def look_up(self, identifier: Identifier) -> Work | None:
        if identifier.scheme is not Scheme.ARXIV:
            return None
        return (await self._api.paper(identifier.value)).work

    async def prepare(self, identifiers: Sequence[Identifier]) -> None:
        await self._api.prefetch([name for scheme, name in identifiers if scheme is Scheme.ARXIV])

    def title_indexes(self) -> Sequence[TitleIndex]:
        return [TitleIndex("arXiv", self._api.titled)]

    async def _run(self, given: ArxivArguments) -> Reply | Delegate:
        if not given.query.strip():
            raise BadInput(say("query is empty"), say("give words, a paper's id or a category"))
        if given.action != "paper":
            return await search(self._api, given)
        named = split_arxiv(normalise_doi(given.query).removeprefix(ARXIV_DOI) or given.query)
        if named is None:
            instead = NextCall(TOOL, action=say("search"), query=echo(given.query))
            hint = say("ids look like 1706.03762 or hep-th/9711200; for a title: {}", instead)
            raise BadInput(say("{} is not an arXiv id", echo(given.query)), hint)
        return Delegate({"url": arxiv_url("".join(named))})

    async def _record(self, name: str, version: str, refresh: bool) -> Citable:
        paper = await self._api.paper(name, version, refresh)
        where, _ = await asyncio.gather(self._where(paper), self.context.crossref.check(paper.work))
        api = say("DataCite (the arXiv API failed)") if paper.from_datacite else say("arXiv")
        revised = f"{paper.version}, of {paper.updated}" if paper.updated else paper.version
        fields = [
            ("Version", revised if version else f"{revised} (the latest)" if revised else ""),
            ("Categories", ", ".join(paper.categories)),
            ("Comment", paper.comment),
            ("Journal reference", paper.journal),
        ]
        front = Front(api=api) + _doubt(paper) + where
        return await present(self.context, paper.work, front, fields=fields)

    async def _where(self, paper: ArxivPaper) -> Front:
        if paper.work.retraction:
            return Front(info=say("a withdrawn version has no text; earlier versions keep theirs"))
        has_html = await self._api.has_html(paper.name)
        url = f"{_SITE}/html/{paper.name}" if has_html else f"{_SITE}/pdf/{paper.name}?download=1"
        return Front(
            full_text=link(url),
            info=say("whether it has an HTML version was not checked")
            if has_html is None
            else None,
            hint=say(
                "this is the record alone; for the text: {}", NextCall(OUTLINE, url=link(url))
            ),
        )

    async def _full_text(
        self, name: str, version: str, form: str | None, refresh: bool
    ) -> Citable | Handover:
        """In the `form` that the URL insists on, else in the best."""
        asked, front = name + version, Front()
        if form == "html" and await self._api.has_html(asked) is False:
            form, front = "pdf", Front(info=say("arXiv has no HTML version, so this is the PDF"))
        try:
            paper = await self._paper_if_there(name, version, refresh)
        except NotFound:
            if form != "html":
                raise
            paper = None  # the API lags behind the site
        if paper and paper.work.retraction and form != "html":
            return await self._record(name, version, refresh=False)
        if form is None:
            asked = paper.name if paper else asked
            form = "html" if await self._api.has_html(asked) else "pdf"
        front += (
            _doubt(paper) if paper else Front(warning=say("arXiv's record of it was not checked"))
        )
        work = paper.work if paper else Work("", WorkKind.PREPRINT, doi=ARXIV_DOI + name)
        return Handover(f"{_SITE}/{form}/{asked}", front, work, plain=True)

    async def _paper_if_there(self, name: str, version: str, refresh: bool) -> ArxivPaper | None:
        """None if the API fails: the text can be read without it."""
        paper = await attempt_within(self._api.paper(name, version, refresh), _RECORD_WAIT)
        if isinstance(paper, NotFound):
            raise paper
        return None if isinstance(paper, ParkourError) else paper


def _doubt(paper: ArxivPaper) -> Front:
    said = say(
        "may be withdrawn: its comment mentions a withdrawal, and its page could not be read"
    )
    return Front(warning=said if paper.work.caveat else None)


def _insisted_on(ask: Ask) -> str | None:
    """A bare PDF URL gives the record, so `full_text` marks the one that gives the file."""
    if "download" in ask.query or ask.fragment.startswith("page="):
        return "pdf"
    return "html" if ask.path.lower().startswith("/html/") else None
