"""Text that no reader can see, which is how instructions to a model are usually planted.

Colours and positions only name the suspects. The page is then painted with and without them, and
those that make no difference are hidden.
"""

from __future__ import annotations

import ctypes
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from parkour_mcp.convert.pdf.drawing import (
    IMAGE,
    PATH,
    TEXT,
    WHITE,
    Colour,
    Form,
    PageObject,
    clips,
    page_box,
    to_page,
)
from parkour_mcp.convert.pdf.graphics import MANY_SHAPES, RECTANGLE
from parkour_mcp.convert.pdf.model import PdfWord
from parkour_mcp.convert.pdf.rect import Rect

_SMALLEST_TYPE = 1.5
_FAINT = 40  # of 255: a colour or an opacity that is worth a closer look
_NOTICED = 8  # of 255: the least change of a pixel that a reader sees
_MOST_PIXELS = 1200  # on a side
_BAND = 24  # the height of the strips by which shapes are looked up
_FARTHEST = 2400
_CROWDED = 150  # shapes in a strip; with more, painting is the quicker way to know
_UNPAINTED = (pdfium.FPDF_TEXTRENDERMODE_INVISIBLE, pdfium.FPDF_TEXTRENDERMODE_CLIP)
_LAYER = "OC\0"  # the mark of optional content
_ROUGHLY = pdfium.FPDF_RENDER_NO_SMOOTHIMAGE | pdfium.FPDF_RENDER_NO_SMOOTHPATH

_Shapes = list[tuple[int, PageObject]]
"""Each with its place in the order of drawing."""


def drop_hidden(page: Any, drawing: Sequence[PageObject], has_layers: bool) -> bool:
    """Switch hidden text off, so that it is not extracted. Tells whether there was any.

    PDFium does not say which groups of objects are layers, so `has_layers` makes all suspect.
    """
    paper = page_box(page)
    scene = _Scene(drawing, has_layers)
    texts = [(n, d) for n, d in enumerate(drawing) if d.kind == TEXT and d.box.area > 0]
    hidden, suspects, layer = [], [], []
    for order, text in texts:
        shapes, is_unpainted = scene.shapes_at(text), _is_unpainted(text)
        if not text.box.meets(paper) or _is_tiny(text):
            hidden.append(text)
        elif scene.transcribes_picture(order, shapes, is_unpainted):
            layer.append(text)
        elif is_unpainted or scene.may_hide(order, text, shapes):
            suspects.append(text)
    # A scan's text layer is unseen too, but it is most of the text that its page has.
    if 2 * sum(text.box.width for text in layer) < sum(text.box.width for _, text in texts):
        suspects += layer
    _switch(hidden, on=False)
    unseen = _making_no_difference(page, suspects, paper) if suspects else []
    _switch(unseen, on=False)
    return bool(hidden or unseen)


def on_paper(words: list[PdfWord], paper: Rect) -> list[PdfWord]:
    """One object may hold words on both sides of the page's edge."""
    return [word for word in words if word.right > paper.left and word.left < paper.right]


class _Scene:
    """What lies under and over each text."""

    def __init__(self, drawing: Sequence[PageObject], has_layers: bool) -> None:
        self._has_layers = has_layers
        self._outlined = sum(drawn.kind == PATH for drawn in drawing) > MANY_SHAPES
        self._bands: dict[int, _Shapes] = defaultdict(list)
        self._frames: dict[int, list[Rect]] = {}
        for order, drawn in enumerate(drawing):
            solid = drawn.kind != TEXT and (drawn.fill or drawn.kind != PATH)
            if solid and min(drawn.box.width, drawn.box.height) > _SMALLEST_TYPE:
                for band in range(_band(drawn.box.top), _band(drawn.box.bottom) + 1):
                    self._bands[band].append((order, drawn))
        self._crowded = {band for band, shapes in self._bands.items() if len(shapes) > _CROWDED}

    def shapes_at(self, text: PageObject) -> _Shapes:
        """The topmost last."""
        x, y = text.box.middle
        band = self._bands.get(_band(y))
        return [pair for pair in band[-_CROWDED:] if pair[1].box.has(x, y)] if band else []

    def transcribes_picture(self, order: int, shapes: _Shapes, is_unpainted: bool) -> bool:
        images = [at for at, shape in shapes if shape.kind == IMAGE]
        if images and images[-1] > order:
            return True
        return is_unpainted and bool(images or self._outlined)

    def may_hide(self, order: int, text: PageObject, shapes: _Shapes) -> bool:
        at, top = shapes[-1] if shapes else (-1, None)
        if at > order or _blends_in(text.fill or WHITE, top):
            return True
        if self._crowded and _band(text.box.middle[1]) in self._crowded:
            return True
        for frame in (*clips(text.handle, text.form), *self._frames_of(text.form)):
            if not frame.has(*text.box.middle):
                return True
        return (self._has_layers and text.form is not None) or _is_in_a_layer(text)

    def _frames_of(self, form: Form | None) -> list[Rect]:
        if form and id(form) not in self._frames:
            own = clips(form.handle, form.parent)
            self._frames[id(form)] = [*own, *self._frames_of(form.parent)]
        return self._frames.get(id(form), [])


def _band(y: float) -> int:
    """What lies beyond a page of any usual size is in one strip."""
    if -_FARTHEST < y < _FARTHEST:
        return int(y // _BAND)
    return (_FARTHEST if y > 0 else -_FARTHEST) // _BAND


def _is_tiny(text: PageObject) -> bool:
    """By the size of its type, since a full stop is small in any size."""
    left, top, right, bottom = text.box
    if right - left > _SMALLEST_TYPE and bottom - top > _SMALLEST_TYPE:
        return False
    size, matrix = ctypes.c_float(), to_page(text.handle, text.form)
    pdfium.FPDFTextObj_GetFontSize(text.handle, size)
    width, height = math.hypot(matrix.a, matrix.b), math.hypot(matrix.c, matrix.d)
    if abs(size.value) * min(2 * width, height) >= _SMALLEST_TYPE:
        return False
    # A Type 3 font, which has no name, keeps its scale to itself.
    return bool(
        pdfium.FPDFFont_GetBaseFontName(pdfium.FPDFTextObj_GetFont(text.handle), None, 0) > 1
    )


def _is_in_a_layer(text: PageObject) -> bool:
    for index in range(pdfium.FPDFPageObj_CountMarks(text.handle)):
        name, size = (ctypes.c_ushort * len(_LAYER))(), ctypes.c_ulong()
        mark = pdfium.FPDFPageObj_GetMark(text.handle, index)
        pdfium.FPDFPageObjMark_GetName(mark, name, ctypes.sizeof(name), size)
        if bytes(name).decode("utf-16-le", "replace") == _LAYER:
            return True
    return False


def _is_unpainted(text: PageObject) -> bool:
    clear = text.fill is not None and text.fill[3] < _FAINT
    return clear or pdfium.FPDFTextObj_GetTextRenderMode(text.handle) in _UNPAINTED


def _blends_in(ink: Colour, ground: PageObject | None) -> bool:
    """Under any shape but a plain rectangle, the paper may show."""
    if not (ground and ground.fill):
        return _is_like(ink, WHITE)
    is_plain = pdfium.FPDFPath_CountSegments(ground.handle) <= RECTANGLE and ground.fill[3] == 255
    return _is_like(ink, ground.fill) or (not is_plain and _is_like(ink, WHITE))


def _is_like(one: Colour, other: Colour) -> bool:
    return max(abs(one[0] - other[0]), abs(one[1] - other[1]), abs(one[2] - other[2])) < _FAINT


def _switch(texts: Sequence[PageObject], on: bool) -> None:
    for text in texts:
        pdfium.FPDFPageObj_SetIsActive(text.handle, on)


def _making_no_difference(
    page: Any, suspects: Sequence[PageObject], paper: Rect
) -> list[PageObject]:
    area = Rect.around(text.box for text in suspects).grown(1).cut_to(paper)
    with_them = _Painting(page, area, paper)
    _switch(suspects, on=False)
    without = _Painting(page, area, paper)
    _switch(suspects, on=True)
    return [text for text in suspects if not with_them.differs(without, text.box.cut_to(area))]


class _Painting:
    """A part of a page, without the page's rotation."""

    def __init__(self, page: Any, area: Rect, paper: Rect) -> None:
        self._area = area
        self._scale = scale = min(1.0, _MOST_PIXELS / max(paper.width, paper.height, 1))
        size = [math.ceil(side * scale) + 1 for side in (area.width, area.height)]
        bitmap = pypdfium2.PdfBitmap.new_native(*size, pdfium.FPDFBitmap_BGR)
        bitmap.fill_rect(WHITE, 0, 0, *size)
        place = (paper.left - area.left, paper.top - area.top, paper.width, paper.height)
        upright = -page.get_rotation() // 90 % 4
        pdfium.FPDF_RenderPageBitmap(
            bitmap, page, *(round(n * scale) for n in place), upright, _ROUGHLY
        )
        self._pixels, self._stride = bytes(bitmap.buffer), bitmap.stride
        bitmap.close()

    def differs(self, other: _Painting, box: Rect) -> bool:
        pairs = zip(self._rows(box), other._rows(box), strict=True)
        changed = (zip(ours, theirs, strict=True) for ours, theirs in pairs if ours != theirs)
        return any(abs(one - two) > _NOTICED for row in changed for one, two in row)

    def _rows(self, box: Rect) -> Iterator[bytes]:
        left, right = (int((x - self._area.left) * self._scale) for x in (box.left, box.right))
        top, bottom = (int((y - self._area.top) * self._scale) for y in (box.top, box.bottom))
        for start in range(top * self._stride, (bottom + 1) * self._stride, self._stride):
            yield self._pixels[start + 3 * left : start + 3 * (right + 1)]
