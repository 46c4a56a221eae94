"""From the address that the caller gave to the page there, and to its site."""

from __future__ import annotations

from typing import NamedTuple

from parkour_mcp.calls import optional
from parkour_mcp.document import Format, Payload
from parkour_mcp.envelope import Front, NextCall, joined, link, say
from parkour_mcp.errors import BadInput, HttpError
from parkour_mcp.library import Library, Need, Opened
from parkour_mcp.net.allowance import Allowance, site_of
from parkour_mcp.sites.discovery import Site, Surveyor
from parkour_mcp.sites.kind import Start
from parkour_mcp.sites.markup import start_of
from parkour_mcp.sources.base import Context

_HTML = {"Accept": "text/html"}


class Arrival(NamedTuple):
    site: Site
    surveyor: Surveyor
    page: Opened | None
    """The one that the caller named."""
    front: Front


class Sites:
    def __init__(self, context: Context, library: Library) -> None:
        self._context = context
        self._library = library

    async def arrive(
        self, typed: str, need: Need, allowance: Allowance, alone: NextCall
    ) -> Arrival:
        """The page's redirects may lead anywhere. All else stays on the site that they reach.

        `alone` is the call for that page alone, which is offered if it has no site.
        """
        address = self._library.address(typed, need)
        if address.file:
            raise BadInput(say('scope="site" needs a web address, not a file'), alone)
        try:
            page = await self._library.open(address.url, need)
        except HttpError as error:
            return await self._without_a_page(address.url, error, need, allowance)
        original = page.document.original
        if page.from_source or not original:
            raise BadInput(say("this site is read through its API, which has no index"), alone)
        allowance.site = site_of(page.url)
        start = await self._start(original, page.document.format, need)
        surveyor = Surveyor(self._context, self._library, allowance, start, need)
        surveyor.knows(original)
        site, age = await surveyor.site()
        return Arrival(site, surveyor, page, _about(site) + age)

    async def _without_a_page(
        self, url: str, error: HttpError, need: Need, allowance: Allowance
    ) -> Arrival:
        """A folder often has no page of its own, and many servers then answer 403."""
        if not (error.status == 404 or (error.status == 403 and url.endswith("/"))):
            raise error
        allowance.site = site_of(url)
        surveyor = Surveyor(self._context, self._library, allowance, Start(url), need)
        site, age = await surveyor.site()
        if not site.index.pages:
            raise error
        note = Front(note=say("the URL itself was not read: {}", error.cause))
        return Arrival(site, surveyor, None, _about(site) + age + note)

    async def _start(self, page: Payload, kind: Format, need: Need) -> Start:
        async def load(_: Start | None) -> Start:
            was_negotiated = kind is Format.MARKDOWN and page.extension in ("", ".html")
            source = await self._as_html(page) if was_negotiated else page
            return await self._context.workers.run(start_of, source)

        return (await self._library.keep(("start", page.url), need, load)).holding

    async def _as_html(self, page: Payload) -> Payload:
        """Only that shows what made the site."""
        reply = await optional(self._context.http.get(page.url, headers=_HTML, retry=False))
        if not reply or reply.url != page.url:
            return page
        return Payload(reply.body, page.url, reply.headers.get("content-type", ""))


def _about(site: Site) -> Front:
    index = joined(kind.name for kind in site.kinds) if site.kinds else say("none")
    listed = len(site.index.pages)
    return (
        Front(source=link(site.url), scope=say("site"), index=index, pages_listed=listed)
        + site.front
    )
