"""Small helpers for the passes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from turbohtml import Element, Node, Text

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
ANY_HEADING = ",".join(HEADINGS)
STRUCK = ("del", "s", "strike")
CODE_LINE_END = "\ufdd2"
"""Ends each line of code while it is written, so that none is taken for a gap and closed."""

OUR_LINK = "parkour-link"
"""What the writer renames a link to, to write it itself."""
INLINE = frozenset(
    (
        *("a", "abbr", "b", "bdi", "big", "cite", "code", "data", "del", "dfn", "em", "font", "i"),
        *("img", "input", "ins", "kbd", "mark", "nobr", "picture", "q", "s", "samp", "small"),
        *("source", "span", "strike", "strong", "sub", "sup", "time", "tt", "u", "var", "wbr"),
        *("ruby", "rb", "rt", OUR_LINK),
    )
)
_IN_A_LINE = INLINE | {"label"}
_STEPS_BESIDE = 6
_BESIDE = 30  # characters


def unmarked(markdown: str) -> str:
    """Without the marks that `positions.py` plants."""
    return re.sub("\ufdd0[^\ufdd1]*\ufdd1", "", markdown) if "\ufdd0" in markdown else markdown


def words(node: Node) -> str:
    return " ".join(node.text.split())


def lines_of(element: Element) -> list[str]:
    """Its text as <br> breaks it."""
    text = "".join(map(_shown, element.descendants))
    return [" ".join(line.split()) for line in text.split("\n") if line.strip()]


def _shown(node: Node) -> str:
    if isinstance(node, Text):
        return node.data.replace("\n", " ")
    return "\n" if isinstance(node, Element) and node.tag == "br" else ""


def classes(element: Element) -> str:
    return (element.attr("class") or "").lower()


def child_elements(node: Node) -> list[Element]:
    return [child for child in node.children if isinstance(child, Element)]


def later_elements(node: Node) -> Iterator[Element]:
    """Its siblings."""
    return (each for each in node.next_siblings if isinstance(each, Element))


def first_inside(element: Element, tags: str | tuple[str, ...]) -> Element | None:
    return next(element.iter_elements(tags), None)


def first_heading(element: Element) -> Element | None:
    """The element itself, if it is one."""
    return element if element.tag in HEADINGS else first_inside(element, HEADINGS)


def parent_of(node: Node) -> Element | None:
    parent = node.parent
    return parent if isinstance(parent, Element) else None


def has_text(node: Node) -> bool:
    if isinstance(node, Text):
        return bool(node.data.strip())
    return isinstance(node, Element) and next(node.stripped_strings, None) is not None


def drop(elements: Iterable[Element]) -> None:
    for element in elements:
        element.extract()


def substitute(element: Element, text: str, tag: str = "span") -> None:
    """Make an element plain text, keeping its id so that links to it still land."""
    name = element.attr("id")
    element.replace_with(Element(tag, {"id": name} if name else None, [Text(text)]))


def is_inline(node: Node | None) -> bool:
    """Whether it stands in a line of text, and does not end that line."""
    return node is not None and (not isinstance(node, Element) or node.tag in _IN_A_LINE)


def text_before(node: Node) -> str:
    """The end of the text that precedes a node on its line."""
    return "".join(reversed([text[-_BESIDE:] for text in _beside(node, "previous_sibling")]))


def text_after(node: Node) -> str:
    return "".join(text[:_BESIDE] for text in _beside(node, "next_sibling"))


def _beside(node: Node, direction: str) -> Iterator[str]:
    for _ in range(_STEPS_BESIDE):
        sibling: Node | None = getattr(node, direction)
        if sibling is not None and is_inline(sibling):
            yield sibling.text if isinstance(sibling, Element | Text) else ""
            node = sibling
        elif sibling is None and node.parent is not None and is_inline(node.parent):
            node = node.parent
        else:
            return


def element_before(node: Node) -> Element | None:
    return _nearest(node.previous_siblings)


def element_after(node: Node) -> Element | None:
    return _nearest(node.next_siblings)


def _nearest(siblings: Iterator[Node]) -> Element | None:
    """Unless there is text in between."""
    for sibling in islice(siblings, _STEPS_BESIDE):
        if isinstance(sibling, Element):
            return sibling
        if has_text(sibling):
            break
    return None


def pixels(element: Element, side: str) -> int | None:
    """The width or the height that its attribute states."""
    value = (element.attr(side) or "").removesuffix("px")
    return int(value) if value.isdecimal() and len(value) < 6 else None
