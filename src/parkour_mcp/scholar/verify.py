"""Checking references against the registries that issued their identifiers."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Protocol

from parkour_mcp.calls import optional, time_left
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.errors import NotFound, ParkourError
from parkour_mcp.scholar.comparison import differences, has_title
from parkour_mcp.scholar.crossref import Checked, Crossref
from parkour_mcp.scholar.identifiers import Identifier, parse_identifier
from parkour_mcp.scholar.notices import describe
from parkour_mcp.scholar.references import Reference
from parkour_mcp.scholar.work import Work

_WINDOW = 50
_PER_LOOK_UP = 25.0
_RESERVE = 0.15  # of a call's time, kept for storing and answering


class Registry(Protocol):
    async def look_up(self, identifier: Identifier) -> Work | None: ...

    async def prepare(self, identifiers: Sequence[Identifier]) -> None: ...


class Status(Enum):
    FOUND = "found"
    RETRACTED = "retracted"
    NO_SUCH = "no such identifier"
    OTHER_TITLE = "identifier belongs to another title"
    NOT_CHECKED = "not checked"

    @property
    def is_bad(self) -> bool:
        return self not in (Status.FOUND, Status.NOT_CHECKED)


@dataclass(frozen=True)
class Verdict:
    reference: Reference
    status: Status
    remark: str = ""
    work: Work | None = None
    """The registry's record, if it is the work that the reference means."""
    may_pass: bool = False
    """Whether a service failed, so that another try may do better."""
    needs_a_look: bool = False
    """Whether it was found, but with other authors, another year or a caveat."""

    def __str__(self) -> str:
        name, identifier = self.reference.label, self.reference.identifier
        if identifier and identifier != parse_identifier(name):
            name += f" ({identifier})"
        return f"{name}: {self.status.value}" + (f" — {self.remark}" if self.remark else "")


class Verifier:
    def __init__(self, registries: Sequence[Registry], crossref: Crossref) -> None:
        self._registries = registries
        self._crossref = crossref

    async def verdicts(self, references: Sequence[Reference]) -> AsyncGenerator[Verdict, None]:
        """In order. Within a tool call, it stops early when the deadline nears."""
        reserve = time_left() * _RESERVE
        self._crossref.forget_faults()
        for at, reference in enumerate(references):
            if at % _WINDOW == 0:
                coming = [r.identifier for r in references[at : at + _WINDOW] if r.identifier]
                for registry in self._registries:
                    await optional(registry.prepare(coming), min(_PER_LOOK_UP, time_left() / 3))
            spare = time_left() - reserve
            if at and spare <= 0:
                return
            try:
                async with asyncio.timeout(min(spare, _PER_LOOK_UP)):
                    verdict = await self._judge(reference)
            except TimeoutError:
                if at and spare < _PER_LOOK_UP:  # it has not had its fair time
                    return
                verdict = Verdict(reference, Status.NOT_CHECKED, "timed out", may_pass=True)
            yield verdict

    async def _judge(self, reference: Reference) -> Verdict:
        if reference.identifier is None:
            return _without_identifier(reference)
        try:
            work = await self._look_up(reference.identifier)
        except NotFound:
            return Verdict(reference, Status.NO_SUCH, one_line(reference.title, 120))
        except ParkourError as error:
            remark = f"{error.cause}; {error.hint}"
            return Verdict(reference, Status.NOT_CHECKED, remark, may_pass=True)
        if work is None or not work.title:
            remark = "it exists, but its registry gives no title" if work else "no registry for it"
            return Verdict(reference, Status.NOT_CHECKED, remark)
        return _compared(reference, work, await self._crossref.check(work))

    async def _look_up(self, identifier: Identifier) -> Work | None:
        for registry in self._registries:
            if work := await registry.look_up(identifier):
                return work
        return None


def _compared(reference: Reference, work: Work, checked: Checked) -> Verdict:
    records, title = (work, checked.work), f"“{one_line(work.title, 200)}”"
    is_titled = has_title(reference, records)
    if not is_titled and not reference.shares_line:
        remark = f"{title}, not “{one_line(reference.title or reference.line, 200)}”"
        return Verdict(reference, Status.OTHER_TITLE, remark)
    if retraction := checked.work.retraction:
        remark = f"{title}; {describe(retraction)}"
        return Verdict(reference, Status.RETRACTED, remark, checked.work)
    if checked.failed:
        remark = f"{title} exists, but may be retracted: {checked.gap}"
        return Verdict(reference, Status.NOT_CHECKED, remark, checked.work, may_pass=True)
    if not is_titled:
        remark = f"{title} exists, but its line does not have that title; give one reference a line"
        return Verdict(reference, Status.NOT_CHECKED, remark, checked.work)
    doubts = [] if reference.shares_line else differences(reference, records)
    doubts += [work.caveat] if work.caveat else []
    remarks = [title, *doubts, *(str(describe(notice)) for notice in checked.work.notices[:3])]
    remarks += ["retractions unknown: it is not in Crossref"] if checked.gap else []
    remark = "; ".join(remarks)
    return Verdict(reference, Status.FOUND, remark, checked.work, needs_a_look=bool(doubts))


def _without_identifier(reference: Reference) -> Verdict:
    if reference.malformed:
        return Verdict(reference, Status.NO_SUCH, f"{reference.malformed} is malformed")
    if reference.unreadable:
        return Verdict(reference, Status.NOT_CHECKED, f"unreadable: {reference.unreadable}")
    remark = "it has no DOI, arXiv id, RFC number or PMID (written PMID:123)"
    return Verdict(reference, Status.NOT_CHECKED, remark)
