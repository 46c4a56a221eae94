"""An RSS or Atom feed as a list of its entries."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from dataclasses import replace
from email.utils import parsedate_to_datetime
from functools import reduce
from html.entities import html5
from itertools import islice
from typing import NamedTuple
from urllib.parse import urljoin
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from parkour_mcp.convert import data
from parkour_mcp.convert.html.page import fragment
from parkour_mcp.document import Builder, Document, Format, Payload
from parkour_mcp.document.markup import without_entities
from parkour_mcp.envelope import Front, Safe, say
from parkour_mcp.envelope.fence import one_line

_BASE = "{http://www.w3.org/XML/1998/namespace}base"
_SLIPS = re.compile(
    r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!#\w{1,8};)(\w{1,32};)?|[\x00-\x08\x0b\x0c\x0e-\x1f]", re.DOTALL
)
_INTERNAL_DTD = re.compile(
    r"""(?:\s|<\?.*?\?>|<!--.*?-->)*+<!DOCTYPE(?:[^"'\[>]|"[^"]*+"|'[^']*+')*+\[""", re.DOTALL
)
_PLAIN_UNLESS_TYPED = ("Atom}", "/mrss")
_TAG = re.compile(r"</[a-z]\w*+>|<(?:br|p|hr|li|img|iframe)(?:\s*+/?>|\s++[\w-]++=)", re.IGNORECASE)
# The parser passes over what it does not know, such as PM or CEST.
_RFC_822 = re.compile(
    r"(?:\w{3}, )?\d\d? \w{3} \d{2,4} \d\d?:\d\d(?::\d\d)? "
    r"(?:(?!-0000)[+-]\d{4}|GMT|UTC?|Z|[ECMP][SD]T)"
)
_DAY = re.compile(r"\d{4}-\d\d-\d\d|\d\d? \w{3,9} \d{4}|\w{3,9} \d\d?, \d{4}")
_LONGEST_UNTITLED = 80
_LONG_ENTRY = 1500  # characters; a feed of whole articles gets a list at its top


class _Entry(NamedTuple):
    title: str
    date: str
    link: str
    fields: list[tuple[str, str]]
    content: Document


def convert(payload: Payload, format: Format = Format.FEED) -> Document:
    text = payload.text()
    mended = _SLIPS.sub(_mended, text).strip()
    if _INTERNAL_DTD.match(mended) and "<!ENTITY" in mended:
        return _as_xml(text, say("it declares XML entities, which are not expanded"))
    try:
        root = ElementTree.fromstring(mended)
    except ElementTree.ParseError:
        return _as_xml(text, say("its XML is malformed"))
    channel = next(_children(root, "channel"), root)
    base = reduce(_based, dict.fromkeys((root, channel)), payload.url)
    items = (item for holder in dict.fromkeys((channel, root)) for item in holder)
    entries = [
        _entry(item, base, payload.url) for item in items if _name(item) in ("item", "entry")
    ]
    builder = Builder(_title(channel) or "Feed")
    for description in islice(_children(channel, "description", "subtitle"), 1):
        _write(builder, _content(description, base))
    builder.fields([("Link", _link(channel, base)), ("Next page", _link(channel, base, "next"))])
    length = sum(len(entry.content.text) for entry in entries)
    if len(entries) > 1 and length > _LONG_ENTRY * len(entries):
        rows = (" · ".join(filter(None, (e.date, e.title, e.link))) for e in entries)
        builder.text("\n".join(f"- {row}" for row in rows))
    for number, entry in enumerate(entries, 1):
        listed = f"{_day(entry.date)} {one_line(entry.title, 160)} (#entry-{number})"
        builder.heading(entry.title, 2, f"entry-{number}", entry=listed)
        builder.fields([("Date", entry.date), ("Link", entry.link), *entry.fields])
        _write(builder, entry.content)
    return builder.build(Front(entries=len(entries)), Format.FEED)


def _write(builder: Builder, content: Document) -> None:
    """The outline lists entries, not their own headings."""
    if content.text:
        builder.embed(replace(content, headings=(), anchors={}))


def _as_xml(text: str, reason: Safe) -> Document:
    document = data.from_data(text, Format.XML)
    warning = say("the feed is shown as it is, because {}", reason)
    return replace(document, front=document.front + Front(warning=warning))


def _mended(slip: re.Match[str]) -> str:
    """Feeds are often written as if they were HTML: `&nbsp;`, or a bare `&`."""
    if not slip[0].startswith("&"):
        return slip[0] if slip[0].startswith("<") else ""
    return html.escape(html5.get(slip[1] or "", slip[0]))


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _children(element: Element, *names: str) -> Iterator[Element]:
    """By local name, the first name first. A namesake from an extension comes after the rest."""
    own = element.tag.removesuffix(_name(element))
    for name in names:
        found = (child for child in element if _name(child) == name)
        yield from sorted(found, key=lambda child: child.tag != own + name)


def _value(element: Element, *names: str) -> str:
    values = (one_line("".join(child.itertext())) for child in _children(element, *names))
    return next(filter(None, values), "")


def _entry(item: Element, base: str, url: str) -> _Entry:
    base = _based(base, item)
    link = _link(item, base)
    # Video feeds keep an entry's description and files in a group, or in the file's own element.
    holders = (item, *_children(item, "group"), *filter(_is_file, _children(item, "content")))
    names = ("encoded", "content", "description", "summary")
    bodies = (body for holder in holders for body in _children(holder, *names))
    text_base = link if link and base == url else base  # with no xml:base, authors mean their page
    contents = (
        _content(body, base if body.get(_BASE) else text_base)
        for body in bodies
        if not _is_file(body)
    )
    content = max(contents, key=lambda each: len(each.text), default=Document(""))
    people = _children(item, "author", "creator")
    authors = (_value(each, "name") or one_line(each.text or "") for each in people)
    files = dict.fromkeys(file for holder in holders for file in _files(holder, base))
    return _Entry(
        _title(item) or one_line(content.text, _LONGEST_UNTITLED) or "(untitled)",
        _date(_value(item, "published", "pubDate", "date", "issued", "updated")),
        link,
        [
            ("Author", ", ".join(dict.fromkeys(filter(None, authors)))),
            *(("Enclosure", file) for file in files),
            ("Comments", _value(item, "comments") if item.find("comments") is not None else ""),
        ],
        content,
    )


def _is_file(element: Element) -> bool:
    return bool(element.get("url") or element.get("src")) or element.get("rel") == "enclosure"


def _files(holder: Element, base: str) -> Iterator[str]:
    for file in filter(_is_file, _children(holder, "enclosure", "link", "content")):
        if address := file.get("url") or file.get("src") or file.get("href"):
            yield _resolved(_based(base, file), address)


def _title(element: Element) -> str:
    title, text = next(_children(element, "title"), None), _value(element, "title")
    if title is not None and title.get("type") == "html":
        text = re.sub(r"<[^<>]*>", "", text)
    elif title is not None and "Atom}" in title.tag:
        return text
    return without_entities(text)


def _link(element: Element, base: str, relation: str = "alternate") -> str:
    for link in _children(element, "link"):
        target = link.get("href") or (link.text or "").strip()
        if target and link.get("rel", "alternate") == relation:
            return _resolved(_based(base, link), target)
    guid = _value(element, "guid") if relation == "alternate" else ""
    return guid if guid.startswith(("http://", "https://")) else ""


def _based(base: str, element: Element) -> str:
    return _resolved(base, element.get(_BASE, ""))


def _resolved(base: str, reference: str) -> str:
    try:
        return urljoin(base, one_line(reference))
    except ValueError:
        return base


def _date(written: str) -> str:
    """In ISO 8601, as Atom's already are, or else as it is written."""
    if not _RFC_822.fullmatch(written):
        return written
    try:
        return parsedate_to_datetime(written).isoformat()
    except (ValueError, OverflowError):
        return written


def _day(date: str) -> str:
    return day[0] if (day := _DAY.search(date)) else one_line(date, 30)


def _content(element: Element, base: str) -> Document:
    base, source = _based(base, element), element.text or ""
    if len(element):  # XHTML
        base = _based(base, element[0])
        for inner in element.iter():
            inner.tag = _name(inner)
        tags = (ElementTree.tostring(child, "unicode", method="html") for child in element)
        return fragment(html.escape(source) + "".join(tags), base)
    kind = element.get("type")
    if kind is None and not any(space in element.tag for space in _PLAIN_UNLESS_TYPED):
        # RSS does not say which it is, and `load<limit` is no tag.
        if _TAG.search(source):
            return fragment(source, base)
        return Document(without_entities(source).strip())
    return fragment(source, base) if "html" in (kind or "") else Document(source.strip())
