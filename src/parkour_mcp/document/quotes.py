"""Checking a quotation against a document."""

from __future__ import annotations

import difflib
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from parkour_mcp.document.model import Document, Span
from parkour_mcp.document.words import LINK_TARGET, UNSPACED_RUN

MAX_QUOTE = 4000
_CLOSE_ENOUGH = 0.6
_LONGEST_ELISION = 400  # in words
_ELLIPSIS = re.compile(r"\[\s*(?:\.\.\.|…)\s*\]|\.\s?\.\s?\.|…")
_NEGATIONS = frozenset(("not", "no", "never", "cannot", "neither", "nor", "t", "不", "非", "未"))
_SAME = str.maketrans(
    dict.fromkeys('‘’‚‛‹›“”„‟«»"', "'")
    | dict.fromkeys("‐‑‒–—―−", "-")
    | {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st", "\xad": ""}
)
_LETTER = rf"(?:(?!{UNSPACED_RUN.pattern.replace('(', '(?:')})[^\W_]|[\u0300-\u036f\xad])"
# A number is one word with its decimals, so that `3.5` is never found in `13.5` or `3.55`.
_WORD = rf"(?P<word>{_LETTER}+(?:(?<=\d)[.,]\d{_LETTER}*)*|[-‐‑‒–—―−]+|\.\.\.|\S)"
_MARKUP = (
    rf"{LINK_TARGET.pattern}|\[\^[^\]\s]+\]:?|!?\[|[\]`|\u200b]|~~|\\(?=\W)"
    r"|(?<!\d)\*+|\*+(?!\d)|(?<![^\W_])_+|_+(?![^\W_])"
    r"|^[ \t>]*(?:#{1,6} |[-+] |(?:\|?-{3,})+)|^[ \t>]+"
)
_WORDS = re.compile(f"{_MARKUP}|{_WORD}", re.MULTILINE)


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
    elided_negation: bool = False


class _Word(NamedTuple):
    text: str
    start: int
    end: int


def check_quote(document: Document, quote: str, likely: list[Span]) -> Finding:
    """`likely` are the passages that search ranks best; every word of a match is in or near one."""
    parts = list(filter(None, map(_texts, _ELLIPSIS.split(_unwrapped(quote)))))
    if not parts:
        return Finding(Verdict.NOT_FOUND)
    reach = 3 * len(quote) + 200 + (6 * _LONGEST_ELISION if len(parts) > 1 else 0)
    windows = [list(_words(document.text, _around(document, span, reach))) for span in likely]
    for words in windows:
        if finding := _exactly(parts, words):
            return finding
    wanted = [text for part in parts for text in part]
    near = (_closely(wanted, words, document.text) for words in windows[:8])
    score, finding = max(near, key=lambda pair: pair[0], default=(0.0, None))
    return finding if finding and score >= _CLOSE_ENOUGH else Finding(Verdict.NOT_FOUND)


def _unwrapped(quote: str) -> str:
    quote = quote.strip()
    ends = (quote[:1] + quote[-1:]).translate(_SAME)
    return quote[1:-1] if ends == "''" else quote


def _around(document: Document, span: Span, reach: int) -> Span:
    text = document.text
    start, end = max(0, span.start - reach), min(len(text), span.end + reach)
    # Whole words only, or half of a number at the edge could pass for the number.
    low = max(text.rfind(space, max(0, start - 200), start) for space in " \n")
    high = text.find(" ", end, end + 200)
    return Span(low + 1 if low >= 0 else start, high if high >= 0 else end)


def _words(text: str, span: Span) -> Iterator[_Word]:
    for found in _WORDS.finditer(text, *span):
        if word := found["word"]:
            same = unicodedata.normalize("NFC", word.translate(_SAME)).replace("…", "...")
            if same != "...":
                yield _Word("-" if same.startswith("-") else same, *found.span())


def _texts(text: str) -> list[str]:
    return [word.text for word in _words(text, Span(0, len(text)))]


def _exactly(parts: list[list[str]], words: list[_Word]) -> Finding | None:
    texts = [word.text for word in words]
    for first in _places(texts, parts[0], 0):
        at, skipped = first + len(parts[0]), []
        for part in parts[1:]:
            found = next(_places(texts, part, at), None)
            if found is None or found - at > _LONGEST_ELISION:
                break
            skipped += texts[at:found]
            at = found + len(part)
        else:
            if _cuts_a_word(words, first, at):
                continue
            negated = any(text.lower() in _NEGATIONS for text in skipped)
            span = Span(words[first].start, words[at - 1].end)
            return Finding(Verdict.CLOSE if negated else Verdict.EXACT, span, (), negated)
    return None


def _cuts_a_word(words: list[_Word], first: int, end: int) -> bool:
    """Whether a match leaves out the `'t` of `can't`, the sign of `-5` or the power of `2^53`."""
    before = words[first - 1] if first else None
    if before and before.text == "-" and before.end == words[first].start:
        attached = first > 1 and words[first - 2].end == before.start
        if words[first].text[0].isdigit() and not attached:
            return True
    after = [word.text for word in words[end : end + 2]]
    touches = end < len(words) and words[end].start == words[end - 1].end
    return touches and (after == ["'", "t"] or after[0] == "^")


def _places(texts: list[str], part: list[str], start: int) -> Iterator[int]:
    size = len(part)
    return (
        at
        for at in range(start, len(texts))
        if texts[at] == part[0] and texts[at : at + size] == part
    )


def _closely(wanted: list[str], words: list[_Word], source: str) -> tuple[float, Finding | None]:
    """Align the quotation with the stretch around its longest run of shared words."""
    ours = [text.casefold() for text in wanted]
    theirs = [word.text.casefold() for word in words]
    longest = difflib.SequenceMatcher(None, ours, theirs, False).find_longest_match()
    slack = 4 + len(ours) // 3
    low = max(0, longest.b - longest.a - slack)
    high = longest.b - longest.a + len(ours) + slack
    matcher = difflib.SequenceMatcher(None, ours, theirs[low:high], False)
    blocks = [block for block in matcher.get_matching_blocks() if block.size]
    if not blocks:
        return 0.0, None
    first = max(0, low + blocks[0].b - blocks[0].a)
    last = min(len(words), low + blocks[-1].b + len(ours) - blocks[-1].a)
    stretch = words[first:last]
    shared = sum(len(text) for block in blocks for text in ours[block.a : block.a + block.size])
    score = 2 * shared / (sum(map(len, ours)) + sum(len(word.text) for word in stretch))
    changes = difflib.SequenceMatcher(None, wanted, [word.text for word in stretch], False)
    differences = tuple(
        (" ".join(wanted[a:b]), source[stretch[c].start : stretch[d - 1].end] if d > c else "")
        for kind, a, b, c, d in changes.get_opcodes()
        if kind != "equal"
    )
    return score, Finding(Verdict.CLOSE, Span(stretch[0].start, stretch[-1].end), differences)
