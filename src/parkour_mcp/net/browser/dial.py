"""Opening a connection for the browser: to a checked address, or through the user's proxy."""

from __future__ import annotations

import asyncio
import base64
import contextlib
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import SplitResult, unquote, urlsplit

from parkour_mcp.envelope import link, say
from parkour_mcp.errors import Unreachable
from parkour_mcp.net.guard import MOST_ADDRESSES, SECONDS_BEFORE_NEXT_ADDRESS, Guard
from parkour_mcp.net.tls import trusting
from parkour_mcp.net.transport import proxy_failed, proxy_for, unknown_proxy
from parkour_mcp.settings import Settings

BROKEN = (OSError, EOFError, asyncio.LimitOverrunError, ValueError)
"""How a connection fails, or the other side talks nonsense."""

_SECONDS = 15.0
_PROXY_PORTS = {"http": 80, "https": 443, "socks5": 1080, "socks5h": 1080}


class Wire(NamedTuple):
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter
    proxy_headers: list[bytes] | None = None
    """Set if the other end is an HTTP proxy, which wants these and the whole URL."""


def basic(user: str, password: str) -> bytes:
    return b"Basic " + base64.b64encode(f"{user}:{password}".encode())


async def dial(url: SplitResult, guard: Guard, settings: Settings) -> Wire:
    """An https URL stands for any tunnel."""
    host, port = url.hostname or "", url.port or 80
    if proxy := proxy_for(url.geturl(), settings):
        await guard.check_for_proxy(host, port)
        return await _through(proxy, url, settings)
    addresses = (await guard.addresses(host, port))[:MOST_ADDRESSES]
    for address in addresses:
        seconds = _SECONDS if address == addresses[-1] else SECONDS_BEFORE_NEXT_ADDRESS
        with contextlib.suppress(OSError):
            async with asyncio.timeout(seconds):
                return Wire(*await asyncio.open_connection(str(address), port))
    raise Unreachable(
        say("could not connect to {}", link(host)), say("try again later, or use another source")
    )


async def _through(proxy: str, url: SplitResult, settings: Settings) -> Wire:
    try:
        via = urlsplit(proxy)
        port = via.port or _PROXY_PORTS[via.scheme]
    except (KeyError, ValueError):
        raise unknown_proxy() from None
    login = (unquote(via.username), unquote(via.password or "")) if via.username else None
    headers = [b"Proxy-Authorization: " + basic(*login)] if login else []
    try:
        async with asyncio.timeout(_SECONDS):
            tls = trusting(settings) if via.scheme == "https" else None
            line = Wire(*await asyncio.open_connection(via.hostname, port, ssl=tls))
            with _closed_on_failure(line):
                if via.scheme.startswith("socks"):
                    await _socks(line, url, login)
                elif url.scheme == "https":
                    await _connect(line, url, headers)
                else:
                    return line._replace(proxy_headers=headers)
                return line
    except BROKEN:
        raise proxy_failed(url.hostname or "") from None


@contextlib.contextmanager
def _closed_on_failure(line: Wire) -> Iterator[None]:
    try:
        yield
    except BaseException:
        line.writer.transport.abort()
        raise


async def _connect(line: Wire, url: SplitResult, headers: list[bytes]) -> None:
    target = url.netloc.encode()
    request = [b"CONNECT %b HTTP/1.1" % target, b"Host: " + target, *headers]
    line.writer.write(b"\r\n".join([*request, b"", b""]))
    if (await line.reader.readuntil(b"\r\n\r\n"))[9:10] != b"2":
        raise ConnectionRefusedError


async def _socks(line: Wire, url: SplitResult, login: tuple[str, str] | None) -> None:
    """RFC 1928, with the password exchange of RFC 1929."""

    async def exchange(message: bytes, agreed: int = 0) -> None:
        line.writer.write(message)
        if (await line.reader.readexactly(2))[1] != agreed:
            raise ConnectionRefusedError

    def counted(text: str) -> bytes:
        return bytes([len(text.encode())]) + text.encode()

    method = 2 if login else 0
    await exchange(bytes([5, 1, method]), method)
    if login:
        await exchange(b"\x01" + b"".join(map(counted, login)))
    await exchange(b"\x05\x01\x00\x03" + counted(url.hostname or "") + (url.port or 80).to_bytes(2))
    kind = (await line.reader.readexactly(2))[1]
    bound = {1: 4, 4: 16}.get(kind) or (await line.reader.readexactly(1))[0]
    await line.reader.readexactly(bound + 2)
