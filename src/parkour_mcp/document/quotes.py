"""Checking a quotation against a document."""

from __future__ import annotations

import difflib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import islice, pairwise

from parkour_mcp.document.model import Document
from parkour_mcp.document.regions import Span
from parkour_mcp.document.wording import (
    QUOTATION_MARKS,
    Word,
    follows_negation,
    is_struck_out,
    is_torn_out,
    negates,
    words_in,
)

MAX_QUOTE = 4000
_CLOSE_ENOUGH = 0.6
_LONGEST_ELISION = 400  # in words
_ELLIPSIS = re.compile(r"\[\s*(?:\.\.\.|…)\s*\]|\.\s?\.\s?\.|…")
_MOST_PLACES = 50
_MOST_PAIRS = 200_000  # of equal words; aligning more would take minutes


class Verdict(Enum):
    EXACT = "exact"
    CLOSE = "close"
    NOT_FOUND = "not_found"


class Caveat(Enum):
    """Why the same words may not say the same thing."""

    ELIDED_NEGATION = auto()
    TORN_OUT = auto()
    STRUCK_OUT = auto()
    AFTER_NEGATION = auto()


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    span: Span | None = None
    differences: tuple[tuple[str, str], ...] = ()
    """Pairs of what the quotation says and what the source says there."""
    caveat: Caveat | None = None


def check_quote(document: Document, quote: str, likely: list[Span]) -> Finding:
    """`likely` are the passages that search ranks best; every word of a match is in or near one."""
    parts = list(filter(None, map(_texts, _ELLIPSIS.split(_unwrapped(quote)))))
    if not parts:
        return Finding(Verdict.NOT_FOUND)
    reach = 3 * len(quote) + 200 + (6 * _LONGEST_ELISION if len(parts) > 1 else 0)
    text = document.text
    windows: list[list[Word]] = []
    doubtful = None
    for span in likely:
        windows.append(list(words_in(text, _around(document, span, reach))))
        for match in _matches(parts, windows[-1], text):
            if match.caveat is None:
                return match
            if doubtful is None or match.verdict is Verdict.EXACT:
                doubtful = match
    if doubtful:
        return doubtful
    wanted = [word for part in parts for word in part]
    near = (_closely(wanted, words, text) for words in windows[:8])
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


def _texts(text: str) -> list[str]:
    return [word.text for word in words_in(text, Span(0, len(text)))]


def _matches(parts: list[list[str]], words: list[Word], source: str) -> Iterator[Finding]:
    yield from _same_words(parts, words, source)
    cells = [[word for word in part if word != "|"] or part for part in parts]
    if cells != parts:  # in a table, bars are markup
        for match in _same_words(cells, words, source):
            if match.span and "|" in source[match.span.start : match.span.end]:
                yield match


def _same_words(parts: list[list[str]], words: list[Word], source: str) -> Iterator[Finding]:
    texts = [word.text for word in words]
    for first in islice(_places(texts, parts[0], 0, len(texts)), _MOST_PLACES):
        runs = [range(first, first + len(parts[0]))]
        for part in parts[1:]:
            at = runs[-1].stop
            if (found := next(_places(texts, part, at, at + _LONGEST_ELISION), None)) is None:
                break
            runs.append(range(found, found + len(part)))
        else:
            caveat = _caveat(runs, words, source)
            verdict = Verdict.EXACT if caveat in (None, Caveat.AFTER_NEGATION) else Verdict.CLOSE
            yield Finding(verdict, Span(words[first].start, words[runs[-1][-1]].end), (), caveat)


def _caveat(runs: list[range], words: list[Word], source: str) -> Caveat | None:
    spans = [Span(words[run[0]].start, words[run[-1]].end) for run in runs]
    if any(negates(source[one.end : two.start]) for one, two in pairwise(spans)):
        return Caveat.ELIDED_NEGATION
    if any(is_torn_out(source, span) for span in spans):
        return Caveat.TORN_OUT
    if any(is_struck_out(source, span) for span in spans):
        return Caveat.STRUCK_OUT
    return Caveat.AFTER_NEGATION if follows_negation(source, spans[0].start) else None


def _places(texts: list[str], part: list[str], start: int, last: int) -> Iterator[int]:
    size = len(part)
    return (
        at
        for at in range(start, min(last + 1, len(texts)))
        if texts[at] == part[0] and texts[at : at + size] == part
    )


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
