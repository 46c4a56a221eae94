"""Meaning that a page gives by style or role alone, rewritten as the markup that says it."""

from __future__ import annotations

import re
from collections.abc import Mapping

from turbohtml import Element, Text

from parkour_mcp.convert.html.looks import Look
from parkour_mcp.convert.html.tree import INLINE, STRUCK, element_after, element_before, words

_COUNTER = re.compile(r"list-style(?:-type)?\s*:\s*(lower|upper)-(alpha|latin|roman)")
_MONOSPACED = re.compile("font-family:[^;]*(?:mono|courier|consolas|menlo)", re.IGNORECASE)
_TABLE_ROLES = {"cell": "td", "gridcell": "td", "columnheader": "th", "rowheader": "th"}
_CELLS = ",".join(f"[role={role}]" for role in _TABLE_ROLES)
_NOT_INLINE = f":not({','.join(INLINE)})"
_ONE_AMOUNT = re.compile(r"\D{0,10}\d[\d.,]{0,12}\D{0,5}")
_LONGEST_SHIFT = 40


def follow_styles(looks: Mapping[Look, list[Element]]) -> None:
    for look, tag in ((Look.RAISED, "sup"), (Look.LOWERED, "sub")):
        for element in looks[look]:
            if element.tag in ("span", "small", "font") and len(element.text) < _LONGEST_SHIFT:
                element.tag = tag
    for ordered in looks[Look.LETTERED]:
        if ordered.tag == "ol" and (counter := _COUNTER.search(ordered.attr("style") or "")):
            letter = "i" if counter[2] == "roman" else "a"
            ordered.attrs["type"] = letter.upper() if counter[1] == "upper" else letter
    for element in looks[Look.KEEPS_LINES]:
        if _is_a_listing(element) and not element.closest("pre"):
            element.tag = "pre"


def _is_a_listing(element: Element) -> bool:
    if element.tag == "div" and _MONOSPACED.search(element.attr("style") or ""):
        return not element.select_one("pre")
    return element.tag == "code" and "\n" in element.text.strip()


def is_one_amount(element: Element) -> bool:
    return bool(_ONE_AMOUNT.fullmatch(words(element))) and not element.select_one("del,s,strike")


def strike(struck: Element) -> None:
    """Markdown strikes within a line, so each line of the element gets a <del> of its own."""
    if struck.tag in STRUCK:
        if not struck.select_one(_NOT_INLINE):
            return
        struck.tag = "span"
    waiting = [struck]
    while waiting:
        element = waiting.pop()
        if element.tag != "code" and not element.select_one(_NOT_INLINE):
            element.wrap_children(Element("del"))
            continue
        for child in element.children:
            if isinstance(child, Element):
                waiting.append(child)
            elif isinstance(child, Text) and child.data.strip():
                child.wrap(Element("del"))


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


def seen_twin(spoken: Element) -> Element | None:
    """The text for the eye (`$19` `99`) that one for screen readers (`$19.99`) repeats."""
    if not (digits := _digits(spoken)):
        return None
    for seen in filter(None, (element_after(spoken), element_before(spoken))):
        is_unspoken = seen.attr("aria-hidden") == "true"
        if digits == _digits(seen) and (is_unspoken or not any(map(str.isalpha, seen.text))):
            return seen
    return None


def _digits(element: Element) -> str:
    return "".join(filter(str.isdecimal, element.text))


def unmask(masked: Element) -> None:
    """Cloudflare hides anything with an @ until its script runs. The first byte is the key."""
    try:
        key, *rest = bytes.fromhex(masked.attr("data-cfemail") or "")
    except ValueError:
        return
    if link := masked.closest("a[href*='/cdn-cgi/l/email-protection']"):
        del link.attrs["href"]
    masked.text = bytes(byte ^ key for byte in rest).decode("utf-8", "replace")
