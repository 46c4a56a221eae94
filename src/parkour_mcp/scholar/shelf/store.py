"""The SQLite file that holds every shelf."""

from __future__ import annotations

import asyncio
import sqlite3
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from parkour_mcp.calls import step
from parkour_mcp.envelope import Safe, echo, say
from parkour_mcp.errors import ParkourError
from parkour_mcp.scholar.shelf.schema import APPLICATION_ID, VERSION, upgrade

T = TypeVar("T")
Job = Callable[[sqlite3.Connection], T]

_BUSY = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)
_UNWRITABLE = (
    *(sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM),
    *(sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR),
)


class StoreError(ParkourError):
    """The store cannot be used. It has been left as it was."""


class Store:
    """Each job is one transaction, in a thread, and is on disk by the time it returns."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self._memory: sqlite3.Connection | None = None
        self._is_sound = False
        # One thread at most waits for another process, so that the parsers' threads stay free.
        self._turn = asyncio.Lock()

    async def run(self, job: Job[T], patience: float, *, write: bool, create: bool = False) -> T:
        """Without `create`, a store that does not exist is empty and stays off the disk."""
        loop = asyncio.get_running_loop()
        ends = loop.time() + patience
        with step(say("waiting for the shelf")):
            try:
                async with asyncio.timeout_at(ends):
                    await self._turn.acquire()
            except TimeoutError:
                raise _locked() from None
            wait = max(ends - loop.time(), 0.1)
            running = loop.run_in_executor(None, self._run, job, wait, write, create)
            running.add_done_callback(self._finished)
            return await asyncio.shield(running)

    async def close(self) -> None:
        async with self._turn:
            if self._memory:
                self._memory.close()

    def _finished(self, running: asyncio.Future[T]) -> None:
        """A thread cannot be cancelled, so the turn ends with it and not with the call."""
        self._turn.release()
        if not running.cancelled():
            running.exception()  # or asyncio logs it when the caller has gone

    def _run(self, job: Job[T], wait: float, write: bool, create: bool) -> T:
        try:
            if self.path is None:
                self._memory = self._memory or _connect(":memory:", wait)
                return self._transact(self._memory, job, write)
            if create:
                self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
            elif not self.path.exists() or not self.path.stat().st_size:
                return self._on_a_copy(None, job)
            with closing(_connect(self.path, wait)) as connection:
                return self._on_disk(connection, job, write)
        except (sqlite3.Error, OSError) as error:
            raise self._explain(error) from None

    def _on_disk(self, connection: sqlite3.Connection, job: Job[T], write: bool) -> T:
        if write or _ask(connection, "PRAGMA user_version") >= VERSION:
            return self._transact(connection, job, write)
        try:
            return self._transact(connection, job, write=True)
        except sqlite3.Error as error:  # an older file that cannot be upgraded can still be read
            if _code(error) not in _UNWRITABLE:
                raise
            return self._on_a_copy(connection, job)

    def _on_a_copy(self, original: sqlite3.Connection | None, job: Job[T]) -> T:
        with closing(_connect(":memory:", 0)) as copy:
            if original:
                original.backup(copy)
            return self._transact(copy, job, write=True)

    def _transact(self, connection: sqlite3.Connection, job: Job[T], write: bool) -> T:
        connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        with connection:
            self._prepare(connection)
            return job(connection)

    def _prepare(self, connection: sqlite3.Connection) -> None:
        ask = partial(_ask, connection)
        owner, version = ask("PRAGMA application_id"), ask("PRAGMA user_version")
        if (owner, version, ask("SELECT count(*) FROM sqlite_master")) == (0, 0, 0):
            return upgrade(connection, 0)
        if owner == APPLICATION_ID and version > VERSION:
            cause = say("the shelf's store {} was written by a newer Parkour", self._place)
            raise StoreError(cause, say("the user should upgrade Parkour; nothing was changed"))
        # Writing to a damaged file would spoil what could still be recovered from it.
        if owner != APPLICATION_ID or not (self._is_sound or ask("PRAGMA quick_check(1)") == "ok"):
            raise sqlite3.DatabaseError
        self._is_sound = True
        return upgrade(connection, version) if version < VERSION else None

    def _explain(self, error: Exception) -> StoreError:
        code = _code(error)
        if code in _BUSY:
            return _locked()
        if code in _UNWRITABLE or isinstance(error, OSError):
            return StoreError(
                say("the shelf's store {} cannot be opened or written", self._place),
                say("the user should check permissions and free space, or set PARKOUR_DATA_DIR"),
            )
        self._is_sound = False
        return StoreError(
            say("the shelf's store {} is damaged and was left untouched", self._place),
            say("the user should restore it or move it aside, or set PARKOUR_DATA_DIR"),
        )

    @property
    def _place(self) -> Safe:
        return echo(str(self.path))


class Nowhere(Store):
    """For a user without a home folder."""

    def __init__(self) -> None:
        super().__init__(None)

    async def run(self, job: Job[T], patience: float, *, write: bool, create: bool = False) -> T:
        raise StoreError(
            say("no shelf is kept, because the user has no home folder"),
            say("the user should set PARKOUR_DATA_DIR, or PARKOUR_SHELF=:memory:"),
        )


def _locked() -> StoreError:
    return StoreError(
        say("the shelf's store is locked by other work"), say("try again in a moment")
    )


def _connect(place: Path | str, wait: float) -> sqlite3.Connection:
    connection = sqlite3.connect(place, timeout=wait, isolation_level=None, check_same_thread=False)
    connection.execute("PRAGMA foreign_keys = ON")
    return connection


def _ask(connection: sqlite3.Connection, query: str) -> Any:
    return connection.execute(query).fetchone()[0]


def _code(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
