"""Whether a quotation is in a source, and what the source says where it is not."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import partial

from parkour_mcp.document import Span
from parkour_mcp.document.indexed import Indexed, work_on
from parkour_mcp.document.quotes import MAX_QUOTE, Verdict
from parkour_mcp.drafts.draft import Grade, Quoted
from parkour_mcp.drafts.opening import Opener, may_lack_text, stands_in
from parkour_mcp.envelope import FETCH, NextCall
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.errors import ParkourError
from parkour_mcp.library import Need, Opened
from parkour_mcp.scholar.copies import TextVersion
from parkour_mcp.selections import View
from parkour_mcp.selections.found import Quotation
from parkour_mcp.selections.quote import CAVEATS, Quote

_SHOWN = 600  # characters of the source
_DIFFERENCES = 5
_EARLY = (TextVersion.ACCEPTED, TextVersion.SUBMITTED)


class Nearness(IntEnum):
    """Of several sources, the first in this order decides."""

    EXACT = auto()
    EXACT_WITH_A_CAVEAT = auto()
    REWORDED = auto()
    UNKNOWN = auto()
    ABSENT = auto()


@dataclass(frozen=True, order=True)
class Sighting:
    nearness: Nearness
    remark: str

    def graded(self, quoted: Quoted) -> tuple[Grade, str]:
        if self.nearness is Nearness.ABSENT and not quoted.is_attributed:
            return (
                Grade.NOT_CHECKED,
                f"its source is unclear; the nearest was tried, and {self.remark}",
            )
        grades = {
            Nearness.EXACT: Grade.PASSED,
            Nearness.EXACT_WITH_A_CAVEAT: Grade.CAUTION,
            Nearness.UNKNOWN: Grade.NOT_CHECKED,
        }
        return grades.get(self.nearness, Grade.PROBLEM), self.remark


async def look_for(text: str, address: str, means_article: bool, opener: Opener) -> Sighting:
    """With `means_article`, an earlier version of a paper cannot refute the quotation."""
    if len(text) > MAX_QUOTE:
        return Sighting(Nearness.UNKNOWN, f"it is over {MAX_QUOTE} characters; quote it in parts")
    readings = [Quote(each) for each in _readings(text)]

    def is_met_by(indexed: Indexed) -> bool:
        return any(reading.is_met_by(indexed) for reading in readings)

    opened = await opener.open(address, Need(targeted=True, is_met_by=is_met_by))
    if isinstance(opened, ParkourError):
        return Sighting(Nearness.UNKNOWN, f"{address} could not be read: {opened.cause}")
    view = View(opened.indexed, opened.url, address=NextCall(FETCH))
    found = await work_on([opened.indexed], partial(_best, readings, view))
    doubt = stands_in(address, opened) or may_lack_text(opened)
    if opened.version in _EARLY and means_article:
        doubt = doubt or "only a version from before publication is open"
    return _sighted(found, view, doubt, opened)


def _readings(text: str) -> list[str]:
    """A draft fits the first letter to its sentence, and puts its own words in brackets."""
    edited = re.sub(r"\[(\w)\](?=\w)", r"\1", text)
    edited = re.sub(r"\w*\[[^\W\d][^\[\]]*\](?!\()", "…", edited).strip("… ")
    first = re.compile(r"[^\W\d_]")
    swapped = (first.sub(lambda letter: letter[0].swapcase(), each, 1) for each in (text, edited))
    return list(dict.fromkeys(filter(None, (text, edited, *swapped))))


def _best(readings: list[Quote], view: View) -> Quotation:
    def distance(found: Quotation) -> tuple[bool, bool, int]:
        finding = found.finding
        return finding.verdict is not Verdict.EXACT, finding.span is None, len(finding.differences)

    return min((reading.take(view) for reading in readings), key=distance)


def _sighted(found: Quotation, view: View, doubt: str, opened: Opened) -> Sighting:
    finding = found.finding
    if finding.span is None:
        remark = f"it is not in {view.url}"
        if doubt:
            return Sighting(Nearness.UNKNOWN, f"{remark}, but {doubt}")
        nearest = f"; the most similar passage is {_words(view, found.span)}" if found.span else ""
        return Sighting(Nearness.ABSENT, remark + nearest)
    place = view.citation(finding.span, view.document.section_at(finding.span.start))
    if finding.caveat:
        remark = f"{CAVEATS[finding.caveat]}. {place} has {_words(view, _with_context(found))}"
        is_exact = finding.verdict is Verdict.EXACT
        return Sighting(Nearness.EXACT_WITH_A_CAVEAT if is_exact else Nearness.REWORDED, remark)
    if finding.verdict is Verdict.EXACT:
        version = f", which is {opened.version.value}" if opened.version in _EARLY else ""
        return Sighting(Nearness.EXACT, f"exact in {place}{version}")
    changes = "; ".join(map(_change, finding.differences[:_DIFFERENCES]))
    remark = f"{place} has {_words(view, finding.span)} ({changes})"
    if doubt and opened.version:  # the article itself may have the draft's wording
        return Sighting(Nearness.UNKNOWN, f"{doubt}, and {remark}")
    return Sighting(Nearness.REWORDED, f"the wording differs. {remark}")


def _with_context(found: Quotation) -> Span:
    spans = list(filter(None, (found.span, found.finding.left_out)))
    return Span(min(span.start for span in spans), max(span.end for span in spans))


def _words(view: View, span: Span) -> str:
    return f"“{one_line(view.document.text[span.start : span.end], _SHOWN)}”"


def _change(pair: tuple[str, str]) -> str:
    ours, theirs = (one_line(text, 80) for text in pair)
    if ours and theirs:
        return f"“{theirs}”, not “{ours}”"
    return f"the draft adds “{ours}”" if ours else f"the draft drops “{theirs}”"
