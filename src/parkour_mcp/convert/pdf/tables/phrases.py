"""A table's text by position: levels from the top down, each of phrases from the left."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, pairwise

from parkour_mcp.convert.pdf.lines import is_apart, line_of
from parkour_mcp.convert.pdf.model import MIDDLE, Line, PdfWord
from parkour_mcp.convert.pdf.rules import Rules

Level = list[Line]

_BULLETS = frozenset("•◦▪▫■●○‣⁃∙·➢►")
_NUMBER = re.compile(r"[-−–+±<>≤≥~≈(\[$€£¥ ]*\.?\d[\d.,]*(?: \d{3}[\d.,]*)*[ %‰)\]*†‡]*(?:\^\S+)?")
_FIGURE = re.compile(r"[\W_]*+\d[\W\d_₀-₉]*?(?:\^.*)?", re.DOTALL)  # letters only when raised
_LONGEST_FIGURE = 30
_LEADER = re.compile(r"[.·…_]{5,}|…{2,}")
_MAY_LEAD = re.compile(r"…|[-=.·_] ?[-=.·_] ?[-=.·_]")
_CURRENCIES = frozenset("$€£¥")
_SUFFIXES = frozenset(("%", ")", "%)", "*", "**", "***"))
_BETWEEN_NUMBERS = 0.45  # of the font size; the space within `1 000` is narrower
_LEAST_DOTS = 5  # fewer stand for a missing value
_SAME_LEVEL = 0.4


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


def is_figure(text: str) -> bool:
    """A number, a range, or a number with its error."""
    return len(text) < _LONGEST_FIGURE and bool(_FIGURE.fullmatch(text))


def holds_two_numbers(text: str) -> bool:
    words = text.split()
    return (
        len(words) > 1
        and not is_number(text)
        and all(is_number(w) and w[0] not in "([±" for w in words)
        and not text.count(", ")
    )


def levels_of(lines: Iterable[Line], verticals: Rules) -> list[Level]:
    levels: list[Level] = []
    for line in sorted(lines, key=lambda line: line.y):
        if not levels or line.y - levels[-1][0].y > _SAME_LEVEL * line.style.size:
            levels.append([])
        levels[-1].append(line)
    return list(filter(None, (_phrases(level, verticals) for level in levels)))


def _phrases(level: Level, verticals: Rules) -> Level:
    level.sort(key=_left)
    words = [word for line in level for word in line.words]
    if any(_MAY_LEAD.search(line.text) for line in level):
        words = list(_without_leaders(words))
    parts = [words[:1]]
    for before, word in pairwise(words):
        if _divides(before, word, len(parts[-1]) == 1, verticals):
            parts.append([word])
        else:
            apart = word.left - before.right > 0.2 * word.style.size
            parts[-1].append(word._replace(spaced=True) if apart and not word.spaced else word)
    known = {tuple(line.words): line for line in level}
    phrases = [known.get(tuple(part)) or line_of(part) for part in parts if part]
    return sorted([*phrases, *(line for line in level if not line.words)], key=_left)


def _left(line: Line) -> float:
    return line.left


def _divides(before: PdfWord, word: PdfWord, opens: bool, verticals: Rules) -> bool:
    gap = (word.left - before.right) / word.style.size
    if _belong_together(before.text, word.text, gap, opens):
        return verticals.between(before.right, word.left, word.y - MIDDLE * word.style.size)
    if is_apart(before, word, verticals):
        return True
    return gap > _BETWEEN_NUMBERS and is_number(before.text) and is_number(word.text)


def _belong_together(before: str, word: str, gap: float, opens: bool) -> bool:
    """A sign and its number, or a bullet and its text, however they are aligned."""
    if opens and before in _CURRENCIES:
        return is_figure(word) or word in "-–—"
    if opens and before in _BULLETS:
        return gap < 3 and word not in _BULLETS
    return gap < 1.2 and (
        "±" in (before, word) or word in _SUFFIXES or (opens and before in "<>≤≥")
    )


def _without_leaders(words: Sequence[PdfWord]) -> Iterator[PdfWord]:
    """Dots that lead the eye, and rules that are typed."""
    runs = (list(run) for _, run in groupby(words, lambda word: word.text == "."))
    kept = (run for run in runs if run[0].text != "." or len(run) < _LEAST_DOTS)
    for word in chain.from_iterable(kept):
        if re.fullmatch(r"[-=]{5,}", word.text):
            continue
        if not (found := _LEADER.search(word.text)):
            yield word
            continue
        # A dot is about half as wide as a letter.
        head, tail = word.text[: found.start()], word.text[found.end() :]
        width = (word.right - word.left) / (len(head + tail) + len(found[0]) / 2)
        if head:
            yield word._replace(text=head, right=word.left + width * len(head))
        if tail:
            yield word._replace(text=tail, left=word.right - width * len(tail), spaced=True)
