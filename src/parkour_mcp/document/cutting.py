"""Where a text can be cut, and how a piece stays well-formed."""

from __future__ import annotations

import re

from parkour_mcp.document.formats import Format
from parkour_mcp.document.model import Document
from parkour_mcp.document.regions import Region, Role, Span
from parkour_mcp.envelope.tokens import CHARS_PER_TOKEN, fenced_tokens

_SENTENCE_END = re.compile(
    r""".*(?:[.!?]["'”’)\]]*(?<!\b[A-Z]\.) (?![a-z])|[。！？；][」』”）]?)""", re.S
)
_MAX_FENCE_LINE = 60
_MAX_REPEATED = 600
_MAX_KEPT_WHOLE = 2000
_NEAR = 1500
_LONGEST_HEADING = 300


def boundary(document: Document, low: int, high: int) -> int:
    """The best place to cut in low..high. It leaves that range only to keep a link whole."""
    cut = _pause(document.text, low, high)
    for role in (Role.LINK, Role.FIGURE):
        inline = document.regions.at(role, cut)
        if inline and inline.start < cut and inline.end - inline.start <= _MAX_KEPT_WHOLE:
            return inline.start if inline.start >= low else inline.end
    return cut


def _pause(text: str, low: int, high: int) -> int:
    """After a block, else after a line, a sentence or a word."""
    for separator in ("\n\n", "\n"):
        if (found := text.rfind(separator, low, high)) >= 0:
            return found + len(separator)
    if sentence := _SENTENCE_END.match(text, low, high):
        return sentence.end()
    return text.rfind(" ", low, high) + 1 or high


def block_start(document: Document, offset: int, floor: int) -> int:
    """The start of the paragraph, item or row that holds this offset, if it is near."""
    low = max(floor, offset - _NEAR)
    if (line := document.text.rfind("\n", low, offset)) >= 0:
        return line + 1
    return floor if low == floor else boundary(document, low + 2 * _NEAR // 3, offset)


def fit(document: Document, span: Span, room: int) -> int:
    """How far into the span `room` tokens reach. It always moves forward."""
    text, start = document.text, span.start
    end = min(span.end, start + max(room, 1) * CHARS_PER_TOKEN)
    while (cost := fenced_tokens(text[start:end])) > room and end > start + 1:
        end = start + max(1, (end - start) * max(room, 0) // cost)
    if end == span.end:
        return end
    end = _short_of_a_link(document, start, end)
    end = min(end, boundary(document, (start + end + 1) // 2, end))
    last = document.section_at(end - 1)
    opening = (
        last.own.start if last and max(start, end - _LONGEST_HEADING) < last.own.start else end
    )
    return end if "\n" in text[opening:end].strip() else opening  # do not strand a heading


def _short_of_a_link(document: Document, start: int, end: int) -> int:
    link = document.regions.at(Role.LINK, end)
    return link.start if link and link.start > start else end


def piece(document: Document, span: Span) -> str:
    """A span's text. A cut code block is fenced again, and a cut table gets its header back."""
    text = document.text[span.start : span.end]
    if document.format is Format.CODE:
        lines = text.removesuffix("\n").split("\n")
        numbered = enumerate(lines, document.line_at(span.start))
        return "\n".join(f"{number}: {line}" if line else f"{number}:" for number, line in numbered)
    lead = ""
    if code := _cut_through(document, Role.CODE, span.start):
        lead = _indent(document, code) + _opening_fence(document, code) + "\n"
    elif table := _cut_through(document, Role.TABLE, span.start):
        lead = table_header(document, table, span.start)
    text = (lead + _quote_mark(document, span.start) + text).strip("\n")
    if code := _cut_through(document, Role.CODE, span.end):
        marks = re.sub(r"[^`~].*", "", _opening_fence(document, code))
        return f"{text}\n{_indent(document, code)}{marks}"
    return text


def table_header(document: Document, table: Region, before: int) -> str:
    """The lines that name a table's columns, as far as they end before an offset."""
    start = document.text.rfind("\n", 0, table.start) + 1
    lines = document.text[start : min(before, start + 3 * _MAX_REPEATED)].split("\n")[:-1]
    header = lines[: 2 if document.format.is_markdown else 1]  # Markdown has a rule under it
    if not header or len(header[0]) > _MAX_REPEATED:
        return ""
    return "".join(f"{line}\n" for line in header)


def _cut_through(document: Document, role: Role, offset: int) -> Region | None:
    region = document.regions.at(role, offset)
    return region if region and region.start < offset else None


def _opening_fence(document: Document, code: Region) -> str:
    return document.text[code.start : code.start + _MAX_FENCE_LINE].partition("\n")[0]


def _indent(document: Document, code: Region) -> str:
    """What keeps a fence inside the list item or the quotation that holds the code."""
    before = document.text[document.text.rfind("\n", 0, code.start) + 1 : code.start]
    return re.sub(r"[^>\t]", " ", before)


def _quote_mark(document: Document, start: int) -> str:
    """The rest of a comment's line stays quoted, or it could pass for another's header."""
    if document.format is not Format.THREAD:
        return ""
    line = document.text.rfind("\n", 0, start) + 1
    return "> " if line < start and document.text[line] == ">" else ""
