"""Checking references against the registries: by identifier or, without one, by title."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import Protocol

from parkour_mcp.calls import optional, time_left
from parkour_mcp.clock import Clock
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.errors import NotFound, ParkourError
from parkour_mcp.net.private import Privacy
from parkour_mcp.scholar.citation import byline, quoted_title
from parkour_mcp.scholar.comparison import Agreement, compare, has_title, names_title
from parkour_mcp.scholar.crossref import Checked, Crossref
from parkour_mcp.scholar.identifiers import Identifier, parse_identifier
from parkour_mcp.scholar.matching import TitleHits, TitleIndex, TitleSearch, says_enough
from parkour_mcp.scholar.notices import describe
from parkour_mcp.scholar.references import Reference
from parkour_mcp.scholar.versions import is_preprint
from parkour_mcp.scholar.work import Work

_WINDOW = 50
_SEARCHES_AT_ONCE = 4  # so that one registry's pace is spent waiting for the others
PER_LOOK_UP = 25.0  # seconds
_PER_SEARCH = 45.0
_RESERVE = 0.15  # of a call's time, kept for storing and answering


class Registry(Protocol):
    async def look_up(self, identifier: Identifier) -> Work | None: ...

    async def prepare(self, identifiers: Sequence[Identifier]) -> None: ...

    def title_indexes(self) -> Sequence[TitleIndex]: ...


class Status(Enum):
    FOUND = "found"
    RETRACTED = "retracted"
    NO_SUCH = "no such identifier"
    OTHER_TITLE = "identifier belongs to another title"
    DIFFERS = "details differ"
    NO_MATCH = "no match"
    NOT_CHECKED = "not checked"


@dataclass(frozen=True)
class RefVerdict:
    """The verdict on one reference."""

    reference: Reference
    status: Status
    remark: str = ""
    work: Work | None = None
    """The registry's record, if it is the work that the reference means."""
    may_pass: bool = False
    """Whether a service failed, so that another try may do better."""
    needs_a_look: bool = False
    """Whether it was found, but with an unconfirmed venue or a caveat."""

    @property
    def is_doubtful(self) -> bool:
        """A title can match another edition or a review, and many works are in no registry."""
        by_title = self.reference.identifier is None
        return by_title and self.status in (Status.DIFFERS, Status.NO_MATCH)

    @property
    def is_bad(self) -> bool:
        return not self.is_doubtful and self.status not in (Status.FOUND, Status.NOT_CHECKED)

    @property
    def name(self) -> str:
        label, identifier = self.reference.label, self.reference.identifier
        is_new = identifier and identifier != parse_identifier(label)
        return f"{label} ({identifier})" if is_new else label

    @property
    def outcome(self) -> str:
        return self.status.value + (f" — {self.remark}" if self.remark else "")

    def __str__(self) -> str:
        return f"{self.name}: {self.outcome}"


class Verifier:
    def __init__(
        self,
        registries: Sequence[Registry],
        crossref: Crossref,
        last: TitleIndex,
        privacy: Privacy,
        clock: Clock,
    ) -> None:
        """`last` is searched after Crossref and the registries' own indexes."""
        self._registries = registries
        self._crossref = crossref
        self._privacy = privacy
        self._clock = clock
        first = TitleIndex("Crossref", crossref.resembling, takes_whole_references=True)
        own = (index for registry in registries for index in registry.title_indexes())
        self._titles = TitleSearch([first, *own, last], clock)

    async def verdicts(self, references: Sequence[Reference]) -> AsyncGenerator[RefVerdict, None]:
        """In order. Within a tool call, it stops early when the deadline nears."""
        reserve = time_left() * _RESERVE
        self._crossref.forget_faults()
        searches: dict[int, asyncio.Task[RefVerdict]] = {}
        try:
            for at, reference in enumerate(references):
                if at % _WINDOW == 0:
                    await self._prepare(references[at : at + _WINDOW])
                spare = time_left() - reserve
                if at and spare <= 0:
                    return
                for later, coming in enumerate(references[at : at + _SEARCHES_AT_ONCE], at):
                    if coming.identifier is None and later not in searches:
                        searches[later] = asyncio.create_task(self._by_title(coming))
                fair = PER_LOOK_UP if reference.identifier else _PER_SEARCH
                try:
                    async with asyncio.timeout(min(spare, fair)):
                        verdict = await (searches.pop(at, None) or self._by_identifier(reference))
                except TimeoutError:
                    if at and spare < fair:
                        return
                    verdict = RefVerdict(reference, Status.NOT_CHECKED, "timed out", may_pass=True)
                yield verdict
        finally:
            for search in searches.values():
                search.cancel()

    async def _prepare(self, references: Sequence[Reference]) -> None:
        coming = [each.identifier for each in references if each.identifier]
        for registry in self._registries:
            await optional(registry.prepare(coming), min(PER_LOOK_UP, time_left() / 3))

    async def _by_identifier(self, reference: Reference) -> RefVerdict:
        assert reference.identifier
        try:
            work = await self._look_up(reference.identifier)
        except NotFound:
            claimed = "" if reference.is_sentence else reference.title
            return RefVerdict(reference, Status.NO_SUCH, one_line(claimed, 120))
        except ParkourError as error:
            return RefVerdict(reference, Status.NOT_CHECKED, str(error.told), may_pass=True)
        if work is None or not work.title:
            remark = "it exists, but its registry gives no title" if work else "no registry for it"
            return RefVerdict(reference, Status.NOT_CHECKED, remark)
        checked = await self._crossref.check(work)
        records = (work, checked.work)
        claims_a_title = not (reference.is_sentence or reference.shares_line)
        if claims_a_title and not has_title(reference, records):
            remark = (
                f"{quoted_title(work)}, not “{one_line(reference.line or reference.title, 200)}”"
            )
            return RefVerdict(reference, Status.OTHER_TITLE, remark)
        verdict = self._weighed(reference, quoted_title(work), work, checked)
        is_untitled = reference.shares_line and not names_title(reference, records)
        if is_untitled and not reference.is_sentence and verdict.status is Status.FOUND:
            remark = (
                f"{quoted_title(work)} exists, but its entry names several works and not that title"
            )
            return RefVerdict(reference, Status.NOT_CHECKED, remark, checked.work)
        return verdict

    async def _look_up(self, identifier: Identifier) -> Work | None:
        for registry in self._registries:
            if work := await registry.look_up(identifier):
                return work
        return None

    async def _by_title(self, reference: Reference) -> RefVerdict:
        if verdict := _unsearchable(reference):
            return verdict
        if reference.url and self._privacy.covers(reference.url):
            remark = "its address is private, so its title is sent to no registry"
            return RefVerdict(reference, Status.NOT_CHECKED, remark)
        findings = await self._titles.find(reference)
        best = findings.best
        if best is None or (best.comparison.is_by_others and findings.failures):
            return _unmatched(reference, findings)
        work = best.work
        name = f"{quoted_title(work)} ({_address(work)})"
        if best.comparison.is_by_others:
            remark = f"{name} is {_details(work)}; {'; '.join(best.comparison.differences)}"
            return RefVerdict(reference, Status.DIFFERS, remark)
        verdict = self._weighed(reference, name, work, await self._crossref.check(work))
        if verdict.status is Status.DIFFERS and findings.failures:
            remark = f"{verdict.remark}; another version may agree: {findings.failures[0]}"
            return replace(verdict, remark=remark, may_pass=True)
        return verdict

    def _weighed(self, reference: Reference, name: str, work: Work, checked: Checked) -> RefVerdict:
        """The verdict on a reference whose work is known."""
        final = checked.work
        if retraction := final.retraction:
            return RefVerdict(reference, Status.RETRACTED, f"{name}; {describe(retraction)}", final)
        comparison = compare(reference, (work, final), self._clock.now().year)
        doubts = _doubts(comparison, work)
        remarks = [*doubts, *(str(describe(notice)) for notice in final.notices[:3])]
        if checked.gap:
            remarks.append(f"retractions unknown: {checked.gap}")
        if comparison.differences:
            remark = "; ".join([f"{name} is {_details(final)}", *comparison.differences, *remarks])
            return RefVerdict(reference, Status.DIFFERS, remark, final, may_pass=checked.failed)
        if checked.failed:
            remark = f"{name} exists, but may be retracted: {checked.gap}"
            return RefVerdict(reference, Status.NOT_CHECKED, remark, final, may_pass=True)
        remark = "; ".join([name, *remarks])
        return RefVerdict(reference, Status.FOUND, remark, final, needs_a_look=bool(doubts))


def _doubts(comparison: Agreement, work: Work) -> list[str]:
    why = "only a preprint was found" if is_preprint(work) else "the record does not name it"
    unconfirmed = f"the venue is unconfirmed: {why}" if comparison.is_venue_unconfirmed else ""
    return list(filter(None, (unconfirmed, work.caveat)))


def _unsearchable(reference: Reference) -> RefVerdict | None:
    if reference.malformed:
        return RefVerdict(reference, Status.NO_SUCH, f"{reference.malformed} is malformed")
    if reference.unreadable:
        return RefVerdict(reference, Status.NOT_CHECKED, f"unreadable: {reference.unreadable}")
    if reference.is_searchable and says_enough(reference):
        return None
    remark = "it has no DOI, arXiv id, RFC number or PMID (written PMID:123)"
    remark += ", and too little to search by" if reference.is_searchable else ""
    return RefVerdict(reference, Status.NOT_CHECKED, remark)


def _unmatched(reference: Reference, findings: TitleHits) -> RefVerdict:
    remarks = [*findings.failures]
    remarks += [f"not in {', '.join(findings.searched)}"] if findings.searched else []
    remarks += findings.unasked
    if near := (findings.best.work if findings.best else findings.nearest(reference.title)):
        remarks.append(
            f"the nearest title is {quoted_title(near)} ({_address(near)}), {_details(near)}"
        )
    if findings.failures or not findings.searched:
        return RefVerdict(reference, Status.NOT_CHECKED, "; ".join(remarks), may_pass=True)
    return RefVerdict(reference, Status.NO_MATCH, "; ".join(remarks))


def _address(work: Work) -> str:
    return one_line(str(next(iter(work.identifiers), work.url)), 200)


def _details(work: Work) -> str:
    """`by Ada van der Meer, Coastal Letters, 2025`"""
    parts = (f"by {byline(work) or 'nobody named'}", work.venue, str(work.year or ""))
    return ", ".join(one_line(part, 120) for part in parts if part)
