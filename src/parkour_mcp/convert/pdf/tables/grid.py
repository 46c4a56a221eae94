"""The text in an area of a page, laid out as rows and columns."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby, pairwise

from parkour_mcp.convert.pdf.model import Line, PdfPage
from parkour_mcp.convert.pdf.rect import Rect
from parkour_mcp.convert.pdf.tables.columns import Columns
from parkour_mcp.convert.pdf.tables.phrases import Level, is_figure
from parkour_mcp.convert.pdf.tables.rows import (
    Cell,
    Row,
    header_rows,
    merged,
    ruled_rows,
    stacked_figures,
    unruled_rows,
)
from parkour_mcp.convert.pdf.tables.ruling import TableRules

_MOST_HEADER_LINES = 8
_LEAST_RULED_BANDS = 3  # with fewer under its header, a table does not rule off its rows


class Grid:
    def __init__(self, levels: Sequence[Level], area: Rect, page: PdfPage) -> None:
        self.area = area
        self.columns = Columns(levels, area, page.verticals)
        self._levels = list(map(self.columns.parted, levels))
        self._ruling = TableRules(self._levels, self.columns, area, page)
        length = self._header_length()
        above, below = self._bands(self._levels[:length], True), self._bands(self._levels[length:])
        is_ruled = self.columns.are_ruled or len(below) >= _LEAST_RULED_BANDS
        rows_in = ruled_rows if is_ruled else unruled_rows
        self.header = [row for band in above for row in header_rows(band)]
        groups = [rows_in(band, self.columns) for band in below]
        for group in groups if len(groups) > 1 else ():
            _share_centred_label(group)
        self.body = [row for group in groups for row in group]
        self.rows = self.header + self.body
        self._share_tall_cells(self.rows if self.columns.are_ruled else self.header)

    def widest_gap(self) -> float:
        """The height at which two levels stand farthest apart."""
        heights = [level[0].middle[1] for level in self._levels]
        return sum(max(pairwise(heights), key=lambda pair: pair[1] - pair[0])) / 2

    def _header_length(self) -> int:
        """In levels: down to the first rule across the table, or else to the first figures."""
        levels = self._levels[: _MOST_HEADER_LINES + 1]
        for length, (above, level) in enumerate(pairwise(levels), 1):
            is_across = len(self._ruling.crossed(above[0], level[0])) == len(self.columns)
            if is_across and any(len(each) > 1 for each in levels[:length]):
                is_near_the_top = length <= len(self._levels) / 2 + 1
                if is_near_the_top and sum(map(self._is_data, levels[:length])) < 2:
                    return length
                break
        length = next((n for n, level in enumerate(levels) if self._is_data(level)), 0)
        while length and len(levels[length - 1]) == 1 and self._is_labelled(levels[length - 1]):
            length -= 1
        return length

    def _is_labelled(self, level: Level) -> bool:
        return self.columns.at(level[0].left) == 0

    def _is_data(self, level: Level) -> bool:
        figures = sum(is_figure(phrase.text) for phrase in level[1:])
        return self._is_labelled(level) and 2 * figures >= len(level)

    def _bands(self, levels: Sequence[Level], in_header: bool = False) -> list[list[Row]]:
        """Each level as a row of its own, grouped by the rules between them."""
        bands = groupby(levels, self._ruling.band)
        return [[self._placed(level, in_header) for level in band] for _, band in bands]

    def _placed(self, level: Level, in_header: bool) -> Row:
        row: Row = {}
        spans = list(map(self.columns.under, level))
        limits = [*(span.start for span in spans[1:]), len(self.columns)]
        reached = 0
        for phrase, span, limit in zip(level, spans, limits, strict=True):
            if span.start < reached or span.stop > limit:
                column = self.columns.at(phrase.middle[0])
                span = range(column, column + 1)
            elif len(span) < limit - reached:
                span = self._widened(phrase, span, range(reached, limit), in_header)
            earlier = row[span.start].lines if span.start in row else []
            row[span.start] = Cell([*earlier, phrase], span)
            reached = max(reached, span.stop)
        return row

    def _widened(self, phrase: Line, span: range, free: range, in_header: bool) -> range:
        """To its box, or to the rule that is drawn under it."""
        first, last, y = span[0], span[-1], phrase.middle[1]
        while first > free.start and self._ruling.is_open(first - 1, y):
            first -= 1
        while last + 1 < free.stop and self._ruling.is_open(last, y):
            last += 1
        if last - first >= len(span) and (in_header or self.columns.are_ruled):
            return range(first, last + 1)
        bracket = self._ruling.bracketed_by(phrase) if in_header else None
        return bracket if bracket and _holds(free, bracket) and _holds(bracket, span) else span

    def _share_tall_cells(self, rows: list[Row]) -> None:
        """A cell that the rule between two rows stops short of belongs to both."""
        lines = [[line for cell in row.values() for line in cell.lines] for row in rows]
        crossings = [
            self._ruling.crossed(max(above, key=_height), min(below, key=_height))
            for above, below in pairwise(lines)
        ]
        for column in range(len(self.columns)):
            start = 0
            for end, crossed in enumerate([*crossings, set()], 1):
                if column in crossed or not crossed:
                    if end - start > 1:
                        _share(rows[start:end], column, in_header=end <= len(self.header))
                    start = end


def _height(line: Line) -> float:
    return line.y


def _holds(outer: range, inner: range) -> bool:
    return outer.start <= inner.start and inner.stop <= outer.stop


def _share_centred_label(group: list[Row]) -> None:
    """The only label of a group of rows, set half-way down it, is that of each."""
    labels = [row[0] for row in group if 0 in row]
    if len(labels) != 1 or len(labels[0].columns) > 1:
        return
    own = [line.y for line in labels[0].lines]
    others = [line.y for row in group for n, cell in row.items() if n for line in cell.lines]
    off_centre = abs(min(own) + max(own) - min(others, default=0) - max(others, default=0)) / 2
    if off_centre < labels[0].lines[0].style.size / 3:
        for row in group:
            row[0] = labels[0]


def _share(rows: list[Row], column: int, in_header: bool) -> None:
    parts = [{column: row[column]} for row in rows if column in row]
    if not parts or any(stacked_figures(*pair) for pair in pairwise(parts)):
        return
    cell = merged(parts)[column]
    is_each_rows_own = len(parts) == len(rows) and not any(
        p[column].text[0].islower() for p in parts
    )
    # A value that was copied into an empty cell by mistake would be worse than a gap.
    if not in_header and (is_each_rows_own or (column and cell.is_figure)):
        return
    others = (other for row in rows for first, other in row.items() if first != column)
    if not any(other.columns.start in cell.columns or column in other.columns for other in others):
        for row in rows:
            row[column] = cell
