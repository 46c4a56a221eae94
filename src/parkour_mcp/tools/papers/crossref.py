"""Crossref's search, and the reference lists that publishers deposit there."""

from __future__ import annotations

import re
from collections.abc import Mapping

from pydantic import AliasPath, Field

from parkour_mcp.envelope import say
from parkour_mcp.errors import NotFound, ParkourError
from parkour_mcp.net.response import Model
from parkour_mcp.scholar.csl import Item
from parkour_mcp.scholar.hits import PAGE_SIZE, Filters, Listed, Listings
from parkour_mcp.scholar.text import plain
from parkour_mcp.scholar.work import Author, Work
from parkour_mcp.sources.base import Context
from parkour_mcp.sources.common.attempts import attempt_in_time


class _Counted(Item):
    doi: str = Field(alias="DOI")
    citations: int | None = Field(None, alias="is-referenced-by-count")

    def listed(self) -> Listed:
        return Listed(self.work(), self.citations)


class _Works(Model):
    total: int = Field(validation_alias=AliasPath("message", "total-results"))
    items: tuple[_Counted, ...] = Field(validation_alias=AliasPath("message", "items"))


class _Cited(Model):
    doi: str = Field("", alias="DOI")
    title: str = Field("", alias="article-title")
    book: str = Field("", alias="volume-title")
    journal: str = Field("", alias="journal-title")
    unstructured: str = ""
    author: str = ""
    year: str = ""

    def work(self) -> Work:
        year = re.match("[0-9]{4}", self.year)
        return Work(
            plain(self.title or self.book or self.unstructured),
            authors=(Author(name=plain(self.author)),),
            year=int(year[0]) if year else None,
            venue=plain(self.journal),
            doi=self.doi,
        )


class _Citing(Model):
    doi: str = Field(validation_alias=AliasPath("message", "DOI"))
    cited: tuple[_Cited, ...] = Field((), validation_alias=AliasPath("message", "reference"))


async def search(context: Context, query: str, filters: Filters, page: int) -> Listings:
    years = {"from-pub-date": filters.first_year, "until-pub-date": filters.last_year}
    narrowed = ",".join(f"{name}:{year}" for name, year in years.items() if year)
    asked = {"query": query, "filter": narrowed or None, "offset": (page - 1) * PAGE_SIZE}
    found = await _works(context, asked)
    return Listings(tuple(each.listed() for each in found.items), found.total)


async def references(context: Context, doi: str, filters: Filters, page: int) -> Listings:
    """In the paper's order. The list is the publisher's text, so each DOI is looked up."""
    response = await context.crossref.whole_record(doi)
    if response is None:
        raise NotFound(say("Crossref does not know this paper"))
    deposited = [each.work() for each in response.json(_Citing).cited]
    if not deposited:
        raise NotFound(say("its publisher gave Crossref no reference list"))
    wanted = [work for work in deposited if filters.admits(work.year)]
    works = wanted[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
    dois = ",".join(f"doi:{work.doi}" for work in works if work.doi and "," not in work.doi)
    found = await attempt_in_time(_works(context, {"filter": dois})) if dois else None
    records = [each.listed() for each in found.items] if isinstance(found, _Works) else []
    known = {each.work.doi: each for each in records}
    unknown = sum(work.doi not in known for work in works)
    why = found.cause if isinstance(found, ParkourError) else say("Crossref has no record of them")
    gap = say("{} not checked for retraction: {}", unknown, why) if unknown else None
    return Listings(tuple(known.get(work.doi, Listed(work)) for work in works), len(wanted), gap)


async def _works(context: Context, asked: Mapping[str, str | int | None]) -> _Works:
    return (await context.crossref.list_works({**asked, "rows": PAGE_SIZE})).json(_Works)
