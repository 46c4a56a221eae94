"""From a URL to a Document: route, cache, then a source, a plain fetch or the browser."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import urldefrag

from parkour_mcp.convert import Payload
from parkour_mcp.document import Document, Format
from parkour_mcp.document.indexed import Indexed
from parkour_mcp.envelope import Front, say
from parkour_mcp.errors import BadInput, BadReply, HttpError, ParkourError, Unreachable
from parkour_mcp.net.browser import Browser, Job, NotAPage
from parkour_mcp.net.client import LARGE_LIMIT, MAX_REDIRECTS, MIB
from parkour_mcp.net.response import Response
from parkour_mcp.net.transport import proxy_for
from parkour_mcp.net.urls import resolve
from parkour_mcp.reading.cache import Flights, TwoQueues
from parkour_mcp.reading.page import Entry, Page, Request
from parkour_mcp.reading.plain import TooLargeToReadWhole, fetch_page, validators_of
from parkour_mcp.reading.rendered import Renderer
from parkour_mcp.sources.base import Ask, Context, Found, Handover, Route, Source

FRESH_SECONDS = 600
SHELL = "parkour:shell"
"""In the meta of a page that has almost no text until its scripts run."""
_MENTION_AGE = 60
_STUB = 600  # a page with more text than this is read, even if it asks to refresh elsewhere
_NOT_RENDERED = say("an API serves this URL, so the browser was not used and no actions ran")
_A_FILE = say("this is a file, not a page, so it was read without the browser and no actions ran")
_REDIRECTED_TO_A_PLACE = say("the redirect has a #fragment; the source URL reads the whole page")

Load = Callable[[Entry | None], Awaitable[Entry]]
"""Given the stale entry, if there is one."""


class Reader:
    def __init__(self, context: Context, sources: Sequence[Source], browser: Browser) -> None:
        self._renderer = Renderer(browser)
        self._context = context
        self._sources = sources
        self._cache: TwoQueues[Entry] = TwoQueues()
        self._flights: Flights[Entry] = Flights()

    async def open(self, request: Request) -> Page:
        """Follow handovers until there is a document."""
        ask, front, plain = request.ask, Front(), False
        focus, subject, shown = ask.fragment, None, None
        for _ in range(MAX_REDIRECTS + 1):
            route = None if plain else self._route(ask)
            focus = focus if route is None or route.focus is None else route.focus
            shown = shown or (route.shown if route else None)
            # Neither an API nor the place that it hands over to is rendered.
            job = request.job if route is None and ask.url == request.ask.url else None
            entry, age = await self._entry(replace(request, ask=ask, job=job), route, not plain)
            subject = subject or entry.subject
            if isinstance(entry.content, Indexed):
                entry = await self._full_page(entry) if ask.full_page else entry
                front += age + Front(info=_NOT_RENDERED if request.job and not job else None)
                if entry.focus and not (focus or ask.targeted):
                    focus, front = entry.focus, front + Front(info=_REDIRECTED_TO_A_PLACE)
                page = await self._page(entry, request, front, focus, subject)
                return replace(page, job=job, shown=shown, url=shown or page.url)
            handover = entry.content
            url, fragment = urldefrag(handover.url)
            # A source that has since forgotten the site would hand over to itself for ever.
            plain = handover.plain or (url == ask.url and route is None and not self._route(ask))
            ask, focus = replace(ask, url=url, fragment=fragment or ask.fragment), fragment or focus
            front, subject = front + handover.front, subject or handover.subject
            request = replace(request, otherwise=handover.otherwise)
        raise BadReply(say("more than {} redirects", MAX_REDIRECTS), say("use another source"))

    async def open_file(self, path: Path, request: Request) -> Page:
        """For the command line alone."""
        if request.job:
            cause = say("a local file cannot be rendered in the browser")
            raise BadInput(cause, say("read it without requires_js and actions"))
        try:
            if path.stat().st_size > LARGE_LIMIT:
                cause = say("the file is larger than the limit of {} MiB", LARGE_LIMIT // MIB)
                raise BadInput(cause, say("split the file"))
            body = await asyncio.to_thread(path.read_bytes)
        except OSError:
            raise BadInput(say("the file cannot be opened"), say("check its permissions")) from None
        payload = Payload(body, request.ask.url, full_page=request.ask.full_page)
        return await self._page(
            await self._convert(payload), request, Front(), request.ask.fragment
        )

    def _route(self, ask: Ask) -> Route | None:
        return next(filter(None, (source.route(ask) for source in self._sources)), None)

    async def _entry(
        self, request: Request, route: Route | None, offer: bool
    ) -> tuple[Entry, Front]:
        ask = request.ask
        if route:
            return await self._cached(route.key, request, partial(self._from_source, route, ask))
        if job := request.job:
            # An old result of actions is better than running them again unasked.
            kept = request.continuing or (job.may_submit and request.wants_a_part)
            render = partial(self._from_browser, request, job, offer and not job.steps)
            return await self._cached(
                (job, offer and not job.steps), replace(request, continuing=kept), render
            )
        key, load = ("web", ask.url, offer), partial(self._from_web, request, offer)
        try:
            return await self._cached(key, request, load)
        except TooLargeToReadWhole:
            if not request.wants_a_part:
                raise
            return await self._cached(key, request, load)  # it had joined a whole read

    async def _cached(self, key: Hashable, request: Request, load: Load) -> tuple[Entry, Front]:
        known = self._cache.get(key)
        age = self._context.clock.monotonic() - known.loaded_at if known else 0
        if known and not request.ask.refresh and (age < FRESH_SECONDS or request.continuing):
            return known, _age(age)

        async def load_and_keep() -> Entry:
            entry = await load(None if request.ask.refresh else known)
            self._cache.put(key, entry, entry.weight)
            return entry

        try:
            return await self._flights.join(key, load_and_keep), Front()
        except ParkourError as error:
            if known is None or request.ask.refresh or not _is_outage(error):
                raise
            return known, _age(age) + Front(warning=say("not checked for changes: {}", error.cause))

    async def _from_source(self, route: Route, ask: Ask, stale: Entry | None) -> Entry:
        try:
            loaded = await route.load()
        except ParkourError as error:
            if stale or not (route.fallback and _is_outage(error)):
                raise
            loaded = await self._fall_back(ask, error)
        now = self._context.clock.monotonic()
        if isinstance(loaded, Document):
            return Entry(Indexed(loaded), "", now)
        if isinstance(loaded, Found):
            return Entry(Indexed(loaded.document), "", now, loaded.subject)
        return Entry(loaded or Handover(ask.url, plain=True), "", now)

    async def _fall_back(self, ask: Ask, failure: ParkourError) -> Handover:
        try:
            await self._entry(Request(ask), None, offer=False)
        except ParkourError:
            raise failure from None
        warning = say("read as a plain page, because {}", failure.cause)
        return Handover(ask.url, Front(warning=warning), plain=True)

    async def _from_web(self, request: Request, offer: bool, stale: Entry | None) -> Entry:
        context, ask = self._context, request.ask
        context.workers.warm_up()
        try:
            response = await fetch_page(context.http, request, stale.validators if stale else {})
        except HttpError as error:
            if request.otherwise is None or _is_outage(error):
                raise
            return Entry(request.otherwise, "", context.clock.monotonic())
        if stale and response.status == 304:
            return replace(stale, loaded_at=context.clock.monotonic())
        arrived = replace(ask, url=urldefrag(response.url).url)
        payload = Payload(response.body, arrived.url, response.headers.get("content-type", ""))
        if offer and self._is_claimed(arrived, response):
            return Entry(Handover(response.url), "", context.clock.monotonic())
        entry, focus = await self._convert(payload), urldefrag(response.url).fragment
        return replace(entry, validators=validators_of(response), focus=focus)

    async def _from_browser(self, request: Request, job: Job, offer: bool, _: object) -> Entry:
        context = self._context
        context.workers.warm_up()
        try:
            rendering = await self._renderer.render(request, job)
        except NotAPage:
            return replace(await self._from_web(request, False, None), front=Front(info=_A_FILE))
        response = rendering.response
        arrived = replace(request.ask, url=urldefrag(response.url).url)
        if offer and self._is_claimed(arrived, response):
            return Entry(Handover(response.url), "", context.clock.monotonic())
        payload = Payload(response.body, arrived.url, "text/html; charset=utf-8")
        document = await context.workers.convert(payload)
        if SHELL in document.meta:  # its scripts have run, so this is all that there is
            document = replace(document, front=Front())
        return Entry(
            Indexed(document),
            response.url,
            context.clock.monotonic(),
            payload=payload,
            front=rendering.front,
            elements=rendering.elements,
        )

    def _is_claimed(self, arrived: Ask, response: Response) -> bool:
        """Whether a redirect or the response has shown that this is a source's URL."""
        for source in self._sources:
            source.notice(arrived, response)
        return self._route(arrived) is not None

    async def _convert(self, payload: Payload) -> Entry:
        document = await self._context.workers.convert(payload)
        now = self._context.clock.monotonic()
        target = resolve(payload.url, document.meta.get("refresh", ""))
        is_stub = len(document.text) < _STUB and not payload.url.startswith("file:")
        if is_stub and target and urldefrag(target).url != payload.url:
            return Entry(Handover(target), payload.url, now)
        trimmed = document.format in (Format.HTML, Format.MARKDOWN) and not payload.full_page
        return Entry(Indexed(document), payload.url, now, payload=payload if trimmed else None)

    async def _full_page(self, entry: Entry) -> Entry:
        if entry.payload is None:
            return entry
        payload = replace(entry.payload, full_page=True)
        key = ("full", entry.url, hash(payload.body))
        request = Request(Ask(entry.url), continuing=True)
        full, _ = await self._cached(key, request, lambda _: self._convert(payload))
        content = full.content if isinstance(full.content, Indexed) else entry.content
        return replace(entry, content=content, payload=None)

    async def _page(
        self, entry: Entry, request: Request, front: Front, focus: str, subject: object = None
    ) -> Page:
        assert isinstance(entry.content, Indexed)
        document, url = entry.content.document, entry.url or request.ask.url
        front += entry.front + document.front
        for source in self._sources:
            annotate = source.annotate_part if request.wants_a_part else source.annotate
            front += await annotate(url, document, subject)
        settings = self._context.settings
        if not settings.allow_private and entry.url.startswith("http") and proxy_for(url, settings):
            front += Front(warning=say("fetched through a proxy, so the address check is weaker"))
        return Page(
            entry.content,
            url,
            front,
            focus,
            has_fuller_form=entry.payload is not None,
            elements=entry.elements,
        )


def _is_outage(error: ParkourError) -> bool:
    """Whether the service failed, as opposed to saying that the thing does not exist."""
    if isinstance(error, HttpError):
        return error.status not in (404, 410)
    return isinstance(error, Unreachable | BadReply)


def _age(seconds: float) -> Front:
    if seconds <= _MENTION_AGE:
        return Front()
    return Front(cached=say("{} min ago; refresh=true reloads it", round(seconds / 60)))
