"""A header that was missed: its titles stand too close for cells, or it repeats without tags."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby, pairwise

from parkour_mcp.convert.pdf.lines import line_of
from parkour_mcp.convert.pdf.model import CAPTION, Line, lines_in
from parkour_mcp.convert.pdf.rect import Rect
from parkour_mcp.convert.pdf.tables.rows import Cell, Row, column_at, extents_of

_APART = 0.42  # of the font size, which is more than a space


def header_above(rows: Sequence[Row], lines: Sequence[Line]) -> tuple[list[Line], Row] | None:
    """The bold lines just over a table that has none, if they give each column a title."""
    top = [line for cell in rows[0].values() for line in cell.lines]
    if any(line.style.bold for line in top):
        return None
    extents = extents_of(cell for row in rows for cell in row.values())
    if len(extents) < 2:
        return None
    size, y = top[0].style.size, min(line.y for line in top)
    (left, _), *_, (_, right) = extents.values()
    strip = Rect(left - size, y - 2.5 * size, right + 3 * size, y - size)
    above = sorted(lines_in(strip, lines), key=lambda line: line.left)
    if not all(line.style.bold and line.words and not CAPTION.match(line.text) for line in above):
        return None
    words = [word for line in above for word in line.words]
    by_column = groupby(words, lambda word: column_at(word.left, word.right, extents))
    titles = [(column, line_of(list(own))) for column, own in by_column]
    gaps = (after.left - before.right for (_, before), (_, after) in pairwise(titles))
    if [column for column, _ in titles] != list(extents) or min(gaps) < _APART * size:
        return None
    return above, {column: Cell([title], range(column, column + 1)) for column, title in titles}
