"""Where a table's columns part: at its vertical rules, and at the gaps that its rows share."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from parkour_mcp.convert.pdf.lines import line_of
from parkour_mcp.convert.pdf.model import Line
from parkour_mcp.convert.pdf.rect import Rect
from parkour_mcp.convert.pdf.rules import Rules
from parkour_mcp.convert.pdf.tables.phrases import Level, is_figure

MOST_COLUMNS = 60
_SPACE, _TYPED_SPACE = 0.34, 0.7  # at their widest, in font sizes


class _Gap(NamedTuple):
    left: float
    right: float
    before_figure: bool


class _Strip(NamedTuple):
    middle: float
    width: float
    cells: int
    """That it cuts through."""
    titles: int
    """That it cuts through: phrases that are alone on their level."""


class Columns:
    def __init__(self, levels: Sequence[Level], area: Rect, verticals: Rules) -> None:
        self.ruled = _ruled_borders(levels, area, verticals)
        self.borders = _with_gaps(self.ruled, levels)
        self.are_ruled = 2 * len(self.ruled) > len(self.borders)
        edges = list(pairwise([area.left, *self.borders, area.right]))
        inside: list[list[Line]] = [[] for _ in edges]
        for phrase in (phrase for level in levels for phrase in level):
            if len(span := self.touched(phrase)) == 1:
                inside[span[0]].append(phrase)
        self.extents = [
            (min(each.left for each in own), max(each.right for each in own)) if own else edge
            for own, edge in zip(inside, edges, strict=True)
        ]
        """How far the text of each reaches."""

    def __len__(self) -> int:
        return len(self.borders) + 1

    def touched(self, phrase: Line) -> range:
        slack = min(0.3 * phrase.style.size, (phrase.right - phrase.left) / 2)
        first = bisect_right(self.borders, phrase.left + slack)
        return range(first, max(first, bisect_left(self.borders, phrase.right - slack)) + 1)

    def at(self, x: float) -> int:
        return bisect_right(self.borders, x)

    def under(self, phrase: Line) -> range:
        """Those whose text it stands over, or else those that it touches."""
        touched = self.touched(phrase)
        if len(touched) == 1:
            return touched
        met = [
            n
            for n in touched
            if self.extents[n][0] < phrase.right and phrase.left < self.extents[n][1]
        ]
        return range(met[0], met[-1] + 1) if met else touched

    def parted(self, level: Level) -> Level:
        """With the cells apart that stand so close that they were taken for one phrase."""
        return [part for phrase in level for part in self._parts(phrase, len(level) == 1)]

    def _parts(self, phrase: Line, is_alone: bool) -> list[Line]:
        if len(phrase.words) < 2 or len(self.touched(phrase)) == 1:
            return [phrase]
        words = groupby(phrase.words, lambda word: self.at((word.left + word.right) / 2))
        pieces = [line_of(list(own)) for _, own in words]
        if len(pieces) == 1 or not all(piece.words[0].spaced for piece in pieces[1:]):
            return [phrase]
        gap = min(after.left - before.right for before, after in pairwise(pieces))
        spaces = gap / (_TYPED_SPACE if phrase.style.mono else _SPACE) / phrase.style.size
        is_flush = sum(map(self._is_flush, pieces)) > 0.75 * len(pieces)
        if is_flush and (spaces > 1 or (len(pieces) > 2 and not is_alone)):
            return pieces
        is_apart = spaces > 1.3 or all(is_figure(piece.text) for piece in pieces[1:])
        fit = all(len(self.touched(piece)) == 1 for piece in pieces)
        return pieces if is_apart and fit and not is_alone else [phrase]

    def _is_flush(self, phrase: Line) -> bool:
        left, right = self.extents[self.at(phrase.middle[0])]
        offsets = phrase.left - left, phrase.right - right
        return min(*map(abs, offsets), abs(sum(offsets)) / 2) < 0.2 * phrase.style.size


def _ruled_borders(levels: Sequence[Level], area: Rect, verticals: Rules) -> list[float]:
    """Of rules with no text between them, the longest."""
    middles = sorted(phrase.middle[0] for level in levels for phrase in level)
    heights = [level[0].middle[1] for level in levels]
    lengths: dict[float, int] = {}
    for rule in verticals.within(middles[0], middles[-1]):
        passed = bisect_right(heights, rule.end) - bisect_left(heights, rule.start)
        lengths[rule.at] = lengths.get(rule.at, 0) + passed
    best: dict[int, float] = {}
    for at in sorted(filter(lengths.__getitem__, lengths), key=lengths.__getitem__):
        best[bisect_left(middles, at)] = at
    return sorted(best.values())[:MOST_COLUMNS]


def _with_gaps(ruled: list[float], levels: Sequence[Level]) -> list[float]:
    """Add the border that parts the most neighbours, while one parts more than it cuts."""
    gaps = [
        _Gap(before.right, after.left, is_figure(after.text) and after.text[0] not in "([")
        for level in levels
        for before, after in pairwise(level)
        if before.right < after.left
    ]
    open_gaps = [gap for gap in gaps if not any(gap.left - 1 <= x <= gap.right + 1 for x in ruled)]
    least = 1
    if 2 * len(open_gaps) < len(gaps):  # where rules part most cells, a gap is often only a tab
        open_gaps, least = [gap for gap in open_gaps if gap.before_figure], 2
    borders = list(ruled)
    strips = _strips(levels) if open_gaps else []
    while open_gaps and strips and len(borders) < MOST_COLUMNS:
        lefts = sorted(gap.left for gap in open_gaps)
        rights = sorted(gap.right for gap in open_gaps)
        gain, *_, x = max(
            (bisect_left(lefts, x) - bisect_left(rights, x) - cells, -titles, width, x)
            for x, width, cells, titles in strips
        )
        if gain < least:
            break
        borders.append(x)
        open_gaps = [gap for gap in open_gaps if not gap.left <= x <= gap.right]
    return sorted(borders)


def _strips(levels: Sequence[Level]) -> list[_Strip]:
    """Those down the table that cut through less than their neighbours do."""
    edges = sorted(
        (x, step, len(level) > 1)
        for level in levels
        for phrase in level
        for x, step in ((phrase.left, 1), (phrase.right, -1))
    )
    strips, cells, titles = [], 0, 0
    for (x, step, is_cell), (following, next_step, _) in pairwise(edges):
        cells, titles = cells + step * is_cell, titles + step * (not is_cell)
        if step < next_step and x < following:
            strips.append(_Strip((x + following) / 2, following - x, cells, titles))
    return strips
