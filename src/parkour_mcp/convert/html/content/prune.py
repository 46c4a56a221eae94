"""Carrying out the choice on the tree."""

from __future__ import annotations

from parkour_mcp.convert.html.content.boxes import Box
from parkour_mcp.convert.html.content.layout import Layout
from parkour_mcp.convert.html.images import WORTH_SHOWING
from parkour_mcp.convert.html.objects import MARKER
from parkour_mcp.convert.html.omissions import Omissions, Why

_KEPT = f"img[alt]:not([alt='']),[{WORTH_SHOWING}],{MARKER},hr,[id],a[name]"


def prune(layout: Layout, kept: set[Box], omissions: Omissions) -> None:
    """Remove every text but those kept."""
    needed: set[Box | None] = {layout.root}
    for box in reversed(layout.boxes):
        if box in kept or box in needed:
            needed.update((box, box.parent))
    for box in layout.boxes:
        if box not in needed:
            if box.parent in needed:
                _remove(box, omissions)
        elif box not in kept:
            omissions.remove(box.loose, Why.SURROUNDINGS)
    for box in layout.blanks:
        if not (box.element.matches(_KEPT) or box.element.select_one(_KEPT)):
            _remove(box, omissions)


def _remove(box: Box, omissions: Omissions) -> None:
    is_cell = box.tag in ("td", "th")  # it must still hold its column
    omissions.remove(box.element.children if is_cell else [box.element], Why.SURROUNDINGS)
