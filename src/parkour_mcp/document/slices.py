"""The passages that search ranks: cut at sections, then at blocks, lines and sentences."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from parkour_mcp.document.cutting import boundary
from parkour_mcp.document.formats import Format
from parkour_mcp.document.model import Document
from parkour_mcp.document.regions import Span
from parkour_mcp.document.sections import Section

# In UTF-8 bytes, which follow tokens across scripts better than characters do.
_MOST = 800
_LEAST = 350
_MOST_CODE = 1600
_LONGEST_HEADING = 300
_SAMPLE = 2000


class Slice(NamedTuple):
    span: Span
    section: Section | None
    part: int
    parts: int


def cut_slices(document: Document) -> list[Slice]:
    """Slices cover all of the text but its blank stretches, in order and without overlap."""
    most = _MOST_CODE if document.format is Format.CODE else _MOST
    slices: list[Slice] = []
    for span, section in _stretches(document):
        parts = list(_split(document, span, most))
        slices += [Slice(part, section, n, len(parts)) for n, part in enumerate(parts, 1)]
    return slices


def _stretches(document: Document) -> Iterator[tuple[Span, Section | None]]:
    """The text between neighbouring section borders. A bare heading joins what follows it."""
    text = document.text
    marks = sorted({0, len(text), *(at for each in document.sections for at in each.whole)})
    start = 0
    for low, high in pairwise(marks):
        section = document.section_at(low)
        if _is_bare_heading(text, Span(low, high), section) and high - start < _MOST:
            continue
        if high - low >= _LONGEST_HEADING or text[low:high].strip():
            yield Span(start, high), section
        start = high


def _is_bare_heading(text: str, span: Span, section: Section | None) -> bool:
    """Whether the span is one line, which opens a section that has only subsections."""
    if section is None or section.own != span or section.whole == span:
        return False
    return span.end - span.start < _LONGEST_HEADING and "\n" not in text[slice(*span)].strip()


def _split(document: Document, span: Span, most: int) -> Iterator[Span]:
    start, end = span
    sample = document.text[start : min(end, start + _SAMPLE)]
    scale = len(sample) / len(sample.encode("utf-8", "replace"))
    most, least = int(most * scale), int(_LEAST * scale)
    while end - start > most + least // 2:
        cut = boundary(document, start + least, start + most)
        if cut >= end:  # a link runs to the end
            break
        yield Span(start, cut)
        start = cut
    yield Span(start, end)
