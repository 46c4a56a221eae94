"""The passages that search ranks: cut at sections, then at blocks, lines and sentences."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from parkour_mcp.document.cutting import boundary
from parkour_mcp.document.model import Document, Format, Section, Span

# In UTF-8 bytes, which follow tokens across scripts better than characters do.
_MOST = 800
_LEAST = 350
_MOST_CODE = 1600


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
        parts = list(_split(document.text, span, most))
        slices += [Slice(part, section, n, len(parts)) for n, part in enumerate(parts, 1)]
    return slices


def _stretches(document: Document) -> Iterator[tuple[Span, Section | None]]:
    """The text between neighbouring section borders. A bare heading joins what follows it."""
    text = document.text
    marks = sorted({0, len(text), *(at for each in document.sections for at in each.whole)})
    start = 0
    for low, high in pairwise(marks):
        section = document.section_at(low)
        short = text[low:high].strip() if high - low < 300 else "\n"
        bare = section and section.own == (low, high) != section.whole and "\n" not in short
        if not (bare and high - start < _MOST):
            if short:
                yield Span(start, high), section
            start = high


def _split(text: str, span: Span, most: int) -> Iterator[Span]:
    start, end = span
    sample = text[start : min(end, start + 2000)]
    scale = len(sample) / len(sample.encode("utf-8", "replace"))
    most, least = int(most * scale), int(_LEAST * scale)
    while end - start > most + least // 2:
        cut = boundary(text, start + least, start + most)
        yield Span(start, cut)
        start = cut
    yield Span(start, end)
