"""The two fetch tools: an outline, and a read of the whole or of a part."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from parkour_mcp.document.indexed import work_on
from parkour_mcp.envelope import FETCH, OUTLINE, NextCall, Reply
from parkour_mcp.library import Library, Opened
from parkour_mcp.selections import Sections, Selection, View, Whole
from parkour_mcp.selections.sights import sights
from parkour_mcp.sources.base import Context, Source
from parkour_mcp.tools.fetch import members, pictures, refusals, views
from parkour_mcp.tools.fetch.arguments import OutlineArguments, ReadArguments
from parkour_mcp.tools.fetch.descriptions import OUTLINE_DESCRIPTION, read_description
from parkour_mcp.tools.fetch.desk import Desk
from parkour_mcp.tools.fetch.editions import Editions
from parkour_mcp.tools.fetch.recall import recall
from parkour_mcp.tools.fetch.several import read_several
from parkour_mcp.tools.fetch.site import SiteTools
from parkour_mcp.tools.keeping import Keeping
from parkour_mcp.tools.shelving import Shelving
from parkour_mcp.toolspec import Tool


class FetchTools:
    def __init__(
        self, context: Context, library: Library, shelving: Shelving, keeping: Keeping
    ) -> None:
        self._library = library
        self._desk = Desk(library, shelving, keeping)
        self._sites = SiteTools(context, library)
        self._editions = Editions(context.clock)
        self._pictures = pictures.Pictures(library, context.workers)

    def tools(self, sources: Sequence[Source]) -> list[Tool[Any]]:
        reads = read_description(sources)
        return [
            Tool(FETCH, "WebFetchIncisive", reads, ReadArguments, self._read, read_only=False),
            Tool(OUTLINE, "WebFetchSections", OUTLINE_DESCRIPTION, OutlineArguments, self._outline),
        ]

    async def _outline(self, given: OutlineArguments) -> Reply:
        if given.scope == "site":
            refusals.check_contents(given)
            return await self._sites.contents(given)
        need = given.need()
        address = self._library.address(given.url, need)
        opened = await self._library.open(address, need)
        for url in members.addresses(opened, given.url, [given.under or ""]):
            meant = {"url": url, "under": None, "refresh": False}
            return await self._outline(given.model_copy(update=meant))
        view = await self._desk.view(opened, given.url, address, need, NextCall(OUTLINE))
        refusals.check_has_text(view)
        reply = await self._desk.answer(view, given.selection(), opened)
        # A search often follows an outline, and the model takes seconds to ask for it.
        asyncio.get_running_loop().run_in_executor(None, lambda: opened.indexed.terms.fill())
        return reply

    async def _read(self, given: ReadArguments) -> Reply:
        refusals.check(given)
        if given.scope == "read":
            return await recall(self._desk, given)
        if given.scope == "site":
            return await self._sites.search(given)
        if len(given.urls) > 1:
            return await read_several(self._desk, given)
        return await self._read_one(given)

    async def _read_one(self, given: ReadArguments) -> Reply:
        typed, need = given.urls[0], given.need()
        address = self._library.address(typed, need)
        opened = await self._library.open(address, need)
        if urls := members.addresses(opened, typed, given.section_names):
            meant = {"url": urls, "section": None, "refresh": False}
            return await self._read(given.model_copy(update=meant))
        view = await self._desk.view(opened, typed, address, need, NextCall(FETCH))
        view = replace(view, max_tokens=given.max_tokens)
        if not given.picture:
            refusals.check_has_text(view)
        if need.is_follow_up:
            changed = self._editions.check(opened, view, given.offset)
            view = replace(view, front=view.front + changed)
        selection = views.at_its_place(given, opened, typed) or given.selection()
        if selection == Whole():
            view = replace(view, front=view.front + members.other_selections(opened, view))
        view = views.with_elements(view, opened, _elements_wanted(given, selection))
        answer = self._illustrated if given.picture else self._desk.answer
        reply = await answer(view, selection, opened)
        self._editions.remember(opened, reply)
        return reply

    async def _illustrated(self, view: View, selection: Selection, opened: Opened) -> Reply:
        assert isinstance(selection, Whole | Sections)
        names = selection.names if isinstance(selection, Sections) else ()
        wanted = partial(sights, view.indexed, names, selection.offset)
        drawn = await self._pictures.draw(opened, view, await work_on([view.indexed], wanted))
        budget = min(view.budget, pictures.MOST_TOKENS)
        view = replace(view, front=view.front + drawn.front, share=budget, offers_pictures=False)
        return replace(await self._desk.answer(view, selection, opened), pictures=drawn.pictures)


def _elements_wanted(given: ReadArguments, selection: Selection) -> int:
    """Someone who reads a part of a page is seldom about to click on it."""
    asked = given.actions or "max_elements" in given.model_fields_set
    wanted = (asked or isinstance(selection, Whole)) and not given.need().is_follow_up
    return given.max_elements if wanted else 0
