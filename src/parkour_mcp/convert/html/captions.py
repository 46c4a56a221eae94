"""Joining figures and tables with their captions, however a page marks those."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from turbohtml import Element

from parkour_mcp.convert.html.census import Census
from parkour_mcp.convert.html.objects import MARKER
from parkour_mcp.convert.html.tree import element_after, element_before, has_text, parent_of

PICTURES = ("img", MARKER)

_NUMBERED = {
    "table": re.compile(r"\s*Tab(?:le|\.)\s*[A-Z]?\d[\d.-]*\s*(?:[.:–—-]|[A-Z]|\Z)"),
    "figure": re.compile(r"\s*Fig(?:ure|\.)\s*[A-Z]?\d[\d.-]*\s*(?:[.:–—-]|[A-Z]|\Z)"),
}
_NAMED = (
    "figcaption,:is(p,div,span):is([class*=caption i],:is(.figure,.imageblock,.table) > .title)"
)
_WRAPPERS = 4
_BLANKS = 5  # spaces and comments in a row
_LONGEST = 2000


def join_captions(census: Census) -> None:
    """A table gets a <caption>, and a picture a <figure> with a <figcaption>."""
    taken: set[Element] = set()
    for table in census.tagged("table"):
        if not table.select_one(":scope > caption") and (found := _find(table, "table", taken)):
            _, caption = found
            table.insert(0, Element("caption", None, [caption]))
    for picture in census.tagged(*PICTURES):
        if not picture.closest("figure,td,th") and (found := _find(picture, "figure", taken)):
            holder, caption = found
            if element_after(holder) == caption:
                holder.wrap_siblings(Element("figure"), until=caption)
            else:
                caption.wrap_siblings(Element("figure"), until=holder)
            caption.wrap(Element("figcaption"))


def is_numbered_figure(caption: str) -> bool:
    """For a <figcaption>, which cannot be a sentence that only starts with a figure's name."""
    return bool(re.match(r"\s*Fig(?:ure|\.)?\s*[A-Z]?\d", caption, re.IGNORECASE))


def _find(item: Element, kind: str, taken: set[Element]) -> tuple[Element, Element] | None:
    """The item's outermost wrapper, and the caption beside that."""
    for holder in _wrappers(item):
        before, after = element_before(holder), element_after(holder)
        for caption in filter(None, (before, after) if kind == "table" else (after, before)):
            if caption not in taken and _is_caption(caption, kind):
                taken.add(caption)
                return holder, caption
    return None


def _wrappers(item: Element) -> Iterator[Element]:
    """The item, and what is around it alone."""
    for _ in range(_WRAPPERS):
        yield item
        parent = parent_of(item)
        if parent is None or parent.tag in ("body", "li", "td", "th", "dd") or not _is_alone(item):
            return
        item = parent


def _is_alone(item: Element) -> bool:
    sides = (item.previous_siblings, item.next_siblings)
    near = (sibling for side in sides for sibling in islice(side, _BLANKS))
    return not any(isinstance(each, Element) or has_text(each) for each in near)


def _is_caption(element: Element, kind: str) -> bool:
    if element.tag not in ("p", "div", "span", "figcaption"):
        return False
    if element.select_one("table,img,pre,h1,h2,h3,h4,h5,h6") or not has_text(element):
        return False
    text, other = element.text, _NUMBERED["figure" if kind == "table" else "table"]
    is_named = element.matches(_NAMED) and not other.match(text)
    return len(text) < _LONGEST and (is_named or bool(_NUMBERED[kind].match(text)))
