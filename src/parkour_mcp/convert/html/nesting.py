"""Measuring elements that may lie inside each other, without reading any text twice."""

from __future__ import annotations

from collections.abc import Iterable

from turbohtml import Element, Node


def outermost(elements: Iterable[Element]) -> list[Element]:
    """Those that are inside none of the others. They must come in the order of the page."""
    found: list[Element] = []
    covered: dict[Node, bool] = {}
    for element in elements:
        path: list[Node] = []
        node = element.parent
        while node is not None and node not in covered:
            path.append(node)
            node = node.parent
        inside = node is not None and covered[node]
        covered.update(dict.fromkeys(path, inside))
        covered[element] = True
        if not inside:
            found.append(element)
    return found


def size_of(node: Node) -> int:
    """The length of its text, less the indentation of the source."""
    return sum(map(len, node.stripped_strings))
