"""Small helpers for the passes."""

from __future__ import annotations

import re
from collections.abc import Iterable

from turbohtml import Element, Node, Text

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
ANY_HEADING = ",".join(HEADINGS)


def unmarked(markdown: str) -> str:
    """Without the marks that `positions.py` plants."""
    return re.sub("\ufdd0[^\ufdd1]*\ufdd1", "", markdown) if "\ufdd0" in markdown else markdown


def words(node: Node) -> str:
    return " ".join(node.text.split())


def classes(element: Element) -> str:
    return (element.attr("class") or "").lower()


def child_elements(node: Node) -> list[Element]:
    return [child for child in node.children if isinstance(child, Element)]


def parent_of(node: Node) -> Element | None:
    parent = node.parent
    return parent if isinstance(parent, Element) else None


def has_text(node: Node) -> bool:
    return isinstance(node, Element | Text) and next(node.stripped_strings, None) is not None


def drop(elements: Iterable[Element]) -> None:
    for element in elements:
        element.extract()


def substitute(element: Element, text: str, tag: str = "span") -> None:
    """Make an element plain text, keeping its id so that links to it still land."""
    name = element.attr("id")
    element.replace_with(Element(tag, {"id": name} if name else None, [Text(text)]))
