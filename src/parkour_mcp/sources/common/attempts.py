"""Parts of an answer that may fail without failing the rest. The error is kept, to be named."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable
from typing import TypeVar

from parkour_mcp.calls import time_left
from parkour_mcp.envelope import Safe, say
from parkour_mcp.errors import ParkourError, Unreachable

T = TypeVar("T")


async def attempt(work: Awaitable[T]) -> T | ParkourError:
    try:
        return await work
    except ParkourError as error:
        return error


async def attempt_in_time(work: Awaitable[T], share: float = 1 / 3) -> T | ParkourError:
    """Gives up while the call still has time to answer without it."""
    return await attempt_within(work, time_left() * share)


async def attempt_within(
    work: Awaitable[T], seconds: float, service: Safe | None = None
) -> T | ParkourError:
    try:
        async with asyncio.timeout(seconds):
            return await attempt(work)
    except TimeoutError:
        named = service and say("timed out waiting for {}", service)
        return Unreachable(named or say("the service took too long"), say("try again later"))
