"""The stdio server with every API host answered by the benchmark's own site."""

import asyncio
import sys

import httpx2

from parkour_mcp.app import App, Seams
from parkour_mcp.server import stdio
from parkour_mcp.settings import Settings


class _ToSite(httpx2.AsyncHTTPTransport):
    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        local = httpx2.Request("GET", sys.argv[1] + request.url.path, headers=request.headers)
        return await super().handle_async_request(local)


app = App(Settings.from_environment(), seams=Seams(_ToSite()))
asyncio.run(stdio.serve(app))
