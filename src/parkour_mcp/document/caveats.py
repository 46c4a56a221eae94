"""Why the same words may not say the same thing: what a quotation's cuts and elisions leave out."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import pairwise

from parkour_mcp.document.model import Document
from parkour_mcp.document.regions import Role, Span
from parkour_mcp.document.wording import RAISED, Word
from parkour_mcp.document.words import LINK_TARGET, STOP_WORDS


class Caveat(Enum):
    """The gravest first."""

    ELIDED_NEGATION = auto()
    JOINS_SECTIONS = auto()
    TORN_OUT = auto()
    STRUCK_OUT = auto()
    BESIDE_NEGATION = auto()
    PART_OF_A_QUANTITY = auto()
    RECOGNISED = auto()

    @property
    def changes_the_sense(self) -> bool:
        """If not, the quotation is exact, and comes with a warning."""
        return self.value <= Caveat.STRUCK_OUT.value


Doubt = tuple[Caveat, Span | None]
"""With the source's text that the quotation leaves out there."""

_REACH = 40
_LONGEST_STRUCK = 2000
_MARKS = r"[*_`\[\]\\]*"
# What, directly before or after some words, makes them a part of something else: `non-`, a sign,
# a power, a range, a group of thousands, `'t`, `%`, `/kg`.
_BOUND_BEFORE = re.compile(rf"(?:\w*(?<!\w-)[-‐‑−^]|\d+[–:/]){_MARKS}$")
_BOUND_AFTER = re.compile(
    r"[-‐‑]\w+|['’]t\b|(?<=\d)(?:[–:/]\d+|\+|\s?[%‰°])"
    r"|(?<=\d)(?<!\d{4})[ \xa0\u2009\u202f]\d{3}(?!\d)"
    # After a longer word or a sentence, a raised number is a footnote's.
    rf"|(?:(?<=[\d)])|(?<=\w)(?<!\w\w\w))[\^{RAISED}]\S*"
)
_THOUSANDS = re.compile(r"(?<!\d)\d{1,3}[ \xa0\u2009\u202f]$")
_SIGNS = frozenset("<>≤≥⩽⩾≪≫≈∼~≠±+$€£¥₹")
_RATE = re.compile(r"[/·⋅]\w+")
_COMPARISON = re.compile(
    r"\b(?:\w+ than|at (?:least|most)|up to|as (?:many|much|few|little) as|under|over|below|above"
    r"|about|around|approximately|roughly|nearly|almost|minus|\w+ als|bis zu|mindestens|höchstens"
    rf"|(?:plus|moins|más|menos) de)\s+{_MARKS}$",
    re.IGNORECASE,
)
_MEASURE = re.compile(r"\s(?:per\s\w+|or\s(?:more|less|fewer)|an?\s(?:hour|day|week|month|year))\b")
_UNIT = re.compile(r"[ \xa0\u2009\u202f]([^\W\d_]+|[€£$])")
_YEAR = re.compile(r"(?:1[5-9]|20)\d\d")
_STRUCK = re.compile(r"~~(?=[^\s~])[^~\n]+~~")

_NEGATING = """not never cannot neither nor none nothing nobody without unless except hardly barely
scarcely rarely seldom wrongly falsely untrue false impossible insufficient lacks? lacked lacking
den(?:y|ies|ied) (?:fail|refus|declin|ceas)\\w*\\sto un(?:able|likely)(?:\\sto)? instead\\sof
rather\\sthan far\\sfrom nicht kein keine keinen keiner nie ohne ne pas jamais sans non nunca não
nem niet geen не нет"""
_NEGATION = re.compile(
    rf"\b(?:{'|'.join(_NEGATING.split())})\b|\bno\b(?!\. ?\d)|n['’]t\b"
    r"|[不没沒]|未(?![来來])|非(?!常)|[無无](?![论論])|ない|ません|なかっ",
    re.IGNORECASE,
)


def gravest_doubt(document: Document, words: Sequence[Word], runs: Sequence[range]) -> Doubt | None:
    """`runs` are the stretches of `words` that the quotation has, with elisions between them."""
    spans = [Span(words[run[0]].start, words[run[-1]].end) for run in runs]
    doubts = [doubt for pair in pairwise(spans) for doubt in _in_elision(document, *pair)]
    for run, span in zip(runs, spans, strict=True):
        doubts += _at_start(document.text, words, run.start)
        doubts += _at_end(document.text, words, run[-1])
        doubts += _within(document, span)
    return min(doubts, key=lambda doubt: doubt[0].value, default=None)


def _in_elision(document: Document, before: Span, after: Span) -> Iterator[Doubt]:
    gap = Span(before.end, after.start)
    if _NEGATION.search(LINK_TARGET.sub("", document.text[gap.start : gap.end])):
        yield Caveat.ELIDED_NEGATION, gap
    if document.section_at(before.start) != document.section_at(after.start):
        yield Caveat.JOINS_SECTIONS, gap


def _at_start(text: str, words: Sequence[Word], index: int) -> Iterator[Doubt]:
    first = words[index]
    floor = max(0, first.start - _REACH)
    yield from _found(Caveat.TORN_OUT, _BOUND_BEFORE.search(text, floor, first.start))
    if index and words[index - 1].text == "^":
        yield Caveat.TORN_OUT, Span(words[max(0, index - 2)].start, first.start)
    if _is_number(first) and len(first.text) == 3:
        yield from _found(Caveat.TORN_OUT, _THOUSANDS.search(text, floor, first.start))
    if _is_number(first) or first.text in _SIGNS:
        if sign := _sign_before(text, words, index):
            yield Caveat.TORN_OUT, sign
        yield from _found(Caveat.PART_OF_A_QUANTITY, _COMPARISON.search(text, floor, first.start))
    end = floor + len(text[floor : first.start].rstrip(" \n*_`["))
    for negation in _NEGATION.finditer(text, floor, end):
        if negation.end() == end:
            yield Caveat.BESIDE_NEGATION, Span(*negation.span())


def _sign_before(text: str, words: Sequence[Word], index: int) -> Span | None:
    before = [word for word in words[max(0, index - 5) : index] if not word.optional][-2:]
    signs = "".join(text[word.start : word.end] for word in before)
    if signs in ("<=", ">=", "!="):
        return Span(before[0].start, before[-1].end)
    if not before or "|" in text[before[-1].end : words[index].start]:
        return None
    last = before[-1]
    return Span(last.start, last.end) if signs[-1:] in _SIGNS or signs[-1:] == "−" else None


def _at_end(text: str, words: Sequence[Word], index: int) -> Iterator[Doubt]:
    last = words[index]
    after = last.end
    while text[after : after + 1] in ("*", "`"):
        after += 1
    yield from _found(Caveat.TORN_OUT, _BOUND_AFTER.match(text, last.end))
    if any(map(_is_number, words[max(0, index - 1) : index + 1])):
        yield from _found(Caveat.TORN_OUT, _RATE.match(text, after))
        if last.text not in ".,;:!?)":
            yield from _found(Caveat.PART_OF_A_QUANTITY, _MEASURE.match(text, after))
    is_count = last.text[-1:].isdigit() and _is_number(last) and not _YEAR.fullmatch(last.text)
    if is_count and (unit := _UNIT.match(text, after)) and unit[1] not in STOP_WORDS:
        yield Caveat.PART_OF_A_QUANTITY, Span(*unit.span(1))
    if last.text[-1:].isalpha():
        following = after + (text[after : after + 1] == " ")
        yield from _found(Caveat.BESIDE_NEGATION, _NEGATION.match(text, following))


def _within(document: Document, span: Span) -> Iterator[Doubt]:
    line = document.text.rfind("\n", 0, span.start) + 1
    struck = _STRUCK.finditer(document.text, line, span.end + _LONGEST_STRUCK)
    if any(each.start() < span.end and each.end() > span.start for each in struck):
        yield Caveat.STRUCK_OUT, None
    if any(document.regions.at(Role.RECOGNISED, at) for at in (span.start, span.end - 1)):
        yield Caveat.RECOGNISED, None


def _found(caveat: Caveat, found: re.Match[str] | None) -> Iterator[Doubt]:
    if found:
        yield caveat, Span(*found.span())


def _is_number(word: Word) -> bool:
    return word.text.lstrip(".")[:1].isdigit() and not word.is_mark
