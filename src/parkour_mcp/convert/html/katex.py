"""TeX from KaTeX's HTML, which stacks the parts of a formula from the bottom up."""

from __future__ import annotations

import re

from turbohtml import Element, Node, Text

from parkour_mcp.convert.html.tree import child_elements, classes
from parkour_mcp.convert.notation import matrix

UNREADABLE = r"\text{formula not readable}"

_HEIGHT = re.compile(r"\btop:\s*-(\d+(?:\.\d+)?)em")
_BASELINE = 2.75  # em
_DEEPEST = 100


class _Unknown(Exception):
    """A stack of a kind that is not known cannot be put in order."""


def to_tex(formula: Element) -> str:
    try:
        return _tex(formula, 0)
    except _Unknown:
        return UNREADABLE


def _tex(node: Node, depth: int) -> str:
    if isinstance(node, Text):
        return node.data.replace("\u200b", "")
    if not isinstance(node, Element) or node.tag == "svg":
        return ""
    names = classes(node).split()
    if depth > _DEEPEST or "vlist" in names:
        raise _Unknown
    if "mtable" in names:
        columns = [_rows(each, depth) for each in child_elements(node) if each.select_one(".vlist")]
        if len(set(map(len, columns))) > 1:
            raise _Unknown
        rows = (" & ".join(text for _, text in row) for row in zip(*columns, strict=True))
        return matrix(rows)
    if node.select_one(":scope > .vlist-t"):
        return _stacked(node, names, depth)
    text = "".join(_tex(child, depth + 1) for child in node.children)
    return f"{text} " if "mop" in names and text.isalpha() else text


def _stacked(stack: Element, names: list[str], depth: int) -> str:
    rows = [(height, text) for height, text in _rows(stack, depth) if text]
    texts = [text for _, text in rows]
    if "mfrac" in names and len(rows) == 2:
        command = "frac" if stack.select_one(".frac-line") else "binom"
        return rf"\{command}{{{texts[0]}}}{{{texts[1]}}}"
    if "msupsub" in names:
        return "".join(f"{'^' if up > _BASELINE else '_'}{{{text}}}" for up, text in rows[::-1])
    if "sqrt" in names and len(rows) == 1:
        index = stack.select_one(":scope > .root")
        degree = f"[{_rows(index, depth)[0][1]}]" if index else ""
        return rf"\sqrt{degree}{{{texts[0]}}}"
    if "op-limits" in names and len(rows) in (2, 3):
        return f"{texts[-2]}_{{{texts[-1]}}}" + (f"^{{{texts[0]}}}" if len(rows) == 3 else "")
    if "accent" in names and len(rows) == 2:
        return rf"\overset{{{texts[0]}}}{{{texts[1]}}}"
    if not rows:  # a tall bracket, which is drawn
        return ""
    raise _Unknown


def _rows(stack: Element, depth: int) -> list[tuple[float, str]]:
    """From the top down, each with its height."""
    listed = stack.select_one(":scope > .vlist-t > .vlist-r > .vlist")
    if listed is None or not (rows := child_elements(listed)):
        raise _Unknown
    heights = (_HEIGHT.search(row.attr("style") or "") for row in rows)
    return [
        (float(height[1]) if height else 0, _tex(row, depth + 1).strip())
        for height, row in zip(heights, rows, strict=True)
    ][::-1]
