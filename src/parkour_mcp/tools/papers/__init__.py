"""The `papers` tool: finding papers, and following their citations."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, Literal

from pydantic import Field

from parkour_mcp.calls import time_left
from parkour_mcp.envelope import OUTLINE, Front, NextCall, Reply, Safe, echo, joined, say
from parkour_mcp.errors import BadInput, NotFound, ParkourError
from parkour_mcp.errors import Unreachable as Unreachable
from parkour_mcp.scholar.hits import PAGE_SIZE, Filters, Listed, Listings
from parkour_mcp.scholar.identifiers import Identifier, parse_identifier, safe_doi
from parkour_mcp.sources.base import Context
from parkour_mcp.sources.common.attempts import attempt as attempt
from parkour_mcp.sources.common.attempts import attempt_within
from parkour_mcp.sources.common.listing import listing
from parkour_mcp.sources.common.papers import work_row
from parkour_mcp.tools.papers.indexes import Index, Indexes
from parkour_mcp.toolspec import Arguments, Tool

TOOL = "papers"
_DESCRIPTION = (
    "Search papers in any field, or list those that cite one (cited_by) or that it cites."
    " Marks retracted ones."
)
_DEEPEST = 10_000  # no index pages further
_SHARE_OF_TIME = 1 / 3  # of what is left, so that the next index has some
_OPENALEX_ID = r"(?i)(?:(?:https?://)?openalex\.org/(?:works/)?)?(W[0-9]{3,15})"


class PapersArguments(Arguments):
    action: Literal["search", "cited_by", "references"] = Field(description="What to list")
    query: str = Field(max_length=1000, description="Keywords; else a DOI, PMID:1 or arXiv id")
    year_from: int | None = Field(None, ge=1000, le=9999, description="Earliest year")
    year_to: int | None = Field(None, ge=1000, le=9999, description="Latest year")
    open_access: bool = Field(False, description="Only free to read")
    limit: int = Field(10, ge=1, description=f"Up to {PAGE_SIZE}")
    offset: int = Field(0, ge=0, lt=_DEEPEST, description="Results to skip")

    @property
    def filters(self) -> Filters:
        return Filters(self.year_from, self.year_to, self.open_access)

    def again(self) -> NextCall:
        narrowed = self.model_dump(exclude={"action", "query"}, exclude_defaults=True)
        return NextCall(TOOL, action=echo(self.action), query=echo(self.query), **narrowed)


class Papers:
    def __init__(self, context: Context) -> None:
        self._indexes = Indexes(context)

    def tool(self) -> Tool[Any]:
        return Tool(TOOL, "Papers", _DESCRIPTION, PapersArguments, self._run)

    async def _run(self, given: PapersArguments) -> Reply:
        _check(given)
        failures: list[ParkourError] = []
        for index in self._able(given):
            page = index.page(given.offset // PAGE_SIZE + 1)
            found = await attempt_within(page, time_left() * _SHARE_OF_TIME, index.name)
            if isinstance(found, Listings):
                why = joined((_told(each) for each in failures), "; ")
                warning = say("{} stood in, because {}", index.name, why) if failures else None
                return _listed(given, found, Front(api=index.name, warning=warning), index.limits)
            failures.append(found)
        raise _all_failed(given, failures)

    def _able(self, given: PapersArguments) -> Sequence[Index]:
        if given.action == "search":
            return self._indexes.for_search(given.query.strip(), given.filters)
        if given.action == "cited_by":
            return self._indexes.for_citing(_paper(given), given.filters)
        return self._indexes.for_cited(_paper(given), given.filters)


def _check(given: PapersArguments) -> None:
    if not re.search(r"\w", given.query):
        raise BadInput(say("query is empty"), say("give keywords, or a paper's DOI"))
    if given.year_from and given.year_to and given.year_from > given.year_to:
        swapped = given.again().but(year_from=given.year_to, year_to=given.year_from)
        raise BadInput(say("year_from is after year_to"), swapped)
    if given.action == "search" and (named := parse_identifier(given.query)):
        opening = NextCall(OUTLINE, url=echo(str(named)))
        raise BadInput(say("that is an identifier, not keywords"), say("open it: {}", opening))


def _paper(given: PapersArguments) -> Identifier | str:
    """Or OpenAlex's key, by which its rows name a work that has no identifier."""
    if key := re.fullmatch(_OPENALEX_ID, given.query.strip()):
        return key[1].upper()
    if identifier := parse_identifier(given.query):
        return identifier
    search = NextCall(TOOL, action=say("search"), query=echo(given.query))
    hint = say("give a DOI, PMID:1 or an arXiv id; to find it by its title: {}", search)
    raise BadInput(say("{} does not name a paper", echo(given.query)), hint)


def _told(failure: ParkourError) -> Safe:
    return say("{} ({})", failure.cause, failure.hint) if failure.hint else failure.cause


def _all_failed(given: PapersArguments, failures: Sequence[ParkourError]) -> ParkourError:
    causes = joined(dict.fromkeys(each.cause for each in failures), "; ")
    hints = [each.hint for each in failures if each.hint]
    if all(isinstance(each, NotFound) for each in failures):
        return NotFound(causes, say("check the identifier; a new paper may not be indexed yet"))
    return ParkourError(causes, hints[0] if hints else given.again(), detail=failures[0].detail)


def _listed(given: PapersArguments, found: Listings, front: Front, limits: Safe | None) -> Reply:
    start = given.offset % PAGE_SIZE
    shown = found.listed[start : start + given.limit]
    end = given.offset + len(shown)
    retracted = sum(bool(each.work.retraction) for each in shown)
    alert = say("{} retracted or withdrawn; do not cite as evidence", retracted)
    doi = next((each.work.doi for each in shown if each.work.doi), "")
    front += Front(
        total=found.total,
        alert=alert if retracted else None,
        info=limits,
        note=found.gap,
        see_also=say("to read one: {}", NextCall(OUTLINE, url=safe_doi(doi))) if doi else None,
    )
    is_search = given.action == "search"
    rows = [_row(number, each, is_search) for number, each in enumerate(shown, given.offset + 1)]
    more = given.again().but(offset=end) if end < min(found.total, _DEEPEST) else None
    return listing(rows, front, empty=_way_on(given), more=more, skipped=given.offset)


def _row(number: int, listed: Listed, with_abstract: bool) -> str:
    work = listed.work
    facts = (
        "RETRACTED" if work.retraction else "",
        *dict.fromkeys(notice.change.value for notice in work.doubts),
        "open access" if listed.is_open else "",
        f"cited by {listed.citations}" if listed.citations else "",
    )
    return work_row(number, work, *facts, excerpt=work.abstract if with_abstract else "")


def _way_on(given: PapersArguments) -> Safe:
    if given.offset:
        return say("the offset is past the end: {}", given.again().but(offset=None))
    if given.filters != Filters():
        widened = given.again().but(year_from=None, year_to=None, open_access=None)
        return say("try without the filters: {}", widened)
    if given.action == "search":
        return say("try fewer or other words")
    return say("the index may be incomplete, above all for new papers")
