"""One render: load the page, let it settle, run the steps, and read it."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Callable
from dataclasses import replace

from playwright.async_api import Error
from playwright.async_api import TimeoutError as PlaywrightTimeout

from parkour_mcp.calls import step, time_left
from parkour_mcp.envelope import Front, Safe, echo, link, say
from parkour_mcp.errors import BadReply, ParkourError, Unreachable
from parkour_mcp.net.browser import steps
from parkour_mcp.net.browser.job import Job, NotAPage, Rendering
from parkour_mcp.net.browser.screenshot import screenshot
from parkour_mcp.net.browser.settling import Settled, settle
from parkour_mcp.net.browser.snapshot import Snapshot, snapshot
from parkour_mcp.net.browser.tab import Tab, tampered
from parkour_mcp.net.response import Response
from parkour_mcp.net.urls import host_of, is_web

_MOST_SECONDS = 50
_SHARE = 0.8  # of the call's time; reading and converting the page need the rest
_SHELL_TEXT = 100
_RETRY = say("a corrected chain runs from its first step; the same one again needs refresh=true")
_DOUBTS = {
    Settled.BUSY: say("requests were still open; if content is missing, add a wait step for it"),
    Settled.NEVER: say("the page was still changing; if content is missing, add a wait step"),
}


async def visit(tab: Tab, job: Job, before_steps: Callable[[], None]) -> Rendering:
    ends = _now() + min(time_left() * _SHARE, _MOST_SECONDS)
    with step(say("rendering {}", link(host_of(job.url)))):
        if job.shot:
            tab.skipped = {"media"}
        await _load(tab, job, ends)
        settled = await settle(tab, ends)
        stayed = _failed_navigation(tab)
        front = Front(warning=say("the page tried to leave, but {}", stayed) if stayed else None)
        await _check_status(tab)
        if job.steps:
            before_steps()
            settled, outcome = await _interact(tab, job, ends)
            front += outcome
        shown = await _read(tab, ends)
        picture = await screenshot(tab, job.shot) if job.shot else b""
    response = _response(tab, shown.html.encode(errors="replace"), job.url)
    front += shown.front + Front(note=_DOUBTS.get(settled))
    if response.status >= 400:
        front += Front(warning=say("the page came with HTTP status {}", response.status))
    for reason in tab.withheld:
        front += Front(warning=say("the page may be incomplete: {}", reason))
    return Rendering(response, shown.elements, front, picture)


def _now() -> float:
    return asyncio.get_running_loop().time()


async def _load(tab: Tab, job: Job, ends: float) -> None:
    url = job.url
    host, later = link(host_of(url)), say("try again later, or use another source")
    try:
        await tab.page.goto(url, wait_until="commit", timeout=max(ends - _now(), 1) * 1000)
    except PlaywrightTimeout:
        raise Unreachable(say("timed out waiting for {}", host), later) from None
    except Error as error:
        await tab.navigation_ended()
        if tab.is_lost(error):
            raise
        if tab.response and tab.response.status >= 400:  # browsers fail an error without a body
            raise _response(tab, b"", url).error() from None
        if failure := tab.navigation_error():
            raise failure from None
        if tab.response or "Download is starting" in error.message:
            raise NotAPage from None
        raise Unreachable(say("the browser could not load {}", host), later) from None
    response = _response(tab, b"", url)
    kind = response.headers.get("content-type", "html").lower()
    if response.status < 400 and not ("html" in kind or (job.shot and "svg" in kind)):
        raise NotAPage


def _failed_navigation(tab: Tab) -> Safe | None:
    """Why the page did not get where it was sent. It is an error if the page is gone too."""
    failure, tab.failed = tab.navigation_error(), None
    if tab.page.url.startswith(("chrome-error:", "about:neterror")):
        if failure is None and tab.response and tab.response.status >= 400:
            failure = _response(tab, b"", tab.response.url).error()
        raise failure or BadReply(say("the page led to one that failed"), say("use another source"))
    return failure.cause if failure else None


async def _check_status(tab: Tab) -> None:
    """Static hosts answer an app's routes with a 404 whose body is the app."""
    if tab.response is None or tab.response.status < 400:
        return
    source = b""
    with contextlib.suppress(Error, TimeoutError):
        source = await asyncio.wait_for(tab.response.body(), 2)
    sent = _response(tab, source, tab.response.url)
    shown = replace(sent, body=(await snapshot(tab)).html.encode(errors="replace"))
    if not (sent.status == 404 and len(sent.extract()) < _SHELL_TEXT < len(shown.extract())):
        raise shown.error()


async def _interact(tab: Tab, job: Job, ends: float) -> tuple[Settled, Front]:
    settled = Settled.FULLY
    tab.follows_popups = True
    for number, each in enumerate(job.steps, 1):
        name = say("step {} of {} ({})", number, len(job.steps), echo(each.action))
        with step(say("running {}", name)):
            cause = await steps.run(tab, each, ends - _now())
            following = job.steps[number].action if number < len(job.steps) else None
            # A wait step does its own waiting, and filling a field seldom loads anything.
            if cause or not (following == "wait" or (following and each.action == "fill")):
                settled = await settle(tab, ends)
        try:
            cause = _failed_navigation(tab) or cause
        except ParkourError as error:
            error.front += Front(info=say("this happened after {}", name))
            raise
        if cause:
            rest = say("; later steps did not run") if following else say("")
            return settled, Front(warning=say("{} failed: {}{}", name, cause, rest), hint=_RETRY)
    return settled, Front()


async def _read(tab: Tab, ends: float) -> Snapshot:
    try:
        return await snapshot(tab)
    except Error:  # it may have navigated just now
        await settle(tab, ends)
    try:
        return await snapshot(tab)
    except Error as error:
        raise error if tab.is_lost(error) else tampered() from None


def _response(tab: Tab, body: bytes, fallback_url: str) -> Response:
    url = tab.page.url if is_web(tab.page.url) else fallback_url
    status, headers = (tab.response.status, tab.response.headers) if tab.response else (200, {})
    return Response(url, status, headers, body, link(host_of(url)))
