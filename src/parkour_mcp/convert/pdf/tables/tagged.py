"""The tables that a tagged file declares."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from parkour_mcp.convert.pdf.model import Box, Line, Seat
from parkour_mcp.convert.pdf.tables.phrases import is_number
from parkour_mcp.convert.pdf.tables.rows import Cell, Row

_Cells = dict[Seat, list[Line]]
_Extents = dict[int, tuple[float, float]]


def tagged_tables(lines: Sequence[Line]) -> Iterator[list[Row]]:
    """Without those that only lay out a page, or that their cells' positions contradict."""
    tables: dict[int, _Cells] = defaultdict(lambda: defaultdict(list))
    for line in lines:
        if line.tag and (seat := line.tag.seat):
            tables[seat.table][seat].append(line)
    for cells in tables.values():
        if all(map(_is_one_cell, cells.values())) and (rows := _rows(cells)):
            yield rows


def _rows(cells: _Cells) -> list[Row]:
    """An empty cell leaves no trace, so only rows without one tell where the columns are."""
    width = max(seat.columns.stop for seat in cells)
    counts = Counter(row for seat in cells for row in seat.rows for _ in seat.columns)
    whole = {seat: own for seat, own in cells.items() if counts[seat.rows.start] == width}
    extents = _extents(whole)
    if not extents:
        return []
    seated = {
        seat if seat in whole else _reseated(seat, own, extents): own for seat, own in cells.items()
    }
    reaches = [reach for _, reach in sorted(_extents(seated).items())]
    if len(seated) < len(cells) or any(a[1] > b[0] + 1 for a, b in pairwise(reaches)):
        return []
    rows: dict[int, Row] = {seat.rows.start: {} for seat in seated}
    for seat, own in seated.items():
        for number in filter(rows.__contains__, seat.rows):
            if (
                rows[number].setdefault(seat.columns.start, Cell(own, seat.columns)).lines
                is not own
            ):
                return []
    return [rows[number] for number in sorted(rows)]


def _extents(cells: _Cells) -> _Extents:
    boxes = defaultdict(list)
    for seat, lines in cells.items():
        if len(seat.columns) == 1:
            boxes[seat.columns.start] += (line.box for line in lines)
    return {column: Box.around(own)[::2] for column, own in boxes.items()}


def _reseated(seat: Seat, lines: list[Line], extents: _Extents) -> Seat:
    left, _, right, _ = Box.around(line.box for line in lines)
    span = len(seat.columns)

    def overlap(first: int) -> float:
        low, high = extents[first][0], extents.get(first + span - 1, extents[first])[1]
        return min(high, right) - max(low, left)

    first = max(sorted(extents), key=overlap)
    return seat._replace(columns=range(first, first + span))


def _is_one_cell(lines: list[Line]) -> bool:
    numbers = any(
        is_number(a.text) and is_number(b.text) and b.text[0] not in "(["
        for a, b in pairwise(lines)
    )
    return not numbers and not (
        len(lines) > 3 and any(line.tag and line.tag.level for line in lines)
    )
