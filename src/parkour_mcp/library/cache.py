"""A 2Q cache bounded in bytes, and the joining of concurrent loads."""

from __future__ import annotations

import asyncio
from collections import Counter, OrderedDict
from collections.abc import Callable, Coroutine, Hashable
from typing import Any, Generic, TypeVar

T = TypeVar("T")

CAPACITY = 128 << 20
_PROBATION_SHARE = 0.25


class TwoQueues(Generic[T]):
    """An entry is on probation until it is used again, so one-off reads evict each other."""

    def __init__(self, capacity: int = CAPACITY) -> None:
        self._capacity = capacity
        self._probation: OrderedDict[Hashable, tuple[T, int]] = OrderedDict()
        self._protected: OrderedDict[Hashable, tuple[T, int]] = OrderedDict()

    def get(self, key: Hashable) -> T | None:
        entry = self._probation.pop(key, None) or self._protected.pop(key, None)
        if entry is None:
            return None
        self._protected[key] = entry
        return entry[0]

    def values(self) -> list[T]:
        return [value for value, _ in (*self._probation.values(), *self._protected.values())]

    def put(self, key: Hashable, value: T, weight: int) -> None:
        """The entry just put is never evicted, so that its follow-up calls find it."""
        queue = self._protected if key in self._protected else self._probation
        queue[key] = (value, weight)
        queue.move_to_end(key)
        on_probation, protected = _weight(self._probation), _weight(self._protected)
        while on_probation + protected > self._capacity:
            new, old = _oldest(self._probation, key), _oldest(self._protected, key)
            if new is not None and (
                old is None or on_probation > self._capacity * _PROBATION_SHARE
            ):
                on_probation -= self._probation.pop(new)[1]
            elif old is not None:
                protected -= self._protected.pop(old)[1]
            else:
                return


def _weight(queue: OrderedDict[Hashable, tuple[T, int]]) -> int:
    return sum(weight for _, weight in queue.values())


def _oldest(queue: OrderedDict[Hashable, tuple[T, int]], spared: Hashable) -> Hashable | None:
    return next((key for key in queue if key != spared), None)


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
