"""A page's links as the entries of an index. Runs in a worker, which alone loads the parser."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, cast

from parkour_mcp.convert.formats import choose, convert
from parkour_mcp.convert.markdown.inline import plain
from parkour_mcp.document import Format, Payload, Role
from parkour_mcp.net.urls import resolve
from parkour_mcp.sites.kind import IndexEntry, Pointer, Start

if TYPE_CHECKING:
    from turbohtml import Element

_ROWS = "dt, li, tr, p, dd, div"
_NESTED = ("ul", "ol", "li", "dl", "dt", "dd", "table", "div", "script", "style")
_SUMMARY = re.compile("desc|docblock|col-last|summary")
_SOURCE_END = 150_000  # generators sign a page near its start or its end
_LONGEST_TEXT = 400
_MOST_LINKS_A_ROW = 8


def start_of(page: Payload) -> Start:
    if choose(page) is not Format.HTML:
        return Start(page.url, "", [Pointer(each.url, each.title) for each in links_of(page)])
    source, root, base = _parsed(page)
    pointers = []
    for element in root.select("a[href], link[href], script[src]"):
        if url := resolve(base, element.attr("href") or element.attr("src") or ""):
            rel = "home" if element.attr("accesskey") == "h" else element.attr("rel") or ""
            pointers.append(Pointer(url, _label(element), rel.lower()))
    ends = source[:_SOURCE_END] + source[_SOURCE_END:][-_SOURCE_END:]
    return Start(page.url, ends, list(dict.fromkeys(pointers)))


def links_of_all(pages: Sequence[Payload], _: Start) -> Iterator[IndexEntry]:
    for page in pages:
        yield from links_of(page)


def links_of(page: Payload) -> Iterator[IndexEntry]:
    """Each link, with what its line, row or definition says of it."""
    return _html_links(page) if choose(page) is Format.HTML else _written_links(page)


def _written_links(page: Payload) -> Iterator[IndexEntry]:
    document = convert(page)
    for link in document.regions.of(Role.LINK):
        note = document.text[link.end : link.end + _LONGEST_TEXT].partition("\n")[0]
        section = document.section_at(link.start)
        group = section.heading.title if section and section.depth else ""
        yield IndexEntry(link.target, link.label, plain(note), words=group)


def _parsed(page: Payload) -> tuple[str, Element, str]:
    """Its source, its tree, and the address that its links are relative to."""
    import turbohtml

    source = page.text()
    root = turbohtml.parse(source, positions=False).select_one("html") or turbohtml.Element("html")
    base = root.select_one("base[href]")
    return source, root, (base and resolve(page.url, base.attr("href") or "")) or page.url


def _html_links(page: Payload) -> Iterator[IndexEntry]:
    _, root, base = _parsed(page)
    rows: dict[Element, list[Element]] = {}
    for link in root.select("a[href]:not([accesskey], [rel=next], [rel=prev])"):
        rows.setdefault(link.closest(_ROWS) or link, []).append(link)
    for row, links in rows.items():
        is_entry = len(links) <= _MOST_LINKS_A_ROW and row.tag in ("dt", "li", "tr")
        term, text = _said(row) if is_entry else ("", _next_cell(row, links))
        pages = set()
        for link in links:
            url = resolve(base, link.attr("href") or "")
            if url and (target := url.partition("#")[0]) not in pages:
                pages.add(target)
                yield IndexEntry(url, _label(link), text, term)


def _said(row: Element) -> tuple[str, str]:
    """The term that stands before a row's links, and the rest of what it says."""
    before, _, after = "".join(_own_text(row)).partition("\0")
    following = _following(row)
    if row.tag == "dt" and following and _tag(following) == "dd" and not following.select_one("dl"):
        after += following.text
    term = _squeezed(before).rstrip(",:")
    is_icon = not re.search(r"\w\w", term)
    return "" if is_icon else term, _squeezed(after.replace("\0", " "))


def _next_cell(row: Element, links: list[Element]) -> str:
    """Javadoc and rustdoc lay out a name and its summary as two `div`s."""
    following = _following(row) if row.tag == "div" and len(links) == 1 else None
    is_summary = following and _SUMMARY.search(following.attr("class") or "")
    return _squeezed(following.text) if following and is_summary else ""


def _following(element: Element) -> Element | None:
    return next((cast("Element", each) for each in element.next_siblings if _tag(each)), None)


def _own_text(row: Element) -> Iterable[str]:
    """Without the lists in it, and with a NUL for each link."""
    waiting = list(row.children)[::-1]
    while waiting:
        node = waiting.pop()
        tag = _tag(node)
        if tag == "a" and node.matches("[href]"):
            yield "\0"
        elif not tag:
            yield node.text
        elif tag not in _NESTED:
            yield " " if tag in ("td", "p") else ""
            waiting += list(node.children)[::-1]


def _tag(node: object) -> str:
    return getattr(node, "tag", "")


def _label(link: Element) -> str:
    return _squeezed(link.text) or _squeezed(link.attr("title") or "")


def _squeezed(text: str) -> str:
    return " ".join(text[: 4 * _LONGEST_TEXT].split())[:_LONGEST_TEXT]
