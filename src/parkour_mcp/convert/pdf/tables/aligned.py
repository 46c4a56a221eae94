"""The areas of tables without rules: rows that were drawn cell by cell, with gaps in common."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from parkour_mcp.convert.pdf.model import CAPTION, Line
from parkour_mcp.convert.pdf.rect import Rect
from parkour_mcp.convert.pdf.tables.columns import MOST_COLUMNS

_Cell = list[Line]
_Row = list[_Cell]
_Column = tuple[float, float]

_TALLEST_CELL = 10  # lines; a taller one is a column of the page
_TIGHT = 1.45  # the pitch of lines within a cell, in font sizes


def aligned_areas(lines: list[Line]) -> list[Rect]:
    runs = filter(_is_aligned, _runs(_rows(lines)))
    return [Rect.around(line.box for row in run for cell in row for line in cell) for run in runs]


def _extent(cell: _Cell) -> _Column:
    return min(line.left for line in cell), max(line.right for line in cell)


def _is_under(line: Line, above: Line) -> bool:
    return 0 < line.y - above.y < _TIGHT * line.style.size and line.overlaps(above)


def _rows(lines: list[Line]) -> list[_Row]:
    """A row is drawn cell by cell, each to the right of the last."""
    rows: list[_Row] = []
    for line in lines:
        row = rows[-1] if rows else [[line]]
        last = row[-1][-1]
        beside = line.left >= _extent(row[-1])[1] - 1 and line.y < last.y + 0.7 * line.style.size
        if rows and beside and len(row) < MOST_COLUMNS and _joins(rows, line):
            rows[-1].append([line])
        elif (
            len(row) > 1
            and len(row[-1]) < _TALLEST_CELL
            and _is_under(line, last)
            and line.left >= _extent(row[-2])[1]
        ):
            row[-1].append(line)
        else:
            rows.append([[line]])
    return rows


def _joins(rows: list[_Row], line: Line) -> bool:
    """Whether the line is level with the last row, whose first cell may get its upper lines."""
    reach = line.y + 0.7 * line.style.size
    if len(rows[-1]) > 1:
        return min(cell[0].y for cell in rows[-1]) < reach + 3 * line.style.size
    cell = rows[-1][0]
    if cell[0].y < reach:
        return True
    for row in rows[-2 : -_TALLEST_CELL - 1 : -1]:
        above = row[0][0]
        if len(row) > 1 or not _is_under(cell[0], above) or above.right > line.left:
            break
        if cell[0].y < line.y + 0.3 * line.style.size and above.left != cell[0].left:
            break
        cell = [above, *cell]
    if cell[0].y > reach + line.style.size * (3 if len(cell) == 1 else 0):
        return False
    rows[-len(cell) :] = [[cell]]
    return True


def _runs(rows: list[_Row]) -> Iterator[list[_Row]]:
    """Neighbouring rows of several cells, with the short lone cells among them."""
    run: list[_Row] = []
    lone: list[_Row] = []
    for row in rows:
        if run and not _follows(row, (lone or run)[-1]):
            yield from (run, *([each] for each in lone))
            run, lone = [], []
        if len(row) > 1 and not _is_caption(row):
            run += [*lone, row]
            lone = []
        elif run and len(lone) < 3 and len(row) == 1 and not _is_prose(row[0], run[-1]):
            lone.append(row)
        else:
            yield from filter(None, (run, *([each] for each in lone), [row]))
            run, lone = [], []
    yield from filter(None, (run, *([each] for each in lone)))


def _follows(row: _Row, above: _Row) -> bool:
    top, size = min(cell[0].y for cell in row), row[0][0].style.size
    bottom = max(cell[-1].y for cell in above)
    return above[0][0].y - 2 * size < top < bottom + 3.5 * size


def _is_caption(row: _Row) -> bool:
    return len(row) == 2 and bool(CAPTION.match(row[0][0].text)) and len(row[1][0].text) > 30


def _is_prose(cell: _Cell, above: _Row) -> bool:
    """Whether a lone cell is text under a table, or under a term that it explains."""
    text, met = cell[0].text, _met(list(map(_extent, above)), _extent(cell))
    explains = met == [0] and text[0].isupper() and text.endswith(".") and " " in text
    return explains or (len(met) > 1 and len(text) > 30) or bool(CAPTION.match(text))


def _columns(rows: list[_Row]) -> list[_Column]:
    """The fullest rows set the columns; a cell that spans two does not join them."""
    columns: list[_Column] = []
    counts = Counter(map(len, rows))
    for row in sorted(rows, key=lambda row: (-counts[len(row)] * len(row) ** 2, -len(row))):
        for left, right in map(_extent, row if len(row) > 1 else ()):
            met = _met(columns, (left, right))
            if len(met) == 1:
                low, high = columns[met[0]]
                columns[met[0]] = min(low, left), max(high, right)
            elif not met and len(columns) < MOST_COLUMNS:
                columns = sorted([*columns, (left, right)])
    # A heading over several columns may stand wholly in the gap between two of them.
    uses = Counter(n for row in rows for cell in row for n in _met(columns, _extent(cell)))
    headed = {n for row in rows[:2] if len(row) < max(counts) for n in _places(row, columns)}
    stray = {n for n in headed if uses[n] == 1 and len(rows) > 3 and 0 < n < len(columns) - 1}
    return [column for n, column in enumerate(columns) if n not in stray]


def _places(row: _Row, columns: list[_Column]) -> list[int]:
    return [_place(columns, _extent(cell)) for cell in row]


def _met(columns: list[_Column], extent: _Column) -> list[int]:
    return [n for n, (low, high) in enumerate(columns) if extent[0] < high and low < extent[1]]


def _is_aligned(rows: list[_Row]) -> bool:
    full = [row for row in rows if len(row) > 1]
    is_equation = len(full) < 4 and any(row[0][0].text.endswith(("=", "∑")) for row in full)
    if len(full) < 2 or is_equation:
        return False
    columns = _columns(rows)
    size = rows[0][0][0].style.size
    gaps = [after[0] - before[1] for before, after in pairwise(columns)]
    aligned = sum(_fits(row, columns) for row in full)
    is_clear = aligned > 2 or min(gaps, default=0) >= 1.5 * size
    return bool(gaps) and is_clear and aligned >= max(2, 0.6 * len(full))


def _fits(row: _Row, columns: list[_Column]) -> bool:
    places = [_met(columns, _extent(cell)) for cell in row]
    return all(len(met) == 1 for met in places) and len({met[0] for met in places}) == len(row)


def _place(columns: list[_Column], extent: _Column) -> int:
    met = _met(columns, extent) or range(len(columns))
    return min(met, key=lambda n: abs(sum(columns[n]) - sum(extent)))
