"""The tables that a tagged file declares."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from parkour_mcp.convert.pdf.model import Line, Seat
from parkour_mcp.convert.pdf.rect import Rect
from parkour_mcp.convert.pdf.tables.phrases import holds_two_numbers
from parkour_mcp.convert.pdf.tables.rows import Cell, Extents, Row, column_at, extents_of

_Cells = dict[Seat, list[Line]]


def tagged_tables(lines: Sequence[Line]) -> Iterator[tuple[list[Line], list[Row]]]:
    """The lines of each, and its rows unless their positions or their numbers contradict them."""
    tables: dict[int, _Cells] = defaultdict(lambda: defaultdict(list))
    for line in lines:
        if line.tag and (seat := line.tag.seat):
            tables[seat.table][seat].append(line)
    for cells in tables.values():
        if not any(map(_lays_out_a_page, cells.values())):
            crowded = any(map(_holds_a_column, cells.values()))
            yield [line for own in cells.values() for line in own], [] if crowded else _rows(cells)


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
    reaches = _extents(seated).values()
    if len(seated) < len(cells) or any(a[1] > b[0] + 1 for a, b in pairwise(reaches)):
        return []
    rows: dict[int, Row] = {seat.rows.start: {} for seat in seated}
    for seat, own in seated.items():
        for row in (rows[number] for number in seat.rows if number in rows):
            if seat.columns.start in row:
                return []
            row[seat.columns.start] = Cell(own, seat.columns)
    return [rows[number] for number in sorted(rows)]


def _extents(cells: _Cells) -> Extents:
    return extents_of(Cell(lines, seat.columns) for seat, lines in cells.items())


def _reseated(seat: Seat, lines: list[Line], extents: Extents) -> Seat:
    box, span = Rect.around(line.box for line in lines), len(seat.columns)
    first = column_at(box.left, box.right, extents, span)
    return seat._replace(columns=range(first, first + span))


def _holds_a_column(cell: list[Line]) -> bool:
    return len(cell) > 1 and holds_two_numbers(" ".join(line.text for line in cell))


def _lays_out_a_page(cell: list[Line]) -> bool:
    return len(cell) > 3 and any(line.tag and line.tag.level for line in cell)
