"""What is drawn on a page besides text: pictures and ruled lines."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

import pypdfium2.raw as pdfium

from parkour_mcp.convert.pdf.drawing import (
    IMAGE,
    PATH,
    TEXT,
    THIN,
    WHITE,
    Colour,
    PageObject,
    end_of,
    to_page,
)
from parkour_mcp.convert.pdf.rect import Rect
from parkour_mcp.convert.pdf.rules import Rule, Rules

MANY_SHAPES = 100  # a page with more and no text has its letters drawn as outlines
RECTANGLE = 5  # segments
_MOST_EDGES = 6000  # a page with more is a drawing
_MOST_SEGMENTS = 2000
_MOST_CURVES = 300
_OPENING = 5  # segments that tell a curve from a grid
_SMALL = 7  # a mark in a chart, and no cell
_ASKEW = 0.5
_COVERED = 0.7  # of a page that is a scan
_RECENT_SHADES = 12

_Point = tuple[float, float]


def is_pictured(drawing: Sequence[PageObject], page: Rect, wholly: bool) -> bool:
    covered = sum(drawn.box.area for drawn in drawing if drawn.kind == IMAGE)
    if wholly:
        return covered > _COVERED * page.area
    return covered > 0 or sum(drawn.kind == PATH for drawn in drawing) > MANY_SHAPES


def read_shapes(drawing: Sequence[PageObject], turn: int) -> list[Rect]:
    """Where there is ink that is no text."""
    inked = (d.box for d in drawing if d.kind != TEXT and (d.stroked or d.fill != WHITE))
    return [box.turned(turn) if turn else box for box in islice(inked, _MOST_EDGES)]


def read_curves(drawing: Sequence[PageObject], turn: int) -> list[Rect]:
    paths = (d for d in drawing if d.kind == PATH and min(d.box.height, d.box.width) > _SMALL)
    return [path.box.turned(turn) for path in islice(paths, _MOST_CURVES) if _is_curved(path)]


def _is_curved(path: PageObject) -> bool:
    if _is_rectangle(path):
        return False
    steps = [pair for points in _outlines(path, _OPENING) for pair in pairwise(points)]
    return not steps or not all(map(_is_square, steps))


def _is_rectangle(path: PageObject) -> bool:
    return not path.stroked and pdfium.FPDFPath_CountSegments(path.handle) == RECTANGLE


def _is_square(step: tuple[_Point, _Point]) -> bool:
    (x0, y0), (x1, y1) = step
    return min(abs(x1 - x0), abs(y1 - y0)) < _ASKEW


def read_rules(drawing: Sequence[PageObject], turn: int) -> tuple[Rules, Rules]:
    """The horizontal ones and the vertical ones."""
    horizontals, verticals = [], []
    for edge in islice(_edges(drawing), _MOST_EDGES):
        left, top, right, bottom = edge.turned(turn) if turn else edge
        if bottom - top < THIN and right - left > bottom - top:
            horizontals.append(Rule((top + bottom) / 2, left, right))
        elif right - left < THIN:
            verticals.append(Rule((left + right) / 2, top, bottom))
    return Rules(horizontals), Rules(verticals)


def _edges(drawing: Sequence[PageObject]) -> Iterator[Rect]:
    """Thin shapes, the straight parts of what is stroked, and the sides of shaded cells."""
    shades: dict[Colour, deque[Rect]] = defaultdict(lambda: deque(maxlen=_RECENT_SHADES))
    for drawn in drawing:
        if drawn.kind == TEXT:
            continue
        left, top, right, bottom = box = drawn.box
        breadth = min(right - left, bottom - top)
        if breadth < THIN:
            yield box
        elif breadth < _SMALL:
            continue
        elif drawn.stroked:
            yield from _sides(drawn)
        elif drawn.fill and drawn.fill != WHITE:
            # Word shades a cell, and then each line of its text once more.
            earlier = shades[drawn.fill]
            if not any(shade.holds(box) for shade in earlier):
                earlier.appendleft(box.grown(1))
                yield from _sides(drawn)


def _sides(path: PageObject) -> Iterator[Rect]:
    if _is_rectangle(path):
        left, top, right, bottom = path.box
        yield from (Rect(x, top, x, bottom) for x in (left, right))
        yield from (Rect(left, y, right, y) for y in (top, bottom))
    elif not _is_curved(path):
        steps = (pair for points in _outlines(path, _MOST_SEGMENTS) for pair in pairwise(points))
        for (x0, y0), (x1, y1) in filter(_is_square, steps):
            yield Rect(min(x0, x1), -max(y0, y1), max(x0, x1), -min(y0, y1))


def _outlines(path: PageObject, most: int) -> list[list[_Point]]:
    """None of a path that has curves."""
    matrix = to_page(path.handle, path.form)
    outlines: list[list[_Point]] = []
    for index in range(min(pdfium.FPDFPath_CountSegments(path.handle), most)):
        segment = pdfium.FPDFPath_GetPathSegment(path.handle, index)
        kind = pdfium.FPDFPathSegment_GetType(segment)
        if kind == pdfium.FPDF_SEGMENT_BEZIERTO:
            return []
        if kind == pdfium.FPDF_SEGMENT_MOVETO or not outlines:
            outlines.append([])
        outlines[-1].append(matrix.on_point(*end_of(segment)))
    return outlines
