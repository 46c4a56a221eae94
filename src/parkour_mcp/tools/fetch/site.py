"""`scope="site"`: a question to a whole site, and the site's contents."""

from __future__ import annotations

import asyncio
from dataclasses import replace

from parkour_mcp.envelope import FETCH, OUTLINE, Front, NextCall, Reply, echo, link, say
from parkour_mcp.errors import NotFound
from parkour_mcp.library import Library, Opened
from parkour_mcp.net.allowance import allowing
from parkour_mcp.net.urls import resolve
from parkour_mcp.selections import Pool, Search, write
from parkour_mcp.selections.found import Hits
from parkour_mcp.selections.windows import Window
from parkour_mcp.sites import contents
from parkour_mcp.sites.arrival import Sites
from parkour_mcp.sites.inquiry import Inquiry
from parkour_mcp.sources.base import Context
from parkour_mcp.tools.fetch import views
from parkour_mcp.tools.fetch.arguments import OutlineArguments, ReadArguments
from parkour_mcp.tools.fetch.several import named

MAX_REQUESTS = 16
_MOST_HITS = 20
_MOST_HITS_FOR_A_NAME = 6  # once its definition is among them
_MOST_NEXT = 6
_TOKENS_FOR_A_NEXT = 400  # a line that names an unread page, for each this many of the budget


class SiteTools:
    def __init__(self, context: Context, library: Library) -> None:
        self._sites = Sites(context, library)
        self._library = library

    async def search(self, given: ReadArguments) -> Reply:
        url, need, search = given.urls[0], given.need(), Search(given.phrasings, given.offset or 0)
        call = NextCall(FETCH, url=echo(url), full_page=given.full_page or None)
        with allowing(MAX_REQUESTS) as allowance:
            arrival = await self._sites.arrive(url, need, allowance, call.but(search=search.asked))
            inquiry = Inquiry(self._library, arrival.site, given.phrasings, need)
            await inquiry.run(arrival, allowance)
        pool = Pool(
            [views.view_of(opened, None, given.max_tokens) for opened in inquiry.opened],
            address=call.but(scope=say("site")),
            front=arrival.front + _coverage(inquiry, arrival.page),
            max_tokens=given.max_tokens,
            footer=_next_pages(inquiry, min(_MOST_NEXT, given.max_tokens // _TOKENS_FOR_A_NEXT)),
        )
        found = search.among(inquiry.hits, pool)
        if isinstance(found, Hits):
            most = _MOST_HITS_FOR_A_NAME if inquiry.found_definition else _MOST_HITS
            found = replace(found, most=most)
        else:
            listing = NextCall(OUTLINE, url=echo(url), scope=say("site"))
            found = replace(found, front=found.front + Front(see_also=listing))
        return await asyncio.to_thread(write, pool, found)

    async def contents(self, given: OutlineArguments) -> Reply:
        alone = NextCall(OUTLINE, url=echo(given.url))
        with allowing(MAX_REQUESTS) as allowance:
            site, _, _, front = await self._sites.arrive(given.url, given.need(), allowance, alone)
        whole = alone.but(scope=say("site"))
        folder = resolve(site.bound, given.under.rstrip("/") + "/") if given.under else site.bound
        rows = await asyncio.to_thread(contents.rows, site, folder or "", given.depth)
        if not rows:
            way = say("see its folders: {}", whole) if given.under else alone
            raise NotFound(say("the site's index lists no page there"), way)
        window = Window.of(len(rows), given.slice)
        again = whole.but(depth=given.depth, under=echo(given.under) if given.under else None)
        front += window.front(again)
        if folders := [row for row in rows if isinstance(row, contents.Folder)]:
            largest = whole.but(under=link(max(folders, key=lambda each: each.pages).url))
            front += Front(hint=say("[+N] counts a folder's pages, listed as in {}", largest))
        front += Front(hint=say('read a page by its URL, or add search and scope="site" to any'))
        return Reply(front, "\n".join(map(contents.line, window.cut(rows))))


def _coverage(inquiry: Inquiry, start: Opened | None) -> Front:
    front = Front(pages_read=len(inquiry.opened))
    front += Front(info=say("only the pages that were read were searched, not the whole site"))
    for url, error in inquiry.failed.items():
        front += Front(failed=say("{}: {}", link(url), error.cause))
    for opened in inquiry.opened:
        if opened is not start or not inquiry.hits:  # a bare front page is no loss
            front += named(opened.document.front.only("warning"), opened.url)
    return front


def _next_pages(inquiry: Inquiry, most: int) -> str:
    lines = [
        contents.page_line(each.title, each.url) for each in inquiry.unread[:most] if each.score
    ]
    return "\n".join(["Next best pages, not read:", *lines]) if lines else ""
