"""Finding the work of a reference that has no identifier. A first hit is often another work."""

from __future__ import annotations

import asyncio
import difflib
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from parkour_mcp.clock import Clock
from parkour_mcp.errors import ParkourError, RateLimited
from parkour_mcp.memo import Memo
from parkour_mcp.scholar.comparison import Agreement, compare, is_match
from parkour_mcp.scholar.references import Reference
from parkour_mcp.scholar.text import folded
from parkour_mcp.scholar.versions import is_preprint
from parkour_mcp.scholar.work import Work

_PER_INDEX = 20.0  # seconds, the wait for a turn included
_LONGEST_QUERY = 300
_FEWEST_WORDS = 4  # of a title that comes without authors


class TitleIndex(NamedTuple):
    name: str
    search: Callable[[str], Awaitable[Sequence[Work]]]
    takes_whole_references: bool = False
    """Otherwise it is given the title alone."""
    is_metered: bool = False


class TitleMatch(NamedTuple):
    work: Work
    comparison: Agreement


@dataclass
class TitleHits:
    """What the search for one reference gave."""

    matches: list[TitleMatch] = field(default_factory=list)
    others: list[Work] = field(default_factory=list)
    searched: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    unasked: list[str] = field(default_factory=list)
    """Why a metered index was left out."""

    @property
    def best(self) -> TitleMatch | None:
        return min(self.matches, key=_distance, default=None)

    def nearest(self, title: str) -> Work | None:
        def likeness(work: Work) -> float:
            ours, theirs = (folded(each[:_LONGEST_QUERY]) for each in (title, work.title))
            return difflib.SequenceMatcher(None, ours, theirs, autojunk=False).ratio()

        return max((work for work in self.others if work.title), key=likeness, default=None)


class TitleSearch:
    def __init__(self, indexes: Sequence[TitleIndex], clock: Clock) -> None:
        self._indexes = indexes
        self._clock = clock
        self._hits: Memo[Sequence[Work]] = Memo(clock)

    async def find(self, reference: Reference) -> TitleHits:
        """Asks each index in turn, until one has a work that bears out all the details."""
        findings = TitleHits()
        for index in self._indexes:
            for work in await self._ask(index, reference, findings):
                if is_match(reference, work):
                    comparison = compare(reference, [work], self._clock.now().year)
                    findings.matches.append(TitleMatch(work, comparison))
                else:
                    findings.others.append(work)
            if findings.best and findings.best.comparison == Agreement():
                break
        return findings

    async def _ask(
        self, index: TitleIndex, reference: Reference, findings: TitleHits
    ) -> Sequence[Work]:
        query = _whole(reference) if index.takes_whole_references else _sure_words(reference)
        key = index.name, query
        hits = self._hits.get(key)
        if hits is None and query:
            try:
                async with asyncio.timeout(_PER_INDEX):
                    hits = await index.search(query[:_LONGEST_QUERY])
                self._hits.put(key, hits)
            except TimeoutError:
                findings.failures.append(f"timed out waiting for {index.name}")
            except ParkourError as error:
                is_spent = index.is_metered and isinstance(error, RateLimited)
                (findings.unasked if is_spent else findings.failures).append(str(error.cause))
        if hits is not None:
            findings.searched.append(index.name)
        return hits or ()


def says_enough(reference: Reference) -> bool:
    """Many works are called `Introduction`."""
    return bool(reference.authors) or len(reference.title.split()) >= _FEWEST_WORDS


def _sure_words(reference: Reference) -> str:
    """An index that wants every word would miss `Timeseries` for `Time-series`."""
    words = reference.title.split()
    return " ".join(w for w in words if not any(each in w for each in reference.broken_words))


def _whole(reference: Reference) -> str:
    """A long query is cut, so then the title comes first."""
    if reference.line and len(reference.line) <= _LONGEST_QUERY:
        return reference.line.replace("|", "")
    first = " ".join(reference.authors[:2])
    parts = (reference.title, first, reference.year, reference.venue)
    return " ".join(filter(None, parts))


def _distance(candidate: TitleMatch) -> tuple[bool, ...]:
    """A published version outranks a preprint that cannot refute the venue.

    With another venue and another year it is more likely a later edition, and so does not.
    """
    work, comparison = candidate
    return (
        comparison.is_by_others,
        bool(comparison.venue and comparison.year),
        comparison != Agreement() and is_preprint(work),
        bool(comparison.differences),
        comparison.is_venue_unconfirmed,
        is_preprint(work),
    )
