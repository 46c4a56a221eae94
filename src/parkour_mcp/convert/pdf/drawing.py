"""The objects that a page draws, in their order and at their places on the page."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix

from parkour_mcp.convert.pdf.rect import Rect

TEXT, PATH, IMAGE = pdfium.FPDF_PAGEOBJ_TEXT, pdfium.FPDF_PAGEOBJ_PATH, pdfium.FPDF_PAGEOBJ_IMAGE
THIN = 3.2
"""A shape that is narrower is a line, however it was drawn."""
_MOST_CLIP_SEGMENTS = 12  # a clip with more is no frame

Colour = tuple[int, int, int, int]
"""Red, green, blue and opacity, to 255."""
WHITE: Colour = (255, 255, 255, 255)
_BLACK: Colour = (0, 0, 0, 255)


class Form(NamedTuple):
    """A group of objects with coordinates of its own."""

    handle: Any
    to_page: PdfMatrix
    parent: Form | None


class PageObject(NamedTuple):
    handle: Any
    kind: int
    box: Rect
    fill: Colour | None
    """Of a text, or of a path that is filled."""
    stroked: bool
    form: Form | None


def read_drawing(page: Any) -> list[PageObject]:
    count = pdfium.FPDFPage_CountObjects(page.raw)
    return list(_described((pdfium.FPDFPage_GetObject(page.raw, n) for n in range(count)), None))


def _described(handles: Iterator[Any], form: Form | None) -> Iterator[PageObject]:
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    filled, stroked = ctypes.c_int(), ctypes.c_int()
    for handle in handles:
        kind = pdfium.FPDFPageObj_GetType(handle)
        if kind == pdfium.FPDF_PAGEOBJ_FORM:
            count = pdfium.FPDFFormObj_CountObjects(handle)
            inner = (pdfium.FPDFFormObj_GetObject(handle, n) for n in range(count))
            yield from _described(inner, Form(handle, to_page(handle, form), form))
            continue
        pdfium.FPDFPageObj_GetBounds(handle, left, bottom, right, top)
        bounds = left.value, bottom.value, right.value, top.value
        box = _placed(bounds, form) if form else Rect(bounds[0], -bounds[3], bounds[2], -bounds[1])
        if kind != TEXT and (kind != PATH or min(box.width, box.height) < THIN):
            yield PageObject(handle, kind, box, None, kind == PATH, form)
            continue
        if kind == PATH:
            pdfium.FPDFPath_GetDrawMode(handle, filled, stroked)
        fill = None
        if kind == TEXT or filled.value:
            known = pdfium.FPDFPageObj_GetFillColor(handle, red, green, blue, alpha)
            fill = (red.value, green.value, blue.value, alpha.value) if known else _BLACK
        yield PageObject(handle, kind, box, fill, kind == PATH and bool(stroked.value), form)


def to_page(handle: Any, form: Form | None) -> PdfMatrix:
    """From an object's own coordinates."""
    raw = pdfium.FS_MATRIX()
    pdfium.FPDFPageObj_GetMatrix(handle, raw)
    matrix = PdfMatrix.from_raw(raw)
    return matrix.multiply(form.to_page) if form else matrix


def clips(handle: Any, form: Form | None) -> Iterator[Rect]:
    """The frames outside which an object is not painted."""
    clip = pdfium.FPDFPageObj_GetClipPath(handle)
    for path in range(pdfium.FPDFClipPath_CountPaths(clip)):
        count = pdfium.FPDFClipPath_CountPathSegments(clip, path)
        if 0 < count <= _MOST_CLIP_SEGMENTS:
            segments = (pdfium.FPDFClipPath_GetPathSegment(clip, path, n) for n in range(count))
            xs, ys = zip(*map(end_of, segments), strict=True)
            yield _placed((min(xs), min(ys), max(xs), max(ys)), form)


def end_of(segment: Any) -> tuple[float, float]:
    x, y = ctypes.c_float(), ctypes.c_float()
    pdfium.FPDFPathSegment_GetPoint(segment, x, y)
    return x.value, y.value


def page_box(page: Any) -> Rect:
    return _placed(page.get_bbox(), None)


def _placed(bounds: tuple[float, float, float, float], form: Form | None) -> Rect:
    left, bottom, right, top = form.to_page.on_rect(*bounds) if form else bounds
    return Rect(left, -top, right, -bottom)
