"""The text in an area of a page, laid out as rows and columns."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from itertools import groupby, pairwise

from parkour_mcp.convert.pdf.model import Box, Line, PdfPage
from parkour_mcp.convert.pdf.rules import TOUCHING, Rule
from parkour_mcp.convert.pdf.tables.columns import Columns
from parkour_mcp.convert.pdf.tables.phrases import Level, holds_two_numbers, is_figure
from parkour_mcp.convert.pdf.tables.rows import (
    Cell,
    Row,
    header_rows,
    merged,
    ruled_rows,
    stacked_figures,
    unruled_rows,
)

_MOST_HEADER_LINES = 8
_LEAST_RULED_BANDS = 4
_DRAWN_OVER = 0.05


class Grid:
    """A band is what lies between two horizontal rules."""

    def __init__(self, levels: Sequence[Level], area: Box, page: PdfPage) -> None:
        self._page, self._area = page, area
        self.columns = Columns(levels, area, page.verticals)
        self._levels = [
            [
                part
                for phrase in level
                for part in (self.columns.parted(phrase) if len(level) > 1 else [phrase])
            ]
            for level in levels
        ]
        self._rules = [
            rule
            for rule in page.horizontals.within(levels[0][0].middle[1], levels[-1][0].middle[1])
            if self._under(rule) and not self._underlines(rule)
        ]
        self.header = 0
        self.rows = self._rows()

    def is_chart(self) -> bool:
        """Its labels line up too, but few of them, and among curves or bars."""
        area = self._area
        curves = [c for c in self._page.curves if area.meets(c) and not c.holds(area.grown(-8))]
        if any(curve.cut_to(area).area > _DRAWN_OVER * area.area for curve in curves):
            return self._filled() < 0.8
        is_headed = all(0 in row for row in self.rows[1:]) and 2 * len(self.rows[0]) > len(
            self.columns
        )
        return not is_headed and self._filled() < (
            0.6 if curves else 0.45 if self.columns.are_ruled else 0
        )

    def is_in_doubt(self) -> bool:
        body = [cell for row in self.rows[self.header :] if len(row) > 1 for cell in row.values()]
        if any(holds_two_numbers(cell.text) for cell in body):
            return True
        straddling = sum(len(cell.columns) > 1 for cell in body)
        return not self.columns.are_ruled and (straddling > len(body) / 20 or self._filled() < 0.5)

    def _filled(self) -> float:
        """The share of cells that have text, in rows other than titles."""
        used = {first for row in self.rows for first in row}
        rows = [row for row in self.rows if set(row) != {0}] or self.rows
        filled = sum(len(used.intersection(cell.columns)) for row in rows for cell in row.values())
        return filled / (len(used) * len(rows))

    def _under(self, rule: Rule) -> list[int]:
        """The columns that a horizontal rule runs across."""
        reach = enumerate(self.columns.extents)
        return [
            n
            for n, (left, right) in reach
            if min(right, rule.end) - max(left, rule.start) > 0.8 * (right - left)
        ]

    def _underlines(self, rule: Rule) -> bool:
        above = (
            p
            for level in self._levels
            if -0.5 < (rule.at - level[0].y) / level[0].style.size < 0.25
            for p in level
        )
        return any(p.left - 2 < rule.start and rule.end < p.right + 2 for p in above)

    def _rows(self) -> list[Row]:
        heights = [rule.at for rule in self._rules]
        header = self._header_length()
        placed = [
            (bisect_left(heights, level[0].middle[1]), n < header, self._placed(level, n < header))
            for n, level in enumerate(self._levels)
        ]
        bands = [
            (key[1], [row for *_, row in band])
            for key, band in groupby(placed, lambda each: each[:2])
        ]
        body = [band for is_header, band in bands if not is_header]
        is_ruled = len(bands) >= _LEAST_RULED_BANDS or (
            self.columns.are_ruled and (len(body) > 1 or len(self._levels) < 7)
        )
        rows: list[Row] = []
        for is_header, band in bands:
            if is_header:
                rows += header_rows(band)
            else:
                rows += (ruled_rows if is_ruled else unruled_rows)(band, self.columns)
            if is_header:
                self.header = len(rows)
        return self._with_tall_cells(rows)

    def _header_length(self) -> int:
        """In lines: down to the first rule across the table, or else to the first figures."""
        levels = self._levels[: _MOST_HEADER_LINES + 1]
        for n, (above, level) in enumerate(pairwise(levels), 1):
            between = (r for r in self._rules if above[0].middle[1] < r.at < level[0].middle[1])
            crossed = {column for rule in between for column in self._under(rule)}
            if len(crossed) == len(self.columns) and any(len(each) > 1 for each in levels[:n]):
                if sum(map(self._is_data, levels[:n])) < 2 and 2 * n <= len(self._levels) + 2:
                    return n
                break
        first = next((n for n, level in enumerate(levels) if self._is_data(level)), 0)
        while (
            first
            and len(levels[first - 1]) == 1
            and self.columns.at(levels[first - 1][0].left) == 0
        ):
            first -= 1
        return first

    def _is_data(self, level: Level) -> bool:
        labelled = self.columns.at(level[0].left) == 0
        return labelled and 2 * sum(is_figure(phrase.text) for phrase in level[1:]) >= len(level)

    def _placed(self, level: Level, in_header: bool) -> Row:
        row: Row = {}
        taken = [self._own_columns(phrase) for phrase in level]
        for index, phrase in enumerate(level):
            low = max((cell.columns.stop for cell in row.values()), default=0)
            high = taken[index + 1].start if index + 1 < len(level) else len(self.columns)
            span = taken[index]
            if low <= span.start and span.stop <= high:
                span = self._widened(phrase, span, range(low, high), in_header)
            else:
                column = self.columns.at(phrase.middle[0])
                span = range(column, column + 1)
            row = merged([row, {span.start: Cell([phrase], span)}])
        return row

    def _own_columns(self, phrase: Line) -> range:
        touched = self.columns.touched(phrase)
        extents = self.columns.extents
        met = [n for n in touched if extents[n][0] < phrase.right and phrase.left < extents[n][1]]
        return range(met[0], met[-1] + 1) if met else touched

    def _widened(self, phrase: Line, span: range, free: range, in_header: bool) -> range:
        """To its box, or to the rule that is drawn under it."""
        first, last = span[0], span[-1]
        while first > free.start and self._is_open(first - 1, phrase):
            first -= 1
        while last + 1 < free.stop and self._is_open(last, phrase):
            last += 1
        if last - first >= len(span) and (in_header or self.columns.are_ruled):
            return range(first, last + 1)
        if not in_header:
            return span
        x, size = phrase.middle[0], phrase.style.size
        for rule in self._rules:
            if 0 < rule.at - phrase.y < size and rule.start < x < rule.end:
                under = self._under(rule)
                if (
                    free.start <= under[0] <= first
                    and last <= under[-1] < free.stop
                    and under[0]
                    and abs(rule.start + rule.end - 2 * x) < 4 * size
                ):
                    return range(under[0], under[-1] + 1)
        return span

    def _is_open(self, border: int, phrase: Line) -> bool:
        """Whether a vertical rule is interrupted beside this phrase."""
        x, y = self.columns.borders[border], phrase.middle[1]
        verticals, (before, after) = self._page.verticals, self.columns.extents[border : border + 2]
        if x not in self.columns.ruled or verticals.between(
            min(before[1], x - TOUCHING), max(after[0], x + TOUCHING), y
        ):
            return False
        return verticals.between(self._area.left - TOUCHING, self._area.right + TOUCHING, y)

    def _with_tall_cells(self, rows: list[Row]) -> list[Row]:
        """A cell that the rule between two rows stops short of belongs to both."""
        limit = len(rows) if self.columns.are_ruled else self.header
        crossed = [self._crossed(above, below) for above, below in pairwise(rows[:limit])]
        for column in range(len(self.columns)):
            start = 0
            for end, columns in enumerate([*crossed, set()], 1):
                if columns and column not in columns:
                    continue
                _share(rows[start:end], column, end <= self.header)
                start = end
        return rows

    def _crossed(self, above: Row, below: Row) -> set[int]:
        top = max(line.middle[1] for cell in above.values() for line in cell.lines)
        bottom = min(line.middle[1] for cell in below.values() for line in cell.lines)
        return {n for rule in self._rules if top <= rule.at <= bottom for n in self._under(rule)}


def _share(rows: list[Row], column: int, in_header: bool) -> None:
    parts = [{column: row[column]} for row in rows if column in row]
    if len(rows) < 2 or not parts or any(stacked_figures(*pair) for pair in pairwise(parts)):
        return
    if (
        not in_header
        and len(parts) == len(rows)
        and not any(part[column].text[0].islower() for part in parts)
    ):
        return
    cell = merged(parts)[column]
    if any(
        n != column and (n in cell.columns or column in other.columns)
        for row in rows
        for n, other in row.items()
    ):
        return
    for row in rows:
        row[column] = cell
