"""Opening addresses: following hand-overs to a document, and the retry with the full page."""

from __future__ import annotations

import asyncio
import math
from collections.abc import Awaitable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from urllib.parse import urldefrag

from parkour_mcp.calls import time_left
from parkour_mcp.document import Format, Payload
from parkour_mcp.document.indexed import Indexed, work_on
from parkour_mcp.envelope import Front, say
from parkour_mcp.errors import BadInput, BadReply, ParkourError, Unreachable
from parkour_mcp.library.address import Address
from parkour_mcp.library.holdings import Holding, Holdings, K, Kept, Load, Served
from parkour_mcp.library.loader import Loader
from parkour_mcp.library.members import open_member
from parkour_mcp.library.need import Need, Request
from parkour_mcp.library.opened import Opened
from parkour_mcp.library.papers import FullTexts, as_publishers_page
from parkour_mcp.library.scans import Reading, Scans
from parkour_mcp.net.browser import Browser, Job
from parkour_mcp.net.client import MAX_REDIRECTS
from parkour_mcp.net.transport import proxy_for
from parkour_mcp.scholar.work import Work
from parkour_mcp.sources.base import Ask, Context, Handover, Route, Source
from parkour_mcp.trace import trace

AT_ONCE = 4
_TO_ANSWER = 8.0  # seconds kept for selecting from the documents that did load
_NOT_RENDERED = say("an API serves this URL, so the browser was not used and no actions ran")
_REDIRECTED_TO_A_PLACE = say("the redirect has a #fragment; the source URL reads the whole page")
_THROUGH_A_PROXY = say("fetched through a proxy, so the address check is weaker")


@dataclass(frozen=True)
class _Way:
    """Where the hand-overs have led, and what they said."""

    request: Request
    focus: str
    claimable: bool = True
    front: Front = field(default_factory=Front)
    work: Work | None = None
    shown: str | None = None

    def along(self, route: Route) -> _Way:
        focus = self.focus if route.focus is None else route.focus
        return replace(self, focus=focus, shown=self.shown or route.shown)

    def after(self, handover: Handover, claimable: bool) -> _Way:
        url, fragment = urldefrag(handover.url)
        ask, need = self.request.ask, self.request.need
        job = self.request.job if url == ask.url else None  # where it hands over is not rendered
        ask = replace(ask, url=url, fragment=fragment or ask.fragment)
        return _Way(
            Request(ask, need, job, handover.otherwise),
            fragment or self.focus,
            claimable,
            self.front + handover.front,
            self.work or handover.work,
            self.shown,
        )


class Library:
    """The one way to a document. It changes nothing but its own cache."""

    def __init__(
        self,
        context: Context,
        sources: Sequence[Source],
        browser: Browser,
        local_files: bool = False,
    ) -> None:
        self._settings = context.settings
        self._privacy = context.http.privacy
        self._sources = sources
        self._holdings = Holdings(context.clock)
        self._loader = Loader(context, sources, browser, self._holdings)
        self._scans = Scans(context, self._holdings)
        self._local_files = local_files
        self._full_texts = FullTexts(self._open_one, context.clock)

    def address(self, typed: str, need: Need) -> Address:
        """For what the user typed: on the command line, that may be a file's path."""
        rendered = need.steps is not None
        return Address.parse(typed, rendered=rendered, local_files=self._local_files)

    async def open(self, address: Address | str, need: Need) -> Opened:
        """A plain string is a web address, never a file: it may have come from a page."""
        opened = await self._open_one(address, need)
        if opened.copies is not None:
            return await self._full_texts.best(opened, need)
        return as_publishers_page(opened, need)

    async def _open_one(self, address: Address | str, need: Need) -> Opened:
        address = Address.parse(address) if isinstance(address, str) else address
        served, way = await (self._read_file if address.file else self._follow)(address, need)
        opened = await open_member(self._opened(served, way), self._loader)
        if opened.document.is_sign_in and not address.file:
            advice = self._privacy.how_to_sign_in(address.url, opened.url)
            hint = say("use another source, or {}; then refresh=true", advice)
            opened = replace(opened, front=opened.front + Front(hint=hint))
        payload = None if opened.from_source else _trimmed_from(opened)
        if need.full_page or (payload and not await _suffices(opened, need)):
            opened = await self._full_page(opened, payload, need)
        return await self._scans.read(opened, need)

    async def open_all(
        self,
        addresses: Sequence[Address | str],
        need: Need,
        at_once: int = AT_ONCE,
        patience: float = math.inf,
    ) -> list[Opened | ParkourError]:
        """Side by side, in the order given. One that fails or is too slow gives its error."""
        places = asyncio.Semaphore(at_once)

        async def attempt(address: Address | str) -> Opened | ParkourError:
            async with places:
                return await _outcome(self.open(address, need), patience)

        return await asyncio.gather(*map(attempt, addresses))

    def held(self) -> list[Opened]:
        """The documents that are in memory, the newest first. No request is made."""
        newest: dict[tuple[str, Job | None, bool], Opened] = {}
        recognised = {each.url: each.indexed for each in reversed(self.kept(Reading))}
        for holding in self._holdings.of_type(Holding):
            content = recognised.get(holding.url, holding.content)
            if isinstance(content, Indexed) and content.document.format is not Format.IMAGE:
                original = content.document.original
                full = bool(original and original.full_page)
                opened = Opened(content, holding.url, full_page=full, job=holding.job)
                opened = replace(opened, is_private=self._is_private(holding))
                newest.setdefault((holding.url, holding.job, holding.from_source), opened)
        return list(newest.values())

    async def converted(self, payload: Payload, url: str) -> Indexed:
        """Bytes that are already here as a document, which is cached like any other."""
        return await self._loader.converted(payload, url)

    async def keep(self, key: Hashable, need: Need, load: Load[K]) -> Kept[K]:
        """Something other than a document, such as a site's index, in the same bounded cache."""
        return await self._holdings.get(key, need, load)

    def kept(self, wanted: type[K]) -> list[K]:
        """The newest first."""
        return list(self._holdings.of_type(wanted))

    async def _read_file(self, address: Address, need: Need) -> tuple[Served, _Way]:
        assert address.file
        if need.steps is not None:
            cause = say("a local file cannot be rendered in the browser")
            raise BadInput(cause, say("read it without requires_js and actions"))
        way = _Way(Request(Ask(address.url), need), address.fragment)
        return await self._loader.from_file(address.file, address.url), way

    async def _follow(self, address: Address, need: Need) -> tuple[Served, _Way]:
        ask = Ask(address.url, address.fragment, need.targeted, need.refresh, need.full_page)
        page = address.url + address.app_route
        job = None if need.steps is None else Job(page, need.steps, need.shot)
        way = _Way(Request(ask, need, job), address.fragment)
        for _ in range(MAX_REDIRECTS + 1):
            ask = way.request.ask
            route = self._loader.route(ask) if way.claimable else None
            way = way.along(route) if route else way
            served = await self._load(route, way)
            handover = served.holding.content
            if isinstance(handover, Indexed):
                return served, way
            if route is None:
                self._privacy.note_redirect(served.holding.url, handover.url)
            # A source that has since forgotten the site would hand over to itself for ever.
            in_a_loop = urldefrag(handover.url).url == ask.url and not self._loader.route(ask)
            way = way.after(handover, not (handover.plain or (in_a_loop and route is None)))
        raise BadReply(say("more than {} redirects", MAX_REDIRECTS), say("use another source"))

    async def _load(self, route: Route | None, way: _Way) -> Served:
        request = way.request
        by = route.key.partition(":")[0] if route else "browser" if request.job else "web"
        trace("route", url=way.shown or request.ask.url, by=by)
        if route:
            return await self._loader.from_source(route, request)
        if request.job:
            return await self._loader.from_browser(request, request.job, way.claimable)
        return await self._loader.from_web(request, way.claimable)

    def _opened(self, served: Served, way: _Way) -> Opened:
        holding, need, focus = served.holding, way.request.need, way.focus
        assert isinstance(holding.content, Indexed)
        url = way.request.ask.url if holding.from_source else holding.url
        front, citable = way.front + served.front, holding.citable
        if need.steps is not None and not holding.job:
            front += Front(info=_NOT_RENDERED)
        if holding.focus and not (focus or need.targeted):
            focus, front = holding.focus, front + Front(info=_REDIRECTED_TO_A_PLACE)
        front += holding.front + holding.content.document.front
        front = sum((source.remark(url) for source in self._sources), front)
        return Opened(
            holding.content,
            way.shown or url,
            front + Front(warning=_THROUGH_A_PROXY if self._is_proxied(holding) else None),
            focus,
            way.work or (citable.work if citable else None),
            version=citable.version if citable else None,
            copies=citable.copies if citable else None,
            from_source=holding.from_source,
            was_cached=served.was_cached,
            had_secret=way.shown is not None,
            job=holding.job,
            elements=holding.elements,
            screenshot=holding.screenshot,
            is_private=self._is_private(holding),
        )

    def _is_private(self, holding: Holding) -> bool:
        """A paper stays public when a private site's short link leads to it."""
        covers = self._privacy.covers_host if holding.from_source else self._privacy.covers
        return covers(holding.url)

    def _is_proxied(self, holding: Holding) -> bool:
        if holding.from_source or self._settings.allow_private:
            return False
        return holding.url.startswith("http") and bool(proxy_for(holding.url, self._settings))

    async def _full_page(self, opened: Opened, payload: Payload | None, need: Need) -> Opened:
        """Unless it was asked for, it is taken only if it has what the main content lacks."""
        whole = payload and replace(payload, full_page=True)
        indexed = await self.converted(whole, opened.url) if whole else None
        full = replace(opened, indexed=indexed or opened.indexed, full_page=True)
        return full if need.full_page or await _suffices(full, need) else opened


async def _outcome(opening: Awaitable[Opened], patience: float) -> Opened | ParkourError:
    """A slow one among several ends a little before the call does, and so costs only itself."""
    try:
        async with asyncio.timeout(min(patience, max(time_left() - _TO_ANSWER, time_left() / 2))):
            return await opening
    except ParkourError as error:
        return error
    except TimeoutError:
        return Unreachable(say("it timed out"), say("try it again alone"))


def _trimmed_from(opened: Opened) -> Payload | None:
    """The bytes from which a fuller document can be made."""
    return opened.document.original if opened.document.format.traits.trims else None


async def _suffices(opened: Opened, need: Need) -> bool:
    """A name with a space in it is no id, and so is not looked for in what was left out."""
    if need.is_met_by:
        return await work_on([opened.indexed], partial(need.is_met_by, opened.indexed))
    if need.targeted or not opened.focus or " " in opened.focus.strip():
        return True
    find = partial(opened.indexed.find, f"#{opened.focus}")
    return await work_on([opened.indexed], find) is not None
