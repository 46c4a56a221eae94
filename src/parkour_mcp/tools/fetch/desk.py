"""What every kind of read does with its documents: shelve them, select, and keep a quotation."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from parkour_mcp.document.indexed import work_on
from parkour_mcp.envelope import NextCall, Reply
from parkour_mcp.library import Address, Library, Need, Opened
from parkour_mcp.selections import OfSeveral, Pool, Quote, Selection, View, write
from parkour_mcp.tools.fetch import views
from parkour_mcp.tools.keeping import Evidence, Keeping
from parkour_mcp.tools.shelving import Shelving
from parkour_mcp.trace import timed


class Desk:
    def __init__(self, library: Library, shelving: Shelving, keeping: Keeping) -> None:
        self.library = library
        self._shelving = shelving
        self._keeping = keeping

    async def view(
        self, opened: Opened, typed: str, address: Address, need: Need, tool: NextCall
    ) -> View:
        """Shelves the work that was opened, if it is one."""
        reading_on = need.targeted or need.keeps_positions or bool(address.fragment)
        view = views.view_of(opened, views.without_place(typed, address, opened.member))
        front = view.front + await self._shelving.shelve(opened, reading_on)
        return replace(view, front=front + views.rendering_hint(opened, typed, address, tool))

    async def answer(self, view: View, selection: Selection, opened: Opened) -> Reply:
        if isinstance(selection, Quote):
            return await self._quoted(view, selection, [opened])

        def select() -> Reply:
            with timed("select", selection=type(selection).__name__):
                return write(view, selection.take(view))

        return await work_on([view.indexed], select)

    async def answer_from_all(
        self, pool: Pool, selection: OfSeveral, sources: Sequence[Opened]
    ) -> Reply:
        """`sources` are those of the pool's views."""
        if isinstance(selection, Quote):
            return await self._quoted(pool, selection, sources)
        with timed("select", selection=type(selection).__name__):
            return await asyncio.to_thread(lambda: write(pool, selection.take(pool)))

    async def _quoted(self, scope: View | Pool, quote: Quote, sources: Sequence[Opened]) -> Reply:
        with timed("select", selection="Quote"):
            found = await asyncio.to_thread(quote.take, scope)
        kept = await self._keeping.unasked(Evidence(quote.text, found, sources[found.document]))
        front = scope.front.without("shelf") if "shelf" in kept else scope.front
        found = replace(found, front=found.front + kept)
        return await asyncio.to_thread(write, replace(scope, front=front), found)
