"""Whether a grid is a table at all, and whether it can be trusted."""

from __future__ import annotations

from collections.abc import Sequence

from parkour_mcp.convert.pdf.lines import LEADER, MARKER
from parkour_mcp.convert.pdf.model import Line, PdfPage
from parkour_mcp.convert.pdf.tables.grid import Grid
from parkour_mcp.convert.pdf.tables.phrases import holds_two_numbers, is_figure

_DRAWN_OVER = 0.05  # of an area, by one curve
_CORNER = 8  # a frame with round corners is no curve
# The least share of a table's cells that have text, by what else speaks against it.
_UNDER_A_CURVE, _AMONG_CURVES, _IN_A_MESH, _FOR_CERTAIN = 0.8, 0.6, 0.45, 0.5
_MOST_STRADDLING = 0.05
_TALLEST_LABEL = 3  # lines


def is_chart(grid: Grid, page: PdfPage) -> bool:
    """Its labels line up too, but few of them, and among curves or bars."""
    area = grid.area
    curves = [c for c in page.curves if area.meets(c) and not c.holds(area.grown(-_CORNER))]
    if any(curve.cut_to(area).area > _DRAWN_OVER * area.area for curve in curves):
        return _filled(grid) < _UNDER_A_CURVE
    first, *rest = grid.rows
    if 2 * len(first) > len(grid.columns) and all(0 in row for row in rest):
        return False
    if curves:
        return _filled(grid) < _AMONG_CURVES
    return grid.columns.are_ruled and _filled(grid) < _IN_A_MESH


def is_list(rows: Sequence[Sequence[list[Line]]]) -> bool:
    marks = [row[0][0].text for row in rows if row[0] and row[-1]]
    is_marked = (MARKER.fullmatch(mark) or mark == marks[0][0] for mark in marks)
    return len(rows[0]) == 2 and all(is_marked)


def is_contents(rows: Sequence[Sequence[list[Line]]], page: PdfPage) -> bool:
    """Titles and page numbers in their order, on a page with leaders."""
    numbers = [row[-1][0].text for row in rows if row[-1]]
    if not all(number.isdecimal() and len(number) < 5 for number in numbers):
        return False
    is_titled = not any(is_figure(line.text) for row in rows for line in row[-2])
    has_leaders = any(LEADER in line.text for line in page.lines)
    return is_titled and has_leaders and numbers == sorted(numbers, key=int)


def is_in_doubt(grid: Grid) -> bool:
    rows = [row for row in grid.body if len(row) > 1]
    cells = [cell for row in rows for cell in row.values()]
    if any(holds_two_numbers(cell.text) for cell in cells):
        return True
    if any(first + 1 in row for row in rows for first, cell in row.items() if cell.columns[1:]):
        return True  # cells overlap
    if len(grid.body) > max(2, 2 * len(rows)) and _filled(grid) < 1:
        return True  # most rows have only a label, so that their marks may be drawn
    straddling = sum(len(cell.columns) > 1 for cell in cells) > _MOST_STRADDLING * len(cells)
    # Rows that were run together have several lines in every cell.
    tall = any(min(len(cell.lines) for cell in row.values()) > _TALLEST_LABEL for row in rows)
    return not grid.columns.are_ruled and (straddling or tall or _filled(grid) < _FOR_CERTAIN)


def _filled(grid: Grid) -> float:
    """The share of cells that have text, in rows other than titles."""
    used = {first for row in grid.rows for first in row}
    rows = [row for row in grid.rows if set(row) != {0}] or grid.rows
    cells = (cell for row in rows for cell in row.values())
    filled = sum(cell.is_figure or len(used.intersection(cell.columns)) for cell in cells)
    return filled / (len(used) * len(rows))
