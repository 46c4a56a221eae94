"""Reading the page as it stands: what is shown, and what can be acted on."""

from __future__ import annotations

import re
from typing import NamedTuple

from playwright.async_api import Error, Frame

from parkour_mcp.envelope import Front, ident, link, say
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.errors import TooLarge, Unreadable
from parkour_mcp.net.browser.job import IN_FRAME
from parkour_mcp.net.browser.tab import Tab
from parkour_mcp.net.client import LARGE_LIMIT, MIB
from parkour_mcp.net.urls import is_web

MAX_ELEMENTS = 200
_MAX_NODES = 1_000_000
_LONGEST_SELECTOR = 1000
_APP = re.compile(r'(?P<gradio><gradio-app\b)|(?P<streamlit> data-testid="stApp")')

Listed = list[tuple[str, str]]
"""Descriptions and selectors."""


class Snapshot(NamedTuple):
    html: str
    elements: list[str]
    front: Front


async def snapshot(tab: Tab) -> Snapshot:
    page = tab.page.main_frame
    options: dict[str, object] = {"nodes": _MAX_NODES, "characters": LARGE_LIMIT}
    listed: Listed = []
    if frame := await tab.dominant_frame():
        inner = await tab.ask(frame, "shown", str, options | {"isFrame": True})
        options |= {"frame": await frame.frame_element(), "frameHtml": _within_limits(inner)}
        in_frame = await _elements(tab, frame)
        listed = [(description, IN_FRAME + selector) for description, selector in in_frame]
    html = _within_limits(await tab.ask(page, "shown", str, options))
    listed += await _elements(tab, page)
    lines = [
        f"- {one_line(description, 400)} → {selector}"
        for description, selector in listed[:MAX_ELEMENTS]
        if len(selector) <= _LONGEST_SELECTOR
    ]
    app = _APP.search(html)
    front = Front(
        detected_app=ident(app.lastgroup, "[a-z]+") if app else None,
        iframe_source=link(frame.url) if frame and is_web(frame.url) else None,
    )
    return Snapshot(html, lines, front)


async def _elements(tab: Tab, frame: Frame) -> Listed:
    """The text is worth having without them."""
    try:
        return await tab.ask(frame, "elements", Listed, MAX_ELEMENTS)
    except (Error, Unreadable):
        return []


def _within_limits(html: str) -> str:
    if not html or len(html) > LARGE_LIMIT:
        limits = say("{} nodes or {} MiB", _MAX_NODES, LARGE_LIMIT // MIB)
        cause = say("the rendered page is over the limit of {}", limits)
        raise TooLarge(cause, say("read it without requires_js"))
    return html
