"""The structure that a tagged file declares: its order, paragraphs, headings and cells."""

from __future__ import annotations

import ctypes
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from typing import Any

import pypdfium2.raw as pdfium

from parkour_mcp.convert.pdf.model import Seat, Tag
from parkour_mcp.convert.pdf.strings import wide_string

_INLINE = re.compile(
    r"Span|Link|NonStruct|Em|Strong|Code|Lbl|LBody|Reference|Quote|Annot|Formula|Sub|BibEntry"
    r"|Ruby|R[BTP]|Warichu|W[TP]"
)
_HEADING = re.compile(r"H([1-9]?)")
_DEEPEST = 60
_WIDEST_SPAN = 100


def read_tags(page: Any) -> dict[int, Tag]:
    """By the number with which the page marks a text."""
    tree = pdfium.FPDF_StructTree_GetForPage(page)
    reader = _TagReader()
    try:
        for index in range(pdfium.FPDF_StructTree_CountChildren(tree)):
            if root := pdfium.FPDF_StructTree_GetChildAtIndex(tree, index):
                reader.read(root, Tag(), depth=0)
    finally:
        pdfium.FPDF_StructTree_Close(tree)
    return reader.tags


class _TagReader:
    def __init__(self) -> None:
        self.tags: dict[int, Tag] = {}
        self._tables = count()
        self._declared = self._open = Tag()
        self._sections = 0
        self._seen: set[bytes] = set()

    def read(self, element: Any, outer: Tag, depth: int, seat: Seat | None = None) -> None:
        if depth > _DEEPEST or bytes(element) in self._seen:
            return
        self._seen.add(bytes(element))
        kind = _kind(element)
        if kind == "Table":
            for cell, its_seat in _cells(element, next(self._tables)):
                self.read(cell, Tag(), depth + 1, its_seat)
            return
        tag = outer
        if seat or not (_INLINE.fullmatch(kind) or (kind == "P" and outer.is_item)):
            heading = _HEADING.fullmatch(kind)
            level = int(heading[1] or max(self._sections, 1)) if heading else outer.level
            tag = Tag(0, level, seat or outer.seat, kind == "LI")
        self._sections += kind == "Sect"
        for index in range(pdfium.FPDF_StructElement_CountChildren(element)):
            if child := pdfium.FPDF_StructElement_GetChildAtIndex(element, index):
                self.read(child, tag, depth + 1)
            elif (mark := pdfium.FPDF_StructElement_GetChildMarkedContentID(element, index)) >= 0:
                self._mark(mark, tag)
        self._sections -= kind == "Sect"

    def _mark(self, mark: int, tag: Tag) -> None:
        """Text that goes on after an inner paragraph is another paragraph."""
        if tag is not self._declared:
            self._declared, self._open = tag, replace(tag, order=len(self.tags))
        self.tags[mark] = self._open


def _kind(element: Any) -> str:
    return wide_string(pdfium.FPDF_StructElement_GetType, element)


def _children(element: Any) -> Iterator[Any]:
    """Those that have something on this page."""
    for index in range(pdfium.FPDF_StructElement_CountChildren(element)):
        if child := pdfium.FPDF_StructElement_GetChildAtIndex(element, index):
            yield child


def _rows(table: Any) -> Iterator[Any]:
    for child in _children(table):
        if _kind(child) in ("THead", "TBody", "TFoot"):
            yield from _children(child)
        else:
            yield child


def _cells(table: Any, name: int) -> Iterator[tuple[Any, Seat | None]]:
    """What is no row, such as a caption, has no seat."""
    taken_until: dict[int, int] = {}
    for number, row in enumerate(_rows(table)):
        if _kind(row) != "TR":
            yield row, None
            continue
        column = 0
        for cell in _children(row):
            while taken_until.get(column, 0) > number:
                column += 1
            columns = range(column, column + _span(cell, b"ColSpan"))
            rows = range(number, number + _span(cell, b"RowSpan"))
            taken_until |= dict.fromkeys(columns, rows.stop)
            column = columns.stop
            yield cell, Seat(name, rows, columns)


def _span(cell: Any, name: bytes) -> int:
    number = ctypes.c_float()
    for index in range(pdfium.FPDF_StructElement_GetAttributeCount(cell)):
        attributes = pdfium.FPDF_StructElement_GetAttributeAtIndex(cell, index)
        value = pdfium.FPDF_StructElement_Attr_GetValue(attributes, name)
        if pdfium.FPDF_StructElement_Attr_GetNumberValue(value, number):
            return int(number.value) if 1 <= number.value <= _WIDEST_SPAN else 1
    return 1
