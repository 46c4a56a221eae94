"""Serving on standard input and output."""

from __future__ import annotations

import asyncio
import contextlib
import os
import signal
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from mcp.server.stdio import stdio_server

from parkour_mcp.server import build_server, pipes
from parkour_mcp.tools.catalogue import Catalogue

if TYPE_CHECKING:
    from parkour_mcp.app import App


async def serve(catalogue: Catalogue, make_app: Callable[[], App]) -> None:
    """Until the client closes stdin, or a signal arrives."""
    closing = contextlib.AsyncExitStack()
    server = build_server(catalogue, cache(lambda: closing.push_async_exit(make_app())))
    stopping: list[asyncio.Task[None]] = []

    async def stop() -> None:
        # A thread of the SDK may be blocked on stdin, so the server cannot just be cancelled.
        try:
            await closing.aclose()
        finally:
            os._exit(0)

    for number in (signal.SIGTERM, signal.SIGINT):
        with contextlib.suppress(NotImplementedError):  # Windows has no such handlers
            loop = asyncio.get_running_loop()
            loop.add_signal_handler(number, lambda: stopping.append(asyncio.create_task(stop())))
    async with closing, stdio_server(*pipes.take_over()) as (requests, replies):
        await server.run(requests, replies, server.create_initialization_options())
