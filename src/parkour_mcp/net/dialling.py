"""Opening a connection to an address that the guard has checked, with no second look-up."""

from __future__ import annotations

from collections.abc import Iterable

import httpcore2

from parkour_mcp.net.guard import Guard

_SECONDS_BEFORE_NEXT_ADDRESS = 3.0


class GuardedBackend(httpcore2.AnyIOBackend):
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
        *first, last = await self._guard.addresses(host)
        for address in first[:3]:
            try:
                return await super().connect_tcp(str(address), port, _SECONDS_BEFORE_NEXT_ADDRESS)
            except (httpcore2.ConnectError, httpcore2.ConnectTimeout):
                continue
        return await super().connect_tcp(str(last), port, timeout)
