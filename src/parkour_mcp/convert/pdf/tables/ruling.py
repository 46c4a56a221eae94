"""A table's rules, in terms of its columns."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence

from parkour_mcp.convert.pdf.model import Line, PdfPage
from parkour_mcp.convert.pdf.rect import Rect
from parkour_mcp.convert.pdf.rules import TOUCHING, Rule
from parkour_mcp.convert.pdf.tables.columns import Columns
from parkour_mcp.convert.pdf.tables.phrases import Level

_MOST_OF = 0.8
_OFF_CENTRE = 2  # in font sizes


class TableRules:
    def __init__(
        self, levels: Sequence[Level], columns: Columns, area: Rect, page: PdfPage
    ) -> None:
        self._columns, self._area, self._verticals = columns, area, page.verticals
        heights = [level[0].y for level in levels]
        inner = page.horizontals.within(levels[0][0].middle[1], levels[-1][0].middle[1])
        self._horizontals = [
            (rule, crossed)
            for rule in inner
            if (crossed := _crossed_by(rule, columns))
            if not _underlines(rule, levels[max(0, bisect_left(heights, rule.at + 1) - 1)])
        ]
        self._heights = [rule.at for rule, _ in self._horizontals]

    def band(self, level: Level) -> int:
        """Equal for levels with no horizontal rule between them."""
        return bisect_left(self._heights, level[0].middle[1])

    def crossed(self, above: Line, below: Line) -> set[int]:
        """The columns that are ruled off between these two."""
        between = self._between(above.middle[1], below.middle[1])
        return {column for _, crossed in between for column in crossed}

    def bracketed_by(self, title: Line) -> range | None:
        """The columns over which a short rule under this title runs."""
        x, size = title.middle[0], title.style.size
        for rule, crossed in self._between(title.y, title.y + size):
            is_centred = abs((rule.start + rule.end) / 2 - x) < _OFF_CENTRE * size
            if crossed[0] and (is_centred or abs(rule.start - title.left) < size):
                return range(crossed[0], crossed[-1] + 1)
        return None

    def is_open(self, border: int, y: float) -> bool:
        """Whether the vertical rule after a column is interrupted at this height."""
        x, (before, after) = self._columns.borders[border], self._columns.extents[border:][:2]
        gap = min(before[1], x - TOUCHING), max(after[0], x + TOUCHING)
        if x not in self._columns.ruled or self._verticals.between(*gap, y):
            return False
        return self._verticals.between(self._area.left - TOUCHING, self._area.right + TOUCHING, y)

    def _between(self, top: float, bottom: float) -> list[tuple[Rule, list[int]]]:
        first, last = (bisect_left(self._heights, y) for y in (top, bottom))
        return self._horizontals[first:last]


def _crossed_by(rule: Rule, columns: Columns) -> list[int]:
    return [
        column
        for column, (left, right) in enumerate(columns.extents)
        if min(right, rule.end) - max(left, rule.start) > _MOST_OF * (right - left)
    ]


def _underlines(rule: Rule, level: Level) -> bool:
    is_close = rule.at - level[0].y < level[0].style.size / 4
    return is_close and any(p.left - 2 < rule.start and rule.end < p.right + 2 for p in level)
