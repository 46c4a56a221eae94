"""A bound on the requests that one piece of work may send, and on where they may go."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from urllib.parse import urlsplit

from parkour_mcp.envelope import say
from parkour_mcp.errors import Refused
from parkour_mcp.net.urls import host_of


@dataclass
class Allowance:
    """Every request counts: each hop of a redirect, and each retry."""

    most: int
    site: str | None = None
    """Once set, the `site_of` every request must be this."""
    spent: int = 0

    @property
    def left(self) -> int:
        return self.most - self.spent


_current: ContextVar[Allowance | None] = ContextVar("allowance", default=None)


@contextmanager
def allowing(most: int) -> Iterator[Allowance]:
    """Holds for this task and for those that it starts."""
    allowance = Allowance(most)
    token = _current.set(allowance)
    try:
        yield allowance
    finally:
        _current.reset(token)


def spend(url: str) -> None:
    """Called before each request."""
    if (allowance := _current.get()) is None:
        return
    if allowance.site not in (None, site_of(url)):
        raise Refused(say("it leads to another site"), say("read it alone"))
    if allowance.left <= 0:
        raise Refused(say("the {} requests are used up", allowance.most), say("read it alone"))
    allowance.spent += 1


def site_of(url: str) -> str:
    """The host, with or without `www.`, and an unusual port."""
    port = urlsplit(url).port
    return host_of(url).removeprefix("www.") + ("" if port in (None, 80, 443) else f":{port}")
