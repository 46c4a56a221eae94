"""A text as the words that a quotation must repeat: no markup, and one spelling of each sign."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from parkour_mcp.document.regions import Span
from parkour_mcp.document.words import LINK_TARGET, UNSPACED_RUN

QUOTATION_MARKS = "'\"‘’‚‛‹›“”„‟«»"
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_SAME = str.maketrans(
    dict.fromkeys(QUOTATION_MARKS, "'")
    | dict.fromkeys("‐‑‒–—―−", "-")
    | dict(zip("₀₁₂₃₄₅₆₇₈₉" + _RAISED, "0123456789" * 2, strict=True))
    | {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st", "\xad": ""}
)
_LETTER = rf"(?:(?!{UNSPACED_RUN.pattern.replace('(', '(?:')})[^\W_{_RAISED}]|[\u0300-\u036f\xad])"
_WORD = (
    # A number is one word with its decimals, so that `3.5` is never found in `13.5` or `3.55`.
    rf"(?:(?<![\w.)\]])\.(?=\d))?{_LETTER}+(?:(?<=\d)[.,]\d{_LETTER}*)*"
    rf"|[{_RAISED}]+|(?P<flag>(?<![^\s`(\[])--(?=[a-z]))|[-‐‑‒–—―−]+|\.\.\.|\S"
)
_MARKUP = (
    rf"{LINK_TARGET.pattern}|\[\^[^\]\s]+\]:?|!?\[|[\]`\u200b]|~~|\\(?=\W)"
    r"|^[ \t>]*(?:#{1,6} |[-+*] |(?:\|?-{3,})+)|^[ \t>]+"
    r"|(?!(?<= )\* )(?:(?<!\d)\*+|\*+(?!\d))|(?<![^\W_])_+|_+(?![^\W_])"
)
_WORDS = re.compile(f"{_MARKUP}|(?P<word>{_WORD})", re.MULTILINE)
_LONGEST_ROW = 20_000

# What, directly before or after some words, makes them a part of something else: `non-`, a sign,
# a power, a range, a group of thousands, `'t`, `%`.
_BOUND_BEFORE = re.compile(r"(?:(?<!\w-)[-‐‑−^]|\d[–:/])$")
_BOUND_AFTER = re.compile(
    r"[-‐‑]\w|['’]t\b|(?<=\d)(?:[–:/]\d| ?[%‰])"
    # After a longer word or a sentence, a raised number is a footnote's.
    rf"|(?:(?<=[\d)])|(?<=\w)(?<!\w\w\w))[\^{_RAISED}]"
)
_THOUSANDS = re.compile(r"(?<=\d)(?<!\d{4})[ \xa0\u2009\u202f]\d{3}(?!\d)")

_NEGATING = """not never cannot neither nor none nothing nobody without unless except hardly
nicht kein keine keinen keiner nie ohne ne pas jamais sans non nunca não nem niet geen не нет"""
_NEGATION = re.compile(
    rf"\b(?:{'|'.join(_NEGATING.split())})\b|\bno\b(?!\. ?\d)|n['’]t\b"
    r"|[不没沒]|未(?![来來])|非(?!常)|[無无](?![论論])|ない|ません|なかっ",
    re.IGNORECASE,
)


class Word(NamedTuple):
    text: str
    start: int
    end: int


def words_in(text: str, span: Span) -> Iterator[Word]:
    for found in _WORDS.finditer(text, *span):
        word = found["word"]
        if not word or word in ("...", "…") or (word == "|" and _in_table(text, found.start())):
            continue
        if word[0] in _RAISED:
            yield Word("^", found.start(), found.start())
        same = unicodedata.normalize("NFC", word.translate(_SAME))
        yield Word("-" if same.startswith("-") and not found["flag"] else same, *found.span())


def _in_table(text: str, at: int) -> bool:
    floor = max(0, at - _LONGEST_ROW)
    start = max(floor, text.rfind("\n", floor, at) + 1)
    return text[start : start + 12].lstrip(" >").startswith("|") and text[at - 1 : at] != "\\"


def is_torn_out(text: str, span: Span) -> bool:
    """Whether the span begins or ends in the middle of a compound or of a number."""
    return bool(
        _BOUND_BEFORE.search(text, max(0, span.start - 2), span.start)
        or _BOUND_AFTER.match(text, span.end)
        or _THOUSANDS.match(text, span.end)
        or _THOUSANDS.match(text, max(0, span.start - 1))
    )


def is_struck_out(text: str, span: Span) -> bool:
    start = text.rfind("\n", 0, span.start) + 1
    struck = re.compile(r"~~(?=[^\s~])[^~\n]+~~").finditer(text, start, span.end + 2000)
    return any(each.start() < span.end and each.end() > span.start for each in struck)


def negates(text: str) -> bool:
    return bool(_NEGATION.search(LINK_TARGET.sub("", text)))


def follows_negation(text: str, at: int) -> bool:
    before = text[max(0, at - 30) : at].rstrip(" \n*_`[")
    return any(found.end() == len(before) for found in _NEGATION.finditer(before))
