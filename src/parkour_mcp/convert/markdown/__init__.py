"""Markdown is kept as it is written, but for its front matter and its relative links."""

from __future__ import annotations

import re

from parkour_mcp.convert.markdown.blocks import BlockKind, blocks
from parkour_mcp.convert.markdown.front_matter import split_front_matter
from parkour_mcp.convert.markdown.inline import absolute_links, github_slug, ids, plain
from parkour_mcp.document import Document, Format, Heading, Payload, Regions, code_block
from parkour_mcp.document.markup import regions_in
from parkour_mcp.envelope import Front, say

_OWN_ID = re.compile(r"\\?\{(?:/\* ?|:? ?)#([\w.:-]+)[^{}]{0,80}\}$")


def convert(payload: Payload, format: Format = Format.MARKDOWN) -> Document:
    text = payload.text()
    base_url = "" if payload.url.startswith("file:") else payload.url
    matter, fields, rest = split_front_matter(text)
    if payload.full_page and matter:
        return _document(f"{code_block(matter)}\n\n{rest}", base_url, fields)
    left_out = say("its front matter was left out; full_page=true keeps it")
    front = Front(info=left_out if fields.keys() - {"title"} else None)
    return _document(rest, base_url, fields, front)


def from_markdown(text: str, base_url: str = "") -> Document:
    """Relative links and images resolve against `base_url`, if one is given."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    _, fields, rest = split_front_matter(text)
    return _document(rest, base_url, fields)


def _document(
    text: str, base_url: str, fields: dict[str, str], front: Front | None = None
) -> Document:
    written: list[str] = []
    headings: list[Heading] = []
    anchors: dict[str, int] = {}
    length = 0
    for block in blocks(text):
        source = block.source
        if block.kind is BlockKind.HEADING and (
            heading := _heading(block.title, block.level, length)
        ):
            headings.append(heading)
        if block.kind is not BlockKind.VERBATIM:
            for name in ids(source):
                anchors.setdefault(name, length)
            source = absolute_links(source, base_url) if base_url else source
        written.append(source)
        length += len(source)
    title = fields.get("title") or next((h.title for h in headings[:1] if h.level == 1), "")
    text, front = "".join(written), front or Front()
    regions = Regions(regions_in(text))
    return Document(
        text, title, Format.MARKDOWN, headings, anchors, whole_front=front, regions=regions
    )


def _heading(source: str, level: int, start: int) -> Heading | None:
    own = _OWN_ID.search(source, max(0, len(source) - 300))
    title = plain(source[: own.start()] if own else source)
    return Heading(title, level, start, own[1] if own else github_slug(title)) if title else None
