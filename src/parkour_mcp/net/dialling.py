"""Direct connections: each goes to an address that the guard has checked, with no second look-up.

httpx2's own transport has no way to choose how it dials, so this one drives httpcore2's pool.
"""

from __future__ import annotations

import ssl
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import contextmanager

import httpcore2
import httpx2

from parkour_mcp.net.guard import MOST_ADDRESSES, SECONDS_BEFORE_NEXT_ADDRESS, Guard

_FAULTS: dict[type[Exception], type[httpx2.TransportError]] = {
    httpcore2.TimeoutException: httpx2.TimeoutException,
    httpcore2.ConnectError: httpx2.ConnectError,
    httpcore2.NetworkError: httpx2.NetworkError,
    httpcore2.ProtocolError: httpx2.ProtocolError,
}


class DirectTransport(httpx2.AsyncBaseTransport):
    def __init__(self, guard: Guard, tls: ssl.SSLContext, limits: httpx2.Limits) -> None:
        self._pool = httpcore2.AsyncConnectionPool(
            ssl_context=tls,
            max_connections=limits.max_connections,
            max_keepalive_connections=limits.max_keepalive_connections,
            keepalive_expiry=limits.keepalive_expiry,
            network_backend=_GuardedBackend(guard),
        )

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        url = request.url
        with _as_httpx_faults():
            reply = await self._pool.handle_async_request(
                httpcore2.Request(
                    request.method,
                    httpcore2.URL(
                        scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path
                    ),
                    headers=request.headers.raw,
                    content=request.content,
                    extensions=request.extensions,
                )
            )
        return httpx2.Response(reply.status, headers=reply.headers, stream=_Incoming(reply))

    async def aclose(self) -> None:
        await self._pool.aclose()


class _Incoming(httpx2.AsyncByteStream):
    def __init__(self, reply: httpcore2.Response) -> None:
        self._reply = reply

    async def __aiter__(self) -> AsyncIterator[bytes]:
        with _as_httpx_faults():
            async for chunk in self._reply.aiter_stream():
                yield chunk

    async def aclose(self) -> None:
        await self._reply.aclose()


@contextmanager
def _as_httpx_faults() -> Iterator[None]:
    try:
        yield
    except tuple(_FAULTS) as error:
        fault = next(ours for theirs, ours in _FAULTS.items() if isinstance(error, theirs))
        raise fault(str(error)) from error


class _GuardedBackend(httpcore2.AnyIOBackend):
    def __init__(self, guard: Guard) -> None:
        self._guard = guard

    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[httpcore2.SOCKET_OPTION] | None = None,
    ) -> httpcore2.AsyncNetworkStream:
        *first, last = await self._guard.addresses(host, port)
        for address in first[: MOST_ADDRESSES - 1]:
            try:
                return await super().connect_tcp(str(address), port, SECONDS_BEFORE_NEXT_ADDRESS)
            except (httpcore2.ConnectError, httpcore2.ConnectTimeout):
                continue
        return await super().connect_tcp(str(last), port, timeout)
