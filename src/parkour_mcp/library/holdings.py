"""What the library keeps in memory, and when that is loaded again."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from parkour_mcp.clock import Clock
from parkour_mcp.document.indexed import Indexed
from parkour_mcp.envelope import Front, say
from parkour_mcp.errors import BadReply, HttpError, ParkourError, Unreachable
from parkour_mcp.library.cache import Flights, TwoQueues
from parkour_mcp.library.need import Need
from parkour_mcp.net.browser import Job
from parkour_mcp.sources.base import Citable, Handover
from parkour_mcp.trace import trace

FRESH_SECONDS = 600
_MENTION_AGE = 60
_HANDOVER_WEIGHT = 20_000


class Keepable(Protocol):
    @property
    def url(self) -> str: ...

    @property
    def weight(self) -> int:
        """Bytes of memory."""


K = TypeVar("K", bound=Keepable)


@dataclass(frozen=True)
class Holding:
    """What one load gave."""

    content: Indexed | Handover
    url: str
    from_source: bool = False
    citable: Citable | None = None
    validators: Mapping[str, str] = field(default_factory=dict)
    front: Front = field(default_factory=Front)
    """About how it was loaded."""
    focus: str = ""
    """The fragment that a redirect added."""
    job: Job | None = None
    elements: Sequence[str] = ()
    screenshot: bytes = b""

    @property
    def weight(self) -> int:
        content = self.content.weight if isinstance(self.content, Indexed) else _HANDOVER_WEIGHT
        return content + sum(map(len, self.elements)) + len(self.screenshot)


class Kept(NamedTuple, Generic[K]):
    holding: K
    was_cached: bool
    front: Front
    """Its age, and why it was not loaded again."""


Served = Kept[Holding]
Load = Callable[[K | None], Awaitable[K]]
"""Given the stale holding, if there is one."""


class Holdings:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._cache: TwoQueues[tuple[Any, float]] = TwoQueues(lambda kept: kept[0].weight)
        self._flights: Flights[Any] = Flights()

    def of_type(self, wanted: type[K]) -> Iterator[K]:
        """The newest first. Listing is no use of them, and keeps none from eviction."""
        loaded = sorted(self._cache.values(), key=lambda kept: -kept[1])
        return (holding for holding, _ in loaded if isinstance(holding, wanted))

    async def get(self, key: Hashable, need: Need, load: Load[K]) -> Kept[K]:
        known, loaded_at = self._cache.get(key) or (None, 0.0)
        age = self._clock.monotonic() - loaded_at
        usable = None if need.refresh else known
        if usable and (age < FRESH_SECONDS or need.keeps_positions):
            trace("cache", result="hit", url=usable.url, age=round(age))
            return Kept(usable, True, _age(age))
        trace("cache", result="stale" if usable else "miss")

        async def load_and_keep() -> K:
            holding = await load(usable)
            self._cache.put(key, (holding, self._clock.monotonic()))
            return holding

        try:
            return Kept(await self._flights.join(key, load_and_keep), False, Front())
        except ParkourError as error:
            if usable is None or not is_outage(error):
                raise
            unchecked = Front(warning=say("not checked for changes: {}", error.cause))
            return Kept(usable, True, _age(age) + unchecked)


def is_outage(error: ParkourError) -> bool:
    """Whether the service failed, as opposed to saying that the thing does not exist."""
    if isinstance(error, HttpError):
        return error.status not in (404, 410)
    return isinstance(error, Unreachable | BadReply)


def _age(seconds: float) -> Front:
    if seconds <= _MENTION_AGE:
        return Front()
    return Front(cached=say("{} min ago; refresh=true reloads it", round(seconds / 60)))
