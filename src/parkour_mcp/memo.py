"""A few recent results, each for a while."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Generic, TypeVar

from parkour_mcp.clock import Clock

T = TypeVar("T")


class Memo(Generic[T]):
    def __init__(self, clock: Clock, size: int = 256) -> None:
        self._clock = clock
        self._size = size
        self._kept: dict[Hashable, tuple[T, float]] = {}

    def get(self, key: Hashable) -> T | None:
        kept = self._kept.get(key)
        return kept[0] if kept and self._clock.monotonic() < kept[1] else None

    def forget(self, key: Hashable) -> None:
        self._kept.pop(key, None)

    def clear(self) -> None:
        self._kept.clear()

    def put(self, key: Hashable, value: T, seconds: float = 600) -> None:
        self._kept.pop(key, None)
        self._kept[key] = value, self._clock.monotonic() + seconds
        if len(self._kept) > self._size:
            del self._kept[next(iter(self._kept))]
