"""A text as the words that a quotation must repeat, with one spelling of each sign.

What a browser shows, what a PDF viewer copies and what Markdown writes differ in their marks: list
numbers, footnote marks, raised letters, hyphens at line ends. Those are optional words.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from parkour_mcp.document.regions import Span
from parkour_mcp.document.words import LINK_TARGET, UNSPACED

QUOTATION_MARKS = "'\"‘’‚‛‹›“”„‟«»"
RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_SAME = str.maketrans(
    dict.fromkeys(QUOTATION_MARKS, "'")
    | dict.fromkeys("‐‑‒–—―−", "-")
    | dict(zip("₀₁₂₃₄₅₆₇₈₉" + RAISED, "0123456789" * 2, strict=True))
    | {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st", "\xad": ""}
)
_LETTER = rf"(?:[^\W_{RAISED}{UNSPACED}]|[\u0300-\u036f\xad])"
_KINDS = {
    "note": r"\[\^(?P<mark>[^\]\s]+)\]:?",
    "image": rf"!\[(?P<description>[^\[\]\n]*)(?:{LINK_TARGET.pattern})",
    "markup": (
        r"^[ \t>]*(?:(?:```+|~~~+)[\w+#-]*$|(?:\|? *:?-{3,}:? *)+\|?$)"
        rf"|{LINK_TARGET.pattern}|[\[\]`\u200b]|~~|\\(?=\W)|\.\.\.|…|_\{{|(?<=\^)\{{"
        r"|(?<![^\W_])_+|_+(?![^\W_])"
    ),
    "line_start": r"^(?:[ \t]*+(?:>[ \t]?|(?:#{1,6}|[-+*:]|\d{1,3}[.)]) ++))++",
    "raised": rf"[{RAISED}]+|\^\d+(?!\w|[.,]\d)",
    "broken": r"(?<=[^\W\d_])(?:[-‐\xad]\s+|[\x02\ufffe]\s*)(?=[^\W\d_])",
    "loose": (
        r"(?!(?<=[ `])\*[ `])(?:(?<!\d)\*|\*(?!\d))|[•◦▪●}]|(?<!\d)\^|(?<=\b[^\W\d_])_"
        r"|\$(?=[A-Za-z\\])|(?<=[A-Za-z}])\$"
    ),
    "flag": r"(?<![^\s`(\[])--(?=[a-z])",
    # A number is one word with its decimals, so that `3.5` is never found in `13.5` or `3.55`.
    "word": rf"(?:(?<![\w.)\]])\.(?=\d))?{_LETTER}+(?:(?<=\d)[.,]\d{_LETTER}*)*|[-‐‑‒–—―−]+|\S",
}
# Compiled at the first quotation, since its large classes would take 30 ms of every start.
_TOKEN = "(?m)" + "|".join(f"(?P<{kind}>{form})" for kind, form in _KINDS.items())
_SENTENCE_END = re.compile(r"""[^\W\d_]{2}[)"”’]?[.,;:!?]["”’)]?$""")
_RUNNING_LINE = re.compile(r"(?![ \t]*(?:[>#|]|[-+*:] |\d{1,3}[.)] )| ).*[^\W\d_]")
_LONGEST_LINE = 20_000


class Word(NamedTuple):
    text: str
    start: int
    end: int
    optional: bool = False
    is_mark: bool = False
    """A footnote's. It is no number in a sentence, so it matches only what is set like a mark."""
    attached: bool = False
    """Whether it stands in brackets, or nothing but marks lie between it and the word before."""
    joins: bool = False
    """Whether it and the word before may be written as one."""


def words_in(text: str, span: Span, from_pdf: bool = False) -> list[Word]:
    """In a PDF any hyphen may have ended a line, where viewers drop it."""
    words: list[Word] = []
    end, spaced, before = span.start, True, ""
    for found in re.compile(_TOKEN).finditer(text, *span):
        spaced = spaced or found.start() > end or found.lastgroup == "line_start"
        end = found.end()
        for word in _words_of(found, from_pdf):
            joins = not (spaced or (before[-1:].isdigit() and word.text[:1].isdigit()))
            in_brackets = text[word.start - 1 : word.start] == "["
            words.append(Word(*word[:5], not spaced or in_brackets, joins))
            if not word.optional:
                spaced, before = False, word.text
    return words


def _words_of(found: re.Match[str], from_pdf: bool) -> Iterator[Word]:
    text, (start, end) = found.string, found.span()
    match found.lastgroup:
        case "note":
            yield from (w._replace(is_mark=True) for w in _each(text, found.span("mark"), True))
        case "image":
            yield from _each(text, found.span("description"), True)
        case "line_start":
            yield from _each(text, (start, end), not _is_sign_or_number(text, start, end))
        case "raised":
            is_mark = bool(_SENTENCE_END.search(text, max(0, start - 6), start))
            yield Word("^", start, start, optional=not text[start - 1 : start].isdigit())
            yield Word(_spelt(found[0].lstrip("^")), start, end, is_mark, is_mark)
        case "broken":
            yield Word("-", start, start + 1, optional=True)
        case "loose" | "flag":
            yield Word(found[0], start, end, optional=found.lastgroup == "loose")
        case "word":
            is_hyphen = from_pdf and found[0] in "-‐" and _between_letters(text, start)
            is_bar = found[0] == "|" and _in_table(text, start)
            yield Word(_spelt(found[0]), start, end, optional=is_hyphen or is_bar)


def _each(text: str, span: tuple[int, int], optional: bool) -> Iterator[Word]:
    found = re.compile(_KINDS["word"]).finditer(text, *span)
    return (Word(_spelt(each[0]), *each.span(), optional) for each in found)


def _spelt(word: str) -> str:
    if word.isascii() and word.isalnum():
        return word
    same = unicodedata.normalize("NFC", word.translate(_SAME))
    return "-" if same.startswith("-") else same


def _is_sign_or_number(text: str, start: int, end: int) -> bool:
    """What looks like a list's or a quotation's mark, but goes on with the sentence above."""
    has_number = any(map(str.isdigit, text[start : end + 1]))
    above = _line_before(text, start - 1) if start and has_number else ""
    return bool(_RUNNING_LINE.fullmatch(above.rstrip(" \\")))


def _between_letters(text: str, at: int) -> bool:
    around = text[max(0, at - 2) : at] + text[at + 1 : at + 3]
    return len(around) == 4 and around.isalpha()


def _in_table(text: str, at: int) -> bool:
    row = _line_before(text, at + 1)
    return row[:12].lstrip(" >").startswith("|") and not row.endswith("\\|")


def _line_before(text: str, end: int) -> str:
    floor = max(0, end - _LONGEST_LINE)
    return text[max(floor, text.rfind("\n", floor, end) + 1) : end]
