"""The browser's only way out: a loopback proxy that puts every connection to the address guard.

Intercepting requests inside the browser would miss redirects, WebSockets and workers, and the
browser would look each name up again. Here the address that was checked is the one dialled.
"""

from __future__ import annotations

import asyncio
import contextlib
import secrets
from typing import Self
from urllib.parse import SplitResult, urlsplit

from parkour_mcp.envelope import say
from parkour_mcp.errors import ParkourError, TooLarge
from parkour_mcp.net.browser.dial import BROKEN, Wire, basic, dial
from parkour_mcp.net.client import MIB
from parkour_mcp.net.guard import Guard
from parkour_mcp.net.transport import proxy_failed
from parkour_mcp.settings import Settings

USER = "parkour"
MAX_DOWNLOAD = 100 * MIB
_MAX_CONNECTIONS = 300
_MAX_FAILURES = 100
_CHUNK = 1 << 16
_END = b"\r\n\r\n"
_CHALLENGE = (
    b'HTTP/1.1 407 Proxy Authentication Required\r\nProxy-Authenticate: Basic realm="parkour"\r\n'
    b"Content-Length: 0\r\nConnection: close\r\n\r\n"
)
_HOP_BY_HOP = (b"connection:", b"keep-alive:", b"proxy-")


class Proxy:
    """Serves whoever knows its password, which is one browser context."""

    def __init__(self, guard: Guard, settings: Settings) -> None:
        self._guard = guard
        self._settings = settings
        self._connections: set[asyncio.Task[None]] = set()
        self._downloaded = 0
        self.password = secrets.token_urlsafe()
        self.failures: dict[str, ParkourError] = {}
        """By host. The browser only learns that the connection broke."""

    async def __aenter__(self) -> Self:
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_: object) -> None:
        self._server.close()
        for connection in self._connections:
            connection.cancel()
        await asyncio.gather(*self._connections, return_exceptions=True)

    def record(self, host: str, error: ParkourError) -> None:
        if len(self.failures) >= _MAX_FAILURES:
            del self.failures[next(iter(self.failures))]
        self.failures[host] = error

    def count(self, downloaded: int) -> None:
        self._downloaded += downloaded
        if self._downloaded > MAX_DOWNLOAD:
            cause = say("the page loads more than the limit of {} MiB", MAX_DOWNLOAD // MIB)
            raise TooLarge(cause, say("read it without requires_js"))

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if len(self._connections) >= _MAX_CONNECTIONS or not self._server.is_serving():
            writer.close()
            return
        connection = asyncio.create_task(self._serve(Wire(reader, writer)))
        self._connections.add(connection)
        connection.add_done_callback(self._connections.discard)
        connection.add_done_callback(lambda _: writer.close())

    async def _serve(self, browser: Wire) -> None:
        with contextlib.suppress(*BROKEN):
            request, *headers = await _head(browser)
            given = _value(headers, b"proxy-authorization:")
            if not secrets.compare_digest(given, basic(USER, self.password)):
                browser.writer.write(_CHALLENGE)
                return
            method, target, _ = request.decode("ascii").split(" ")
            url = urlsplit(f"https://{target}" if method == "CONNECT" else target)
            if url.hostname and url.scheme == ("https" if method == "CONNECT" else "http"):
                try:
                    await self._carry(browser, method, url, headers)
                except ParkourError as error:
                    self.record(url.hostname.rstrip("."), error)

    async def _carry(
        self, browser: Wire, method: str, url: SplitResult, headers: list[bytes]
    ) -> None:
        site = await dial(url, self._guard, self._settings)
        if method == "CONNECT":
            browser.writer.write(b"HTTP/1.1 200 OK" + _END)
            halves = (_copy(browser, site), self._download(site, browser))
        else:
            halves = (_send(browser, site, method, url, headers), self._reply(site, browser, url))
        tasks = [asyncio.create_task(half) for half in halves]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            done.pop().result()
        finally:
            site.writer.transport.abort()
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _reply(self, site: Wire, browser: Wire, url: SplitResult) -> None:
        status, *headers = await _head(site)
        while status[9:10] == b"1":
            status, *headers = await _head(site)
        if status[9:12] == b"407":
            raise proxy_failed(url.hostname or "")
        browser.writer.write(_closing(status, headers))
        await self._download(site, browser)

    async def _download(self, site: Wire, browser: Wire) -> None:
        while chunk := await site.reader.read(_CHUNK):
            self.count(len(chunk))
            browser.writer.write(chunk)
            await browser.writer.drain()


async def _head(line: Wire) -> list[bytes]:
    return (await line.reader.readuntil(_END)).removesuffix(_END).split(b"\r\n")


def _value(headers: list[bytes], name: bytes) -> bytes:
    found = (header[len(name) :] for header in headers if header.lower().startswith(name))
    return next(found, b"").strip()


def _closing(first: bytes, headers: list[bytes], extra: list[bytes] | None = None) -> bytes:
    """A browser would reuse an open connection to its proxy for another host's requests."""
    kept = [header for header in headers if not header.lower().startswith(_HOP_BY_HOP)]
    return b"\r\n".join([first, b"Connection: close", *kept, *(extra or ())]) + _END


async def _send(
    browser: Wire, site: Wire, method: str, url: SplitResult, headers: list[bytes]
) -> None:
    """One request. It returns when the browser hangs up, or sends more than it declared."""
    local = url._replace(scheme="", netloc="", path="").geturl()
    target = (url.path or "/") + local if site.proxy_headers is None else url.geturl()
    site.writer.write(_closing(f"{method} {target} HTTP/1.1".encode(), headers, site.proxy_headers))
    left = int(_value(headers, b"content-length:") or 0)
    while left > 0 and (chunk := await browser.reader.read(min(left, _CHUNK))):
        left -= len(chunk)
        site.writer.write(chunk)
        await site.writer.drain()
    await browser.reader.read(1)


async def _copy(source: Wire, sink: Wire) -> None:
    while chunk := await source.reader.read(_CHUNK):
        sink.writer.write(chunk)
        await sink.writer.drain()
