"""A header that was missed: its titles stand too close for cells, or it repeats without tags."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby, pairwise

from parkour_mcp.convert.pdf.lines import line_of
from parkour_mcp.convert.pdf.model import CAPTION, Box, Line, Word, lines_in
from parkour_mcp.convert.pdf.tables.rows import Cell, Row, extents_of

_APART = 0.42  # of the font size, which is more than a space


def header_above(rows: Sequence[Row], lines: Sequence[Line]) -> tuple[list[Line], Row] | None:
    """The bold lines just over a table that has none, if they give each column a title."""
    top = [line for row in rows[:1] for cell in row.values() for line in cell.lines]
    if any(line.style.bold for line in top):
        return None
    extents = extents_of(cell for row in rows for cell in row.values())
    if len(extents) < 2:
        return None
    size, y = top[0].style.size, min(line.y for line in top)
    strip = Box(
        min(extents.values())[0] - size,
        y - 2.5 * size,
        max(extents.values())[1] + 3 * size,
        y - size,
    )
    above = sorted(lines_in(strip, lines), key=lambda line: line.left)
    if not all(line.style.bold and line.words and not CAPTION.match(line.text) for line in above):
        return None

    def column(word: Word) -> int:
        return max(
            extents, key=lambda n: min(extents[n][1], word.right) - max(extents[n][0], word.left)
        )

    words = [word for line in above for word in line.words]
    titles = {n: line_of(list(own)) for n, own in groupby(words, column)}
    ordered = list(titles.values())
    if list(titles) != sorted(extents) or any(
        b.left - a.right < _APART * size for a, b in pairwise(ordered)
    ):
        return None
    return above, {n: Cell([title], range(n, n + 1)) for n, title in titles.items()}
