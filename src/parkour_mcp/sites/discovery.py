"""From any page of a site to its root and to the best index that it publishes."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from urllib.parse import urldefrag, urlsplit

from parkour_mcp.calls import optional, step, time_left
from parkour_mcp.convert.sniffing import opening_text, sniff
from parkour_mcp.document import Format, Payload
from parkour_mcp.envelope import Front, link, say
from parkour_mcp.errors import HttpError, ParkourError
from parkour_mcp.library import Library, Need
from parkour_mcp.library.library import AT_ONCE
from parkour_mcp.net.allowance import Allowance, site_of
from parkour_mcp.net.urls import resolve
from parkour_mcp.sites import addresses
from parkour_mcp.sites.index import Gathered, SiteIndex, build, name_parts
from parkour_mcp.sites.kind import HOME, IndexKind, Pointer, Start
from parkour_mcp.sites.kinds import KINDS
from parkour_mcp.sites.markup import start_of
from parkour_mcp.sources.base import Context

_KEPT_FOR_PAGES = 5  # requests
_ENOUGH_PAGES = 25  # a shorter list may be only a selection, so the next kind is added to it
_LARGEST_FILE = 32 << 20
_SHARE_OF_TIME = 1 / 3  # of what the call has left, for one file


@dataclass(frozen=True)
class Site:
    url: str
    """Its root."""
    bound: str
    """The folder that all of its pages lie in."""
    index: SiteIndex
    kinds: Sequence[IndexKind]
    cost: int
    """The requests that it took to get here, with the one for the caller's page."""
    front: Front = field(default_factory=Front)
    """Names the index files that are there but could not be had."""

    @property
    def weight(self) -> int:
        return self.index.weight


class Surveyor:
    """One call's search for an index."""

    def __init__(
        self, context: Context, library: Library, allowance: Allowance, start: Start, need: Need
    ) -> None:
        self._context, self._library, self._allowance = context, library, allowance
        self._need = need
        self._places = asyncio.Semaphore(AT_ONCE)
        self._fetched: dict[str, Payload | None] = {}
        self._trouble = Front()
        self.start = start
        self._generators = _generators_of(start)
        self.root, self.bound = _root_and_bound(start, next(iter(self._generators.values()), None))

    async def site(self) -> tuple[Site, Front]:
        """Also its age, if it comes from the cache."""
        known = None if self._generators else self._known_site()
        key = ("site", known.url if known else self.root, self.bound)
        with step(say("finding the site's index")):
            site, _, age = await self._library.keep(key, self._need, self._survey)
        return site, age

    async def names(self, site: Site, name: str) -> Site | None:
        """Its part of an index that keeps its names in a file for each initial."""
        kind = site.kinds[0] if site.kinds else None
        if not (kind and (gather := kind.gather_names)):
            return None
        # A prefix that all names share, such as `SDL_`, may be left out of their order.
        words = name_parts(name)[-1].split("_")
        initials = "".join(dict.fromkeys(word[:1] or "_" for word in words[:2]))

        async def load(_: Site | None) -> Site:
            before = self._allowance.spent
            gathered = (kind.entries, await gather(self, initials))
            index = await self._built([gathered], is_one_version=True)
            return replace(site, index=index, cost=site.cost + self._allowance.spent - before)

        return (await self._library.keep(("names", site.url, initials), self._need, load)).holding

    def knows(self, page: Payload) -> None:
        """The caller's page may be the index itself."""
        self._fetched[page.url] = page

    async def every(self, *addresses: str) -> list[Payload]:
        return [file for file in await asyncio.gather(*map(self._file, addresses)) if file]

    async def first(self, *addresses: str, html: bool = True) -> list[Payload]:
        for address in addresses:
            if (file := await self._file(address)) and (html or not _is_html(file)):
                return [file]
        return []

    async def front_page(self) -> list[Payload]:
        """Or, if that cannot be read, the page that the caller named."""
        is_start = addresses.page_key(self.root) == addresses.page_key(self.start.url)
        for url in [self.start.url] if is_start else [self.root, self.start.url]:
            if url not in self._fetched:
                opened = await optional(self._library.open(url, self._need), _patience())
                self._fetched[url] = opened.document.original if opened else None
            if page := self._fetched[url]:
                return [page]
        return []

    async def pointers(self, page: Payload) -> Sequence[Pointer]:
        if page.url == self.start.url:
            return self.start.pointers
        start = await optional(self._context.workers.run(start_of, page))
        return start.pointers if start else ()

    def _known_site(self) -> Site | None:
        """Without a generator's word, the root is a guess that differs from page to page."""
        own = addresses.page_key(self.start.url)
        for site in self._library.kept(Site):
            is_general = site.bound == self.bound and not any(kind.root for kind in site.kinds)
            if is_general and any(each.key == own for each in site.index.pages):
                return site
        return None

    async def _survey(self, stale: Site | None) -> Site:
        was_cached = not self._allowance.spent
        index, kinds = await self._own_index() or await self._general_index()
        if index.is_cut:
            cut = say("the index is too large to use whole, so pages late in it cannot be chosen")
            self._trouble += Front(warning=cut)
        root = stale.url if stale else self.root
        cost = self._allowance.spent + was_cached
        return Site(root, self.bound, index, kinds, cost, self._trouble)

    async def _own_index(self) -> tuple[SiteIndex, list[IndexKind]] | None:
        for kind in self._generators:
            if files := await kind.gather(self):
                index = await self._built([(kind.entries, files)], is_one_version=True)
                if index.pages:
                    return index, [kind]
                self._trouble += Front(warning=say("the {} is not in a known form", kind.name))
        return None

    async def _general_index(self) -> tuple[SiteIndex, list[IndexKind]]:
        gathered: dict[IndexKind, Gathered] = {}
        for kind in KINDS:
            if not kind.root and (files := await kind.gather(self)):
                gathered[kind] = (kind.entries, files)
                index = await self._built(list(gathered.values()), is_one_version=False)
                # A sitemap has no titles, which the front page has for some of its pages.
                if sum(bool(page.title) for page in index.pages) >= _ENOUGH_PAGES:
                    break
        if not gathered:
            index = await self._built([], is_one_version=False)
        return index, [kind for kind, count in zip(gathered, index.counts, strict=True) if count]

    async def _built(self, gathered: list[Gathered], is_one_version: bool) -> SiteIndex:
        run = self._context.workers.run
        return await run(build, gathered, self.start, self.bound, is_one_version)

    async def _file(self, address: str) -> Payload | None:
        url = resolve(self.root, address)
        if url is None or site_of(url) != site_of(self.root):
            return None
        async with self._places:
            if url not in self._fetched and self._allowance.left > _KEPT_FOR_PAGES:
                self._fetched[url] = await self._download(url)
        return self._fetched.get(url)

    async def _download(self, url: str) -> Payload | None:
        try:
            async with asyncio.timeout(_patience()):
                reply = await self._context.http.get(url, limit=_LARGEST_FILE, retry=False)
        except TimeoutError:
            cause = say("it timed out")
        except ParkourError as error:
            if isinstance(error, HttpError) and error.status in (401, 403, 404, 410):
                return None  # a storage bucket refuses what it does not have
            cause = error.cause
        else:
            return Payload(reply.body, reply.url, reply.headers.get("content-type", ""))
        self._trouble += Front(warning=say("{} was not used: {}", link(url), cause))
        return None


def _generators_of(start: Start) -> dict[IndexKind, str]:
    """Those that may have made the page, with the root that each gives."""
    roots = {kind: kind.root(start) for kind in KINDS if kind.root}
    return {kind: root for kind, root in roots.items() if root and _is_around(start, root)}


def _root_and_bound(start: Start, generators_root: str | None) -> tuple[str, str]:
    """The front page's address, and the folder that the search stays in."""
    if generators_root:
        return generators_root, addresses.folder_of(generators_root)
    bound = addresses.bound_of(start.url, (each.url for each in start.pointers))
    for pointer in start.pointers:
        home, folder = urldefrag(pointer.url).url, addresses.folder_of(pointer.url)
        is_around = _is_around(start, home) and addresses.is_within(folder, bound)
        if pointer.rel in HOME and is_around:
            return home, folder
    folders = addresses.folders_between(start.url, bound)
    linked = {addresses.page_key(each.url) for each in start.pointers}
    is_marked = urlsplit(bound).path != "/"
    above = (folder for folder in folders if is_marked or addresses.page_key(folder) in linked)
    return next(above, folders[-1]), bound


def _is_around(start: Start, root: str) -> bool:
    return addresses.is_within(start.url, addresses.folder_of(root))


def _is_html(file: Payload) -> bool:
    return sniff(opening_text(file.body, file.content_type) or "") is Format.HTML


def _patience() -> float:
    return time_left() * _SHARE_OF_TIME
