"""Pages and bookmarks from PDFium, which gives text in the order in which it was drawn."""

from __future__ import annotations

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby, islice
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from parkour_mcp.convert.pdf.annotations import read_annotations
from parkour_mcp.convert.pdf.graphics import is_pictured, read_rules, turned
from parkour_mcp.convert.pdf.lines import Word, lines_of
from parkour_mcp.convert.pdf.model import BREAK, Bookmark, Box, PdfPage, Style
from parkour_mcp.convert.pdf.rules import Rules
from parkour_mcp.envelope.fence import one_line

MAX_BOOKMARKS = 20_000
_WORD = re.compile(r"[^\s\x02\ufffe]+[\x02\ufffe]?|[\x02\ufffe]")
_BOLD = re.compile(r"bold|black|heavy|demi|-medi(?!um)|cmb[x\d]|cmssbx|[se][fc]bx|T[BZ]I?$", re.I)
_ITALIC = re.compile(r"ital|obli|cmti|cmsl|sfti|-it$", re.I)
_MONO = re.compile(r"mono(?!type)|courier|consol|menlo|nimbusmon|typewriter|tt\d|txtt|code", re.I)
_SPELLED_OUT = {
    **{0xFB00 + n: letters for n, letters in enumerate(("ff", "fi", "fl", "ffi", "ffl", "st"))},
    # Fonts share a glyph between a Han character and its Kangxi radical, and may name the radical.
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0x2F00, 0x2FD6)},
    **dict.fromkeys((0x02, 0xFFFE), BREAK),
    **dict.fromkeys((0xF0B7, 0xF0A7), "•"),  # the bullets of Symbol and Wingdings
}
_TEX_OPERATORS = str.maketrans("PXQYRZSTpq", "∑∑∏∏∫∫⋃⋂√√")  # where CMEX keeps them
_LONGEST_LABEL = 20
_FEW_CHARACTERS = 100  # a scan may carry a stamp or a page number as text


def read_page(pdf: Any, number: int) -> PdfPage:
    try:
        with closing(pdf[number]) as page, closing(page.get_textpage()) as text:
            by_turn: dict[int, list[Word]] = {}
            for turn, word in _Words(text.raw).read():
                by_turn.setdefault(turn, []).append(word)
            sizes = Counter({turn: len(words) for turn, words in by_turn.items()})
            upright = max(sizes, key=sizes.__getitem__, default=0)
            horizontals, verticals = read_rules(page, upright)
            lines = lines_of(by_turn.pop(upright, []), verticals)
            left, bottom, right, top = page.get_bbox()
            xs, ys = zip(turned(left, top, upright), turned(right, bottom, upright), strict=True)
            sideways = [line for words in by_turn.values() for line in lines_of(words, Rules())]
            count = sum(len(line.text) for line in lines)
            pictured = count < _FEW_CHARACTERS and is_pictured(page, wholly=count > 0)
            box = Box(min(xs), min(ys), max(xs), max(ys))
            turns = (page.get_rotation() // 90 - upright) % 4
            label = _label(pdf, number)
            read = PdfPage(number, lines, box, turns, label, sideways, pictured, False, horizontals)
            read.annotations = read_annotations(page, text, pdf.formenv)
            return read
    except pypdfium2.PdfiumError:
        return PdfPage(number, failed=True)


def _label(pdf: Any, number: int) -> str:
    try:
        return one_line(pdf.get_page_label(number), _LONGEST_LABEL)
    except UnicodeError:
        return ""


def read_bookmarks(pdf: Any) -> Iterator[Bookmark]:
    for mark in islice(pdf.get_toc(), MAX_BOOKMARKS):
        try:
            title = one_line(mark.get_title(), 300)
        except UnicodeError:
            continue
        target = mark.get_dest()
        mode, view = target.get_view() if target else (None, [])
        x, y = view[:2] if mode == pdfium.PDFDEST_VIEW_XYZ and len(view) > 1 else (None, None)
        if mode in (pdfium.PDFDEST_VIEW_FITH, pdfium.PDFDEST_VIEW_FITBH) and view:
            y = view[0]
        if title:
            page = target.get_index() if target else None
            yield Bookmark(title, mark.level + 1, page, x or None, -y if y else None)


class _Words:
    """Asks PDFium about each word's ends alone: a call for each character is too slow."""

    def __init__(self, handle: Any) -> None:
        self._handle = handle
        self._box = pdfium.FS_RECTF()
        self._matrix = pdfium.FS_MATRIX()
        self._origin = ctypes.c_double(), ctypes.c_double()
        self._name = ctypes.create_string_buffer(128)
        self._styles: dict[tuple[bytes, float], Style] = {}

    def read(self) -> Iterator[tuple[int, Word]]:
        text = self._text()
        drawn_by, style, turn, y = None, Style(0), 0, 0.0
        for found in _WORD.finditer(text):
            for owner, first, last in self._pieces(found.start(), found.end() - 1):
                if owner != drawn_by:
                    drawn_by, (style, turn, y) = owner, self._setting(first)
                word = text[first : last + 1]
                if not word.isascii() or word[-1] == "\x02":
                    word = word.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
                    word = word.translate(_SPELLED_OUT)
                if len(word) == 1 and b"CMEX" in self._name.value:
                    word = word.translate(_TEX_OPERATORS)
                ends = (*self._extent(first, turn), *self._extent(last, turn))
                spaced = first == found.start()
                yield turn, Word(word, min(ends), max(ends), y, style, spaced)

    def _text(self) -> str:
        """One character for each of PDFium's indexes."""
        count = max(0, pdfium.FPDFText_CountChars(self._handle))
        units = (ctypes.c_ushort * (2 * count + 1))()
        if pdfium.FPDFText_GetText(self._handle, 0, count, units) == count + 1:
            text = bytes(units)[: 2 * count].decode("utf-16-le", "replace")
            if len(text) == count:
                return text
        codes = (pdfium.FPDFText_GetUnicode(self._handle, index) for index in range(count))
        return "".join(chr(code) if 0 < code < 0x110000 else "\ufffd" for code in codes)

    def _owner(self, index: int) -> bytes:
        return bytes(pdfium.FPDFText_GetTextObject(self._handle, index))

    def _pieces(self, first: int, last: int) -> Iterator[tuple[bytes, int, int]]:
        """A word is in pieces where its font or its baseline changes."""
        owner = self._owner(first)
        if first == last or owner == self._owner(last):
            yield owner, first, last
            return
        for owner, group in groupby(range(first, last + 1), self._owner):
            indexes = list(group)
            yield owner, indexes[0], indexes[-1]

    def _extent(self, index: int, turn: int) -> tuple[float, float]:
        box = self._box
        pdfium.FPDFText_GetLooseCharBox(self._handle, index, box)
        if not turn:
            return box.left, box.right
        return turned(box.left, box.top, turn)[0], turned(box.right, box.bottom, turn)[0]

    def _setting(self, index: int) -> tuple[Style, int, float]:
        """A character's style, its direction in right angles, and its baseline."""
        handle, matrix, (x, y) = self._handle, self._matrix, self._origin
        pdfium.FPDFText_GetMatrix(handle, index, matrix)
        pdfium.FPDFText_GetCharOrigin(handle, index, x, y)
        size = abs(pdfium.FPDFText_GetFontSize(handle, index)) * math.hypot(matrix.c, matrix.d)
        angle = math.atan2(matrix.b, matrix.a)
        turn = round(angle / (math.pi / 2)) % 4 if math.isfinite(angle) else 0
        baseline = turned(x.value, y.value, turn)[1]
        if not 2 < size < 1000:  # a Type 3 font keeps its scale to itself
            low, high = sorted(self._extent(index, (turn + 1) % 4))
            size = high - low if 2 < high - low < 1000 else 10
        self._name.value = b""
        pdfium.FPDFText_GetFontInfo(handle, index, self._name, len(self._name), None)
        key = self._name.value, round(size, 1)
        if key not in self._styles:
            name = key[0].decode("latin-1").rpartition("+")[2]
            faces = (bool(face.search(name)) for face in (_BOLD, _ITALIC, _MONO))
            self._styles[key] = Style(key[1], *faces)
        return self._styles[key], turn, baseline if math.isfinite(baseline) else 0
