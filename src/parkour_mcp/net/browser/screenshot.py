"""A picture of the page as it stands."""

from __future__ import annotations

import asyncio
import contextlib

from playwright.async_api import Error
from playwright.async_api import TimeoutError as PlaywrightTimeout

from parkour_mcp.net.browser.job import Shot
from parkour_mcp.net.browser.tab import FROZEN_SECONDS, Tab, frozen, script

_IMAGES_SECONDS = 3
_TALLEST = 6000  # pixels; a longer table could not be read once it is scaled down
_IMAGES_ARE_IN = """() => [...document.images].every((image) => {
  const box = image.getBoundingClientRect();
  return image.complete || box.bottom < 0 || box.top > innerHeight;
})"""


async def screenshot(tab: Tab, shot: Shot) -> bytes:
    place = {"anchor": shot.anchor, "words": shot.words, "isFigure": shot.is_figure}
    try:
        async with asyncio.timeout(FROZEN_SECONDS + _IMAGES_SECONDS):
            element = (await tab.page.evaluate_handle(script("place"), place)).as_element()
            with contextlib.suppress(Error):  # what has not come by then is left blank
                await tab.page.wait_for_function(_IMAGES_ARE_IN, timeout=_IMAGES_SECONDS * 1000)
            box = await element.bounding_box() if element else None
            alone = element if box and 0 < box["height"] <= _TALLEST else None
            return await (alone or tab.page).screenshot()
    except (TimeoutError, PlaywrightTimeout):
        raise frozen() from None
