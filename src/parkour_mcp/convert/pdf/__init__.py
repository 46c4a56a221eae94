"""PDF: PDFium gives words and their positions, and the passes here recover the structure.

extract     for each page: drawing, hidden, graphics, tags, links, words, lines, annotations
layout      furniture, tables, order, paragraphs, captions
outline     bookmarks, headings
writer      flow, hyphens
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import closing, suppress
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from parkour_mcp.convert.pdf import bookmarks, headings, notes
from parkour_mcp.convert.pdf.captions import attach_captions
from parkour_mcp.convert.pdf.extract import read_bookmarks, read_page
from parkour_mcp.convert.pdf.furniture import drop_furniture, page_labels
from parkour_mcp.convert.pdf.model import Block, BlockType, Bookmark, Line, PdfPage, Style
from parkour_mcp.convert.pdf.paragraphs import Body, blocks_of, measure_body
from parkour_mcp.convert.pdf.writer import PdfWriter
from parkour_mcp.document import Document, Format, Payload, Regions
from parkour_mcp.envelope import Front, say
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.errors import Unreadable

MAX_PAGES = 1000
_NO_TITLE = re.compile(
    r"\(?(?:untitled|anonymous|unknown).*|microsoft .*|.*\.\w{3,4}|\W*", re.IGNORECASE
)
_ELSEWHERE = say("look for another copy, or for an HTML version")


def convert(payload: Payload, format: Format = Format.PDF) -> Document:
    with closing(_open(payload.body)) as pdf:
        is_xfa = pdf.get_formtype() == pdfium.FORMTYPE_XFA_FULL
        if not is_xfa:
            with suppress(pypdfium2.PdfiumError):  # each widget is then read by itself
                pdf.init_forms()
        total = len(pdf)
        has_layers = b"/OC" in payload.body  # a group's own entries are never compressed
        pages = [read_page(pdf, number, has_layers) for number in range(min(total, MAX_PAGES))]
        marks = bookmarks.useful(list(read_bookmarks(pdf)))
        stated_title = _stated_title(pdf)
        rebuilt = not pdfium.FPDF_DocumentHasValidCrossReferenceTable(pdf)
    damaged = rebuilt or b"%%EOF" not in payload.body.rstrip(b"\0 \r\n")[-2048:]
    if not any(page.lines or page.annotations or page.pictured for page in pages):
        raise _without_text(pages, total, damaged)
    front = Front(pages=total) + notes.warnings(pages, total, damaged, is_xfa)
    body = measure_body(pages)
    folios = drop_furniture(pages, body.style.size)
    by_page = [blocks_of(page, body) for page in pages]
    attach_captions(by_page, pages)
    blocks, title = _structure(by_page, marks, body)
    writer = PdfWriter(_annotated(blocks, pages), body, pages)
    text = writer.write(title)
    return Document(
        text,
        writer.joined(title.lines) if title else stated_title,
        Format.PDF,
        bookmarks.sharing_text(writer.headings, len(text)),
        pages=writer.pages + [len(text)] * (len(pages) - len(writer.pages)),
        page_labels=page_labels(pages, folios),
        front=front + notes.doubtful_tables(pages, blocks),
        whole_front=notes.blank_pages(pages),
        regions=Regions(writer.regions),
    )


def _open(content: bytes) -> Any:
    try:
        return pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            cause = say("the PDF is encrypted and needs a password")
        else:
            cause = say("the PDF is damaged or cut short ({} bytes)", len(content))
        raise Unreadable(cause, _ELSEWHERE) from None


def _stated_title(pdf: Any) -> str:
    try:
        title = one_line(pdf.get_metadata_value("Title"), 300)
    except UnicodeError:
        return ""
    return "" if _NO_TITLE.fullmatch(title) else title


def _without_text(pages: Sequence[PdfPage], total: int, damaged: bool) -> Unreadable:
    if any(page.had_hidden_text for page in pages):
        cause = say("the PDF has only hidden text, which no reader of it can see")
    elif damaged or any(page.failed for page in pages):
        cause = say("the PDF is damaged, and no text could be recovered")
    else:
        cause = say("the PDF has no text: its pages are blank or damaged")
    return Unreadable(cause, _ELSEWHERE, front=Front(pages=total))


def _structure(
    pages: list[list[Block]], marks: Sequence[Bookmark], body: Body
) -> tuple[list[Block], Block | None]:
    """The blocks with their headings marked, and the one that is the title."""
    bookmarks.place_bookmarks(pages, marks)
    blocks = [block for page in pages for block in page]
    title = headings.find_title(blocks, body)
    if tagged := headings.tagged(blocks, title):
        headings.adopt_tags(tagged)
        return blocks, title
    candidates = headings.candidates(blocks, body, title)
    if any(block.level or block.marks for block in blocks):
        headings.complete(blocks, candidates)
    else:
        headings.assign_levels(candidates)
    return blocks, title


def _annotated(blocks: list[Block], pages: Sequence[PdfPage]) -> list[Block]:
    """Annotations follow the text of their page."""
    added = [
        Block(BlockType.ANNOTATION, page.number, [Line(text, 0, 0, 0, Style(0))])
        for page in pages
        for text in page.annotations
    ]
    return sorted([*blocks, *added], key=lambda block: block.page)
