"""Word documents, as Word shows them with tracked changes accepted."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import partial
from itertools import takewhile

from parkour_mcp.convert.archive import limits
from parkour_mcp.convert.archive.zipped import Zip
from parkour_mcp.convert.office import blocks
from parkour_mcp.convert.office.blocks import BlockWriter, TextBlock
from parkour_mcp.convert.office.docx.body import BodyWriter
from parkour_mcp.convert.office.docx.chunks import read_text_chunk
from parkour_mcp.convert.office.docx.context import WordFile
from parkour_mcp.convert.office.docx.margins import Notes
from parkour_mcp.convert.office.docx.story import Story
from parkour_mcp.convert.office.package import Package, PackagePart
from parkour_mcp.document import Document, Format, Payload, Role
from parkour_mcp.document.thread import quoted

_LEAST_CHUNK = 100_000  # bytes; opening a document is work, however small it is
_PAGE_NUMBER = re.compile(r"\W*\d{0,3}\W*")


def convert(payload: Payload, format: Format = Format.DOCX) -> Document:
    return _WordReading(Zip(payload.body, format), depth=1).document()


class _WordReading:
    def __init__(self, archive: Zip, depth: int) -> None:
        limits.check_depth(depth)
        self._depth = depth
        self._file = WordFile(Package(archive))
        self._writer = BlockWriter(self._file.package)

    def document(self) -> Document:
        """Footnotes end their section. The rest of what lies beside the body follows it."""
        file, writer = self._file, self._writer
        body = BodyWriter(writer, end_section=partial(self._write_notes, file.footnotes))
        elements = takewhile(lambda each: each.tag != "document", file.main.records("body"))
        body.write(self._story(file.main).read(elements))
        locator = body.clauses.locator(max(0, writer.length - len("\n\n")))
        self._write_notes(file.footnotes)
        if file.endnotes.unwritten:
            writer.heading("Endnotes", 1)
            self._write_notes(file.endnotes)
        self._write_comments()
        self._write_running("Page headers", file.main.companions("header"))
        self._write_running("Page footers", file.main.companions("footer"))
        document = writer.finish(Format.DOCX, body.title or file.package.title())
        return replace(document, locate=locator)

    def _story(self, part: PackagePart) -> Story:
        return Story(self._file, part, self._chunk)

    def _chunk(self, part: PackagePart) -> Document | None:
        if not part:
            return None
        archive = self._file.package.archive
        content = archive.read(part.path)
        if Format.by_signature(content) is Format.DOCX:
            archive.budget.unpack(_LEAST_CHUNK)
            inner = Zip(content, Format.DOCX, archive.budget)
            return _WordReading(inner, self._depth + 1).document()
        return read_text_chunk(content, part.path)

    def _write_notes(self, notes: Notes) -> None:
        while notes.unwritten:
            label, note = notes.unwritten.popleft()
            text = blocks.joined(self._story(notes.part).blocks(note))
            own_mark = re.match(rf"(?:\^\{{?)?{re.escape(label)}\}}?\s", text)
            text = text[own_mark.end() :] if own_mark and not label.isalnum() else text
            indented = re.sub(r"\n(?=.)", "\n    ", text)
            self._writer.add([TextBlock(f"[^{label}]: {indented}", Role.NOTE, label)])

    def _write_comments(self) -> None:
        for part in self._file.main.companions("comments")[:1]:
            if comments := part.tree().findall("comment"):
                self._writer.heading("Comments", 1)
            for each in comments:
                passage = self._file.passages.of(each.get("id", ""))
                author, date = each.get("author", ""), each.get("date", "")
                text = blocks.joined(self._story(part).blocks(each))
                self._writer.add(
                    [blocks.comment(author, date, passage and f"on “{passage}”", text)]
                )

    def _write_running(self, title: str, parts: list[PackagePart]) -> None:
        """Sections repeat their headers, and a bare page number says nothing."""
        texts = (each.text for part in parts for each in self._story(part).blocks(part.tree()))
        if worded := dict.fromkeys(text for text in texts if not _PAGE_NUMBER.fullmatch(text)):
            self._writer.heading(title, 1)
            self._writer.add([TextBlock(quoted("\n\n".join(worded)))])
