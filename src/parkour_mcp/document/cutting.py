"""Where a text can be cut, and how a piece stays well-formed."""

from __future__ import annotations

import re
from itertools import pairwise

from parkour_mcp.document.model import Document, Format, Span
from parkour_mcp.envelope.tokens import CHARS_PER_TOKEN, fenced_tokens

_SENTENCE_END = re.compile(
    r""".*(?:[.!?]["'”’)\]]*(?<!\b[A-Z]\.) (?![a-z])|[。！？；][」』”）]?)""", re.S
)
_FENCE = re.compile(r"^([ \t>]*(?:(?:[-*+:]|\d+[.)]) +)*)(`{3,}|~{3,})(.*)$", re.M)
_TABLE_RULE = re.compile(r"[ >]*\|(?: *:?-+:? *\|)+ *")
_MAX_REPEATED = 600


def boundary(text: str, low: int, high: int) -> int:
    """The best place to cut in low..high: after a block, else a line, a sentence or a word."""
    for separator in ("\n\n", "\n"):
        if (found := text.rfind(separator, low, high)) >= 0:
            return found + len(separator)
    if sentence := _SENTENCE_END.match(text, low, high):
        return sentence.end()
    return text.rfind(" ", low, high) + 1 or high


def block_start(text: str, offset: int, floor: int) -> int:
    """The start of the paragraph, item or row that holds this offset, if it is near."""
    low = max(floor, offset - 1500)
    if (line := text.rfind("\n", low, offset)) >= 0:
        return line + 1
    return floor if low == floor else boundary(text, low + 1000, offset)


def fit(document: Document, span: Span, room: int) -> int:
    """How far into the span `room` tokens reach. It always moves forward."""
    text, start = document.text, span.start
    end = min(span.end, start + max(room, 1) * CHARS_PER_TOKEN)
    while (cost := fenced_tokens(text[start:end])) > room and end > start + 1:
        end = start + max(1, (end - start) * max(room, 0) // cost)
    if end == span.end:
        return end
    end = boundary(text, (start + end + 1) // 2, end)
    last = document.section_at(end - 1)
    opening = last.own.start if last and max(start, end - 300) < last.own.start else end
    return end if "\n" in text[opening:end].strip() else opening  # do not strand a heading


def piece(document: Document, span: Span) -> str:
    """A span's text. A cut code block is fenced again, and a cut table gets its header back."""
    text = document.text[span.start : span.end]
    if document.format is Format.CODE:
        lines = text.removesuffix("\n").split("\n")
        numbered = enumerate(lines, document.line_at(span.start))
        return "\n".join(f"{number}: {line}" if line else f"{number}:" for number, line in numbered)
    if not document.format.is_markdown:
        return text.strip("\n")
    section = document.section_at(span.start)
    floor = section.own.start if section else 0
    opened = _open_fence(document.text[floor : span.start])
    if opened:
        lead = f"{_indent(opened)}{opened[2]}{opened[3][:40]}\n"
    else:
        lead = _table_header(document.text, floor, span.start)
    text = (lead + _quote_mark(document, span.start) + text).strip("\n")
    left_open = _open_fence(text) if span.end < len(document.text) else None
    return f"{text}\n{_indent(left_open)}{left_open[2]}" if left_open else text


def _quote_mark(document: Document, start: int) -> str:
    """The rest of a comment's line stays quoted, or it could pass for another's header."""
    if document.format is not Format.THREAD:
        return ""
    line = document.text.rfind("\n", 0, start) + 1
    return "> " if line < start and document.text[line] == ">" else ""


def _open_fence(text: str) -> re.Match[str] | None:
    if "```" not in text and "~~~" not in text:
        return None
    opened = None
    for fence in _FENCE.finditer(text):
        if opened is None:
            opened = None if "`" in fence[3] else fence
        elif fence[2].startswith(opened[2]) and not fence[3].strip():
            opened = None
    return opened


def _indent(fence: re.Match[str]) -> str:
    return re.sub(r"[^>\t]", " ", fence[1])


def _table_header(text: str, floor: int, start: int) -> str:
    if not text[start : start + 40].lstrip(" >").startswith("|"):
        return ""
    top = max(floor, text.rfind("\n\n", floor, start) + 1)
    lines = text[top : min(start, top + 4 * _MAX_REPEATED)].split("\n")[:-1]
    for header, rule in pairwise(lines):
        if _TABLE_RULE.fullmatch(rule) and len(header) <= _MAX_REPEATED:
            return f"{header}\n{rule}\n"
    return ""
