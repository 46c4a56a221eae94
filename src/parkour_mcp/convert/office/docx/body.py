"""The body's paragraphs become headings, lists, quotations and code."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

from parkour_mcp.convert.office import blocks
from parkour_mcp.convert.office.blocks import BlockWriter, TextBlock
from parkour_mcp.convert.office.docx.clauses import Clauses, typed_marker
from parkour_mcp.convert.office.docx.numbering import BULLET, Marker
from parkour_mcp.convert.office.docx.story import Content, Paragraph
from parkour_mcp.convert.office.docx.styles import TITLE_LEVEL, Purpose
from parkour_mcp.document import Document, Role, code_block
from parkour_mcp.document.thread import quoted
from parkour_mcp.envelope.fence import one_line

_LONGEST_TITLE = 200  # contracts give a heading's style to whole clauses
_CAPTION = re.compile(r"(?:Table|Figure|Fig\.) ?[A-Z]?[0-9][0-9.-]*(?:[.:]| [-–—A-Z]|$)")


class BodyWriter:
    def __init__(self, writer: BlockWriter, end_section: Callable[[], None]) -> None:
        self.title = ""
        self.clauses = Clauses()
        self._writer = writer
        self._end_section = end_section

    def write(self, contents: Iterable[Content]) -> None:
        for role, alike in groupby(_captioned(contents), _shared_role):
            if role is None:
                for content in alike:
                    self._single(content)
                continue
            paragraphs = [each for each in alike if isinstance(each, Paragraph)]
            (self._list if role is Role.LIST else self._code)(paragraphs)

    def _single(self, content: Content) -> None:
        if isinstance(content, Document):
            self._writer.embed(content, below=0)
        elif isinstance(content, TextBlock):
            self._writer.add([content])
        elif content.layout.heading_level is not None:
            self._heading(content, content.layout.heading_level)
        else:
            self._locate(content, self._writer.length)
            is_quoted = content.layout.purpose is Purpose.QUOTATION
            self._writer.add([TextBlock(quoted(content.text) if is_quoted else content.text)])

    def _heading(self, paragraph: Paragraph, level: int) -> None:
        number = paragraph.marker.text if paragraph.marker else ""
        line = one_line(f"{'' if number == BULLET else number} {paragraph.text}")
        title = one_line(re.sub(r"\[\^[^\]]*\]", "", line), _LONGEST_TITLE) or line
        self.clauses.heading(title, self._writer.length)
        self._end_section()
        for name in paragraph.bookmarks:
            self._writer.anchor(name)
        if level == TITLE_LEVEL and self.title:
            level += 1
        self.title = title if level == TITLE_LEVEL else self.title
        self._writer.heading(title, level, line=line)

    def _list(self, items: list[Paragraph]) -> None:
        lines, at = [], self._writer.length
        above: list[Marker] = []
        for item in items:
            assert item.marker
            while above and not _lies_under(item.marker, above[-1]):
                above.pop()
            self._locate(item, at)
            lines.append(blocks.list_item(item.marker.text, item.text, len(above)))
            above.append(item.marker)
            at += len(lines[-1]) + 1
        self._writer.add([TextBlock("\n".join(lines), Role.LIST)])

    def _code(self, lines: list[Paragraph]) -> None:
        if (code := "\n".join(line.text for line in lines)).strip():
            self._writer.add([TextBlock(code_block(code), Role.CODE)])

    def _locate(self, paragraph: Paragraph, at: int) -> None:
        for name in paragraph.bookmarks:
            self._writer.anchor(name, at)
        marker = paragraph.marker or typed_marker(paragraph.text)
        if marker and paragraph.layout.purpose is not Purpose.CONTENTS:
            self.clauses.start(marker, at)


def _shared_role(content: Content) -> Role | None:
    """Of the paragraphs that make one block with their like."""
    if not isinstance(content, Paragraph) or content.layout.heading_level is not None:
        return None
    if content.layout.purpose is Purpose.CODE:
        return Role.CODE
    return Role.LIST if content.marker else None


def _lies_under(item: Marker, other: Marker) -> bool:
    return item.level > other.level if item.series == other.series else item.indent > other.indent


def _captioned(contents: Iterable[Content]) -> Iterator[Content]:
    """A table or a figure takes the free caption above it, or else the one below."""
    free, waiting = "", None
    for content in contents:
        caption = _caption(content)
        if waiting:
            is_its = _fits(caption, waiting)
            yield waiting._replace(label=caption) if is_its else waiting
            caption, waiting = "" if is_its else caption, None
        if not isinstance(content, TextBlock) or content.role not in (Role.TABLE, Role.FIGURE):
            yield content
        elif _fits(free, content):
            yield content._replace(label=free)
        else:
            waiting = content
        free = caption if content.text else free
    if waiting:
        yield waiting


def _caption(content: Content) -> str:
    if not isinstance(content, Paragraph):
        return ""
    text = content.text.replace("*", "")
    purpose = content.layout.purpose
    is_one = purpose is Purpose.CAPTION or (purpose is Purpose.PROSE and _CAPTION.match(text))
    return text if is_one else ""


def _fits(caption: str, block: TextBlock) -> bool:
    is_table = block.role is Role.TABLE and not block.label.startswith("Chart")
    return bool(caption) and not caption.startswith("Fig" if is_table else "Tab")
