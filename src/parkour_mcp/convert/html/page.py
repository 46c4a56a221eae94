"""A whole page, or a fragment from an API, through the passes in order."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple
from urllib.parse import urljoin

import turbohtml
from turbohtml import Element, Text

from parkour_mcp.convert.html import content, embedded, parts, remarks, shadow
from parkour_mcp.convert.html.metadata import Metadata, read_metadata
from parkour_mcp.convert.html.omissions import Omissions
from parkour_mcp.convert.html.positions import Ids
from parkour_mcp.convert.html.reveal import reveal as reveal
from parkour_mcp.convert.html.rewrite import write as write
from parkour_mcp.convert.html.rfcmarkup import lift_headings
from parkour_mcp.convert.html.stylesheet import StyleRules
from parkour_mcp.decoding import is_utf8
from parkour_mcp.document import Builder, Document, Format, Heading, Payload
from parkour_mcp.envelope import Front, say

_VOID = "area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr"
_SELF_CLOSED = re.compile(rf"<(?!(?:{_VOID})\b)([a-zA-Z][\w:-]*)(\s[^<>]*)?/>")
_LARGE = 1_000_000
_SUMMARY = 1000  # embedded text this short may only describe what a script would show

_Pass = Callable[[Element], None]


class _Reading(NamedTuple):
    document: Document
    metadata: Metadata
    removed: int
    """The characters left out as not the main content."""
    from_data: bool = False


def convert(payload: Payload, format: Format = Format.HTML) -> Document:
    document, metadata, removed, from_data = _read_in_parts(payload) or _read(payload)
    stand_in = remarks.stand_in(document.text, metadata, payload.body)
    needs_scripts = not stand_in and bool(metadata.scripts) and remarks.is_shell(document.text)
    goes_on, next_page = remarks.next_page(metadata, _base(metadata, payload.url), payload.url)
    front = (stand_in or Front()) + goes_on + remarks.unread(document)
    if needs_scripts:
        front += Front(warning=say("the page has almost no text without JavaScript"))
    if from_data:
        front += Front(note=say("the text comes from data embedded in the page"))
        needs_scripts = needs_scripts or len(document.text) < _SUMMARY
    return replace(
        _titled(document, metadata),
        front=front,
        whole_front=remarks.left_out(removed, len(document.text)) + next_page,
        meta=metadata.meta,
        authors=metadata.authors,
        date=metadata.date,
        needs_scripts=needs_scripts,
        is_sign_in=stand_in is remarks.SIGN_IN_FORM,
    )


def _read(payload: Payload) -> _Reading:
    page = _parse(payload)
    metadata, omissions = read_metadata(page), Omissions()
    body = next(page.iter_elements("body"), None) or _frames_as_links(page)
    for rewrite in _rare_passes(payload.body):
        rewrite(body)
    reveal(body, omissions, StyleRules(metadata.styles))
    if not payload.full_page:
        content.keep_main_content(body, metadata, omissions)
    if from_data := embedded.missing_text(body, metadata):
        body.append(_revealed(from_data, "div"))
    marked = Ids.ALL if payload.full_page else Ids.IF_FEW
    document = write(body, _base(metadata, payload.url), payload.url, marked, omissions)
    return _Reading(document, metadata, omissions.in_full_page, bool(from_data))


def _read_in_parts(payload: Payload) -> _Reading | None:
    if payload.full_page or len(payload.body) < 2 * parts.PIECE or not _is_large_utf8(payload):
        return None
    try:
        readings = list(_part_readings(payload))
    except parts.Indivisible:
        return None
    whole = Builder()
    for each in readings:
        if each.document.text:
            whole.embed(each.document, below=0)
    removed = sum(each.removed for each in readings)
    return _Reading(whole.build(format=Format.HTML), readings[0].metadata, removed)


def _part_readings(payload: Payload) -> Iterator[_Reading]:
    rare_passes, styles = _rare_passes(payload.body), cache(StyleRules)

    def read(part: parts.Part) -> _Reading:
        omissions, base = Omissions(), _base(part.metadata, payload.url)
        for rewrite in rare_passes:
            rewrite(part.body)
        reveal(part.body, omissions, styles(tuple(part.metadata.styles)), is_whole=False)
        content.keep_manual(part.text, part.body, omissions)
        document = write(part.body, base, payload.url, Ids.OF_HEADINGS, omissions)
        return _Reading(document, part.metadata, omissions.in_full_page)

    return map(read, parts.cut(payload.body))  # a loop would keep the last tree alive


def _rare_passes(source: bytes) -> list[_Pass]:
    """Those that this page needs, by its source: far quicker to search than the tree."""
    signs = ((b"selflink" in source, lift_headings), (shadow.is_declared(source), shadow.flatten))
    return [rewrite for is_needed, rewrite in signs if is_needed]


def fragment(html: str, base_url: str) -> Document:
    """HTML that is all content, such as a comment's body or an article from an API."""
    return write(_revealed(html, "body"), base_url, "", Ids.ALL)


def _revealed(html: str, tag: str) -> Element:
    body = turbohtml.parse(html, positions=False).select_one("body") or Element("body")
    reveal(body)
    body.tag = tag
    return body


def _parse(payload: Payload) -> turbohtml.Document:
    if _is_large_utf8(payload):  # parsed whole, it would stay in memory at 4 bytes a character
        parser = turbohtml.IncrementalParser(encoding="utf-8", positions=False)
        for start in range(0, len(payload.body), _LARGE):
            parser.feed(payload.body[start : start + _LARGE])
        return parser.close()
    text = payload.text()
    if _is_xhtml(payload):
        text = with_end_tags(text)
    return turbohtml.parse(text, positions=False)


def with_end_tags(xhtml: str) -> str:
    """To an HTML parser, `<a/>` only opens an element."""
    return _SELF_CLOSED.sub(r"<\1\2></\1>", xhtml)


def _is_xhtml(payload: Payload) -> bool:
    return payload.media_type == "application/xhtml+xml" or payload.extension == ".xhtml"


def _frames_as_links(page: turbohtml.Document) -> Element:
    """A frameset has no text of its own."""
    items = []
    for frame in page.select("frame[src]"):
        source = frame.attr("src") or ""
        name = frame.attr("title") or frame.attr("name") or source
        link = Element("a", {"href": source}, [Text(name)])
        items.append(Element("p", None, [Text("This page shows the frame "), link, Text(".")]))
    return Element("body", None, items)


def _is_large_utf8(payload: Payload) -> bool:
    is_large = len(payload.body) > _LARGE and not _is_xhtml(payload)
    return is_large and is_utf8(payload.body, payload.content_type)


def _base(metadata: Metadata, url: str) -> str:
    try:
        base = urljoin(url, metadata.base.strip())
    except ValueError:
        return url
    return url if base.lower().startswith(("data:", "javascript:")) else base


def _titled(document: Document, metadata: Metadata) -> Document:
    """Give the text its title, once, with the byline under it."""
    text, headings = document.text, list(document.headings)
    title = metadata.choose_title(headings)
    own = next((heading for heading in headings if heading.title == title), None)
    at = own.start + len(text[own.start : own.start + 5000].partition("\n")[0]) if own else 0
    byline = metadata.byline(text[max(0, at - 300) : at + 800])
    if own:
        addition = f"\n\n{byline}" if byline else ""
    else:
        addition = "".join(f"{line}\n\n" for line in (title and f"# {title}", byline) if line)
    if not addition:
        return replace(document, title=title)
    document = document.with_inserted(addition, at)
    added = [Heading(title, 0, 0)] if title and not own else []
    return replace(document, title=title, headings=[*added, *document.headings])
