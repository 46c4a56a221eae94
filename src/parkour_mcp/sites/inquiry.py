"""One question to one site: the pages that its index suggests, then those that they point to."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence

from parkour_mcp.document.query import exact_name
from parkour_mcp.document.search import Hit, rank
from parkour_mcp.errors import ParkourError
from parkour_mcp.library import Library, Need, Opened
from parkour_mcp.sites import addresses, ranking
from parkour_mcp.sites.choice import Candidate, choose, defining
from parkour_mcp.sites.discovery import Site
from parkour_mcp.sites.index import SiteIndex
from parkour_mcp.sites.ranking import ReadPage

_MOST_PAGES = 11
_FIRST_ROUND = 0.65  # of the pages


class Inquiry:
    def __init__(self, library: Library, site: Site, phrasings: Sequence[str], need: Need) -> None:
        self._library, self._site, self._need = library, site, need
        self._phrasings = phrasings
        self._name = exact_name(phrasings[0])
        self._wants_releases = ranking.asks_for_releases(phrasings)
        self._pages: list[ReadPage] = []
        self._waiting: dict[str, Candidate] = {}
        self._tried: set[str] = set()
        self.opened: list[Opened] = []
        self.failed: dict[str, ParkourError] = {}
        self.hits: list[Hit] = []

    async def run(self, most_pages: int, start: Opened | None, names: SiteIndex | None) -> None:
        """The page that the caller named has been read, and is searched too."""
        most_pages = min(most_pages, _MOST_PAGES)
        await asyncio.to_thread(self._choose, names or self._site.index)
        first = self.unread()[: round(most_pages * _FIRST_ROUND)]
        if defined := [each for each in first if each.defined_at is not None]:
            first = defined if not str(self._name).isalpha() else first
        await self._read(first)
        if start and addresses.is_within(start.url, self._site.bound):
            key = addresses.page_key(start.url)
            self._add(start, self._waiting.pop(key, Candidate(start.url, "", 0.0)))
        await asyncio.to_thread(self._follow_leads)
        if not defined:
            await self._read(
                [each for each in self.unread() if each.score][: most_pages - len(first)]
            )
        await asyncio.to_thread(self._rank)

    def unread(self) -> list[Candidate]:
        """The best first."""

        def order(each: Candidate) -> tuple[bool, bool, bool, float]:
            is_last = bool(each.score) and self._is_last(each.url, each.title)
            return not each.score, is_last, each.defined_at is None, -each.score

        return sorted(self._waiting.values(), key=order)

    def _choose(self, names: SiteIndex) -> None:
        definitions = defining(names, self._name) if self._name else []
        for candidate in [*definitions, *choose(self._site.index, self._phrasings)]:
            self._waiting.setdefault(addresses.page_key(candidate.url), candidate)

    async def _read(self, candidates: Sequence[Candidate]) -> None:
        outcomes = await self._library.open_all([each.url for each in candidates], self._need)
        for candidate, outcome in zip(candidates, outcomes, strict=True):
            key = addresses.page_key(candidate.url)
            del self._waiting[key]
            if isinstance(outcome, ParkourError):
                self.failed[candidate.url] = outcome
            else:
                self._add(outcome, candidate)
            self._tried.add(key)

    def _add(self, opened: Opened, listed: Candidate) -> None:
        """Unless it is a page that was read under another address."""
        self._tried.add(addresses.page_key(opened.url))
        if all(each.document.fingerprint != opened.document.fingerprint for each in self.opened):
            is_last = self._is_last(opened.url, opened.document.title)
            self.opened.append(opened)
            self._pages.append(ReadPage(opened.indexed, listed, is_last))

    def _follow_leads(self) -> None:
        hits = [hit for hit in self._by_words() if not self._pages[hit.document].is_last]
        for url, (label, strength) in ranking.leads(self._pages, hits, self._phrasings).items():
            key = addresses.page_key(url)
            if key not in self._tried and (key in self._waiting or self._may_be_unlisted(url)):
                known = self._waiting.get(key, Candidate(url, label, 0.0))
                self._waiting[key] = known._replace(score=min(1, known.score + strength))

    def _may_be_unlisted(self, url: str) -> bool:
        return addresses.is_within(url, self._site.bound) and addresses.is_page(url)

    def _rank(self) -> None:
        self.hits = ranking.ranked(self._pages, self._by_words())
        if self._name:
            self.hits = ranking.with_definitions_first(self._pages, self.hits, self._name)

    def _by_words(self) -> list[Hit]:
        return rank([page.indexed for page in self._pages], self._phrasings)

    def _is_last(self, url: str, title: str) -> bool:
        return not self._wants_releases and addresses.is_release_notes(url, title, self._site.bound)
