"""RFCs before 8650 are <pre> pages in which a heading is only a `<span class="h2">`."""

from __future__ import annotations

from turbohtml import Element, Node, Text

from parkour_mcp.convert.html.tree import HEADINGS, classes


def lift_headings(body: Element) -> None:
    """Split each such page at its headings, which become real ones."""
    if not body.select_one("pre > span > a.selflink"):
        return
    for page in list(body.iter_elements("pre")):
        nodes = list(page.children)
        if any(map(_level, nodes)):
            page.tag = "div"
            for block in _blocks(nodes):
                page.append(block)


def _blocks(nodes: list[Node]) -> list[Element]:
    blocks = [Element("pre")]
    adjacent = False  # whether only a line break has followed the last heading
    for node in nodes:
        level = _level(node)
        if not (level and isinstance(node, Element)):
            adjacent = adjacent and node.text.isspace() and node.text.count("\n") <= 1
            blocks[-1].append(node)
        elif adjacent and blocks[-2].tag == level and not node.select_one("a.selflink"):
            blocks[-2].append(Text(" "))  # a long heading has a span for each of its lines
            blocks[-2].append(node)
        else:
            blocks += [Element(level), Element("pre")]
            blocks[-2].append(node)
            adjacent = True
    return blocks


def _level(node: Node) -> str | None:
    if isinstance(node, Element) and node.tag == "span":
        return next((name for name in classes(node).split() if name in HEADINGS), None)
    return None
