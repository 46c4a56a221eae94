"""Markdown is kept as it is written; only its outline is worked out."""

import re

from parkour_mcp.convert.html.encoding import decode
from parkour_mcp.convert.payload import Payload
from parkour_mcp.document import Document, Format, Heading

_LINE = re.compile(r".*\n?")
_FENCE = re.compile(r"\s*(`{3,}|~{3,})(.*)")
_ATX = re.compile(r" {0,3}(#{1,6})\s+(.*?)[\s#]*$")
_UNDERLINE = re.compile(r" {0,3}(=+|-+)\s*$")


def convert(payload: Payload, format: Format) -> Document:
    return from_markdown(decode(payload.body, payload.charset))


def from_markdown(text: str) -> Document:
    headings: list[Heading] = []
    fence, previous = "", None
    for line in _LINE.finditer(text):
        marks = _FENCE.match(line[0])
        if fence:
            fence = "" if marks and marks[1].startswith(fence) and not marks[2].strip() else fence
        elif marks:
            fence = marks[1]
        elif atx := _ATX.match(line[0]):
            headings.append(Heading(atx[2], len(atx[1]), line.start()))
        elif previous and (underline := _UNDERLINE.match(line[0])):
            level = 1 if "=" in underline[1] else 2
            headings.append(Heading(previous[0].strip(), level, previous.start()))
        elif line[0].strip():
            previous = line
            continue
        previous = None
    title = headings[0].title if headings and headings[0].level == 1 else ""
    return Document(text, title, Format.MARKDOWN, headings)
