"""An RSS or Atom feed as a list of its entries."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from dataclasses import replace
from email.utils import parsedate_to_datetime
from html.entities import html5
from typing import NamedTuple
from urllib.parse import urljoin
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from parkour_mcp.convert import data
from parkour_mcp.convert.html.page import fragment
from parkour_mcp.document import Builder, Document, Format, Payload
from parkour_mcp.envelope import Front, Safe, say
from parkour_mcp.envelope.fence import one_line

_BASE = "{http://www.w3.org/XML/1998/namespace}base"
_SLIPS = re.compile(
    r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!#\w{1,8};)(\w{1,32};)?|[\x00-\x08\x0b\x0c\x0e-\x1f]", re.DOTALL
)
_LONG_ENTRY = 1500  # characters; a feed of whole articles gets a list at its top


class _Entry(NamedTuple):
    title: str
    date: str
    link: str
    fields: list[tuple[str, str]]
    text: str


def convert(payload: Payload, format: Format = Format.FEED) -> Document:
    text = payload.text()
    if "<!DOCTYPE" in text and "<!ENTITY" in text:
        return _as_xml(text, say("it declares XML entities, which are not expanded"))
    try:
        root = ElementTree.fromstring(_SLIPS.sub(_mended, text).strip())
    except ElementTree.ParseError:
        return _as_xml(text, say("its XML is malformed"))
    channel = next(_children(root, "channel"), root)
    base = _resolved(payload.url, root.get(_BASE, ""))
    items = (item for holder in dict.fromkeys((channel, root)) for item in holder)
    entries = [_entry(item, base) for item in items if _name(item) in ("item", "entry")]
    builder = Builder(_title(channel) or "Feed")
    builder.text(_markdown(next(_children(channel, "description", "subtitle"), None), base))
    builder.fields([("Link", _link(channel, base)), ("Next page", _link(channel, base, "next"))])
    if sum(len(entry.text) for entry in entries) > _LONG_ENTRY * len(entries) > _LONG_ENTRY:
        rows = (" · ".join(filter(None, (e.date, e.title, e.link))) for e in entries)
        builder.text("\n".join(f"- {row}" for row in rows))
    for number, entry in enumerate(entries, 1):
        listed = f"{entry.date[:10]} {one_line(entry.title, 160)} (#entry-{number})"
        builder.heading(entry.title, 2, f"entry-{number}", entry=listed)
        builder.fields([("Date", entry.date), ("Link", entry.link), *entry.fields])
        builder.text(entry.text)
    return builder.build(Front(entries=len(entries)), Format.FEED)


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


def _entry(item: Element, base: str) -> _Entry:
    base = _resolved(base, item.get(_BASE, ""))
    link = _link(item, base)
    holders = (item, *_children(item, "group"))  # where video feeds keep their descriptions
    names = ("encoded", "content", "description", "summary")
    bodies = (body for holder in holders for body in _children(holder, *names))
    texts = list(filter(None, (_markdown(body, link or base) for body in bodies)))
    text = max(texts, key=len, default="")
    people = _children(item, "author", "creator")
    authors = (_value(each, "name") or one_line(each.text or "") for each in people)
    files = (_resolved(base, each.get("url", "")) for each in _children(item, "enclosure"))
    return _Entry(
        _title(item) or one_line(text, 80) or "(untitled)",
        _date(_value(item, "published", "pubDate", "date", "issued", "updated")),
        link,
        [
            ("Author", ", ".join(dict.fromkeys(filter(None, authors)))),
            ("Enclosure", next(files, "") or _link(item, base, "enclosure")),
            ("Comments", _value(item, "comments") if item.find("comments") is not None else ""),
        ],
        text,
    )


def _title(element: Element) -> str:
    title, text = next(_children(element, "title"), None), _value(element, "title")
    if title is not None and title.get("type") == "html":
        text = re.sub(r"<[^<>]*>", "", text)
    elif title is not None and "Atom}" in title.tag:
        return text
    return re.sub(r"&#?\w{1,10};", lambda entity: html.unescape(entity[0]), text)


def _link(element: Element, base: str, relation: str = "alternate") -> str:
    for link in _children(element, "link"):
        target = link.get("href") or (link.text or "").strip()
        if target and link.get("rel", "alternate") == relation:
            return _resolved(base, target)
    guid = _value(element, "guid") if relation == "alternate" else ""
    return guid if guid.startswith(("http://", "https://")) else ""


def _resolved(base: str, reference: str) -> str:
    try:
        return urljoin(base, one_line(reference))
    except ValueError:
        return base


def _date(written: str) -> str:
    """In ISO 8601, as Atom's already are."""
    try:
        return parsedate_to_datetime(written).isoformat()
    except (ValueError, OverflowError):
        return written


def _markdown(element: Element | None, base: str) -> str:
    if element is None:
        return ""
    source = element.text or ""
    if len(element):  # XHTML
        for inner in element.iter():
            inner.tag = _name(inner)
        source = html.escape(source) + "".join(
            ElementTree.tostring(child, "unicode", method="html") for child in element
        )
    elif element.get("type", "text" if "Atom}" in element.tag else "html") == "text":
        return source.strip()
    return fragment(source, base).text.strip() if "<" in source or "&" in source else source.strip()
