"""The indexes that can answer each question, the best first."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from functools import partial
from typing import NamedTuple

from parkour_mcp.clock import DAY
from parkour_mcp.envelope import Safe, say
from parkour_mcp.errors import NotFound
from parkour_mcp.memo import Memo
from parkour_mcp.scholar.crossref import CROSSREF
from parkour_mcp.scholar.hits import Filters, Listings
from parkour_mcp.scholar.identifiers import ARXIV_DOI, RFC_DOI, Identifier, Scheme
from parkour_mcp.scholar.openalex import OPENALEX
from parkour_mcp.sources.base import Context
from parkour_mcp.sources.pubmed.europe import QUERIES
from parkour_mcp.sources.pubmed.record import EUROPE
from parkour_mcp.tools.papers import crossref, europe

_LIFE_SCIENCES = say("Europe PMC covers the life sciences alone")
_MOST_CITED = say("the most cited come first")
_INDEXED_ONLY = say("the most cited come first; works that OpenAlex lacks are left out")


class Index(NamedTuple):
    name: Safe
    page: Callable[[int], Awaitable[Listings]]
    """By its number, from 1."""
    limits: Safe | None = None


class Indexes:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._openalex = context.openalex
        self._keys: Memo[str] = Memo(context.clock)

    def for_search(self, query: str, filters: Filters) -> list[Index]:
        """Crossref does not know what is open."""
        asked = (self._context, query, filters)
        by_crossref = Index(CROSSREF.name, partial(crossref.search, *asked))
        return [
            Index(OPENALEX.name, partial(self._openalex.search, query, filters)),
            *([] if filters.open_only else [by_crossref]),
            Index(EUROPE.name, partial(europe.search, *asked), _LIFE_SCIENCES),
        ]

    def for_citing(self, paper: Identifier | str, filters: Filters) -> list[Index]:
        async def page(number: int) -> Listings:
            return await self._openalex.citing(await self._key(paper), filters, number)

        indexes = [Index(OPENALEX.name, page, _MOST_CITED)]
        if isinstance(paper, Identifier) and paper.scheme in QUERIES:
            citing = partial(europe.citing, self._context, paper, filters)
            indexes.append(Index(EUROPE.name, citing, _LIFE_SCIENCES))
        return indexes

    def for_cited(self, paper: Identifier | str, filters: Filters) -> list[Index]:
        async def page(number: int) -> Listings:
            return await self._openalex.cited(await self._key(paper), filters, number)

        indexes = [Index(OPENALEX.name, page, _INDEXED_ONLY)]
        if isinstance(paper, Identifier) and paper.scheme in QUERIES:
            cited = partial(self._deposited, paper, filters)
            indexes += [] if filters.open_only else [Index(CROSSREF.name, cited)]
        return indexes

    async def _deposited(self, paper: Identifier, filters: Filters, page: int) -> Listings:
        is_doi = paper.scheme is Scheme.DOI
        doi = paper.value if is_doi else (await europe.find(self._context, paper)).doi
        if not doi:
            raise NotFound(say("the paper has no DOI, so Crossref does not list its references"))
        return await crossref.references(self._context, doi, filters, page)

    async def _key(self, paper: Identifier | str) -> str:
        if isinstance(paper, str):
            return paper
        if known := self._keys.get(paper):
            return known
        record = await self._openalex.record(_in_openalex(paper))
        if record is None:
            raise NotFound(say("OpenAlex does not know this paper"))
        self._keys.put(paper, record.key, DAY)
        return record.key


def _in_openalex(paper: Identifier) -> str:
    prefix = {Scheme.ARXIV: f"doi:{ARXIV_DOI}", Scheme.RFC: f"doi:{RFC_DOI}"}
    value = paper.value.zfill(4) if paper.scheme is Scheme.RFC else paper.value
    return prefix.get(paper.scheme, f"{paper.scheme.value}:") + value
