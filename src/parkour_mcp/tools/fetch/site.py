"""`scope="site"`: a question to a whole site, and the site's contents."""

from __future__ import annotations

import asyncio
from dataclasses import replace
from typing import NamedTuple

from parkour_mcp.calls import optional
from parkour_mcp.document import Format, Payload
from parkour_mcp.document.query import exact_name
from parkour_mcp.envelope import FETCH, OUTLINE, Front, NextCall, Reply, echo, joined, link, say
from parkour_mcp.errors import BadInput, HttpError, NotFound
from parkour_mcp.library import Library, Need, Opened
from parkour_mcp.net.allowance import Allowance, allowing, site_of
from parkour_mcp.net.urls import resolve
from parkour_mcp.selections import Pool, Search, write
from parkour_mcp.selections.found import Hits
from parkour_mcp.selections.windows import Window
from parkour_mcp.sites import contents
from parkour_mcp.sites.discovery import Site, Surveyor
from parkour_mcp.sites.index import name_parts
from parkour_mcp.sites.inquiry import Inquiry
from parkour_mcp.sites.kind import Start
from parkour_mcp.sites.markup import start_of
from parkour_mcp.sources.base import Context
from parkour_mcp.tools.fetch import views
from parkour_mcp.tools.fetch.arguments import OutlineArguments, ReadArguments
from parkour_mcp.tools.fetch.several import named

MAX_REQUESTS = 16
_MOST_HITS = 20
_MOST_HITS_FOR_A_NAME = 6  # once its definition is among them
_HTML = {"Accept": "text/html"}
_MOST_NEXT = 6
_TOKENS_FOR_A_NEXT = 400  # a line that names an unread page, for each this many of the budget


class _Arrival(NamedTuple):
    site: Site
    surveyor: Surveyor
    page: Opened | None
    """The one that the caller named."""
    front: Front


class SiteTools:
    def __init__(self, context: Context, library: Library) -> None:
        self._context = context
        self._library = library

    async def search(self, given: ReadArguments) -> Reply:
        need, search = given.need(), Search(given.phrasings, given.offset or 0)
        call = NextCall(FETCH, url=echo(given.urls[0]), full_page=given.full_page or None)
        with allowing(MAX_REQUESTS) as allowance:
            alone = call.but(search=search.asked)
            site, surveyor, page, front = await self._arrive(given.urls[0], need, allowance, alone)
            name = exact_name(given.phrasings[0])
            names = await surveyor.names(site, name_parts(name)[-1][:1]) if name else None
            inquiry = Inquiry(self._library, site, given.phrasings, need)
            # As many pages as when the index had to be found, so that an offset holds.
            cost = site.cost + (2 if names else 0)
            await inquiry.run(min(MAX_REQUESTS - cost, allowance.left), page, names)
        pool = Pool(
            [views.view_of(opened, None, given.max_tokens) for opened in inquiry.opened],
            address=call.but(scope=say("site")),
            front=front + _coverage(site, inquiry),
            max_tokens=given.max_tokens,
            footer=_next_pages(inquiry, min(_MOST_NEXT, given.max_tokens // _TOKENS_FOR_A_NEXT)),
        )
        found = search.among(inquiry.hits, pool)
        if isinstance(found, Hits):
            found = replace(
                found, most=_MOST_HITS_FOR_A_NAME if inquiry.found_definition else _MOST_HITS
            )
        else:
            listing = NextCall(OUTLINE, url=echo(given.urls[0]), scope=say("site"))
            found = replace(found, front=found.front + Front(see_also=listing))
        return await asyncio.to_thread(write, pool, found)

    async def contents(self, given: OutlineArguments) -> Reply:
        alone = NextCall(OUTLINE, url=echo(given.url))
        with allowing(MAX_REQUESTS) as allowance:
            site, _, _, front = await self._arrive(given.url, given.need(), allowance, alone)
        whole = alone.but(scope=say("site"))
        folder = resolve(site.bound, given.under.rstrip("/") + "/") if given.under else site.bound
        rows = await asyncio.to_thread(contents.rows, site, folder or "", given.depth)
        if not rows and given.under:
            cause = say("the site's index lists no page under {}", echo(given.under))
            raise NotFound(cause, say("see its folders: {}", whole))
        window = Window.of(len(rows), given.slice)
        again = whole.but(depth=given.depth, under=echo(given.under) if given.under else None)
        front += Front(pages_listed=len(site.index.pages)) + window.front(again)
        if folders := [row for row in rows if isinstance(row, contents.Folder)]:
            largest = whole.but(under=link(max(folders, key=lambda each: each.pages).url))
            front += Front(hint=say("[+N] counts a folder's pages; list one so: {}", largest))
        front += Front(hint=say('read a page, or ask the whole site with search and scope="site"'))
        return Reply(front, "\n".join(map(contents.line, window.cut(rows))))

    async def _arrive(
        self, typed: str, need: Need, allowance: Allowance, alone: NextCall
    ) -> _Arrival:
        """The page's redirects may lead anywhere. All else stays on the site that they reach."""
        address = self._library.address(typed, need)
        if address.file:
            raise BadInput(say('scope="site" needs a web address, not a file'), alone)
        page, missing = None, None
        try:
            page = await self._library.open(address.url, need)
        except HttpError as error:
            if error.status not in (403, 404):  # a folder often has no page of its own
                raise
            missing = error
        if page and (page.from_source or not page.document.original):
            raise BadInput(say("this site is read through its API, which has no index"), alone)
        allowance.site = site_of(page.url if page else address.url)
        start = await self._start(page, need) if page else Start(address.url)
        surveyor = Surveyor(self._context, self._library, allowance, start, need)
        if page and page.document.original:
            surveyor.knows(page.document.original)
        site, age = await surveyor.site()
        if missing and not site.index.pages:
            raise missing
        index = joined(kind.name for kind in site.kinds) if site.kinds else say("none")
        front = Front(source=link(site.url), scope=say("site"), index=index) + age + site.front
        note = missing and say("the URL itself was not read: {}", missing.cause)
        return _Arrival(site, surveyor, page, front + Front(note=note))

    async def _start(self, page: Opened, need: Need) -> Start:
        async def load(_: Start | None) -> Start:
            original = page.document.original
            assert original
            # A server that was asked for Markdown may have sent it, and only HTML shows its maker.
            if page.document.format is Format.MARKDOWN and original.extension in ("", ".html"):
                reply = await optional(self._context.http.get(page.url, headers=_HTML, retry=False))
                if reply and reply.url == page.url:
                    original = Payload(reply.body, page.url, reply.headers.get("content-type", ""))
            return await self._context.workers.run(start_of, original)

        return (await self._library.keep(("start", page.url), need, load)).holding


def _coverage(site: Site, inquiry: Inquiry) -> Front:
    front = Front(pages_read=len(inquiry.opened), pages_listed=len(site.index.pages))
    front += Front(info=say("only the pages that were read were searched, not the whole site"))
    for url, error in inquiry.failed.items():
        front += Front(failed=say("{}: {}", link(url), error.cause))
    for opened in inquiry.opened:
        front += named(opened.document.front.only("warning"), opened.url)
    return front


def _next_pages(inquiry: Inquiry, most: int) -> str:
    lines = [
        contents.page_line(each.title, each.url) for each in inquiry.unread[:most] if each.score
    ]
    return "\n".join(["Next best pages, not read:", *lines]) if lines else ""
