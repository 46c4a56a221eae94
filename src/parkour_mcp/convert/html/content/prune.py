"""Carrying out the choice on the tree."""

from __future__ import annotations

from parkour_mcp.convert.html.content.boxes import Box
from parkour_mcp.convert.html.content.layout import Layout

_KEPT = "img[alt]:not([alt='']),hr,[id],a[name]"


def prune(layout: Layout, kept: set[Box]) -> int:
    """Remove every text but those kept. Returns the characters removed."""
    needed: set[Box | None] = {layout.root}
    for box in reversed(layout.boxes):
        if box in kept or box in needed:
            needed.update((box, box.parent))
    for box in layout.boxes:
        if box not in needed:
            if box.parent in needed:
                _remove(box)
        elif box not in kept:
            for text in box.loose:
                text.extract()
    for box in layout.blanks:
        if not (box.element.matches(_KEPT) or box.element.select_one(_KEPT)):
            _remove(box)
    return sum(box.own for box in layout.texts if box not in kept)


def _remove(box: Box) -> None:
    if box.tag in ("td", "th"):
        box.element.clear()  # it still holds its column
    else:
        box.element.extract()
