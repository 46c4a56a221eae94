"""The two fetch tools: an outline, and a read of the whole or of a part."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from parkour_mcp.document.indexed import work_on
from parkour_mcp.envelope import FETCH, OUTLINE, Front, NextCall, Reply, echo, say
from parkour_mcp.errors import BadInput, ParkourError
from parkour_mcp.library import Address, Library, Need, Opened
from parkour_mcp.selections import OfSeveral, Pool, Quote, Sections, Selection, View, Whole, write
from parkour_mcp.selections.sights import sights
from parkour_mcp.sources.base import Context, Source
from parkour_mcp.tools.fetch import members, pictures, refusals, views
from parkour_mcp.tools.fetch.arguments import MAX_URLS, OutlineArguments, ReadArguments
from parkour_mcp.tools.fetch.descriptions import OUTLINE_DESCRIPTION, read_description
from parkour_mcp.tools.fetch.positions import Positions
from parkour_mcp.tools.fetch.several import Several
from parkour_mcp.tools.fetch.site import SiteTools
from parkour_mcp.tools.keeping import Evidence, Keeping
from parkour_mcp.tools.shelving import Shelving
from parkour_mcp.toolspec import Tool
from parkour_mcp.trace import timed


class FetchTools:
    def __init__(
        self, context: Context, library: Library, shelving: Shelving, keeping: Keeping
    ) -> None:
        self._library = library
        self._shelving = shelving
        self._keeping = keeping
        self._sites = SiteTools(context, library)
        self._positions = Positions(context.clock)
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
        view = await self._view(opened, given.url, address, need, NextCall(OUTLINE))
        refusals.check_has_text(view)
        reply = await _answer(view, given.selection())
        # A search often follows an outline, and the model takes seconds to ask for it.
        asyncio.get_running_loop().run_in_executor(None, lambda: opened.indexed.terms.fill())
        return reply

    async def _read(self, given: ReadArguments) -> Reply:
        refusals.check(given)
        if given.scope == "read":
            return await self._recall(given)
        if given.scope == "site":
            return await self._sites.search(given)
        return await (self._read_several if len(given.urls) > 1 else self._read_one)(given)

    async def _read_one(self, given: ReadArguments) -> Reply:
        typed, need = given.urls[0], given.need()
        address = self._library.address(typed, need)
        opened = await self._library.open(address, need)
        if urls := members.addresses(opened, typed, given.section_names):
            meant = {"url": urls, "section": None, "refresh": False}
            return await self._read(given.model_copy(update=meant))
        view = await self._view(opened, typed, address, need, NextCall(FETCH))
        view = replace(view, max_tokens=given.max_tokens)
        if not given.picture:
            refusals.check_has_text(view)
        if need.is_follow_up:
            view = replace(
                view, front=view.front + self._positions.check(opened, view, given.offset)
            )
        selection = _at_its_place(given, opened, typed) or given.selection()
        if selection == Whole():
            view = replace(view, front=view.front + members.other_selections(opened, view))
        view = views.with_elements(view, opened, _elements_wanted(given, selection))
        if isinstance(selection, Quote):
            return await self._quoted(view, selection, [opened])
        answer = partial(self._illustrated, opened) if given.picture else _answer
        reply = await answer(view, selection)
        self._positions.remember(opened, reply)
        return reply

    async def _quoted(self, scope: View | Pool, quote: Quote, sources: Sequence[Opened]) -> Reply:
        """`sources` are those of the scope's views. An exact quotation is kept."""
        with timed("select", selection="Quote"):
            found = await asyncio.to_thread(quote.take, scope)
        kept = await self._keeping.unasked(Evidence(quote.text, found, sources[found.document]))
        front = scope.front.without("shelf") if "shelf" in kept else scope.front
        found = replace(found, front=found.front + kept)
        return await asyncio.to_thread(write, replace(scope, front=front), found)

    async def _illustrated(self, opened: Opened, view: View, selection: Selection) -> Reply:
        assert isinstance(selection, Whole | Sections)
        names = selection.names if isinstance(selection, Sections) else ()
        wanted = await work_on(
            [view.indexed], lambda: sights(view.indexed, names, selection.offset)
        )
        drawn = await self._pictures.draw(opened, view, wanted)
        budget = min(view.budget, pictures.MOST_TOKENS)
        view = replace(view, front=view.front + drawn.front, share=budget, offers_pictures=False)
        return replace(await _answer(view, selection), pictures=drawn.pictures)

    async def _read_several(self, given: ReadArguments) -> Reply:
        need, selection = given.need(), given.selection()
        call = NextCall(FETCH, url=[echo(url) for url in given.urls])
        call = call.but(full_page=given.full_page or None, requires_js=given.requires_js or None)
        several, addresses = Several(call, given.max_tokens), {}
        for number, typed in enumerate(given.urls, 1):
            try:
                addresses[number] = self._library.address(typed, need)
            except BadInput as error:
                several.failed(number, echo(typed), error)
        outcomes = await self._library.open_all(list(addresses.values()), need, MAX_URLS)
        parts: dict[int, Whole | Sections] = {}
        for (number, address), opened in zip(addresses.items(), outcomes, strict=True):
            typed = given.urls[number - 1]
            if isinstance(opened, ParkourError):
                several.failed(number, echo(typed), opened)
                continue
            view = await self._view(opened, typed, address, need, NextCall(FETCH))
            several.views[number] = replace(view, max_tokens=given.max_tokens)
            if isinstance(selection, Whole | Sections):
                parts[number] = _at_its_place(given, opened, typed) or selection
        if not several.views:
            cause = say("none of the {} URLs could be read", len(given.urls))
            raise ParkourError(cause, say("see each one's cause"), front=several.front)
        if isinstance(selection, Quote):
            sources = [each for each in outcomes if isinstance(each, Opened)]
            return await self._quoted(several.pool(), selection, sources)
        if isinstance(selection, OfSeveral):
            pool = several.pool()
            return await asyncio.to_thread(lambda: write(pool, selection.take(pool)))
        return await asyncio.to_thread(several.one_by_one, parts)

    async def _recall(self, given: ReadArguments) -> Reply:
        sources = self._library.held()
        held = [views.view_of(opened, None, given.max_tokens) for opened in sources]
        front, selection = Front(scope=say("read"), documents=len(held)), given.selection()
        assert isinstance(selection, OfSeveral)
        if not held:
            note = say("this server holds no document: none was read yet, or it has restarted")
            return Reply(front + Front(note=note, hint=say("give the url to look in")))
        front += Front(info=say("only the documents still in memory were searched"))
        call = NextCall(FETCH, scope=say("read"))
        pool = Pool(held, address=call, front=front, max_tokens=given.max_tokens)
        if isinstance(selection, Quote):
            return await self._quoted(pool, selection, sources)
        return await asyncio.to_thread(lambda: write(pool, selection.take(pool)))

    async def _view(
        self, opened: Opened, typed: str, address: Address, need: Need, tool: NextCall
    ) -> View:
        """Shelves the work that was opened, if it is one."""
        reading_on = need.targeted or need.keeps_positions or bool(address.fragment)
        view = views.view_of(opened, views.without_place(typed, address, opened.member))
        front = view.front + await self._shelving.shelve(opened, reading_on)
        return replace(view, front=front + views.rendering_hint(opened, typed, address, tool))


async def _answer(view: View, selection: Selection) -> Reply:
    def answer() -> Reply:
        with timed("select", selection=type(selection).__name__):
            return write(view, selection.take(view))

    return await work_on([view.indexed], answer)


def _at_its_place(given: ReadArguments, opened: Opened, typed: str) -> Sections | None:
    """With no other selection, the place that the URL points at is read."""
    if not opened.focus or given.selections():
        return None
    address = views.with_place(typed, opened)
    return Sections((f"#{opened.focus}",), given.auto_expand, given.offset or 0, address)


def _elements_wanted(given: ReadArguments, selection: Selection) -> int:
    """Someone who reads a part of a page is seldom about to click on it."""
    asked = given.actions or "max_elements" in given.model_fields_set
    wanted = (asked or isinstance(selection, Whole)) and not given.need().is_follow_up
    return given.max_elements if wanted else 0
