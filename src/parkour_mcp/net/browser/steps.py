"""Running one step of an action chain, and saying in our own words why it failed."""

from __future__ import annotations

import asyncio

from playwright.async_api import Error, Locator
from playwright.async_api import TimeoutError as PlaywrightTimeout

from parkour_mcp.envelope import Safe, say
from parkour_mcp.net.browser.job import IN_FRAME, Step
from parkour_mcp.net.browser.tab import FROZEN_SECONDS, Tab, frozen

_SECONDS = 5.0
_WAIT_SECONDS = 15.0
# Playwright's messages quote the page, so they only choose among these.
_CAUSES = (
    ("while parsing", say("the selector is not valid")),
    ("not a valid", say("the selector is not valid")),
    ("Unknown engine", say("the selector is not valid")),
    ("Unknown key", say("that is no key's name; examples are Enter, Escape and ArrowDown")),
    ("not a <select>", say("the element is not a <select>; click it instead")),
    ("not an <input>", say("the element is not a text field")),
    ("cannot be filled", say("the element is not a text field; click it instead")),
    ("Cannot type text", say("the field does not take that value")),
    ("Malformed value", say("the field does not take that value")),
    ("did not find some options", say("the list has no such option")),
    ("not enabled", say("the element is disabled")),
    ("not editable", say("the field is read-only")),
    ("intercepts pointer events", say("another element covers it, such as a dialog")),
)


async def run(tab: Tab, step: Step, seconds_left: float) -> Safe | None:
    """Why the step failed, if it did."""
    if seconds_left <= 0:
        return say("the call's time ran out before it")
    seconds = min(seconds_left, _WAIT_SECONDS if step.action == "wait" else _SECONDS)
    try:
        async with asyncio.timeout(seconds + FROZEN_SECONDS):
            return await _attempt(tab, step, seconds)
    except TimeoutError:
        raise frozen() from None
    except Error as error:
        known = (cause for words, cause in _CAUSES if words in error.message)
        return next(known, say("the element did not respond"))


async def _attempt(tab: Tab, step: Step, seconds: float) -> Safe | None:
    if not step.selector:
        await _act_on_page(tab, step)
        return None
    matches = await _locate(tab, step.selector)
    element = matches.filter(visible=True).first
    try:
        await element.wait_for(timeout=seconds * 1000)
    except PlaywrightTimeout:
        if await matches.count():
            return say("the selector matches only hidden or empty elements")
        return say("nothing matched the selector within {} s", round(seconds))
    await _act(element, step, min(seconds, _SECONDS / 2) * 1000)
    return None


async def _locate(tab: Tab, selector: str) -> Locator:
    inner = selector.removeprefix(IN_FRAME)
    on_page = tab.page.locator(selector)
    frame = await tab.dominant_frame()
    if frame and (inner != selector or not await on_page.count()):
        in_frame = frame.locator(inner)
        return in_frame if inner != selector or await in_frame.count() else on_page
    return on_page


async def _act(element: Locator, step: Step, timeout: float) -> None:
    value = step.value or ""
    match step.action:
        case "click":
            await element.click(timeout=timeout, no_wait_after=True)
        case "fill":
            await element.fill(value, timeout=timeout)
        case "select":
            await element.select_option(value, timeout=timeout)
        case "press":
            await element.press(value, timeout=timeout, no_wait_after=True)
        case "scroll":
            await element.scroll_into_view_if_needed(timeout=timeout)
            await element.evaluate("box => { box.scrollTop = box.scrollHeight }", timeout=timeout)


async def _act_on_page(tab: Tab, step: Step) -> None:
    if step.action == "press":
        await tab.page.keyboard.press(step.value or "")
    else:
        await tab.ask(await tab.dominant_frame() or tab.page.main_frame, "scroll", bool)
