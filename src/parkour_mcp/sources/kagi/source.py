"""The `kagi_search` tool, which remembers what it has paid for."""

from __future__ import annotations

import asyncio
import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from parkour_mcp.envelope import Front, Reply, say
from parkour_mcp.memo import Memo
from parkour_mcp.settings import Setting
from parkour_mcp.sources.base import Context, Source
from parkour_mcp.sources.kagi.api import KagiResults, buy
from parkour_mcp.sources.kagi.arguments import (
    SearchArguments,
    lenses,
    regions,
    request_for,
)
from parkour_mcp.sources.kagi.results import reply
from parkour_mcp.toolspec import Resource, Tool

_KEPT_SECONDS = 600
_KEPT_SEARCHES = 32
_DESCRIPTION = (
    "Search the web with Kagi: title, URL, date, snippet. Each new search costs the user money."
    " Read a result with {web_fetch_incisive}."
)


class _Bought(NamedTuple):
    results: KagiResults
    at: float


class Kagi(Source):
    declares = (
        Setting(
            "KAGI_API_KEY",
            "Needed by `kagi_search`. Kagi charges for each search.",
            secret=True,
            label="Kagi API key",
        ),
    )

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._bought: Memo[_Bought] = Memo(context.clock, _KEPT_SEARCHES)
        self._turns: Memo[asyncio.Lock] = Memo(context.clock)

    def tools(self) -> Sequence[Tool[Any]]:
        return [Tool("kagi_search", "KagiSearch", _DESCRIPTION, SearchArguments, self._search)]

    def resources(self) -> Sequence[Resource]:
        return [
            Resource("kagi://regions", "Kagi regions", "Values of the region argument", regions),
            Resource("kagi://lenses", "Kagi lenses", "Values of the lens_id argument", lenses),
        ]

    async def _search(self, given: SearchArguments) -> Reply:
        request, clock, front = request_for(given), self.context.clock, Front()
        key = json.dumps(request)
        turn = self._turns.get(key) or asyncio.Lock()
        self._turns.put(key, turn)
        async with turn:  # the same search, asked for twice at once, is bought once
            if bought := self._bought.get(key):
                age = round(clock.monotonic() - bought.at)
                front = Front(cached=say("{} s ago; this call was not charged", age))
            else:
                bought = _Bought(await buy(self.context, request), clock.monotonic())
                self._bought.put(key, bought, _KEPT_SECONDS)
        free_for = int(bought.at + _KEPT_SECONDS - clock.monotonic())
        return reply(given, request.get("lens_id"), bought.results, free_for).plus(front)
