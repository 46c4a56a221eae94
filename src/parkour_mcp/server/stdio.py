"""Serving on standard input and output."""

from __future__ import annotations

import asyncio
import contextlib
import os
import signal

from mcp.server.stdio import stdio_server

from parkour_mcp.app import App
from parkour_mcp.server import build_server


async def serve(app: App) -> None:
    """Until the client closes stdin, or a signal arrives."""
    server = build_server(app)
    stopping: list[asyncio.Task[None]] = []

    async def stop() -> None:
        # A thread of the SDK may be blocked on stdin, so the server cannot just be cancelled.
        try:
            await app.close()
        finally:
            os._exit(0)

    for number in (signal.SIGTERM, signal.SIGINT):
        with contextlib.suppress(NotImplementedError):  # Windows has no such handlers
            loop = asyncio.get_running_loop()
            loop.add_signal_handler(number, lambda: stopping.append(asyncio.create_task(stop())))
    async with app, stdio_server() as (requests, replies):
        await server.run(requests, replies, server.create_initialization_options())
