"""Wires settings, the client, the library and the sources into one toolbox."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from typing import Self

from parkour_mcp.calls import DEADLINE
from parkour_mcp.clock import Clock
from parkour_mcp.convert.workers import Worker, Workers
from parkour_mcp.library import Library
from parkour_mcp.net.browser import Browser
from parkour_mcp.net.client import Client
from parkour_mcp.net.guard import Guard
from parkour_mcp.net.private import Privacy
from parkour_mcp.net.transport import GuardedTransport, Transport
from parkour_mcp.scholar.matching import TitleIndex
from parkour_mcp.scholar.verify import Verifier
from parkour_mcp.settings import GENERAL, Settings
from parkour_mcp.sources.base import Context
from parkour_mcp.sources.registry import SOURCES
from parkour_mcp.tools.catalogue import Catalogue
from parkour_mcp.tools.check_draft import CheckDraft
from parkour_mcp.tools.fetch import FetchTools
from parkour_mcp.tools.keeping import Keeping
from parkour_mcp.tools.papers import Papers
from parkour_mcp.tools.shelf import ShelfTool
from parkour_mcp.tools.shelving import Shelving
from parkour_mcp.tools.toolbox import Toolbox

SETTINGS = (*(setting for source in SOURCES for setting in source.declares), *GENERAL)
KEYS = {setting.name: setting.meaning for setting in SETTINGS if setting.secret}


@dataclass(frozen=True)
class Seams:
    """The far side of the network, and time. Tests replace these and nothing else."""

    transport: Transport | None = None
    guard: Guard | None = None
    clock: Clock = field(default_factory=Clock)
    deadline: float = DEADLINE
    idle_workers: list[Worker] | None = None
    """Real ones, passed from one server to the next: starting them is most of a test's time."""


class App:
    def __init__(
        self,
        settings: Settings,
        *,
        profile: str = "desktop",
        only: Collection[str] | None = None,
        local_files: bool = False,
        seams: Seams | None = None,
    ) -> None:
        seams = seams or Seams()
        guard = seams.guard or Guard.configured(settings)
        transport = seams.transport or GuardedTransport(settings, guard)
        http = Client(settings, transport, seams.clock, Privacy(guard, settings))
        self.context = Context(settings, http, Workers(seams.idle_workers), seams.clock)
        self.sources = sources = [source(self.context) for source in SOURCES]
        browser = Browser(settings, guard, http, seams.clock, KEYS)
        self.library = library = Library(self.context, sources, browser, local_files)
        openalex = TitleIndex("OpenAlex", self.context.openalex.titled, is_metered=True)
        self.verifier = Verifier(
            sources, self.context.crossref, openalex, http.privacy, seams.clock
        )
        shelving = Shelving(self.context)
        keeping = Keeping(self.context, shelving)
        shelf = ShelfTool(self.context, self.verifier, library, keeping)
        self.check_draft = CheckDraft(self.context, library, self.verifier)
        tools = [
            *FetchTools(self.context, library, shelving, keeping).tools(sources),
            *(tool for source in sources for tool in source.tools()),
            Papers(self.context).tool(),
            self.check_draft.tool(),
            shelf.tool(),
        ]
        self.toolbox = Toolbox(tools, Catalogue(tools, profile, only), seams.deadline)
        self.resources = [shelf.resource(), *(r for source in sources for r in source.resources())]
        self._closing = AsyncExitStack()
        self._closing.push_async_callback(http.close)
        self._closing.push_async_callback(browser.close)
        self._closing.push_async_callback(self.context.workers.close)
        self._closing.push_async_callback(self.context.shelves.close)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._closing.aclose()
