"""Parsers run in child processes, so one that hangs or crashes costs one call."""

from __future__ import annotations

import asyncio
import contextlib
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterable
from typing import Any, ParamSpec, TypeVar, cast

from parkour_mcp.calls import step
from parkour_mcp.convert.archive.limits import ELSEWHERE
from parkour_mcp.convert.formats import convert
from parkour_mcp.document import Document, Payload
from parkour_mcp.envelope import say
from parkour_mcp.errors import ParkourError, Unreadable

P = ParamSpec("P")
T = TypeVar("T")

# How many jobs of at least so many bytes run at once. Each size leaves a place for smaller ones.
_PLACES = {4 << 20: 3, 256 << 10: 4, 0: 5}
MAX_IDLE = 2
_QUICK = 1 << 20  # bytes; such a job takes less time than a worker takes to start
_START_UP = 0.4  # seconds


def size_of(arguments: Iterable[object]) -> int:
    """The bytes that a job is given, which is all that is known of its cost beforehand."""
    contents = [each.body if isinstance(each, Payload) else each for each in arguments]
    nested = sum(size_of(each) for each in contents if isinstance(each, list | tuple))
    return nested + sum(len(each) for each in contents if isinstance(each, bytes | str))


class Worker:
    def __init__(self) -> None:
        # -P keeps the user's working directory off the import path.
        command = [sys.executable, "-P", "-m", "parkour_mcp.convert.worker"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def exchange(self, job: object) -> tuple[Any, bool]:
        """The job's result or error, and whether the worker is fit for another. Blocks."""
        requests, results = self.process.stdin, self.process.stdout
        assert requests and results
        try:
            pickle.dump(job, requests, pickle.HIGHEST_PROTOCOL)
            requests.flush()
            return cast(tuple[Any, bool], pickle.load(results))
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            return Unreadable(say("the parser crashed on this content"), ELSEWHERE), False

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        for pipe in (self.process.stdin, self.process.stdout):
            with contextlib.suppress(OSError):
                assert pipe
                pipe.close()


class Workers:
    def __init__(self, lent: list[Worker] | None = None) -> None:
        """Idle workers that are `lent` go back to that list, and outlive this pool."""
        self._idle = [] if lent is None else lent
        self._owns_idle = lent is None
        self._busy: dict[Worker, int] = {}
        """With the size of each one's job."""
        self._freed = asyncio.Event()
        self._places = {size: asyncio.Semaphore(count) for size, count in _PLACES.items()}
        self._is_closed = False
        self._stopping: set[asyncio.Future[None]] = set()

    def warm_up(self) -> None:
        """Start a worker now, so that it loads while something else is going on."""
        if not self._idle and not self._busy:
            self._idle.append(Worker())

    async def convert(self, payload: Payload) -> Document:
        document = await self.run(convert, payload)
        return document if document.original else document.with_original(payload)

    async def run(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Call a module-level function in a worker. Arguments and result must be picklable."""
        with step(say("converting the content")):
            async with contextlib.AsyncExitStack() as taken:
                for size, places in self._places.items():
                    if size_of(args) >= size:
                        await taken.enter_async_context(places)
                await self._wait_for_a_quick_job()
                result = await self._exchange((function, args, kwargs), size_of(args))
        if isinstance(result, ParkourError):
            raise result
        return cast(T, result)

    async def close(self) -> None:
        """Jobs that are running or waiting fail."""
        self._is_closed = True
        for worker in self._busy:
            self._retire(worker)
        while self._owns_idle and self._idle:
            self._retire(self._idle.pop())
        await asyncio.gather(*self._stopping)

    async def _wait_for_a_quick_job(self) -> None:
        """Or ten small pages would start workers for which there is no room afterwards."""
        with contextlib.suppress(TimeoutError):
            while not self._idle and len(self._busy) >= MAX_IDLE:
                if min(self._busy.values()) > _QUICK:
                    return
                self._freed.clear()
                async with asyncio.timeout(_START_UP):
                    await self._freed.wait()

    async def _exchange(self, job: object, size: int) -> object:
        if self._is_closed:
            return Unreadable(say("the server is shutting down"), say("try again"))
        while self._idle and self._idle[-1].process.poll() is not None:
            self._retire(self._idle.pop())
        worker = self._idle.pop() if self._idle else Worker()
        reusable = False
        self._busy[worker] = size
        try:
            result, reusable = await asyncio.to_thread(worker.exchange, job)
            return result
        finally:
            del self._busy[worker]
            self._freed.set()
            if reusable and len(self._idle) < MAX_IDLE:
                self._idle.append(worker)
            else:
                self._retire(worker)

    def _retire(self, worker: Worker) -> None:
        worker.process.kill()
        stopping = asyncio.get_running_loop().run_in_executor(None, worker.stop)
        self._stopping.add(stopping)
        stopping.add_done_callback(self._stopping.discard)
