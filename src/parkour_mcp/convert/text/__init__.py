"""Plain text, reStructuredText and AsciiDoc are returned as they are, with their outlines."""

from __future__ import annotations

import re

from parkour_mcp.convert.markdown import from_markdown
from parkour_mcp.convert.text import asciidoc
from parkour_mcp.convert.text.numbered import numbered_headings
from parkour_mcp.convert.text.restructured import directives, labels, underlined_headings
from parkour_mcp.document import Document, Format, Heading, Payload

_PAGE_END = re.compile(r"\[Page (\d{1,5})\][ \t]*\n[\n\f]*(?=.)", re.DOTALL)


def convert(payload: Payload, format: Format) -> Document:
    text = payload.text()
    if format is Format.RST:
        titles, definitions = underlined_headings(text), list(directives(text))
        return Document(text, "", format, titles, labels(text), definitions=definitions)
    if format is Format.ASCIIDOC or asciidoc.is_asciidoc(text):
        return asciidoc.outlined(text)
    headings = max(numbered_headings(text), _marked_headings(text), key=len)
    pages = _pages(text)
    anchors = {f"page-{number}": start for number, start in enumerate(pages, 1)}
    return Document(text, "", Format.TEXT, headings, anchors, pages)


def _marked_headings(text: str) -> list[Heading]:
    """A single `#` is as likely to start a comment, so Markdown needs a subheading too."""
    if text.startswith("# ") and re.search(r"\n\n##+ \w", text):
        return list(from_markdown(text).headings)
    return underlined_headings(text)


def _pages(text: str) -> list[int]:
    """Those of a paginated RFC, if its footers count from 1."""
    ends = list(_PAGE_END.finditer(text))
    in_order = all(int(end[1]) == number for number, end in enumerate(ends, 1))
    return [0, *(end.end() for end in ends)] if ends and in_order else []
