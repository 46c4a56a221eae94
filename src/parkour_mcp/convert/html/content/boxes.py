"""A page as a tree of measured boxes, made in one walk."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from turbohtml import Element, Node, Text

from parkour_mcp.convert.html.content.landmarks import is_contents
from parkour_mcp.convert.html.content.names import kinds_of
from parkour_mcp.convert.html.tree import ANY_HEADING, HEADINGS, INLINE

_ALWAYS_WHOLE = frozenset(("p", "pre"))
_WHOLE_IF_PLAIN = frozenset(("ul", "ol", "dl", "table", *HEADINGS))
_STRUCTURE = f"div,ul,ol,dl,table,article,section,form,{ANY_HEADING}"
_WIDE = re.compile(r"[\u2e80-\ud7ff]")
_DOWNLOAD = re.compile("download|pdf", re.IGNORECASE)
_PROSE = 80


@dataclass(eq=False, slots=True)
class Box:
    element: Element
    tag: str
    parent: Box | None
    start: int
    """Its place among the boxes. Those inside it are numbered up to, not including, `end`."""
    end: int = 0
    children: list[Box] = field(default_factory=list)
    loose: list[Text] = field(default_factory=list)
    """The nodes of its own text, if it can have other boxes inside."""
    text: str = ""
    """Its own text, without that of the boxes inside."""
    own: int = 0
    own_linked: int = 0
    size: int = 0
    """Characters, those of the boxes inside included. So too for `linked` and `prose`."""
    linked: int = 0
    prose: int = 0
    """Characters outside links, in texts as long as a sentence."""
    texts: int = 0
    kinds: frozenset[str] = frozenset()
    """What its own names say that it is."""

    @property
    def level(self) -> int:
        """As a heading; 0 if it is none."""
        return int(self.tag[1]) if self.tag in HEADINGS else 0

    @property
    def own_prose(self) -> int:
        plain = self.own - self.own_linked
        return plain if plain >= _PROSE else 0

    def holds(self, other: Box | None) -> bool:
        return other is not None and self.start <= other.start < self.end

    def lineage(self) -> Iterator[Box]:
        box: Box | None = self
        while box:
            yield box
            box = box.parent


def survey(body: Element) -> list[Box]:
    """Every box, in the order of the page. A paragraph, plain list or data table is one box."""
    boxes = [Box(body, "body", None, 0)]
    waiting: list[tuple[Node, Box, bool]] = [(node, boxes[0], False) for node in body.children]
    waiting.reverse()
    while waiting:
        node, box, in_link = waiting.pop()
        if isinstance(node, Text):
            if not node.data.isspace():
                box.loose.append(node)
                box.own_linked += len(node.data.strip()) if in_link else 0
        elif isinstance(node, Element) and len(node):
            tag = node.tag
            if tag == "a":
                in_link = in_link or "href" in node.attrs
            elif tag not in INLINE:
                box = Box(node, tag, box, len(boxes))
                boxes.append(box)
                if _is_whole(node, tag):
                    _read_whole(box, in_link)
                    continue
            waiting += [(child, box, in_link) for child in reversed(node.children)]
    for box in reversed(boxes):
        _add_up(box)
    return boxes


def _is_whole(element: Element, tag: str) -> bool:
    if tag == "table" and element.select_one("table,h1,h2,h3") is None:
        return bool(element.select_one("th")) or not element.select_one(_STRUCTURE)
    return tag in _ALWAYS_WHOLE or (tag in _WHOLE_IF_PLAIN and not element.select_one(_STRUCTURE))


def _read_whole(box: Box, in_link: bool) -> None:
    box.text = " ".join(box.element.stripped_strings)
    links = (link for link in box.element.iter_elements("a") if "href" in link.attrs)
    box.own_linked = len(box.text) if in_link else sum(len(link.text.strip()) + 1 for link in links)


def _kinds(box: Box) -> frozenset[str]:
    kinds = kinds_of(box.element)
    if box.linked < 0.9 * box.size:
        return kinds
    if box.tag in ("ul", "ol") and is_contents(box.element):
        kinds |= {"contents"}
    if box.own == box.size < 60 and not box.level and not _DOWNLOAD.search(box.text):
        link = box.element.select_one("a[class]")
        kinds |= kinds_of(link) if link else frozenset()  # it may be dressed as a button
    return kinds


def _add_up(box: Box) -> None:
    """Called from the last box to the first, so the boxes inside have been added already."""
    text = box.text or " ".join(node.data for node in box.loose)
    if text:
        box.text = " ".join(text.split())
        scale = 2 if _WIDE.search(box.text, 0, 40) else 1  # a Chinese character says more
        box.own = scale * len(box.text)
        box.own_linked = min(box.own, scale * box.own_linked)
        box.size += box.own
        box.linked += box.own_linked
        box.prose += box.own_prose
        box.texts += bool(box.own)
    box.end = box.end or box.start + 1
    box.children.reverse()
    box.kinds = _kinds(box) if box.size else frozenset()
    if parent := box.parent:
        parent.end = parent.end or box.end
        parent.size += box.size
        parent.linked += box.linked
        parent.prose += box.prose
        parent.texts += box.texts
        if box.size:
            parent.children.append(box)
