"""Europe PMC's lists of papers."""

from __future__ import annotations

import re
from dataclasses import replace

from pydantic import AliasPath, Field

from parkour_mcp.envelope import say
from parkour_mcp.errors import BadInput, NotFound
from parkour_mcp.scholar.hits import PAGE_SIZE, Filters, Listed, Listings
from parkour_mcp.scholar.identifiers import Identifier
from parkour_mcp.sources.base import Context
from parkour_mcp.sources.pubmed import europe
from parkour_mcp.sources.pubmed.europe import Result, Results

_LAST_PAGE = 4  # it pages by cursor, so a later page is had by asking for all up to it


class _Paper(Result):
    id: str
    source: str
    cited_by_count: int | None = None
    is_open_access: str = ""

    def listed(self) -> Listed:
        url = f"https://europepmc.org/article/{self.source}/{self.id}"
        work = replace(self.record().work, url=url)
        return Listed(work, self.cited_by_count, self.is_open_access == "Y")


class _Papers(Results):
    hit_count: int
    results: tuple[_Paper, ...] = Field(validation_alias=AliasPath("resultList", "result"))


async def search(context: Context, query: str, filters: Filters, page: int) -> Listings:
    terms = re.findall(r'"[^"]+"|\w+(?:[-.]\w+)*', query)  # a colon would name a field
    return await _page(context, f"({' '.join(terms)})", filters, page)


async def citing(context: Context, paper: Identifier, filters: Filters, page: int) -> Listings:
    cited = await find(context, paper)
    return await _page(context, f"CITES:{cited.id}_{cited.source.lower()}", filters, page)


async def find(context: Context, paper: Identifier) -> _Paper:
    found = await europe.search(context.http, europe.query_for(paper), 1, _Papers)
    if not found.results:
        raise NotFound(say("Europe PMC does not know this paper"))
    return found.results[0]


async def _page(context: Context, query: str, filters: Filters, page: int) -> Listings:
    if page > _LAST_PAGE:
        cause = say("only Europe PMC's first {} results are read", _LAST_PAGE * PAGE_SIZE)
        raise BadInput(cause, say("narrow the years"))
    if filters.first_year or filters.last_year:
        query += f" AND PUB_YEAR:[{filters.first_year or 1000} TO {filters.last_year or 9999}]"
    if filters.open_only:
        query += " AND OPEN_ACCESS:y"
    found = await europe.search(context.http, query, page * PAGE_SIZE, _Papers)
    papers = found.results[(page - 1) * PAGE_SIZE :]
    return Listings(tuple(each.listed() for each in papers), found.hit_count)
