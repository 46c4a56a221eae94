"""The passages that search ranks: cut at sections and definitions, then at blocks and lines."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from parkour_mcp.document.cutting import boundary
from parkour_mcp.document.definitions import Definition
from parkour_mcp.document.formats import Format
from parkour_mcp.document.model import Document
from parkour_mcp.document.regions import Span
from parkour_mcp.document.sections import Section

# In UTF-8 bytes, which follow tokens across scripts better than characters do.
_MOST = 800
_LEAST = 350
_MOST_CODE = 1600
_LEAST_DEFINITION = 120
_LONGEST_HEADING = 300
_SAMPLE = 2000


class Slice(NamedTuple):
    span: Span
    section: Section | None
    part: int
    parts: int
    term: str
    """Of the definition without a heading that it lies in, if any."""


def cut_slices(document: Document) -> list[Slice]:
    """Slices cover all of the text but its blank stretches, in order and without overlap."""
    most = _MOST_CODE if document.format is Format.CODE else _MOST
    slices: list[Slice] = []
    for span, section, term in _stretches(document):
        parts = list(_split(document, span, most))
        slices += [Slice(part, section, n, len(parts), term) for n, part in enumerate(parts, 1)]
    return slices


def _stretches(document: Document) -> Iterator[tuple[Span, Section | None, str]]:
    """The text between the borders of sections and definitions. A bare heading joins the next."""
    text, terms = document.text, _terms_from(document)
    marks = sorted({0, len(text), *terms, *(at for each in document.sections for at in each.whole)})
    start, term = 0, ""
    for low, high in pairwise(marks):
        section, term = document.section_at(low), terms.get(low, term)
        if _is_bare_heading(text, Span(low, high), section) and high - start < _MOST:
            continue
        if high - low >= _LONGEST_HEADING or text[low:high].strip():
            yield Span(start, high), section, term
        start = high


def _terms_from(document: Document) -> dict[int, str]:
    """By offset, the term that the text from there on defines. Short ones stay with their list."""
    terms: dict[int, str] = {}
    around: list[Definition] = []
    for definition in document.definitions:
        if definition.end - definition.start >= _LEAST_DEFINITION:
            while around and around[-1].end <= definition.start:
                around.pop()
            terms[definition.end] = _term(around[-1]) if _ends_inside(definition, around) else ""
            terms[document.text.rfind("\n", 0, definition.start) + 1] = _term(definition)
            around.append(definition)
    return terms


def _ends_inside(definition: Definition, around: list[Definition]) -> bool:
    return bool(around) and definition.end < around[-1].end


def _term(definition: Definition) -> str:
    return ", ".join(definition.terms)[:_LONGEST_HEADING]


def _is_bare_heading(text: str, span: Span, section: Section | None) -> bool:
    """Whether the span is the one line that opens a longer section."""
    if section is None or section.own.start != span.start or section.whole.end <= span.end:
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
