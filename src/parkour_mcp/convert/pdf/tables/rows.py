"""Which lines of a table make one row: a cell may be wrapped, but no number is."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from parkour_mcp.convert.pdf.model import BREAK, Line
from parkour_mcp.convert.pdf.rect import Rect
from parkour_mcp.convert.pdf.tables.columns import Columns
from parkour_mcp.convert.pdf.tables.phrases import is_figure

_TIGHT = 1.5  # the greatest pitch of lines within a cell, in font sizes
_STAGGERED = 0.9  # lines that are closer belong to cells that are centred on one row
_NOTICED = 0.15  # a difference in pitch
_UNFINISHED = re.compile(rf"(?:\w[-{BREAK}–/]|[,&=]| (?:of|and|or|the|for|in|to|with|by))$")


class _Sign(Enum):
    """Of whether a line is the rest of the one above it."""

    RESTYLED = auto()
    FULL = auto()
    """The upper one had no room for another word."""
    RUNS_ON = auto()


class Cell(NamedTuple):
    lines: list[Line]
    columns: range

    @property
    def text(self) -> str:
        return "\n".join([line.text for line in self.lines])

    @property
    def is_figure(self) -> bool:
        text = self.text
        return is_figure(text) and not _UNFINISHED.search(text)


Row = dict[int, Cell]
"""By first column."""
Extents = dict[int, tuple[float, float]]
"""How far the text of each column reaches."""


def merged(rows: Sequence[Row]) -> Row:
    result: Row = {}
    for row in rows:
        for first, cell in row.items():
            above = result.get(first, Cell([], cell.columns))
            result[first] = Cell(
                above.lines + cell.lines, max(above.columns, cell.columns, key=len)
            )
    return result


def extents_of(cells: Iterable[Cell]) -> Extents:
    boxes: dict[int, list[Rect]] = defaultdict(list)
    for cell in cells:
        if len(cell.columns) == 1:
            boxes[cell.columns.start] += (line.box for line in cell.lines)
    return {column: Rect.around(own)[::2] for column, own in sorted(boxes.items())}


def column_at(left: float, right: float, extents: Extents, span: int = 1) -> int:
    """The first of the neighbouring columns that this stretch lies over, or is nearest to."""

    def overlap(first: int) -> float:
        low, high = extents[first][0], extents.get(first + span - 1, extents[first])[1]
        return min(high, right) - max(low, left)

    return max(extents, key=overlap)


def stacked_figures(above: Row, below: Row) -> bool:
    return any(n in above and above[n].is_figure and cell.is_figure for n, cell in below.items())


def header_rows(levels: Sequence[Row]) -> list[Row]:
    """Its lines are one row, but for titles that stand over several columns."""
    rows: list[Row] = []
    for level in levels:
        if rows and not _splits_a_span(rows[-1], level) and not stacked_figures(rows[-1], level):
            rows[-1] = merged([rows[-1], level])
        else:
            rows.append(level)
    return rows


def _splits_a_span(above: Row, below: Row) -> bool:
    return any(
        one.columns != other.columns and other.columns[0] in one.columns and len(one.columns) > 1
        for one in above.values()
        for other in below.values()
    )


def ruled_rows(levels: Sequence[Row], columns: Columns) -> list[Row]:
    """What lies between two rules, in a table that rules off its rows."""
    if _has_many_labels(levels, columns):
        return unruled_rows(levels, columns)
    row: Row = {}
    for level in levels:
        if stacked_figures(row, level):
            return unruled_rows(levels, columns)
        row = merged([row, level])
    return [row]


def _has_many_labels(levels: Sequence[Row], columns: Columns) -> bool:
    """As a group of rows has, where only groups are ruled off."""
    labels = [level[0] for level in levels if 0 in level and len(level) > 1]
    wrapped = sum(any(_signs_of_wrapping(*pair, columns)) for pair in pairwise(labels))
    return len(labels) > (2 if columns.are_ruled else 1) and 3 * wrapped < len(labels)


def unruled_rows(levels: Sequence[Row], columns: Columns) -> list[Row]:
    pitches = [_pitch(above, below) for above, below in pairwise(levels)]
    # Where rows stand further apart than the lines of a cell, that alone tells them apart.
    starts = [
        pitch for pitch, level in zip(pitches, levels[1:], strict=True) if _is_full(level, columns)
    ]
    row_pitch = median(starts) if starts else 0
    rows = [levels[0]]
    for level, pitch in zip(levels[1:], pitches, strict=True):
        if _continues(rows[-1], level, pitch, pitch < row_pitch - _NOTICED, columns):
            rows[-1] = merged([rows[-1], level])
        else:
            rows.append(level)
    return rows


def _is_full(level: Row, columns: Columns) -> bool:
    return 0 in level and len(level) > len(columns) / 2


def _pitch(above: Row, below: Row) -> float:
    upper, lower = (next(iter(row.values())).lines[0] for row in (above, below))
    return (lower.y - upper.y) / lower.style.size


def _continues(row: Row, level: Row, pitch: float, is_close: bool, columns: Columns) -> bool:
    if pitch > _TIGHT or stacked_figures(row, level) or _splits_a_span(row, level):
        return False
    shared = [n for n in level if n in row]
    if not shared:
        return pitch < _STAGGERED or (0 in row and len(row) == 1) or (is_close and 0 not in level)
    if any(row[n].is_figure and not level[n].text.startswith("(") for n in shared):
        return False
    signs = [set(_signs_of_wrapping(row[n], level[n], columns)) for n in shared]
    if any(_Sign.RESTYLED in each for each in signs):
        return False
    is_partial = len(shared) < max(len(row), len(level))
    if any(_Sign.RUNS_ON in each for each in signs):
        return is_partial or all(signs)
    if not all(_Sign.FULL in each for each in signs):
        return is_close and is_partial and 0 not in level
    hangs = 0 in shared and level[0].lines[0].left > row[0].lines[0].left + 1 and len(level) == 1
    return is_partial and (is_close or 0 not in level or hangs)


def _signs_of_wrapping(above: Cell, below: Cell, columns: Columns) -> Iterator[_Sign]:
    last, line = above.lines[-1], below.lines[0]
    if last.style.bold != line.style.bold or last.text.endswith(":"):
        yield _Sign.RESTYLED
    if last.style.mono and line.style.mono and above.columns.start == 0:
        return  # commands and names are not wrapped
    left, right = columns.extents[above.columns[0]][0], columns.extents[above.columns[-1]][1]
    word = (len(line.text.partition(" ")[0]) + 1) * (line.right - line.left) / len(line.text)
    needed = last.right - last.left + word
    if needed > 0.9 * (right - left) and " " in last.text:
        yield _Sign.FULL
    is_phrase = not above.text[0].islower() or above.text.count(" ") > 1
    goes_on = (line.text[0].islower() or line.text[0] == "(") and is_phrase
    if _UNFINISHED.search(last.text) or (goes_on and needed > 0.6 * (right - left)):
        yield _Sign.RUNS_ON
