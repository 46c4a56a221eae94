"""What the client must know about a service: its name, its pace and its credentials."""

from __future__ import annotations

import asyncio
import math
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from parkour_mcp.calls import step, time_left
from parkour_mcp.clock import Clock
from parkour_mcp.envelope import Safe, Value, say
from parkour_mcp.errors import RateLimited

MAX_COOL_DOWN = 3600.0


@dataclass(frozen=True)
class Service:
    """Requests that share a pace and a cool-down. The name tells services apart."""

    name: Safe
    interval: float = 0.0
    """The least number of seconds between the starts of two requests."""
    cool_down: float = 30.0
    """How long to stay away after a 429 that does not say."""
    limit_hint: Value | None = None
    """What the user can do about a rate limit, besides waiting."""
    wants_contact: bool = False
    """Whether MCP_CONTACT_EMAIL goes into the User-Agent."""


@dataclass(frozen=True)
class Credential:
    """A header that is sent over https to these hosts and to no others, whatever redirects say."""

    hosts: tuple[str, ...]
    value: str = field(repr=False)
    header: str = "Authorization"

    def applies_to(self, url: str) -> bool:
        parts = urlsplit(url)
        return parts.scheme == "https" and parts.hostname in self.hosts


class Pacer:
    """Queues the requests to each service, and stays away from one that said "too many"."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._queues: dict[Safe, asyncio.Lock] = {}
        self._last: dict[Safe, float] = {}
        self._closed_until: dict[Safe, float] = {}

    async def turn(self, service: Service) -> None:
        self._check_open(service)
        if not service.interval:
            return
        with step(say("waiting for a turn at {}", service.name)):
            async with self._queues.setdefault(service.name, asyncio.Lock()):
                ready = self._last.get(service.name, -math.inf) + service.interval
                if (wait := ready - self._clock.monotonic()) > 0:
                    await self._clock.sleep(wait)
                self._check_open(service)
                self._last[service.name] = self._clock.monotonic()

    def cool_down(self, service: Service, seconds: float | None = None) -> RateLimited:
        """Close the service for a while, and return the error that says so."""
        now = self._clock.monotonic()
        seconds = min(service.cool_down if seconds is None else seconds, MAX_COOL_DOWN)
        self._closed_until = {name: end for name, end in self._closed_until.items() if end > now}
        self._closed_until[service.name] = now + seconds
        return _rate_limited(service, seconds)

    async def pause(self, seconds: float) -> bool:
        """Wait before a retry, unless that would use up the call's time."""
        if seconds > time_left() / 2:
            return False
        await self._clock.sleep(seconds)
        return True

    def _check_open(self, service: Service) -> None:
        left = self._closed_until.get(service.name, -math.inf) - self._clock.monotonic()
        if left > 0:
            raise _rate_limited(service, left)


def _rate_limited(service: Service, seconds: float) -> RateLimited:
    wait = say("try again in {} s", max(1, math.ceil(seconds)))
    hint = say("{}; {}", wait, service.limit_hint) if service.limit_hint else wait
    return RateLimited(say("{} is rate-limiting requests", service.name), hint)
