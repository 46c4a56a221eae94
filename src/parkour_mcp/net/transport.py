"""Connections: direct ones go to the checked address, the rest through the user's proxy."""

from __future__ import annotations

import asyncio
import ssl
from functools import cached_property
from urllib.parse import urlsplit
from urllib.request import proxy_bypass_environment  # type: ignore[attr-defined]

import httpx2

from parkour_mcp.envelope import say
from parkour_mcp.errors import NotConfigured
from parkour_mcp.net.guard import Guard
from parkour_mcp.settings import Settings

Transport = httpx2.AsyncBaseTransport


def proxy_for(url: str, settings: Settings) -> str | None:
    parts, proxies = urlsplit(url), settings.proxies
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    hosts = (parts.hostname or "", parts.netloc.rpartition("@")[2])
    if not proxy or any(proxy_bypass_environment(host, proxies) for host in hosts):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


class GuardedTransport(Transport):
    def __init__(self, settings: Settings, guard: Guard) -> None:
        self._settings = settings
        self._guard = guard
        self._pools: dict[str | None, httpx2.AsyncHTTPTransport] = {}

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        proxy = proxy_for(str(request.url), self._settings)
        if proxy:
            await self._guard.check_for_proxy(request.url.raw_host.decode("ascii"))
        if proxy not in self._pools:
            self._pools[proxy] = self._new_pool(proxy)
        return await self._pools[proxy].handle_async_request(request)

    async def aclose(self) -> None:
        await asyncio.gather(*(pool.aclose() for pool in self._pools.values()))

    def _new_pool(self, proxy: str | None) -> httpx2.AsyncHTTPTransport:
        from parkour_mcp.net.dialling import GuardedBackend  # httpcore2 is slow to load

        limits = httpx2.Limits(max_connections=64, max_keepalive_connections=16)
        try:
            pool = httpx2.AsyncHTTPTransport(self._tls, http2=True, limits=limits, proxy=proxy)
        except (ValueError, httpx2.InvalidURL):
            raise NotConfigured(
                say("the proxy setting is not an http, https or socks5 URL"),
                say("the user should correct HTTPS_PROXY, HTTP_PROXY or ALL_PROXY"),
            ) from None
        if not proxy:  # httpx2 has no public way to choose the backend
            pool._pool._network_backend = GuardedBackend(self._guard)
        return pool

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        file, folder = self._settings.text("SSL_CERT_FILE"), self._settings.text("SSL_CERT_DIR")
        if not (file or folder):
            return httpx2.create_ssl_context(trust_env=False)
        try:
            return ssl.create_default_context(cafile=file, capath=folder)
        except OSError:
            raise NotConfigured(
                say("the certificates in SSL_CERT_FILE or SSL_CERT_DIR cannot be loaded"),
                say("the user should correct or unset that variable"),
            ) from None
