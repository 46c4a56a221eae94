"""Tables. Tags, rules or alignment show where one is, and positions which cells it has."""

from __future__ import annotations

from collections.abc import Sequence

from parkour_mcp.convert.pdf.lines import LEADER, MARKER
from parkour_mcp.convert.pdf.model import Block, BlockType, Box, Line, PdfPage
from parkour_mcp.convert.pdf.order import untangle_columns, untangle_tables
from parkour_mcp.convert.pdf.tables.aligned import aligned_areas
from parkour_mcp.convert.pdf.tables.barred import barred_areas
from parkour_mcp.convert.pdf.tables.grid import Grid
from parkour_mcp.convert.pdf.tables.header import header_above
from parkour_mcp.convert.pdf.tables.phrases import is_figure, is_number, levels_of
from parkour_mcp.convert.pdf.tables.rows import Row
from parkour_mcp.convert.pdf.tables.ruled import ruled_areas, without_titles
from parkour_mcp.convert.pdf.tables.tagged import tagged_tables

_ADJOINING = 4  # points between two parts of one table


def find_tables(page: PdfPage, is_typewritten: bool) -> list[Block]:
    found = _Found(page)
    for lines, rows in tagged_tables(page.lines):
        if rows:
            found.add(lines, rows)
        else:
            found.add_area(Box.around(line.box for line in lines), is_ruled=False)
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


class _Found:
    """A page's tables so far, and the lines that are in none."""

    def __init__(self, page: PdfPage) -> None:
        self._page = page
        self.tables: list[Block] = []
        self.free = [*page.lines, *page.sideways]

    def add_area(self, area: Box, is_ruled: bool) -> None:
        lines = [line for line in self.free if area.has(*line.middle)]
        levels = levels_of(lines, self._page.verticals)
        if len(levels) > 1 and sum(len(level) > 1 for level in levels) > (0 if is_ruled else 1):
            grid = Grid(levels, area, self._page)
            if not grid.is_chart():
                self.add(lines, grid.rows, grid.is_in_doubt())

    def add(self, lines: list[Line], rows: list[Row], in_doubt: bool = False) -> None:
        if header := header_above(rows, self.free):
            lines, rows = [*header[0], *lines], [header[1], *rows]
        cells = _spread(rows)
        if (
            len(cells) > 1
            and len(cells[0]) > 1
            and not (_is_list(cells) or self._is_contents(cells))
        ):
            table = Block(BlockType.TABLE, self._page.number, lines, cells, in_doubt=in_doubt)
            self.tables.append(table)
            taken = set(lines)
            self.free = [line for line in self.free if line not in taken]

    def _is_contents(self, rows: list[list[list[Line]]]) -> bool:
        """Page numbers in their order, on a page with leaders."""
        ends = ["".join(line.text for line in row[-1]) for row in rows if row[-1]]
        is_titled = all(not is_figure(line.text) for row in rows for line in row[-2])
        if not is_titled or not all(end.isdecimal() and len(end) < 5 for end in ends):
            return False
        return ends == sorted(ends, key=int) and any(
            LEADER in line.text for line in self._page.lines
        )

    def with_boxed_header(self, area: Box) -> Box:
        """Where only the header has vertical rules, it was taken for a table by itself."""
        for table in self.tables:
            box, size = table.box, table.style.size
            is_over = (
                0 < area.top - box.bottom < 2.5 * size and area.left < box.middle[0] < area.right
            )
            if (
                is_over
                and len(table.rows) < 4
                and not any(is_number(line.text) for line in table.rows[-1][1])
            ):
                self.tables.remove(table)
                self.free += table.lines
                return Box.around((area, box))
        return area


def _cells_of(line: Line, page: PdfPage, is_typewritten: bool) -> list[Line]:
    """Dots or typed spaces hold a row of figures together as one line."""
    if is_typewritten if line.style.mono else LEADER in line.text:
        phrases = [phrase for level in levels_of([line], page.verticals) for phrase in level]
        if not phrases or sum(is_figure(phrase.text) for phrase in phrases[1:]) > 1:
            return phrases
    return [line]


def _united(areas: Sequence[Box]) -> list[Box]:
    united: list[Box] = []
    for area in areas:
        while met := [each for each in united if _adjoin(each, area)]:
            united = [each for each in united if each not in met]
            area = Box.around((area, *met))
        united.append(area)
    return united


def _adjoin(one: Box, other: Box) -> bool:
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


def _is_list(rows: list[list[list[Line]]]) -> bool:
    marks = [row[0][0].text for row in rows if row[0] and row[-1]]
    return len(rows[0]) == 2 and all(
        MARKER.fullmatch(m) or (len(m) == 1 and m == marks[0]) for m in marks
    )
