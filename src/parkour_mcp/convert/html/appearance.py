"""Meaning that a page gives by style, role or icon alone, rewritten as the markup that says it."""

from __future__ import annotations

import re

from turbohtml import Element, Text

from parkour_mcp.convert.html.tree import child_elements, parent_of, words

_SHIFTED = re.compile(r"vertical-align\s*:\s*(super|sub)\b")
_KATEX_HEIGHT = re.compile(r"\btop:\s*-(\d+(?:\.\d+)?)em")
_KATEX_BASELINE = 2.75
_KEEPS_LINES = re.compile(r"white-space\s*:\s*pre")
_COUNTER = re.compile(r"list-style(?:-type)?\s*:\s*(lower|upper)-(alpha|latin|roman)")
_TABLE_ROLES = {"cell": "td", "gridcell": "td", "columnheader": "th", "rowheader": "th"}
_CELLS = ",".join(f"[role={role}]" for role in _TABLE_ROLES)
_ICON_NAME = 40


def follow_style(element: Element, style: str) -> None:
    if element.tag == "span":
        if shifted := _SHIFTED.search(style):
            element.tag = shifted[1][:3]
        elif (height := _KATEX_HEIGHT.search(style)) and element.closest(".msupsub"):
            element.tag = "sup" if float(height[1]) > _KATEX_BASELINE else "sub"
    elif element.tag == "ol" and (counter := _COUNTER.search(style)):
        letter = "i" if counter[2] == "roman" else "a"
        element.attrs["type"] = letter.upper() if counter[1] == "upper" else letter
    elif element.tag == "code" and _KEEPS_LINES.search(style) and "\n" in element.text.strip():
        element.tag = "code" if element.closest("pre") else "pre"


def build_table(grid: Element) -> None:
    """An ARIA table of <div>s and <span>s becomes a real one."""
    if grid.tag == "table" or grid.select_one("table,[role=table],[role=grid]"):
        return
    rows = [row.select(_CELLS) for row in grid.select("[role=row]")]
    in_cells = sum(len(words(cell)) + 1 for cells in rows for cell in cells)
    if len(rows) < 2 or in_cells < len(words(grid)):  # text outside the cells would be lost
        return
    for cells in rows:
        for cell in cells:
            cell.tag = _TABLE_ROLES[cell.attr("role") or ""]
    body = Element("tbody", None, [Element("tr", None, cells) for cells in rows])
    grid.clear()
    grid.tag = "table"
    grid.append(body)


def name_icon(icon: Element) -> None:
    """A tick or a cross that is all that a table's cell holds."""
    cell = icon.closest("td")
    if cell is None or words(cell) != words(icon) or (icon.tag != "svg" and words(icon)):
        return
    name = icon.attr("aria-label") or icon.attr("title") or words(icon)
    if 0 < len(name) <= _ICON_NAME:
        icon.replace_with(Text(name))


def prefer_spoken(spoken: Element) -> bool:
    """Of a text for the eye (`$19` `99`) and its twin for screen readers, keep the twin."""
    parent = parent_of(spoken)
    siblings = child_elements(parent) if parent and len(parent) < 8 else []
    digits = _digits(spoken)
    for seen in siblings:
        if seen.attr("aria-hidden") == "true" and digits and digits == _digits(seen):
            seen.extract()
            return True
    return False


def _digits(element: Element) -> str:
    return "".join(filter(str.isdecimal, element.text))
