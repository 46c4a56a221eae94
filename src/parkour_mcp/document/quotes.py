"""Checking a quotation against a document."""

from __future__ import annotations

import difflib
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum
from itertools import islice

from parkour_mcp.document.caveats import Caveat, gravest_doubt
from parkour_mcp.document.escapes import origins, unescaped
from parkour_mcp.document.formats import Format
from parkour_mcp.document.matching import occurrences
from parkour_mcp.document.model import Document
from parkour_mcp.document.regions import Span
from parkour_mcp.document.sections import Heading
from parkour_mcp.document.wording import QUOTATION_MARKS, Word, words_in

MAX_QUOTE = 4000
_CLOSE_ENOUGH = 0.6
_LONGEST_ELISION = 400  # in words
_ELLIPSIS = re.compile(r"\[\s*(?:\.\.\.|…)\s*\]|\.\s?\.\s?\.|…")
_MOST_PLACES = 50
_NEAR_WINDOWS = 8
_ESCAPED_REACH = len(r"\u00fc")  # characters of JSON for each that is quoted
_MOST_PAIRS = 200_000  # of equal words; aligning more would take minutes


class Verdict(Enum):
    EXACT = "exact"
    CLOSE = "close"
    NOT_FOUND = "not_found"


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    span: Span | None = None
    differences: tuple[tuple[str, str], ...] = ()
    """Pairs of what the quotation says and what the source says there."""
    caveat: Caveat | None = None
    left_out: Span | None = None
    """The source's text that the caveat is about."""

    @property
    def distance(self) -> tuple[bool, bool, bool, int]:
        """The finding that agrees best has the least."""
        inexact = self.verdict is not Verdict.EXACT
        return inexact, self.span is None, self.caveat is not None, len(self.differences)


def check_quote(document: Document, quote: str, likely: list[Span]) -> Finding:
    """`likely` are the passages that search ranks best; every word of a match is in or near one."""
    as_read = []
    if document.format is Format.JSON:
        windows = (_around(document, span, _ESCAPED_REACH * len(quote)) for span in likely)
        as_read = [
            _through_escapes(document, quote, each) for each in islice(windows, _NEAR_WINDOWS)
        ]
    return min([*as_read, _as_written(document, quote, likely)], key=lambda each: each.distance)


def _through_escapes(document: Document, quote: str, window: Span) -> Finding:
    """Checks a stretch of JSON as it reads. The finding has its places as the JSON is written."""
    written = document.text[window.start : window.end]
    if "\\" not in written:
        return Finding(Verdict.NOT_FOUND)
    text, offsets = unescaped(written), [window.start + at for at in origins(written)]
    starts = [each.start for each in document.headings if window.start <= each.start < window.end]
    headings = [Heading("", 1, bisect_left(offsets, start)) for start in starts]
    found = _as_written(Document(text, headings=headings), quote, [Span(0, len(text))])

    def placed(span: Span | None) -> Span | None:
        return Span(offsets[span.start], offsets[span.end]) if span else None

    return replace(found, span=placed(found.span), left_out=placed(found.left_out))


def _as_written(document: Document, quote: str, likely: list[Span]) -> Finding:
    from_pdf = document.format is Format.PDF
    pieces = _ELLIPSIS.split(_unwrapped(quote))
    parts = [words_in(piece, Span(0, len(piece)), from_pdf) for piece in pieces]
    parts = [part for part in parts if _required(part)]
    if not parts:
        return Finding(Verdict.NOT_FOUND)
    reach = 3 * len(quote) + 200 + (6 * _LONGEST_ELISION if len(parts) > 1 else 0)
    windows = [_around(document, span, reach) for span in likely]
    doubtful = None
    for window in dict.fromkeys([*windows[:1], *_merged(windows)]):
        for match in _matches(parts, words_in(document.text, window, from_pdf), document):
            if match.caveat is None:
                return match
            if doubtful is None or match.verdict is Verdict.EXACT:
                doubtful = match
    if doubtful:
        return doubtful
    wanted = [word.text for part in parts for word in _required(part)]
    nearest = (words_in(document.text, window, from_pdf) for window in windows[:_NEAR_WINDOWS])
    near = (_closely(wanted, _required(words), document.text) for words in nearest)
    score, finding = max(near, key=lambda pair: pair[0], default=(0.0, None))
    return finding if finding and score >= _CLOSE_ENOUGH else Finding(Verdict.NOT_FOUND)


def _unwrapped(quote: str) -> str:
    quote = quote.strip()
    wrapped = len(quote) > 1 and quote[0] in QUOTATION_MARKS and quote[-1] in QUOTATION_MARKS
    return quote[1:-1] if wrapped else quote


def _around(document: Document, span: Span, reach: int) -> Span:
    text = document.text
    start, end = max(0, span.start - reach), min(len(text), span.end + reach)
    # Whole words only, or half of a number at the edge could pass for the number.
    low = max(text.rfind(space, max(0, start - 200), start) for space in " \n")
    high = text.find(" ", end, end + 200)
    return Span(low + 1 if low >= 0 else start, high if high >= 0 else end)


def _merged(windows: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(windows):
        if merged and start <= merged[-1].end:
            merged[-1] = Span(merged[-1].start, max(end, merged[-1].end))
        else:
            merged.append(Span(start, end))
    return merged


def _required(words: list[Word]) -> list[Word]:
    return [word for word in words if not word.optional]


def _matches(parts: list[list[Word]], words: list[Word], document: Document) -> Iterator[Finding]:
    for first in islice(occurrences(parts[0], words, range(len(words))), _MOST_PLACES):
        runs = [first]
        for part in parts[1:]:
            starts = range(runs[-1].stop, min(runs[-1].stop + _LONGEST_ELISION, len(words)))
            if (run := next(occurrences(part, words, starts), None)) is None:
                break
            runs.append(run)
        else:
            caveat, left_out = gravest_doubt(document, words, runs) or (None, None)
            verdict = Verdict.CLOSE if caveat and caveat.changes_the_sense else Verdict.EXACT
            span = Span(words[first.start].start, words[runs[-1][-1]].end)
            yield Finding(verdict, span, (), caveat, left_out)


def _closely(wanted: list[str], words: list[Word], source: str) -> tuple[float, Finding | None]:
    """Align the quotation with the stretch around its longest run of shared words."""
    ours = [text.casefold() for text in wanted]
    theirs = [word.text.casefold() for word in words]
    longest = _matcher(ours, theirs).find_longest_match()
    slack = 4 + len(ours) // 3
    low = max(0, longest.b - longest.a - slack)
    high = longest.b - longest.a + len(ours) + slack
    matcher = _matcher(ours, theirs[low:high])
    blocks = [block for block in matcher.get_matching_blocks() if block.size]
    if not blocks:
        return 0.0, None
    first = max(0, low + blocks[0].b - blocks[0].a)
    last = min(len(words), low + blocks[-1].b + len(ours) - blocks[-1].a)
    stretch = words[first:last]
    shared = sum(len(text) for block in blocks for text in ours[block.a : block.a + block.size])
    score = 2 * shared / (sum(map(len, ours)) + sum(len(word.text) for word in stretch))
    changes = _matcher(wanted, [word.text for word in stretch])
    differences = tuple(
        (" ".join(wanted[a:b]), source[stretch[c].start : stretch[d - 1].end] if d > c else "")
        for kind, a, b, c, d in changes.get_opcodes()
        if kind != "equal"
    )
    return score, Finding(Verdict.CLOSE, Span(stretch[0].start, stretch[-1].end), differences)


def _matcher(ours: list[str], theirs: list[str]) -> difflib.SequenceMatcher[str]:
    counts = Counter(theirs)
    repetitive = sum(counts[word] for word in ours) > _MOST_PAIRS
    return difflib.SequenceMatcher(None, ours, theirs, autojunk=repetitive)
