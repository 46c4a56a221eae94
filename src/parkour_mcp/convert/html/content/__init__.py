"""Keeping a page's main content. `docs/main-content.md` explains the passes."""

from __future__ import annotations

from turbohtml import Element

from parkour_mcp.convert.html.content import landmarks, manual
from parkour_mcp.convert.html.content.boxes import survey
from parkour_mcp.convert.html.content.choice import choose
from parkour_mcp.convert.html.content.layout import Layout
from parkour_mcp.convert.html.content.links import thin_links
from parkour_mcp.convert.html.content.pictures import drop_decoration
from parkour_mcp.convert.html.content.prune import prune
from parkour_mcp.convert.html.metadata import Metadata

_SHORT_PAGE = 600


def keep_main_content(body: Element, metadata: Metadata) -> int:
    """Remove what surrounds the page's own text, in place. Returns the characters removed."""
    if text := manual.find(body, metadata):
        return keep_manual(text, body)
    removed = landmarks.drop_navigation(body) + landmarks.drop_furniture(body)
    if landmarks.is_huge(body):
        return removed
    boxes = survey(body)
    if boxes[0].size < _SHORT_PAGE:
        return removed
    layout = Layout(boxes, metadata)
    kept = choose(layout)
    drop_decoration(layout, kept)
    removed += prune(layout, kept)
    thin_links(layout)
    return removed


def keep_manual(text: Element, body: Element, is_part: bool = False) -> int:
    return manual.drop_surroundings(text, body) + landmarks.drop_navigation(text, is_part)
