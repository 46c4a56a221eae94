"""What was taken out of a page, why, and where it stood."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from enum import Enum

from turbohtml import Comment, Element, Node, Text

from parkour_mcp.convert.html.nesting import size_of
from parkour_mcp.trace import trace


class Why(Enum):
    """The value is the label of a region of what was left out."""

    HIDDEN = "hidden text"
    NAVIGATION = "navigation"
    SURROUNDINGS = "surrounding text"


class Omissions:
    def __init__(self) -> None:
        self.places: dict[Node, Why] = {}
        """A comment stands in for each, since no pass looks at those."""
        self._sizes: Counter[Why] = Counter()

    @property
    def in_full_page(self) -> int:
        """The characters that `full_page` would bring back."""
        return self._sizes[Why.NAVIGATION] + self._sizes[Why.SURROUNDINGS]

    def remove(self, nodes: Iterable[Node], why: Why) -> None:
        for node in nodes:
            if node.parent is not None and (size := _size(node)):
                self._sizes[why] += size
                place = Comment("")
                node.insert_before(place)
                self.places[place] = why
                trace("removed", why=why.value, element=_selector(node), characters=size)
            node.extract()


def _size(node: Node) -> int:
    return len(node.data.strip()) if isinstance(node, Text) else size_of(node)


def _selector(node: Node) -> str:
    if not isinstance(node, Element):
        return "text"
    return ".".join([node.tag, *(node.attr("class") or "").split()[:2]])
