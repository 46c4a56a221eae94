"""Tables. Tags, rules or alignment show where one is, and positions which cells it has."""

from __future__ import annotations

from collections.abc import Sequence

from parkour_mcp.convert.pdf.lines import LEADER
from parkour_mcp.convert.pdf.model import Block, BlockType, Line, PdfPage, lines_in
from parkour_mcp.convert.pdf.order import untangle_columns, untangle_tables
from parkour_mcp.convert.pdf.rect import Rect
from parkour_mcp.convert.pdf.tables.aligned import aligned_areas
from parkour_mcp.convert.pdf.tables.barred import barred_areas
from parkour_mcp.convert.pdf.tables.grid import Grid
from parkour_mcp.convert.pdf.tables.header import header_above
from parkour_mcp.convert.pdf.tables.phrases import is_figure, is_number, levels_of
from parkour_mcp.convert.pdf.tables.rows import Row
from parkour_mcp.convert.pdf.tables.ruled import ruled_areas, without_titles
from parkour_mcp.convert.pdf.tables.tagged import tagged_tables
from parkour_mcp.convert.pdf.tables.verdicts import is_chart, is_contents, is_in_doubt, is_list

_MOST_HEADER_ROWS = 3
_ADJOINING = 4  # points between two parts of one table


def find_tables(page: PdfPage, is_typewritten: bool) -> list[Block]:
    found = _PageTables(page)
    for lines, rows in tagged_tables(page.lines):
        if rows:
            found.add(lines, rows)
        else:
            found.add_area(Rect.around(line.box for line in lines), is_ruled=False)
    for area in ruled_areas(page):
        found.add_area(without_titles(area, found.free, page), is_ruled=True)
    upright = [line for line in found.free if line.words]
    cells = [cell for line in upright for cell in _cells_of(line, page, is_typewritten)]
    areas = [
        *barred_areas(upright, page),
        *aligned_areas(untangle_tables(untangle_columns(cells, page.horizontals))),
    ]
    for area in _united(areas):
        found.add_area(found.with_boxed_header(area), is_ruled=False)
    return found.tables


class _PageTables:
    """A page's tables so far, and the lines that are in none."""

    def __init__(self, page: PdfPage) -> None:
        self._page = page
        self.tables: list[Block] = []
        self.free = [*page.lines, *page.sideways]

    def add_area(self, area: Rect, is_ruled: bool) -> None:
        if grid := self._grid(area, is_ruled):
            halves = self._halves(grid, is_ruled) if is_in_doubt(grid) else []
            for each in halves or [grid]:
                self.add(lines_in(each.area, self.free), each.rows, is_in_doubt(each))

    def _halves(self, grid: Grid, is_ruled: bool) -> list[Grid]:
        """If it is two tables with different columns, one under the other."""
        y = grid.widest_gap()
        areas = grid.area._replace(bottom=y), grid.area._replace(top=y)
        halves = [self._grid(area, is_ruled) for area in areas]
        certain = [half for half in halves if half and not is_in_doubt(half)]
        return certain if certain == halves else []

    def _grid(self, area: Rect, is_ruled: bool) -> Grid | None:
        levels = levels_of(lines_in(area, self.free), self._page.verticals)
        if len(levels) < 2 or sum(len(level) > 1 for level in levels) < (1 if is_ruled else 2):
            return None
        grid = Grid(levels, area, self._page)
        return None if is_chart(grid, self._page) else grid

    def add(self, lines: list[Line], rows: list[Row], in_doubt: bool = False) -> None:
        if header := header_above(rows, self.free):
            titles, row = header
            lines, rows = [*titles, *lines], [row, *rows]
        cells = _spread(rows)
        if min(len(cells), len(cells[0])) < 2 or is_list(cells) or is_contents(cells, self._page):
            return
        self.tables.append(
            Block(BlockType.TABLE, self._page.number, lines, cells, in_doubt=in_doubt)
        )
        taken = set(lines)
        self.free = [line for line in self.free if line not in taken]

    def with_boxed_header(self, area: Rect) -> Rect:
        """Where only the header has vertical rules, it was taken for a table by itself."""
        for table in self.tables:
            if _heads(table, area):
                self.tables.remove(table)
                self.free += table.lines
                return Rect.around((area, table.box))
        return area


def _heads(table: Block, area: Rect) -> bool:
    box = table.box
    is_over = 0 < area.top - box.bottom < 2.5 * table.style.size
    has_values = any(is_number(line.text) for line in table.rows[-1][1])
    is_short = len(table.rows) <= _MOST_HEADER_ROWS
    return is_over and is_short and not has_values and area.left < box.middle[0] < area.right


def _cells_of(line: Line, page: PdfPage, is_typewritten: bool) -> list[Line]:
    """Dots or typed spaces hold a row of figures together as one line."""
    may_hold_cells = is_typewritten if line.style.mono else LEADER in line.text
    if may_hold_cells:
        phrases = [phrase for level in levels_of([line], page.verticals) for phrase in level]
        figures = sum(is_figure(phrase.text) for phrase in phrases[1:])
        if not phrases or figures > 1 or (line.style.mono and figures == len(phrases) - 1):
            return phrases
    return [line]


def _united(areas: Sequence[Rect]) -> list[Rect]:
    united: list[Rect] = []
    for area in areas:
        while met := [each for each in united if _adjoin(each, area)]:
            united = [each for each in united if each not in met]
            area = Rect.around((area, *met))
        united.append(area)
    return united


def _adjoin(one: Rect, other: Rect) -> bool:
    common = one.cut_to(other)
    return common.height > -_ADJOINING and common.width > min(one.width, other.width) / 2


def _spread(rows: Sequence[Row]) -> list[list[list[Line]]]:
    """A cell over several columns is repeated in each, but for a title and for a value."""
    used = sorted({first for row in rows for first in row})
    spread = []
    for number, row in enumerate(rows):
        cells: dict[int, list[Line]] = {}
        for first, cell in row.items():
            once = (first == 0 and len(row) == 1) or (number > 1 and cell.is_figure)
            cells |= dict.fromkeys(() if once else cell.columns, cell.lines)
        cells |= {first: cell.lines for first, cell in row.items()}
        spread.append([cells.get(column, []) for column in used])
    return spread
