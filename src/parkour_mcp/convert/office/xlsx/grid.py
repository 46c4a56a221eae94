"""A sheet's filled cells, by row and column. The empty ones cost nothing."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice, takewhile
from xml.etree.ElementTree import Element

from parkour_mcp.convert.notation import ABOVE, LEFT, joined_header, repeated
from parkour_mcp.convert.office import blocks, runs
from parkour_mcp.convert.office.blocks import TextBlock
from parkour_mcp.convert.office.package import NOTHING, PackagePart, child, integer, is_true
from parkour_mcp.convert.office.xlsx.cells import Cells

_LAST_COLUMN = 16_384
_MOST_TITLE_ROWS = 10
_PLACE = re.compile(r"\$?([A-Za-z]{1,3})\$?([0-9]{1,7})")
_CELL_COST = 20  # about what a cell takes in the file; charged for those that a merge fills


class SheetGrid:
    def __init__(self, part: PackagePart, cells: Cells) -> None:
        self._part = part
        self._rows: dict[int, dict[int, str]] = {}
        self._hidden_rows: set[int] = set()
        self._has_groups = False
        self.sheet = NOTHING
        """The sheet's element, without its rows."""
        number = 0
        for record in part.records("sheetData"):
            if record.tag == "row":
                number = integer(record.get("r"), number + 1)
                self._add(number, record, cells)
            self.sheet = record
        self._link()
        self._titles = self._title_rows()
        self._merge()

    def drop_hidden(self) -> tuple[int, int]:
        """How many rows and columns with something in them that were."""
        columns: set[int] = set()
        for each in child(self.sheet, "cols"):
            if is_true(each.get("hidden")):
                first, last = integer(each.get("min")), integer(each.get("max"))
                hidden = range(max(1, first), min(last, _LAST_COLUMN) + 1)
                self._part.package.spend(len(hidden))
                columns.update(hidden)
        columns.intersection_update(self._columns())
        for number in self._hidden_rows:
            self._rows.pop(number, None)
        for row in self._rows.values() if columns else ():
            for column in [each for each in row if each in columns]:
                del row[column]
        return len(self._hidden_rows), len(columns)

    def blocks(self, name: str) -> Iterator[TextBlock]:
        """Titles above the header are text. Empty rows and columns are dropped."""
        for number in self._titles:
            yield from map(TextBlock, self._rows.pop(number, {}).values())
        columns = sorted(self._columns())
        self._part.package.spend(len(columns) * len(self._rows))  # before the gaps are filled
        rows = (self._rows.pop(number) for number in sorted(self._rows))
        texts = ([row.get(column, "") for column in columns] for row in rows)
        yield blocks.table(self._part.package, self._with_one_header(texts), name)

    def _with_one_header(self, rows: Iterator[list[str]]) -> Iterator[list[str]]:
        top = list(islice(rows, 3))
        if self._has_groups and len(top) == 3 and _names_columns(*top[:2]):
            top[0] = list(map(joined_header, zip(top[0], top.pop(1), strict=True)))
        return chain(top, rows)

    def _add(self, number: int, row: Element, cells: Cells) -> None:
        texts, column = {}, 0
        for cell in row:
            column = _column(cell.get("r", "").rstrip("0123456789")) or column + 1
            if len(cell) and (text := cells.text(cell)):
                texts[column] = text
        if texts:
            self._rows.setdefault(number, {}).update(texts)
            if is_true(row.get("hidden")):
                self._hidden_rows.add(number)

    def _columns(self) -> set[int]:
        return set[int]().union(*self._rows.values())

    def _title_rows(self) -> list[int]:
        """Rows of one cell above a wider one. A cell further right may head its own column."""
        top = sorted(self._rows)[: _MOST_TITLE_ROWS + 1]
        titles = list(takewhile(lambda number: len(self._rows[number]) == 1, top))
        if len(titles) == len(top):
            return []
        left = min(self._rows[top[len(titles)]])
        return list(takewhile(lambda number: min(self._rows[number]) <= left, titles))

    def _link(self) -> None:
        for link in child(self.sheet, "hyperlinks"):
            for number, column in _corners(link.get("ref", ""))[:1]:
                row, address = self._rows.get(number, {}), self._part.address(link.get("id"))
                if address and column in row and not row[column].endswith(")"):
                    place = f"#{link.get('location')}" if link.get("location") else ""
                    look = runs.RunLook(link=address + place)
                    row[column] = runs.markdown([runs.Run(row[column], look)])

    def _merge(self) -> None:
        """A merged cell's text is repeated in the rows and columns that are shown anyway."""
        merges = [_corners(each.get("ref", "")) for each in child(self.sheet, "mergeCells")]
        numbers, columns = sorted(self._rows), sorted(self._columns())
        for (top, left), (bottom, right) in (each for each in merges if len(each) == 2):
            text = self._rows.get(top, {}).get(left)
            if not text or top in self._titles:
                continue
            across = _between(columns, left, right)
            self._has_groups |= len(across) > 1 and top == numbers[len(self._titles)]
            for number in _between(numbers, top, bottom):
                copy = repeated(text, LEFT if number == top else ABOVE)
                self._part.package.spend((_CELL_COST + len(copy)) * (1 + len(across)))
                self._rows[number].update(dict.fromkeys(across, copy))
            self._rows[top][left] = text


def _names_columns(above: list[str], row: list[str]) -> bool:
    """A row of data has a name of its own in the first column, and some number."""
    return row[0] in ("", above[0]) or not any(char.isdigit() for text in row for char in text)


def _between(ordered: list[int], first: int, last: int) -> list[int]:
    return ordered[bisect_left(ordered, first) : bisect_right(ordered, last)]


def _corners(area: str) -> list[tuple[int, int]]:
    """The row and the column of each, in `A1:C2`."""
    return [(int(row), _column(letters)) for letters, row in _PLACE.findall(area)]


@lru_cache(maxsize=_LAST_COLUMN)
def _column(letters: str) -> int:
    number = 0
    for letter in letters[:3].upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number
