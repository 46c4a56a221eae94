"""Markdown is kept as it is written, but for its front matter and its relative links."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from parkour_mcp.convert.markdown.blocks import BlockKind, MarkdownBlock, blocks
from parkour_mcp.convert.markdown.callouts import callouts
from parkour_mcp.convert.markdown.front_matter import split_front_matter
from parkour_mcp.convert.markdown.inline import absolute_links, github_slug, ids, plain
from parkour_mcp.document import Document, Format, Heading, Payload, Region, Regions, Role, Span
from parkour_mcp.document.markup import code_block, code_in, footnotes_in, links_in, tables_in
from parkour_mcp.envelope import Front, say

_OWN_ID = re.compile(r"\\?\{(?:/\* ?|:? ?)#([\w.:-]+)[^{}]{0,80}\}$")
_HTML_HEADING = re.compile(r"^ *+<h([1-6])\b[^<>]*+>(.{0,1000}?)</h\1>", re.I | re.M | re.S)
_HTML_IMAGE = re.compile(r"""<img\b[^<>]*?\ssrc=["']([^"'<>\s]++)["'][^<>]*+>""", re.I)
_FENCE_MARK = re.compile("[`~]")
_LONGEST_ID = 300
_WRITTEN = (BlockKind.PROSE, BlockKind.HEADING)


def convert(payload: Payload, format: Format = Format.MARKDOWN) -> Document:
    text = payload.text()
    base_url = payload.web_base
    matter, fields, rest = split_front_matter(text)
    is_mdx = payload.extension == ".mdx" or payload.media_type.endswith("mdx")
    if payload.full_page and matter:
        return _document(f"{code_block(matter)}\n\n{rest}", base_url, fields, is_mdx)
    left_out = say("its front matter was left out; full_page=true keeps it")
    front = Front(info=left_out if fields.keys() - {"title"} else None)
    return replace(_document(rest, base_url, fields, is_mdx), whole_front=front)


def from_markdown(text: str, base_url: str = "") -> Document:
    """Relative links and images resolve against `base_url`, if one is given."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    _, fields, rest = split_front_matter(text)
    return _document(rest, base_url, fields)


def _document(text: str, base_url: str, fields: dict[str, str], is_mdx: bool = False) -> Document:
    found, lines = list(blocks(text, is_mdx)), text.split("\n")
    for block in found if base_url else ():
        if block.kind in _WRITTEN:
            place = slice(block.lines.start, block.lines.stop)
            lines[place] = absolute_links("\n".join(lines[place]), base_url).split("\n")
    starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
    spans = [Span(starts[each.lines.start], starts[each.lines.stop] - 1) for each in found]
    return _surveyed("\n".join(lines), list(zip(found, spans, strict=True)), fields.get("title"))


def _surveyed(text: str, placed: list[tuple[MarkdownBlock, Span]], title: str | None) -> Document:
    written = [span for block, span in placed if block.kind in _WRITTEN]
    boxes = Regions(callouts(text, written))
    every = (heading for block, span in placed for heading in _headings(text, block, span))
    headings = [heading for heading in every if not boxes.at(Role.NOTE, heading.start)]
    anchors = {name: at for at, end in reversed(written) for name in ids(text[at:end])}
    inner = (region for block, span in placed for region in _regions(text, block.kind, span))
    regions = Regions([*boxes, *inner, *footnotes_in(text, written)])
    title = title or next((each.title for each in headings[:1] if each.level == 1), "")
    return Document(text, title, Format.MARKDOWN, headings, anchors, regions=regions)


def _regions(text: str, kind: BlockKind, span: Span) -> Iterator[Region]:
    if kind in _WRITTEN:
        yield from tables_in(text, span)
        yield from links_in(text, span)
        for image in _HTML_IMAGE.finditer(text, *span):
            yield Region(Role.FIGURE, *image.span(), target=image[1])
    elif kind is BlockKind.INDENTED:  # MkDocs indents the fences in its boxes and tabs
        yield from code_in(text, span)
    elif kind is BlockKind.LIST:
        yield Region(Role.LIST, span.start, span.start + len(text[slice(*span)].rstrip()))
    elif fence := _FENCE_MARK.search(text, *span):
        yield Region(Role.CODE, fence.start(), span.end)


def _headings(text: str, block: MarkdownBlock, span: Span) -> Iterator[Heading]:
    if block.kind is BlockKind.HEADING:
        yield from _heading(block.title, block.level, span.start)
    elif block.kind is BlockKind.PROSE:
        for html in _HTML_HEADING.finditer(text, *span):
            yield from _heading(html[2].strip(), int(html[1]), html.start())


def _heading(source: str, level: int, start: int) -> Iterator[Heading]:
    own = _OWN_ID.search(source, max(0, len(source) - _LONGEST_ID))
    if title := plain(source[: own.start()] if own else source):
        yield Heading(title, level, start, own[1] if own else github_slug(title))
