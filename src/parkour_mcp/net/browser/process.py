"""A running browser, and the fresh context that each call gets in it."""

from __future__ import annotations

import asyncio
import contextlib
import os
from collections.abc import AsyncIterator, Container

from playwright.async_api import Browser, BrowserContext, Error, async_playwright

from parkour_mcp.envelope import Front, say
from parkour_mcp.errors import NotConfigured, Unreadable
from parkour_mcp.net.browser.engines import Engine, Installation
from parkour_mcp.net.browser.options import launch_options
from parkour_mcp.net.browser.proxy import USER, Proxy
from parkour_mcp.net.browser.relay import Relay
from parkour_mcp.net.browser.tab import Tab
from parkour_mcp.net.client import USER_AGENT, Client
from parkour_mcp.net.guard import Guard
from parkour_mcp.settings import Settings

_CLOSE_SECONDS = 5


class Process:
    def __init__(
        self,
        installation: Installation,
        front: Front,
        guard: Guard,
        http: Client,
        settings: Settings,
        keys: Container[str],
    ) -> None:
        self.front = Front(browser=installation.engine) + front
        self._installation = installation
        self._guard = guard
        self._http = http
        self._settings = settings
        self._keys = keys
        self._stuck = False
        self._tabs = 0
        self._unused = asyncio.Event()
        self._closing = contextlib.AsyncExitStack()
        # In a task of its own, so that a cancelled call cannot leave a browser half started.
        self._launch = asyncio.create_task(self._start())

    @property
    def is_broken(self) -> bool:
        if not self._launch.done():
            return False
        failed = self._stuck or self._launch.exception() is not None
        return failed or not self._launch.result().is_connected()

    async def ready(self) -> None:
        await asyncio.shield(self._launch)

    @contextlib.asynccontextmanager
    async def tab(self) -> AsyncIterator[Tab]:
        self._tabs += 1
        self._unused.clear()
        try:
            async with Proxy(self._guard, self._settings) as proxy, self._context(proxy) as context:
                is_other = self._installation.engine is not Engine.CHROMIUM
                with contextlib.closing(Relay(self._http, self._settings, proxy)) as relay:
                    yield await Tab.open(context, proxy, relay, self._guard, check_all=is_other)
        except Error:
            hint = say("try once more, or read the page without requires_js")
            raise Unreadable(say("the browser crashed on this page"), hint) from None
        finally:
            self._tabs -= 1
            if not self._tabs:
                self._unused.set()

    async def stop(self) -> None:
        """Calls that are still using it finish first."""
        await asyncio.gather(self._launch, return_exceptions=True)
        if self._tabs:
            await self._unused.wait()
        await self._closing.aclose()

    @contextlib.asynccontextmanager
    async def _context(self, proxy: Proxy) -> AsyncIterator[BrowserContext]:
        context = None
        try:
            context = await self._launch.result().new_context(
                proxy={"server": proxy.url, "username": USER, "password": proxy.password},
                user_agent=USER_AGENT,
                viewport={"width": 1280, "height": 900},
                accept_downloads=False,
                service_workers="block",
                reduced_motion="reduce",
            )
            yield context
        finally:
            closed = False
            try:
                with contextlib.suppress(Error, TimeoutError):
                    if context:
                        await asyncio.wait_for(context.close(), _CLOSE_SECONDS)
                        closed = True
            finally:
                self._stuck = self._stuck or not closed

    async def _start(self) -> Browser:
        engine = self._installation.engine
        # The browser's own traffic goes to a proxy whose password it is never told.
        dead_end = await self._closing.enter_async_context(Proxy(self._guard, self._settings))
        try:
            # Stopping the driver ends the browser, as does the driver losing this process.
            driver = await self._closing.enter_async_context(async_playwright())
            return await driver[engine.value].launch(
                proxy={"server": dead_end.url},
                env={name: value for name, value in os.environ.items() if name not in self._keys},
                timeout=40_000,
                **launch_options(self._installation),
            )
        except Error as error:
            hint = say("the user should check that it runs, or set PLAYWRIGHT_BROWSER to another")
            cause = say("the browser {} did not start", engine)
            if "sandboxing failed" in error.message.lower():
                cause = say("{}: this system does not let it use its sandbox", cause)
            raise NotConfigured(cause, hint, detail=error.message[:600]) from None
