"""What the markup around a heading says of its section: its level, its ids and its wrapper."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, islice

from turbohtml import Element

from parkour_mcp.convert.html.tree import (
    HEADINGS,
    first_inside,
    has_text,
    later_elements,
    parent_of,
)

ENTRY_DEPTH = "data-entry-depth"
"""On a heading that was a term: the number of definitions around it."""
SECTION = (
    "section,details,div:is(.section,.simplesect,.sect1,.sect2,.sect3,.sect4,.sect5,"
    ".refsection,.refsect1,.refsect2,.refsect3)"
)
_SECTIONING = ("section", "article")
_FLOW = ("p", "pre", "dl", "ul", "ol", "table", "blockquote")
_MOST_EMPTY_ANCHORS = 20


def names_of(element: Element) -> list[str]:
    names = [name] if (name := element.attr("id")) else []
    return [*names, name] if element.tag == "a" and (name := element.attr("name")) else names


def opened_by(heading: Element) -> Iterator[Element]:
    """The elements whose text starts with the heading, from the inside out."""
    node = heading
    while not any(map(has_text, islice(node.previous_siblings, _MOST_EMPTY_ANCHORS))):
        if node.tag == "body" or (parent := parent_of(node)) is None:
            return
        yield (node := parent)


def ids_of(heading: Element, wrappers: list[Element]) -> list[str]:
    """Its own id, those inside it, and those of the wrappers and empty anchors that it opens."""
    inner = chain.from_iterable(map(names_of, heading.select("[id],a[name]")))
    around = [name for wrapper in wrappers for name in names_of(wrapper)]
    before = [name for node in (heading, *wrappers) for name in _ids_before(node)]
    return [*names_of(heading), *around[:1], *inner, *before, *around[1:]]


def _ids_before(node: Element) -> Iterator[str]:
    for sibling in islice(node.previous_siblings, _MOST_EMPTY_ANCHORS):
        if has_text(sibling):
            return
        if isinstance(sibling, Element):
            yield from names_of(sibling)


def section_among(wrappers: list[Element], level: int) -> Element | None:
    """The wrapper that holds a heading's text. A <section> around a page's title may be only its
    banner, and one without paragraphs only the heading and its badges."""
    for wrapper in wrappers:
        is_banner = level == 1 and wrapper.tag != "div"
        if not is_banner and wrapper.matches(SECTION) and _has_flow(wrapper):
            return None if _is_band(wrapper) else wrapper
    return None


def _is_band(wrapper: Element) -> bool:
    """Page builders make a <section> of each band of a layout, whether it has a heading or not."""
    after = next(later_elements(wrapper), None)
    if after is None or after.tag != "section":
        return False
    return first_inside(after, HEADINGS) is None


def _has_flow(element: Element) -> bool:
    return first_inside(element, _FLOW) is not None


def levels(body: Element) -> Iterator[tuple[Element, int]]:
    """True levels: an <h1> in nested sections goes by its depth, an API entry by its heading."""
    opened: dict[Element, int] = {}
    last = 0
    for heading in list(body.iter_elements(HEADINGS)):
        if depth := heading.attr(ENTRY_DEPTH):
            yield heading, last + 1 + (int(depth) if depth.isdecimal() else 0)
            continue
        last = int(heading.tag[1])
        holder = _holder(heading) if opened or last == 1 else None
        if holder and last == 1 and holder not in opened:
            last = opened[holder] = _level_around(_holder(holder), opened) + 1
        elif holder:
            last += max(0, _level_around(holder, opened) - 1)
        yield heading, last


def _holder(node: Element) -> Element | None:
    """The nearest sectioning element around a node. Any custom element may be one."""
    for up in node.ancestors:
        if isinstance(up, Element) and (up.tag in _SECTIONING or "-" in up.tag):
            return up
    return None


def _level_around(holder: Element | None, opened: dict[Element, int]) -> int:
    while holder and holder not in opened:
        holder = _holder(holder)
    return opened[holder] if holder else 0
