"""Standard input and output, read and written by the event loop itself.

The SDK's own streams go to a thread three times for each call, which takes as long as an answer
from the cache. They still serve where the loop cannot wait: on Windows, a terminal or a file.
"""

from __future__ import annotations

import os
import stat
from collections.abc import AsyncIterator
from typing import Any

import anyio

_CHUNK = 1 << 16


class _Requests(anyio.AsyncFile[str]):
    async def __aiter__(self) -> AsyncIterator[str]:
        line = bytearray()
        while chunk := await self._receive():
            *ends, start = chunk.split(b"\n")
            for end in ends:
                yield (line + end).decode("utf-8", "replace")
                line.clear()
            line += start
        if line:
            yield line.decode("utf-8", "replace")

    async def _receive(self) -> bytes:
        await anyio.wait_readable(self.wrapped)
        return os.read(self.wrapped.fileno(), _CHUNK)


class _Replies(anyio.AsyncFile[str]):
    async def write(self, b: Any) -> int:
        rest = memoryview(b.encode("utf-8"))
        while rest:
            try:
                rest = rest[os.write(self.wrapped.fileno(), rest) :]
            except BlockingIOError:
                await anyio.wait_writable(self.wrapped)
        return len(b)

    async def flush(self) -> None:
        """Nothing is buffered."""


def take_over() -> tuple[anyio.AsyncFile[str] | None, anyio.AsyncFile[str] | None]:
    """The arguments for `stdio_server`. Libraries and children no longer reach the client."""
    if not _can_wait():
        return None, None
    requests, replies = os.dup(0), os.dup(1)
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    os.set_blocking(replies, False)
    return (
        _Requests(os.fdopen(requests, encoding="utf-8", closefd=False)),
        _Replies(os.fdopen(replies, "w", encoding="utf-8", closefd=False)),
    )


def _can_wait() -> bool:
    try:
        # A log that shared the output would stop blocking along with it.
        return os.name == "posix" and _is_pipe(0) and _is_pipe(1) and not os.path.sameopenfile(1, 2)
    except OSError:
        return False


def _is_pipe(descriptor: int) -> bool:
    mode = os.fstat(descriptor).st_mode
    return stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode)  # Node gives its children sockets
