"""Finding a shelf by its name, and working on it."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from parkour_mcp.envelope import Safe, say
from parkour_mcp.scholar.shelf.rows import Counts, Rows
from parkour_mcp.scholar.shelf.store import Nowhere, Store
from parkour_mcp.settings import Settings

T = TypeVar("T")

TOOL = "research_shelf"
MEMORY = ":memory:"
FILE_NAME = "shelf.sqlite3"


@dataclass(frozen=True)
class Shelf:
    """A job that raises changes nothing. Each method may raise StoreError."""

    store: Store
    name: str
    patience: float = 10.0
    """How long to wait for another process."""

    async def read(self, job: Callable[[Rows], T]) -> T:
        return await self._run(job, write=False)

    async def change(self, job: Callable[[Rows], T]) -> T:
        """For a job that adds nothing, so that an absent store stays absent."""
        return await self._run(job, write=True)

    async def grow(self, job: Callable[[Rows], T]) -> T:
        return await self._run(job, write=True, create=True)

    async def _run(self, job: Callable[[Rows], T], write: bool, create: bool = False) -> T:
        return await self.store.run(
            lambda database: job(Rows(database, self.name)),
            self.patience,
            write=write,
            create=create,
        )


class Shelves:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._memory = Store(None)

    def open(self, name: str | None = None) -> Shelf:
        """A directory's shelf is named by its absolute path."""
        default = self._settings.text("PARKOUR_SHELF")
        name = (name or "").strip() or default or str(self._settings.working_dir)
        store = self._memory if MEMORY in (name, default) else self._disk
        if os.path.isabs(name) and "\0" not in name:
            name = os.path.normcase(os.path.realpath(name))
        return Shelf(store, name.encode("utf-8", "backslashreplace").decode())

    async def close(self) -> None:
        await self._memory.close()

    @cached_property
    def _disk(self) -> Store:
        folder = os.path.expanduser(self._settings.text("PARKOUR_DATA_DIR") or _data_folder())
        if folder.startswith("~"):
            return Nowhere()
        return Store(self._settings.working_dir / Path(folder, FILE_NAME))


def _data_folder() -> str:
    import platformdirs  # slow to load, and many sessions shelve nothing

    try:
        return platformdirs.user_data_dir("parkour", appauthor=False)
    except RuntimeError:  # some versions say so that there is no home, and others leave `~` in
        return "~"


def summary(counts: Counts) -> Safe:
    if counts.retracted:
        return say("{} tracked ({} confirmed, {} retracted)", *counts)
    return say("{} tracked ({} confirmed)", counts.tracked, counts.confirmed)
