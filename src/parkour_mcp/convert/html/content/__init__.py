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
from parkour_mcp.convert.html.omissions import Omissions

_SHORT_PAGE = 600


def keep_main_content(body: Element, metadata: Metadata, omissions: Omissions) -> None:
    """Remove what surrounds the page's own text, in place."""
    if text := manual.find(body, metadata):
        keep_manual(text, body, omissions)
        return
    landmarks.drop_navigation(body, omissions)
    landmarks.drop_furniture(body, omissions)
    if landmarks.is_huge(body) or (boxes := survey(body))[0].size < _SHORT_PAGE:
        return
    layout = Layout(boxes, metadata)
    kept = choose(layout)
    drop_decoration(layout, kept)
    prune(layout, kept, omissions)
    thin_links(layout)


def keep_manual(text: Element, body: Element, omissions: Omissions) -> None:
    manual.drop_surroundings(text, body, omissions)
    landmarks.drop_navigation(text, omissions)
