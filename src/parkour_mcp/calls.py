"""The life of one tool call: its deadline, the step that it is at, and side look-ups."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TypeVar

from parkour_mcp.envelope import Front, Safe, say
from parkour_mcp.errors import ParkourError, UnexpectedShape, Unreachable

T = TypeVar("T")
Progress = Callable[[float, str], Awaitable[None]]
"""Told the seconds spent so far and the current step."""

DEADLINE = 60.0
SIDE_DEADLINE = 6.0
_HEARTBEAT = 1.0


@dataclass
class _Call:
    timeout: asyncio.Timeout
    steps: list[Safe] = field(default_factory=lambda: [say("working")])


_current: ContextVar[_Call | None] = ContextVar("call", default=None)
_remarks: ContextVar[list[Front]] = ContextVar("remarks")


@contextmanager
def remarks() -> Iterator[list[Front]]:
    """Collects what is said of this call alone, and so must not be cached with a document."""
    token = _remarks.set([])
    try:
        yield _remarks.get()
    finally:
        _remarks.reset(token)


def remark(front: Front) -> None:
    _remarks.get([]).append(front)


@contextmanager
def step(doing: Safe) -> Iterator[None]:
    """Name what is going on, for progress reports and for the error if time runs out."""
    call = _current.get()
    steps = call.steps if call else []
    steps.append(doing)
    try:
        yield
    finally:
        if not (call and call.timeout.expired()):  # else the deadline's error will name this step
            steps.remove(doing)


def time_left() -> float:
    call = _current.get()
    ends = call.timeout.when() if call else None
    return DEADLINE if ends is None else ends - asyncio.get_running_loop().time()


def extend_deadline(seconds: float) -> None:
    """For work that the user asked for and that cannot fit, such as a browser download."""
    if (call := _current.get()) and (ends := call.timeout.when()) and not call.timeout.expired():
        call.timeout.reschedule(ends + seconds)


async def within_deadline(work: Awaitable[T], seconds: float, progress: Progress | None) -> T:
    call = _Call(asyncio.timeout(seconds))
    token = _current.set(call)
    heartbeat = asyncio.create_task(_report(call, progress)) if progress else None
    try:
        async with call.timeout:
            return await work
    except TimeoutError:
        raise Unreachable(
            say("timed out after {} s while {}", round(seconds), call.steps[-1]),
            say("try again later, or use another source"),
        ) from None
    finally:
        _current.reset(token)
        if heartbeat:
            heartbeat.cancel()


async def optional(lookup: Awaitable[T], seconds: float = SIDE_DEADLINE) -> T | None:
    """A side look-up's result, or None if it fails or is slow. Report None as "not checked"."""
    try:
        async with asyncio.timeout(min(seconds, time_left() - 1)):
            return await lookup
    except UnexpectedShape as error:
        remark(Front(info=error.cause))
        return None
    except (ParkourError, TimeoutError):
        return None


async def _report(call: _Call, progress: Progress) -> None:
    spent = 0.0
    while True:
        await asyncio.sleep(_HEARTBEAT)
        spent += _HEARTBEAT
        await progress(spent, str(call.steps[-1]))
