"""What is drawn on a page besides text: pictures and ruled lines."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from itertools import islice
from typing import Any

import pypdfium2.raw as pdfium

from parkour_mcp.convert.pdf.rules import Rule, Rules

_MANY_SHAPES = 100
_MAX_OBJECTS = 10_000
_MAX_EDGES = 4000  # a page with more is a drawing
_THIN = 2.5

_Point = tuple[float, float]


def turned(x: float, y: float, turn: int) -> tuple[float, float]:
    """A point as it lies when text that runs at `turn` right angles is held upright."""
    return ((x, -y), (y, x), (-x, y), (-y, -x))[turn]


def is_pictured(page: Any, wholly: bool) -> bool:
    width, height = page.get_size()
    shapes, covered = 0, 0.0
    for drawn in islice(page.get_objects(), _MAX_OBJECTS):
        shapes += drawn.type == pdfium.FPDF_PAGEOBJ_PATH
        if drawn.type == pdfium.FPDF_PAGEOBJ_IMAGE:
            left, bottom, right, top = drawn.get_bounds()
            covered += (right - left) * (top - bottom)
    return bool(covered > 0.7 * width * height if wholly else covered or shapes > _MANY_SHAPES)


def read_rules(page: Any, turn: int) -> tuple[Rules, Rules]:
    """The horizontal ones and the vertical ones."""
    horizontals, verticals = [], []
    for start, end in islice(_edges(page.raw), _MAX_EDGES):
        (x0, y0), (x1, y1) = turned(*start, turn), turned(*end, turn)
        if abs(y1 - y0) < 0.5 and abs(x1 - x0) > _THIN:
            horizontals.append(Rule(round(y0, 1), min(x0, x1), max(x0, x1)))
        elif abs(x1 - x0) < 0.5 and abs(y1 - y0) > _THIN:
            verticals.append(Rule(round(x0, 1), min(y0, y1), max(y0, y1)))
    return Rules(horizontals), Rules(verticals)


def _edges(page: Any) -> Iterator[tuple[_Point, _Point]]:
    """The straight parts of what is stroked, and the thin shapes that are filled."""
    filled, stroked = ctypes.c_int(), ctypes.c_int()
    box = [ctypes.c_float() for _ in range(4)]
    for index in range(min(pdfium.FPDFPage_CountObjects(page), _MAX_OBJECTS)):
        drawn = pdfium.FPDFPage_GetObject(page, index)
        if not pdfium.FPDFPath_GetDrawMode(drawn, filled, stroked):
            continue
        pdfium.FPDFPageObj_GetBounds(drawn, *box)
        left, bottom, right, top = (side.value for side in box)
        if top - bottom < _THIN:
            yield (left, (top + bottom) / 2), (right, (top + bottom) / 2)
        elif right - left < _THIN:
            yield ((left + right) / 2, bottom), ((left + right) / 2, top)
        elif stroked.value:
            yield from _strokes(drawn)


def _strokes(path: Any) -> Iterator[tuple[_Point, _Point]]:
    matrix, x, y = pdfium.FS_MATRIX(), ctypes.c_float(), ctypes.c_float()
    pdfium.FPDFPageObj_GetMatrix(path, matrix)
    last = None
    for index in range(min(pdfium.FPDFPath_CountSegments(path), _MAX_EDGES)):
        segment = pdfium.FPDFPath_GetPathSegment(path, index)
        kind = pdfium.FPDFPathSegment_GetType(segment)
        if kind == pdfium.FPDF_SEGMENT_BEZIERTO:
            return
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        point = (
            matrix.a * x.value + matrix.c * y.value + matrix.e,
            matrix.b * x.value + matrix.d * y.value + matrix.f,
        )
        if last and kind == pdfium.FPDF_SEGMENT_LINETO:
            yield last, point
        last = point
