"""One warm browser: started by the first render, closed when idle, broken or no longer wanted."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Container, Coroutine
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from parkour_mcp.calls import step
from parkour_mcp.clock import Clock
from parkour_mcp.envelope import say
from parkour_mcp.net.browser.job import Job, Rendering
from parkour_mcp.net.client import Client
from parkour_mcp.net.guard import Guard
from parkour_mcp.settings import Settings

if TYPE_CHECKING:
    from parkour_mcp.net.browser.process import Process

MAX_PAGES = 3
IDLE_SECONDS = 180
_IDLE_CHECK = 1.0


class Browser:
    def __init__(
        self, settings: Settings, guard: Guard, http: Client, clock: Clock, keys: Container[str]
    ) -> None:
        """`keys` names the variables that the browser does not inherit."""
        self._keys = keys
        self._settings = settings
        self._guard = guard
        self._http = http
        self._clock = clock
        self._places = asyncio.Semaphore(MAX_PAGES)
        self._starting = asyncio.Lock()
        self._process: Process | None = None
        self._renders: set[asyncio.Task[Any]] = set()
        self._idle: asyncio.Task[None] | None = None
        self._chores: set[asyncio.Task[None]] = set()

    async def render(self, job: Job, before_steps: Callable[[], None]) -> Rendering:
        """`before_steps` is called once the page has loaded and its steps are about to run."""
        task = asyncio.current_task()
        assert task
        self._renders.add(task)
        if self._idle:
            self._idle.cancel()
        keep_warm = True
        try:
            with step(say("waiting for the browser")):
                async with self._places:
                    return await self._render(job, before_steps)
        except asyncio.CancelledError:
            keep_warm = False
            raise
        finally:
            self._renders.discard(task)
            if not self._renders:
                self._rest(keep_warm)

    async def close(self) -> None:
        for task in self._renders:
            task.cancel()
        await asyncio.gather(*self._renders, return_exceptions=True)
        if self._idle:
            self._idle.cancel()
        self._retire()
        await asyncio.gather(*self._chores, return_exceptions=True)

    async def _render(self, job: Job, before_steps: Callable[[], None]) -> Rendering:
        process = await self._running()
        from parkour_mcp.net.browser.visit import visit

        async with process.tab() as tab:
            rendering = await visit(tab, job, before_steps)
        return replace(rendering, front=process.front + rendering.front)

    async def _running(self) -> Process:
        async with self._starting:
            if self._process and self._process.is_broken:
                self._retire()
            self._process = self._process or await self._new_process()
            process = self._process
        with step(say("starting the browser")):
            await process.ready()
        return process

    async def _new_process(self) -> Process:
        from parkour_mcp.net.browser import download, engines

        settings = self._settings
        engine, front = engines.choose(settings)
        if engine not in engines.installed(settings) and settings.switch(
            "MCP_AUTO_INSTALL_BROWSER"
        ):
            await download.download(engine, settings)
        installation = engines.installed(settings).get(engine)
        if installation is None:
            error = engines.not_installed(engine)
            error.front += front
            raise error
        from parkour_mcp.net.browser.process import Process

        return Process(installation, front, self._guard, self._http, settings, self._keys)

    def _rest(self, keep_warm: bool) -> None:
        if keep_warm and self._process and not self._process.is_broken:
            self._idle = self._chore(self._retire_at(self._clock.monotonic() + IDLE_SECONDS))
        else:
            self._retire()

    async def _retire_at(self, moment: float) -> None:
        while self._clock.monotonic() < moment:
            await asyncio.sleep(_IDLE_CHECK)
        self._retire()

    def _retire(self) -> None:
        process, self._process = self._process, None
        if process:
            self._chore(process.stop())

    def _chore(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._chores.add(task)
        task.add_done_callback(self._chores.discard)
        return task
