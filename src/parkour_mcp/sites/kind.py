"""What a kind of index declares, and what it is given to work with."""

from __future__ import annotations

import re
import sys
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

from parkour_mcp.document import Payload
from parkour_mcp.envelope import Safe
from parkour_mcp.net.urls import resolve

_BYTES_A_POINTER = 200
HOME = ("home", "start", "top")
"""The values of `rel` that name the front page."""


class IndexEntry(NamedTuple):
    """One thing that an index says about a page, or about a place in it."""

    url: str
    title: str = ""
    text: str = ""
    term: str = ""
    """The name or the index term that is explained there."""
    words: str = ""
    """Words or stems that are somewhere on the page."""


class Pointer(NamedTuple):
    """A page's link, style sheet or script."""

    url: str
    label: str = ""
    rel: str = ""


@dataclass(frozen=True)
class Start:
    """The page that the caller named. Its markup shows what made the site, and its root."""

    url: str
    source: str = ""
    pointers: Sequence[Pointer] = ()

    @cached_property
    def weight(self) -> int:
        pointed = sum(len(each.url) + len(each.label) + _BYTES_A_POINTER for each in self.pointers)
        return sys.getsizeof(self.source) + pointed

    def stated(self, pattern: str) -> str | None:
        """The address that the pattern's one group finds in the source."""
        found = re.search(pattern, self.source)
        return found and resolve(self.url, found[1] or ".")

    def folder_with(self, file: str) -> str | None:
        """The folder in which the page finds a file whose path matches this pattern."""
        found = (re.match(rf"([^?#]*/)(?:{file})", each.url) for each in self.pointers)
        return next((each[1] for each in found if each), None)


class Survey(Protocol):
    """The requests that may be made to find an index. Addresses are relative to `root`."""

    start: Start
    root: str
    bound: str

    async def every(self, *addresses: str) -> list[Payload]:
        """Those that are there, fetched side by side."""

    async def first(self, *addresses: str, html: bool = True) -> list[Payload]:
        """The first that is there, if any. Many sites answer any address with an HTML page."""

    async def front_page(self) -> list[Payload]: ...

    async def pointers(self, page: Payload) -> Sequence[Pointer]: ...


@dataclass(frozen=True)
class IndexKind:
    name: Safe
    gather: Callable[[Survey], Awaitable[list[Payload]]]
    entries: Callable[[Sequence[Payload], Start], Iterable[IndexEntry]]
    """Runs in a worker, on what `gather` gave."""
    root: Callable[[Start], str | None] | None = None
    """For a generator's own index: the front page's address, if that generator made the page."""
    gather_names: Callable[[Survey, str], Awaitable[list[Payload]]] | None = None
    """For an index that keeps its names in a file for each initial. It is given a few."""
