"""One stop on the way to a document: a source, a plain fetch, the browser or a file."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import urldefrag

from parkour_mcp.document import Document, Format, Payload
from parkour_mcp.document.indexed import Indexed
from parkour_mcp.envelope import Front, say
from parkour_mcp.errors import BadInput, HttpError, ParkourError
from parkour_mcp.library.holdings import Holding, Holdings, Served, is_outage
from parkour_mcp.library.need import Need, Request
from parkour_mcp.library.plain import TooLargeToReadWhole, fetch_page, refresh_target, validators_of
from parkour_mcp.library.rendered import Renderer
from parkour_mcp.net.browser import Browser, Job, NotAPage
from parkour_mcp.net.client import LARGE_LIMIT, MIB
from parkour_mcp.net.response import Response
from parkour_mcp.sources.base import Ask, Citable, Context, Handover, Route, Source

_STUB = 600  # a page with more text than this is read, even if it asks to refresh elsewhere
_A_FILE = say("this is a file, not a page, so it was read without the browser and no actions ran")


class Loader:
    def __init__(
        self, context: Context, sources: Sequence[Source], browser: Browser, holdings: Holdings
    ) -> None:
        self._context = context
        self._sources = sources
        self._renderer = Renderer(browser, context.http.privacy)
        self._holdings = holdings

    def route(self, ask: Ask) -> Route | None:
        return next(filter(None, (source.route(ask) for source in self._sources)), None)

    async def from_source(self, route: Route, request: Request) -> Served:
        load = partial(self._load_source, route, request.ask)
        return await self._holdings.get(route.key, request.need, load)

    async def from_web(self, request: Request, claimable: bool) -> Served:
        """`claimable` lets a source take the page over once the reply shows whose it is."""
        key, load = ("web", request.ask.url, claimable), partial(self._download, request, claimable)
        try:
            return await self._holdings.get(key, request.need, load)
        except TooLargeToReadWhole:
            if not request.wants_a_part:
                raise
            return await self._holdings.get(key, request.need, load)  # it had joined a whole read

    async def from_browser(self, request: Request, job: Job, claimable: bool) -> Served:
        claimable = claimable and not job.steps
        # An old result of actions is better than running them again unasked.
        kept = request.need.keeps_positions or (job.may_submit and request.wants_a_part)
        need = replace(request.need, keeps_positions=kept)
        load = partial(self._render, request, job, claimable)
        served = await self._holdings.get((job, claimable), need, load)
        taken = served.holding.job
        if job.shot and taken and taken.shot != job.shot:
            return await self._holdings.get((job, claimable), replace(need, refresh=True), load)
        return served

    async def from_file(self, path: Path, url: str) -> Served:
        try:
            if path.stat().st_size > LARGE_LIMIT:
                cause = say("the file is larger than the limit of {} MiB", LARGE_LIMIT // MIB)
                raise BadInput(cause, say("split the file"))
            body = await asyncio.to_thread(path.read_bytes)
        except OSError:
            raise BadInput(say("the file cannot be opened"), say("check its permissions")) from None
        return Served(await self._convert(Payload(body, url)), False, Front())

    async def converted(self, payload: Payload, url: str) -> Indexed:
        """Another reading of bytes that are already here, such as the full page."""
        convert = partial(self._context.workers.convert, payload)
        return await self._derived(("converted", hash(payload), url), url, convert)

    async def member(self, archive: Payload, format: Format, path: str, url: str) -> Indexed:
        from parkour_mcp.convert.archive.contents import read_member  # with its decompressors

        read = partial(self._context.workers.run, read_member, archive, format, path)
        return await self._derived(("member", hash(archive), url), url, read)

    async def _derived(
        self, key: Hashable, url: str, make: Callable[[], Awaitable[Document]]
    ) -> Indexed:
        async def load(_: Holding | None) -> Holding:
            return Holding(Indexed(await make()), url)

        content = (await self._holdings.get(key, Need(keeps_positions=True), load)).holding.content
        assert isinstance(content, Indexed)
        return content

    async def _load_source(self, route: Route, ask: Ask, stale: Holding | None) -> Holding:
        try:
            loaded = await route.load()
        except ParkourError as error:
            if stale or not (route.fallback and is_outage(error)):
                raise
            loaded = await self._fall_back(ask, error)
        url = route.shown or ask.url
        if isinstance(loaded, Document):
            return Holding(Indexed(loaded), url, from_source=True)
        if isinstance(loaded, Citable):
            return Holding(Indexed(loaded.document), url, from_source=True, citable=loaded)
        return Holding(loaded or Handover(ask.url, plain=True), url)

    async def _fall_back(self, ask: Ask, failure: ParkourError) -> Handover:
        try:
            await self.from_web(Request(ask, Need(ask.targeted, refresh=ask.refresh)), False)
        except ParkourError:
            raise failure from None
        warning = say("read as a plain page, because {}", failure.cause)
        return Handover(ask.url, Front(warning=warning), plain=True)

    async def _download(self, request: Request, claimable: bool, stale: Holding | None) -> Holding:
        self._context.workers.warm_up()
        validators = stale.validators if stale else {}
        try:
            response = await fetch_page(self._context.http, request, validators)
        except HttpError as error:
            if request.otherwise is None or is_outage(error):
                raise
            return Holding(request.otherwise, request.ask.url)
        if stale and response.status == 304:
            return stale
        url, focus = urldefrag(response.url)
        if claimable and self._is_claimed(replace(request.ask, url=url), response):
            return Holding(Handover(response.url), url)
        payload = Payload(response.body, url, response.headers.get("content-type", ""))
        holding = await self._convert(payload, response.headers.get("refresh", ""))
        return replace(holding, validators=validators_of(response), focus=focus)

    async def _render(self, request: Request, job: Job, claimable: bool, _: object) -> Holding:
        self._context.workers.warm_up()
        try:
            rendering = await self._renderer.render(request, job)
        except NotAPage:
            download = await self._download(request, False, None)
            return replace(download, front=Front(info=_A_FILE), job=job)
        response, url = rendering.response, urldefrag(rendering.response.url).url
        if claimable and self._is_claimed(replace(request.ask, url=url), response):
            return Holding(Handover(response.url), url)
        payload = Payload(response.body, url, "text/html; charset=utf-8")
        document = await self._context.workers.convert(payload)
        if document.needs_scripts:  # they have run, so this is all that there is
            document = replace(document, front=Front(), needs_scripts=False)
        return Holding(
            Indexed(document),
            response.url,
            front=rendering.front,
            job=job,
            elements=rendering.elements,
            screenshot=rendering.screenshot,
        )

    def _is_claimed(self, arrived: Ask, response: Response) -> bool:
        """Whether a redirect or the response has shown that this is a source's URL."""
        for source in self._sources:
            source.notice(arrived, response)
        return self.route(arrived) is not None

    async def _convert(self, payload: Payload, refresh_header: str = "") -> Holding:
        document = await self._context.workers.convert(payload)
        target = refresh_target(refresh_header or document.meta.get("refresh", ""), payload.url)
        is_stub = len(document.text) < _STUB and not payload.url.startswith("file:")
        if is_stub and target and urldefrag(target).url != payload.url:
            return Holding(Handover(target), payload.url)
        return Holding(Indexed(document), payload.url)
