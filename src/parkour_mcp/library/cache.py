"""A 2Q cache bounded in bytes, and the joining of concurrent loads."""

from __future__ import annotations

import asyncio
from collections import Counter
from collections.abc import Callable, Coroutine, Hashable, Iterable
from typing import Any, Generic, TypeVar

T = TypeVar("T")

CAPACITY = 128 << 20
_PROBATION_SHARE = 0.25


class TwoQueues(Generic[T]):
    """An entry is on probation until it is used again, so one-off reads evict each other.

    Entries grow as their indexes are built, so all are weighed again at each use of the cache.
    """

    def __init__(self, weigh: Callable[[T], int], capacity: int = CAPACITY) -> None:
        self._weigh = weigh
        self._capacity = capacity
        self._probation: dict[Hashable, T] = {}
        self._protected: dict[Hashable, T] = {}

    def get(self, key: Hashable) -> T | None:
        queue = self._probation if key in self._probation else self._protected
        if key not in queue:
            return None
        self._protected[key] = value = queue.pop(key)
        self._evict(spared=key)
        return value

    def values(self) -> list[T]:
        return [*self._probation.values(), *self._protected.values()]

    def put(self, key: Hashable, value: T) -> None:
        queue = self._protected if key in self._protected else self._probation
        queue.pop(key, None)
        queue[key] = value
        self._evict(spared=key)

    def _evict(self, spared: Hashable) -> None:
        """The entry in use stays however large it is, so that its follow-up calls find it."""
        on_probation = sum(map(self._weigh, self._probation.values()))
        protected = sum(map(self._weigh, self._protected.values()))
        while on_probation + protected > self._capacity:
            new, old = _oldest(self._probation, spared), _oldest(self._protected, spared)
            is_crowded = on_probation > self._capacity * _PROBATION_SHARE
            if new is not None and (old is None or is_crowded):
                on_probation -= self._weigh(self._probation.pop(new))
            elif old is not None:
                protected -= self._weigh(self._protected.pop(old))
            else:
                return


def _oldest(keys: Iterable[Hashable], spared: Hashable) -> Hashable | None:
    return next((key for key in keys if key != spared), None)


class Flights(Generic[T]):
    """Callers that want one thing at once share one load, which ends when the last one leaves."""

    def __init__(self) -> None:
        self._tasks: dict[Hashable, asyncio.Task[T]] = {}
        self._waiting: Counter[asyncio.Task[T]] = Counter()

    def __contains__(self, key: Hashable) -> bool:
        return key in self._tasks and not self._tasks[key].done()

    async def join(self, key: Hashable, load: Callable[[], Coroutine[Any, Any, T]]) -> T:
        if key not in self:
            self._tasks[key] = asyncio.create_task(load())
        task = self._tasks[key]
        self._waiting[task] += 1
        try:
            return await asyncio.shield(task)
        finally:
            self._waiting[task] -= 1
            if not self._waiting[task]:
                del self._waiting[task]
                task.cancel()
                if self._tasks.get(key) is task:
                    del self._tasks[key]
