"""What the client must know about a service: its name, its pace and its credentials."""

from __future__ import annotations

import asyncio
import math
from collections import deque
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from parkour_mcp.calls import remark, step, time_left
from parkour_mcp.clock import Clock
from parkour_mcp.envelope import Front, Safe, Value, say
from parkour_mcp.errors import ParkourError, RateLimited

MAX_COOL_DOWN = 3600.0
_MINUTE = 60.0
_TO_ANSWER = 5.0  # seconds that a request needs once its turn has come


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
    per_minute: int | None = None
    """A limit so low that a call which waits for it says so."""
    throttles_with: tuple[int, ...] = (429,)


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
        self._starts: dict[Safe, deque[float]] = {}
        self._closed_until: dict[Safe, float] = {}

    async def turn(self, service: Service) -> None:
        self._check_open(service)
        if not service.interval:
            return
        with step(say("waiting for a turn at {}", service.name)):
            async with self._queues.setdefault(service.name, asyncio.Lock()):
                starts = self._starts.setdefault(service.name, deque())
                if (wait := _wait(service, starts, self._clock.monotonic())) > 0:
                    _announce(service, wait)
                    await self._clock.sleep(wait)
                self._check_open(service)
                starts.append(self._clock.monotonic())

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


def _wait(service: Service, starts: deque[float], now: float) -> float:
    """Half of a minute's requests go at once. The rest are spread, so that none waits a minute."""
    while starts and starts[0] <= now - _MINUTE:
        starts.popleft()
    if not starts:
        return 0
    most = service.per_minute or math.inf
    interval = _MINUTE / most if len(starts) >= most / 2 else service.interval
    ready = max(starts[-1] + interval, starts[0] + _MINUTE if len(starts) >= most else now)
    return ready - now


def _announce(service: Service, wait: float) -> None:
    if not service.per_minute or wait < 1:
        return
    rule = say("{} allows {} requests a minute", service.name, service.per_minute)
    if wait > time_left() - _TO_ANSWER:  # no HttpError, after which its plain page would be read
        raise ParkourError(rule, _try_again(service, wait))
    remark(Front(info=_advised(service, say("this call waited, because {}", rule))))


def _rate_limited(service: Service, seconds: float) -> RateLimited:
    cause = say("{} is rate-limiting requests", service.name)
    return RateLimited(cause, _try_again(service, seconds))


def _try_again(service: Service, seconds: float) -> Safe:
    return _advised(service, say("try again in {} s", max(1, math.ceil(seconds))))


def _advised(service: Service, words: Safe) -> Safe:
    return say("{}; {}", words, service.limit_hint) if service.limit_hint else words
