"""The actions that answer with a list. Listing a paper neither checks nor shelves it."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from parkour_mcp.calls import optional
from parkour_mcp.envelope import Front, NextCall, Reply, Safe, say
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.errors import BadInput
from parkour_mcp.sources.common.listing import listing
from parkour_mcp.sources.common.papers import work_row
from parkour_mcp.sources.semantic_scholar.api import (
    NAME,
    Batch,
    Citation,
    GraphApi,
    S2Author,
    S2Hit,
    S2Model,
    Snippet,
)
from parkour_mcp.sources.semantic_scholar.names import paper_path

T = TypeVar("T")

HIT_FIELDS = "title,authors,year,venue,citationCount,externalIds"
_CITATION_FIELDS = f"{HIT_FIELDS},isInfluential,contexts"
_PERSON_FIELDS = "name,affiliations,homepage,paperCount,citationCount,hIndex"
_SEARCH_DEPTH = 999


@dataclass(frozen=True)
class ListPart:
    """The part of a list that is wanted, and the call that asked for it."""

    again: NextCall
    limit: int = 10
    offset: int = 0
    fields: str = ""

    async def load(
        self,
        graph: GraphApi,
        path: str,
        shape: type[Batch[T]],
        fields: str,
        query: str | None = None,
    ) -> Batch[T]:
        fields = self.fields or fields
        words = query and re.sub("[-\u2010-\u2013]", " ", query)  # hyphenated, they match nothing
        return await graph.get(
            path, shape, query=words, fields=fields, offset=self.offset, limit=self.limit
        )

    def show(self, page: Batch[T], row: Callable[[int, T], str], empty: Safe) -> Reply:
        items = (page.data or [])[: self.limit]
        rows = [row(number, item) for number, item in enumerate(items, self.offset + 1)]
        end = self.offset + len(rows)
        more = self.again.but(offset=end) if page.next or page.data != items else None
        front = Front(api=NAME, total=page.total)
        empty = say("the list ends before this offset") if self.offset else empty
        return listing(rows, front, empty=empty, more=more, skipped=self.offset)


async def search(graph: GraphApi, query: str, window: ListPart) -> Reply:
    if window.offset >= _SEARCH_DEPTH:
        cause = say("only a search's first {} results can be listed", _SEARCH_DEPTH)
        raise BadInput(cause, say("add words to narrow it"))
    window = replace(window, limit=min(window.limit, _SEARCH_DEPTH - window.offset))
    page = await window.load(graph, "paper/search", Batch[S2Hit], HIT_FIELDS, query)
    if window.offset + window.limit >= _SEARCH_DEPTH:
        page = page.model_copy(update={"next": None})
    return window.show(page, _paper_row, say("use fewer or other words; there are no operators"))


async def linked(graph: GraphApi, paper: str, relation: str, window: ListPart) -> Reply:
    """`relation` is `references` or `citations`."""
    path = f"paper/{paper_path(paper)}/{relation}"
    page = await window.load(graph, path, Batch[Citation], _CITATION_FIELDS)
    if page.data is None and relation == "references":
        info = say("the publisher withholds this paper's references; it may well have some")
        return Reply(Front(api=NAME, info=info, hint=say("read them in the paper's full text")))
    return window.show(page, _citation_row, say("Semantic Scholar may not have indexed them yet"))


async def author_search(graph: GraphApi, query: str, window: ListPart) -> Reply:
    page = await window.load(graph, "author/search", Batch[S2Author], _PERSON_FIELDS, query)
    reply = window.show(
        page, lambda n, each: f"{n}. {_profile(each)}", say("try the surname alone")
    )
    split = say("one person is often split across several ids")
    return reply.plus(Front(note=split if len(page.data or ()) > 1 else None))


async def author(graph: GraphApi, number: str, window: ListPart) -> Reply:
    person = await graph.get(f"author/{number}", S2Author, fields=window.fields or _PERSON_FIELDS)
    window = replace(window, fields="")
    page = await optional(window.load(graph, f"author/{number}/papers", Batch[S2Hit], HIT_FIELDS))
    if page is None:
        warning = say("the papers could not be loaded; try again with {}", window.again)
        return Reply(Front(api=NAME, warning=warning), _profile(person))
    papers = window.show(page, _paper_row, say("look for another id with author_search"))
    return Reply(papers.front, f"{_profile(person)}\n\n{papers.body}")


async def snippets(graph: GraphApi, query: str, paper: str | None, limit: int) -> Reply:
    page = await graph.get(
        "snippet/search", Batch[Snippet], query=query, limit=limit, paperIds=paper
    )
    rows = [_snippet_row(number, each) for number, each in enumerate((page.data or [])[:limit], 1)]
    empty = say("use other words; only the text of open-access papers is indexed")
    return listing(rows, Front(api=NAME), empty=empty)


def _paper_row(number: int, hit: S2Hit, *facts: str, excerpt: str = "") -> str:
    cited = "" if hit.citation_count is None else f"cited by {hit.citation_count}"
    unresolved = "" if hit.paper_id else "not matched to a paper"
    return work_row(number, hit.work(), cited, unresolved, *facts, excerpt=excerpt) + _extras(hit)


def _citation_row(number: int, citation: Citation) -> str:
    context = f"Context: {citation.contexts[0]}" if citation.contexts else ""
    weight = "influential" if citation.is_influential else ""
    return _paper_row(number, citation.paper, weight, excerpt=context) + _extras(citation)


def _snippet_row(number: int, found: Snippet) -> str:
    paper, passage = found.paper, found.snippet
    facts = (
        paper.corpus_id and f"CorpusId:{paper.corpus_id}",
        passage.section or passage.snippet_kind,
    )
    lines = (f"{number}. {paper.title}", " · ".join(filter(None, facts)), passage.text)
    return "\n   ".join(one_line(line) for line in lines if line)


def _profile(person: S2Author) -> str:
    counts = {
        "papers": person.paper_count,
        "citations": person.citation_count,
        "h-index": person.h_index,
    }
    facts = (
        person.name,
        person.author_id and f"id {person.author_id}",
        "; ".join(person.affiliations),
        *(f"{label} {count}" for label, count in counts.items() if count is not None),
        person.homepage,
    )
    return " · ".join(one_line(fact, 200) for fact in facts if fact) + _extras(person)


def _extras(item: S2Model) -> str:
    """What `fields` asked for beyond the usual row."""
    values = {
        name: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        for name, value in (item.model_extra or {}).items()
        if value not in ("", [], {})
    }
    return "".join(f"\n   {one_line(f'{name}: {text}', 3000)}" for name, text in values.items())
