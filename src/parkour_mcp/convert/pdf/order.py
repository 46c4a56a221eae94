"""Reading order. Most files draw their text in it, so it is changed only on evidence."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise, takewhile
from statistics import median
from typing import NamedTuple

from parkour_mcp.convert.pdf.model import Block, Line
from parkour_mcp.convert.pdf.rules import Rules

_LEAST_CROSSINGS = 4
_MOST_COLUMNS = 5
_MOST_FLOWS = 150
_MOST_CELLS = 1000
_TAGGED = 0.7  # of a page's text; running heads and the like have no tags


def untangle_columns(lines: list[Line], horizontals: Rules, depth: int = 1) -> list[Line]:
    """Columns that were drawn a row at a time, one after the other."""
    gutter = _gutter(lines, horizontals) if depth < _MOST_COLUMNS else None
    if gutter is None:
        return lines
    ordered: list[Line] = []
    left: list[Line] = []
    right: list[Line] = []
    for line in [*sorted(lines, key=lambda line: round(line.y)), None]:
        if line and not line.left < gutter < line.right:
            (left if line.left < gutter else right).append(line)
            continue
        for column in (left, right):
            ordered += untangle_columns(column, horizontals, depth + 1)
        ordered += [line] if line else []
        left, right = [], []
    return ordered


def _is_prose(line: Line) -> bool:
    return line.right - line.left > 9 * line.style.size and not line.style.mono


def _gutter(lines: list[Line], horizontals: Rules) -> float | None:
    crossings = [
        (before, after)
        for before, after in pairwise(lines)
        if _is_prose(before) and _is_prose(after) and after.left > before.right
        if abs(after.y - before.y) < before.style.size
    ]
    if len(crossings) < _LEAST_CROSSINGS:
        return None
    start = sorted(after.left for _, after in crossings)[len(crossings) // 4]
    pairs = [pair for pair in crossings if abs(pair[1].left - start) < 2 * pair[1].style.size]
    if len(pairs) < _LEAST_CROSSINGS:
        return None
    # A table of sentences has short cells too, or rules, or spaced rows that each start afresh.
    levels = {round(before.y) for before, _ in pairs}
    short = sum(round(line.y) in levels and not _is_prose(line) for line in lines)
    steps = [(above, below) for (above, _), (below, _) in pairwise(pairs)]
    ruled = sum(horizontals.between(a.y + 2, b.y - 2, a.left + 1) for a, b in steps)
    pitch = median(abs(b.y - a.y) / a.style.size for a, b in steps)
    runs_on = sum(not before.text[0].isupper() for before, _ in pairs) > len(pairs) / 4
    if max(short, ruled) > len(pairs) / 4 or not (runs_on or pitch < 1.7):
        return None
    return min(after.left for _, after in pairs) - 1


def untangle_tables(lines: list[Line]) -> list[Line]:
    """Tables of figures that were drawn a column at a time, row by row."""
    runs: list[list[Line]] = []
    for line in lines:
        if not runs or line.y < runs[-1][-1].y - line.style.size:
            runs.append([])
        runs[-1].append(line)
    ordered: list[Line] = []
    for run in runs:
        beside = [line for line in ordered[-_MOST_CELLS:] if line.right < run[0].left]
        column = _level_with(beside, run)
        tail = _level_with(column, ordered[: -_MOST_CELLS - 1 : -1])
        if 2 < len(column) <= len(tail) and _has_figures(tail + column):
            ordered[-len(tail) :] = sorted(
                tail + column, key=lambda line: (round(line.y), line.left)
            )
            run = run[len(column) :]
        ordered += run
    return ordered


def _level_with(others: list[Line], lines: list[Line]) -> list[Line]:
    """The first lines, as far as they share baselines with the others."""
    levels = {round(line.y) for line in others}
    return list(takewhile(lambda line: round(line.y) in levels, lines))


def _has_figures(cells: list[Line]) -> bool:
    return 4 * sum(not any(map(str.isalpha, cell.text)) for cell in cells) >= len(cells)


def is_mostly_tagged(lines: list[Line]) -> bool:
    tagged = sum(len(line.text) for line in lines if line.tag)
    return tagged > _TAGGED * sum(len(line.text) for line in lines)


def in_tagged_order(lines: list[Line]) -> list[Line]:
    """A line without a tag stays after the one that was drawn before it."""
    places, place = {}, 0
    for line in lines:
        places[line] = place = line.tag.order if line.tag else place
    return sorted(lines, key=places.__getitem__)


def with_tables(blocks: list[Block], tables: list[Block], lines: list[Line]) -> list[Block]:
    """Each table goes where most of its text came among these lines."""
    places = {id(line.words[0]): place for place, line in enumerate(lines)}

    def place_of(line: Line) -> int:
        return places[id(line.words[0])] if line.words else len(lines)

    middles = {table: median(map(place_of, table.lines)) for table in tables}
    waiting = sorted(tables, key=middles.__getitem__, reverse=True)
    merged = []
    for block in blocks:
        while waiting and middles[waiting[-1]] < place_of(block.lines[0]):
            merged.append(waiting.pop())
        merged.append(block)
    return merged + waiting[::-1]


class _Flow(NamedTuple):
    """Blocks that were drawn one under another."""

    blocks: list[Block]
    left: float
    right: float
    top: float
    bottom: float

    def precedes(self, other: _Flow) -> bool:
        if self.left < other.right and other.left < self.right:
            return self.bottom < other.top
        return self.right <= other.left and self.top <= other.bottom and other.top <= self.bottom


def in_reading_order(blocks: list[Block]) -> list[Block]:
    """A flow waits for those that lie above it or on its left."""
    flows = list(_flows(blocks))
    if len(flows) > _MOST_FLOWS or _is_right_to_left(blocks):
        return blocks
    waiting = {
        index: {n for n, other in enumerate(flows) if n != index and other.precedes(flow)}
        for index, flow in enumerate(flows)
    }
    ordered: list[Block] = []
    while waiting:
        ready = (index for index, earlier in waiting.items() if earlier.isdisjoint(waiting))
        chosen = next(ready, min(waiting))
        ordered += flows[chosen].blocks
        del waiting[chosen]
    return ordered


def _is_right_to_left(blocks: list[Block]) -> bool:
    return sum("\u0590" <= block.lines[0].text[0] <= "\u08ff" for block in blocks) > len(blocks) / 3


def _flows(blocks: list[Block]) -> Iterator[_Flow]:
    flow: _Flow | None = None
    for block in blocks:
        lines = block.lines
        left, right = min(line.left for line in lines), max(line.right for line in lines)
        top, bottom = min(line.y for line in lines), max(line.y for line in lines)
        near = flow and 0 <= top - flow.bottom < 5 * block.style.size
        if flow and near and left < (2 * flow.left + flow.right) / 3 and flow.left < right:
            flow.blocks.append(block)
            flow = _Flow(
                flow.blocks, min(left, flow.left), max(right, flow.right), flow.top, bottom
            )
            continue
        if flow:
            yield flow
        flow = _Flow([block], left, right, top, bottom)
    if flow:
        yield flow
