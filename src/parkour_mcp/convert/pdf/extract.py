"""Pages and bookmarks from PDFium, which gives text in the order in which it was drawn."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from parkour_mcp.convert.pdf.annotations import read_annotations
from parkour_mcp.convert.pdf.drawing import page_box, read_drawing
from parkour_mcp.convert.pdf.graphics import is_pictured, read_curves, read_rules, read_shapes
from parkour_mcp.convert.pdf.hidden import drop_hidden, on_paper
from parkour_mcp.convert.pdf.lines import lines_of
from parkour_mcp.convert.pdf.links import read_links
from parkour_mcp.convert.pdf.model import MIDDLE, Bookmark, Line, PdfPage, PdfWord
from parkour_mcp.convert.pdf.tags import read_tags
from parkour_mcp.convert.pdf.words import WordReader
from parkour_mcp.envelope.fence import one_line

MAX_BOOKMARKS = 20_000
_LONGEST_LABEL = 20
_FEW_CHARACTERS = 100  # a scan may carry a stamp or a page number as text


def read_page(pdf: Any, number: int, has_layers: bool) -> PdfPage:
    try:
        with closing(pdf[number]) as page:
            return _read(page, PdfPage(number, label=_label(pdf, number)), has_layers)
    except pypdfium2.PdfiumError:
        return PdfPage(number, failed=True)


def _read(page: Any, read: PdfPage, has_layers: bool) -> PdfPage:
    drawing = read_drawing(page)
    read.had_hidden_text = drop_hidden(page, drawing, has_layers)
    by_turn, read.annotations = _words_and_annotations(page)
    upright = max(by_turn, key=lambda turn: len(by_turn[turn]), default=0)
    read.box = page_box(page).turned(upright)
    read.turns = (page.get_rotation() // 90 - upright) % 4
    if read.turns and by_turn:  # PDFium sorts the words as the page is displayed
        page.set_rotation(90 * upright)
        by_turn, _ = _words_and_annotations(page)
    read.horizontals, read.verticals = read_rules(drawing, upright)
    read.shapes = read_shapes(drawing, upright)
    read.curves = read_curves(drawing, upright)
    words = by_turn.pop(upright, [])
    shown = on_paper(words, read.box)
    read.had_hidden_text |= len(shown) < len(words)
    read.lines = lines_of(shown, read)
    read.sideways = [
        _turned_line(line, (upright - turn) % 4)
        for turn, words in by_turn.items()
        for line in lines_of(words, PdfPage(read.number))
    ]
    count = sum(len(line.text) for line in read.lines)
    read.pictured = count < _FEW_CHARACTERS and is_pictured(drawing, read.box, wholly=count > 0)
    return read


def _words_and_annotations(page: Any) -> tuple[dict[int, list[PdfWord]], list[str]]:
    with closing(page.get_textpage()) as text:
        words = WordReader(text.raw, read_tags(page), read_links(page)).read()
        return words, read_annotations(page, text, page.pdf.formenv)


def _turned_line(line: Line, turns: int) -> Line:
    box = line.box.turned(turns)
    y = box.middle[1] + MIDDLE * line.style.size
    return Line(line.text, box.left, box.right, y, line.style)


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
