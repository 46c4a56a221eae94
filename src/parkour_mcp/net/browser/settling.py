"""Waiting until a page's text stops changing. Its network may never go idle."""

from __future__ import annotations

import asyncio
import contextlib
from enum import Enum, auto
from typing import NamedTuple

from playwright.async_api import Error, Frame

from parkour_mcp.net.browser.tab import Tab

_POLL = 0.05
_QUIET = 0.2
_QUIET_WHILE_BUSY = 3.0
_MOST = 6.0
_MOST_WHILE_LOADING = 15.0


class Settled(Enum):
    FULLY = auto()
    BUSY = auto()
    """The text stood still, but requests were open."""
    NEVER = auto()


class _Pulse(NamedTuple):
    text: int
    """A checksum that ignores digits, so that a clock on the page does not count."""
    is_loading: bool
    has_timers: bool


async def settle(tab: Tab, ends: float) -> Settled:
    """`ends` is a time on the event loop's clock."""
    settled = await _settle(tab, None, ends)
    with contextlib.suppress(Error):  # the next read of the page reports a crash
        if frame := await tab.dominant_frame():
            return await _settle(tab, frame, ends)
    return settled


async def _settle(tab: Tab, frame: Frame | None, ends: float) -> Settled:
    now = asyncio.get_running_loop().time
    started = changed = active = now()
    text = None
    while True:
        pulse = await _pulse(tab, frame)
        if pulse is None or pulse.text != text:
            changed, text = now(), pulse and pulse.text
        loading = pulse is None or pulse.is_loading
        if tab.pending or loading or (pulse and pulse.has_timers):
            active = now()
        if now() - max(changed, active) >= _QUIET:
            return Settled.FULLY
        awaited = tab.is_navigating or (loading and bool(tab.pending))
        if now() - changed >= _QUIET_WHILE_BUSY and not awaited:
            return Settled.BUSY if tab.pending else Settled.FULLY
        if now() >= min(ends, started + (_MOST_WHILE_LOADING if awaited else _MOST)):
            return Settled.NEVER
        await asyncio.sleep(_POLL)


async def _pulse(tab: Tab, frame: Frame | None) -> _Pulse | None:
    """None while one document gives way to the next."""
    if tab.is_navigating:
        return None  # a browser may hold scripts back until the next document arrives
    try:
        return await tab.ask(frame or tab.page.main_frame, "pulse", _Pulse)
    except Error as error:
        if tab.is_lost(error):
            raise
        return None
