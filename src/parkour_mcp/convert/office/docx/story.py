"""A story is a sequence of paragraphs and tables: the body, a note, a header or a text box."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple
from xml.etree.ElementTree import Element

from parkour_mcp.convert.notation import ABOVE, LEFT, repeated
from parkour_mcp.convert.office import blocks, runs
from parkour_mcp.convert.office.blocks import TextBlock
from parkour_mcp.convert.office.docx.context import WordFile
from parkour_mcp.convert.office.docx.inline import OBJECT_MARK, Inline, ParagraphContent
from parkour_mcp.convert.office.docx.numbering import Marker
from parkour_mcp.convert.office.docx.styles import ParagraphFormat, Purpose
from parkour_mcp.convert.office.drawings import Drawings
from parkour_mcp.convert.office.package import (
    NOTHING,
    Omission,
    PackagePart,
    child,
    chosen,
    integer,
    value,
)
from parkour_mcp.document import Document

_MOST_COLUMNS = 200  # Word allows 63
_REMOVED = ("del", "moveFrom")
_HOLD_BLOCKS = ("p", "tbl", "altChunk")


class Paragraph(NamedTuple):
    text: str
    layout: ParagraphFormat
    marker: Marker | None
    bookmarks: list[str]


Content = Paragraph | TextBlock | Document
ReadChunk = Callable[[PackagePart], Document | None]


class _ReadCell(NamedTuple):
    settings: Element
    contents: list[Content]


class _ReadRow(NamedTuple):
    element: Element
    cells: list[_ReadCell]


class Story:
    def __init__(self, file: WordFile, part: PackagePart, read_chunk: ReadChunk) -> None:
        self._file = file
        self._part = part
        self._read_chunk = read_chunk
        self._inline = Inline(file, part)
        self._drawings = Drawings(part, lambda box: Story(file, part, read_chunk).blocks(box))
        self._line = ParagraphContent()

    def read(self, elements: Iterable[Element]) -> Iterator[Content]:
        yield from self._contents(elements)
        if self._line.pieces or self._line.attached:
            yield from self._ended(self._file.styles.layout(NOTHING))

    def blocks(self, elements: Iterable[Element]) -> Iterator[TextBlock]:
        """Where there is no outline."""
        return map(_as_block, self.read(elements))

    def _contents(self, elements: Iterable[Element]) -> Iterator[Content]:
        for element in elements:
            tag = element.tag
            if tag == "p":
                yield from self._paragraph(element)
            elif tag == "tbl":
                yield from self._table(element)
            elif tag in ("altChunk", "subDoc"):
                yield self._chunk(element)
            elif tag == "AlternateContent":
                yield from self._contents(chosen(element))
            elif tag in _REMOVED or tag.endswith("Pr"):
                pass
            elif any(each.tag in _HOLD_BLOCKS for each in element.iter()) and tag != "r":
                yield from self._contents(element)
            else:  # a bookmark between paragraphs, or stray text: it joins the next one
                self._inline.read(element, self._line)

    def _paragraph(self, paragraph: Element) -> Iterator[Content]:
        own, styles = child(paragraph, "pPr"), self._file.styles
        layout, mark, line = styles.layout(own), child(own, "rPr"), self._line
        line.style = layout.style
        self._inline.read(paragraph, line)
        self._inline.end_paragraph()
        self._file.passages.add(" ")
        if line.hides_text:
            self._file.package.omitted.append(Omission.HIDDEN_TEXT)
            line.hides_text = False
        if any(each.tag in _REMOVED for each in mark):
            return  # with its mark removed, it is the start of the next paragraph
        ends_section = own.find("sectPr") is not None
        has_content = line.pieces or line.attached
        if has_content or not (ends_section or styles.font(layout.style, mark).is_hidden):
            yield from self._ended(layout)

    def _ended(self, layout: ParagraphFormat) -> Iterator[Content]:
        line, self._line = self._line, ParagraphContent()
        marker = self._file.numbering.count(layout)
        if layout.purpose is Purpose.CODE:
            text = "".join(run.text for run in line.runs())
        else:
            text = (runs.markdown if layout.heading_level is None else runs.plain)(line.runs())
        text = "" if text == OBJECT_MARK else text
        if text or layout.purpose is Purpose.CODE or (marker and marker.citation):
            yield Paragraph(text, layout, marker, line.bookmarks)
        else:
            self._line.bookmarks = line.bookmarks
        for each in line.attached:
            is_story = each.tag in ("tbl", "altChunk", "subDoc")
            yield from self._contents([each]) if is_story else self._drawings.read(each)

    def _chunk(self, element: Element) -> Content:
        if document := self._read_chunk(self._part.related(element.get("id"))):
            return document
        self._file.package.omitted.append(Omission.OBJECT)
        return TextBlock("[embedded document not shown]")

    def _table(self, table: Element) -> Iterator[Content]:
        rows = [row for row in _within(table, "tr") if child(row, "trPr", "del") is NOTHING]
        read = [_ReadRow(row, list(map(self._cell, _within(row, "tc")))) for row in rows]
        contents = [content for row in read for cell in row.cells for content in cell.contents]
        has_heading = any(_is_heading(content) for content in contents)
        if all(len(row.cells) <= 1 for row in read) or (has_heading and len(rows) == 1):
            yield from contents  # a frame around text, or a page's columns
            return
        grid = accumulate(read, _texts, initial=list[str]())
        names = [
            name for each in contents if isinstance(each, Paragraph) for name in each.bookmarks
        ]
        if names:
            yield Paragraph("", self._file.styles.layout(NOTHING), None, names)
        yield blocks.table(self._file.package, grid, value(table, "tblPr", "tblCaption"))

    def _cell(self, cell: Element) -> _ReadCell:
        return _ReadCell(child(cell, "tcPr"), list(self.read(cell)))


def _texts(above: list[str], row: _ReadRow) -> list[str]:
    """One for each column of the table."""
    texts = [""] * min(integer(value(row.element, "trPr", "gridBefore")), _MOST_COLUMNS)
    for settings, contents in row.cells:
        text = blocks.in_a_cell(map(_as_block, contents))
        if not text and _continues(settings, "vMerge") and len(texts) < len(above):
            text = repeated(above[len(texts)], ABOVE)
        elif not text and _continues(settings, "hMerge") and texts:
            text = repeated(texts[-1], LEFT)
        across = min(integer(value(settings, "gridSpan"), 1), _MOST_COLUMNS - len(texts))
        texts += [text, *[repeated(text, LEFT)] * (across - 1)]
    return texts


def _continues(settings: Element, merge: str) -> bool:
    return settings.find(merge) is not None and value(settings, merge) != "restart"


def _within(element: Element, tag: str) -> Iterator[Element]:
    for each in element:
        if each.tag == tag:
            yield each
        elif each.tag not in _REMOVED:
            yield from _within(chosen(each) if each.tag == "AlternateContent" else each, tag)


def _is_heading(content: Content) -> bool:
    return isinstance(content, Paragraph) and content.layout.heading_level is not None


def _as_block(content: Content) -> TextBlock:
    if isinstance(content, TextBlock):
        return content
    marker = content.marker if isinstance(content, Paragraph) else None
    return TextBlock(f"{marker.text} {content.text}".strip() if marker else content.text)
