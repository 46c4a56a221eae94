"""Connections: direct ones go to the checked address, the rest through the user's proxy."""

from __future__ import annotations

import asyncio
import ssl
from functools import cached_property
from urllib.parse import urlsplit
from urllib.request import proxy_bypass_environment  # type: ignore[attr-defined]

import httpx2

from parkour_mcp.envelope import link, say
from parkour_mcp.errors import NotConfigured, Unreachable
from parkour_mcp.net.guard import Guard
from parkour_mcp.net.tls import trusting
from parkour_mcp.net.urls import port_of
from parkour_mcp.settings import Settings

Transport = httpx2.AsyncBaseTransport

_LIMITS = httpx2.Limits(max_connections=64, max_keepalive_connections=16)


def proxy_for(url: str, settings: Settings) -> str | None:
    parts, proxies = urlsplit(url), settings.proxies
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    hosts = (parts.hostname or "", parts.netloc.rpartition("@")[2])
    if not proxy or any(proxy_bypass_environment(host, proxies) for host in hosts):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def proxy_failed(host: str) -> Unreachable:
    hint = say("the user should check HTTPS_PROXY and NO_PROXY")
    return Unreachable(say("the proxy would not connect to {}", link(host)), hint)


def unknown_proxy() -> NotConfigured:
    return NotConfigured(
        say("the proxy setting is not an http, https or socks5 URL"),
        say("the user should correct HTTPS_PROXY, HTTP_PROXY or ALL_PROXY"),
    )


class GuardedTransport(Transport):
    def __init__(self, settings: Settings, guard: Guard) -> None:
        self._settings = settings
        self._guard = guard
        self._pools: dict[str | None, Transport] = {}

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        proxy = proxy_for(str(request.url), self._settings)
        if proxy:
            host = request.url.raw_host.decode("ascii")
            await self._guard.check_for_proxy(host, port_of(str(request.url)))
        if proxy not in self._pools:
            self._pools[proxy] = self._new_pool(proxy)
        return await self._pools[proxy].handle_async_request(request)

    async def aclose(self) -> None:
        await asyncio.gather(*(pool.aclose() for pool in self._pools.values()))

    def _new_pool(self, proxy: str | None) -> Transport:
        """HTTP/1.1 only: httpcore2 never tells an HTTP/2 server that a download was given up."""
        from parkour_mcp.net.dialling import DirectTransport  # httpcore2 is slow to load

        if not proxy:
            return DirectTransport(self._guard, self._tls, _LIMITS)
        try:
            return httpx2.AsyncHTTPTransport(self._tls, limits=_LIMITS, proxy=proxy)
        except (ValueError, httpx2.InvalidURL):
            raise unknown_proxy() from None

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        return trusting(self._settings)
