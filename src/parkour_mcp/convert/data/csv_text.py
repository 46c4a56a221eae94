"""Where a CSV file's table starts. Exports put titles, comments and `sep=;` above the header."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import accumulate, islice
from typing import NamedTuple

from parkour_mcp.document import Document, Format, Heading, Region, Regions, Role
from parkour_mcp.envelope.fence import one_line

_SEPARATORS = "\t;|,"
_SAMPLE = 200_000  # characters
_SAMPLED_ROWS = 500
_LONGEST_TITLE = 300
_DIRECTIVE = re.compile(r'"?sep=.', re.IGNORECASE)
_COMMENT = re.compile(r"#[ #!]\s*\S|#\w|//|% ")
_NUMBER = re.compile(r"[-+]?\d[\d.,:/ -]*")


class _Row(NamedTuple):
    start: int
    end: int
    cells: list[str]
    """Without the empty ones at its end, with which a spreadsheet pads a title."""
    columns: int

    @property
    def has_numbers(self) -> bool:
        return any(map(_NUMBER.fullmatch, self.cells))

    @property
    def is_comment(self) -> bool:
        return bool(_COMMENT.match(self.cells[0]))


def tabulated(text: str) -> Document:
    """The column names are the one heading, so that they label every search hit."""
    readings = (list(islice(_rows(text, each), _SAMPLED_ROWS)) for each in _SEPARATORS)
    if not (rows := max(readings, key=_regularity)):
        return Document(text, format=Format.CSV)
    start, end, *_ = _header(rows)
    heading = Heading(one_line(text[start:end], _LONGEST_TITLE), 1, start, "rows")
    table = Region(Role.TABLE, start, len(text.rstrip("\n")))
    return Document(text, format=Format.CSV, headings=[heading], regions=Regions([table]))


def _rows(text: str, separator: str) -> Iterator[_Row]:
    lines = re.findall(r".*\n|.+", text[:_SAMPLE])
    starts = list(accumulate(map(len, lines), initial=0))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    start = 0
    with suppress(csv.Error):  # a cell past the module's limit; the rows before it will do
        for cells in reader:
            columns = len(cells)
            while cells and not cells[-1].strip():
                cells.pop()
            if cells and not _DIRECTIVE.match(text, start):
                yield _Row(start, starts[reader.line_num], cells, columns)
            start = starts[reader.line_num]


def _commonest(widths: Iterable[int]) -> tuple[int, int]:
    """And the number of rows that have it."""
    count, width = max(((count, width) for width, count in Counter(widths).items()), default=(0, 1))
    return width, count


def _regularity(rows: list[_Row]) -> tuple[bool, int]:
    width, count = _commonest(row.columns for row in rows if not row.is_comment)
    return width > 1, count


def _header(rows: list[_Row]) -> _Row:
    """The first row that is as wide as the data, unless that is data already."""
    width, _ = _commonest(len(row.cells) for row in rows if not row.is_comment)
    full = (n for n, row in enumerate(rows) if len(row.cells) >= width and not row.is_comment)
    first = next(full, 0)
    if first and rows[first].has_numbers:
        above = rows[first - 1]  # it may be written as a comment, or lack the first column's name
        if len(above.cells) >= max(2, width - 1) and not above.has_numbers:
            return above
    return rows[first]
