"""One question to one site: a few pages at a time, by the index and by the links seen so far."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence

from parkour_mcp.calls import time_left
from parkour_mcp.document.query import exact_name
from parkour_mcp.document.search import Hit, rank
from parkour_mcp.envelope import say
from parkour_mcp.errors import NotFound, ParkourError
from parkour_mcp.library import Library, Need, Opened
from parkour_mcp.library.library import AT_ONCE
from parkour_mcp.net.allowance import Allowance
from parkour_mcp.sites import addresses, ranking
from parkour_mcp.sites.arrival import Arrival
from parkour_mcp.sites.choice import Candidate, choose, defining, is_plain_word
from parkour_mcp.sites.discovery import Site
from parkour_mcp.sites.index import SiteIndex
from parkour_mcp.sites.leads import leads
from parkour_mcp.sites.ranking import ReadPage

_MOST_PAGES = 12
_MOST_PAGES_BY_FULL_TEXT = 8
_SHARE_OF_TIME = 1 / 3  # of what the call has left, for one round of pages


class Inquiry:
    def __init__(self, library: Library, site: Site, phrasings: Sequence[str], need: Need) -> None:
        self._library, self._site, self._need = library, site, need
        self._phrasings = phrasings
        self._name = exact_name(phrasings[0])
        self._wants_releases = ranking.asks_for_releases(phrasings)
        self._pages: list[ReadPage] = []
        self._candidates: dict[str, Candidate] = {}
        self._leads: dict[str, float] = {}
        self._tried: set[str] = set()
        self.opened: list[Opened] = []
        self.failed: dict[str, ParkourError] = {}
        self.hits: list[Hit] = []
        self.found_definition = False
        self.unread: list[Candidate] = []
        """The best first."""

    async def run(self, arrival: Arrival, allowance: Allowance) -> None:
        """The page that the caller named has been read, and is searched too."""
        site, surveyor, start, _ = arrival
        names = await surveyor.names(site, self._name) if self._name else None
        # No more than when the index had to be found, so that an offset counts in the same hits.
        requests = min(allowance.most - (names or site).cost, allowance.left)
        most = min(requests, _MOST_PAGES_BY_FULL_TEXT if site.index.has_text else _MOST_PAGES)
        defined = await asyncio.to_thread(self._choose, names.index if names else None)
        if start and addresses.is_within(start.url, self._site.bound):
            unlisted = Candidate(start.url, "", 0.0)
            self._add(start, self._candidates.get(addresses.page_key(start.url), unlisted))
        is_name = bool(self._name and not is_plain_word(self._name))
        await asyncio.to_thread(self._line_up)
        batch = (is_name and defined) or self.unread[: min(most, AT_ONCE)]
        while batch:
            await self._read(batch)
            most -= len(batch)
            self.found_definition = is_name and await asyncio.to_thread(self._has_definition)
            if self.found_definition:
                break
            await asyncio.to_thread(self._follow_leads)
            batch = self.unread[: max(0, min(most, allowance.left, AT_ONCE))]
        await asyncio.to_thread(self._rank)

    def _choose(self, names: SiteIndex | None) -> list[Candidate]:
        """Returns the pages that define the name, if the question is one."""
        indexes = filter(None, (names, self._site.index))
        found = (defining(index, self._name) for index in indexes if self._name)
        defined: list[Candidate] = next(filter(None, found), [])
        self._candidates = choose(self._site.index, self._phrasings)
        self._candidates |= {addresses.page_key(each.url): each for each in defined}
        return defined

    def _has_definition(self) -> bool:
        return any(
            page.listed.defined_at is not None or page.indexed.defining(self._name or "")
            for page in self._pages
        )

    def _line_up(self) -> None:
        """An index that has the text is believed if it says that a page has none of the words."""

        def order(each: Candidate) -> tuple[bool, bool, bool, float]:
            return not each.score, self._is_last(each), each.defined_at is None, -each.score

        has_text = self._site.index.has_text
        waiting = (
            each._replace(score=each.score + self._leads.get(key, 0.0))
            for key, each in self._candidates.items()
            if key not in self._tried and (each.score or not has_text)
        )
        self.unread = sorted(waiting, key=order)

    async def _read(self, candidates: Sequence[Candidate]) -> None:
        candidates = [
            each for each in candidates if addresses.page_key(each.url) not in self._tried
        ]
        urls, patience = [each.url for each in candidates], time_left() * _SHARE_OF_TIME
        outcomes = await self._library.open_all(urls, self._need, patience=patience)
        for candidate, outcome in zip(candidates, outcomes, strict=True):
            self._tried.add(addresses.page_key(candidate.url))
            if isinstance(outcome, ParkourError):
                self.failed[candidate.url] = outcome
            elif addresses.is_within(outcome.url, self._site.bound):
                self._add(outcome, candidate)
            else:
                self.failed[candidate.url] = _moved_out()

    def _add(self, opened: Opened, listed: Candidate) -> None:
        """Unless it is a page that was read under another address."""
        self._tried.add(addresses.page_key(opened.url))
        if all(each.document.fingerprint != opened.document.fingerprint for each in self.opened):
            listed = listed._replace(score=min(1.0, listed.score))
            self.opened.append(opened)
            self._pages.append(ReadPage(opened.indexed, listed, self._is_last(listed)))

    def _follow_leads(self) -> None:
        bound, documents = self._site.bound, [page.indexed for page in self._pages]
        hits = [hit for hit in self._by_words() if not self._pages[hit.document].is_last]
        self._leads = {}
        editions = {addresses.edition_of(each.url) for each in self.opened}
        for url, (label, strength) in leads(documents, hits).items():
            if not addresses.is_page_in(url, bound):
                continue
            key = addresses.page_key(url)
            if key not in self._candidates and addresses.edition_of(url) in editions:
                is_notes = addresses.is_release_notes(url, label, bound)
                self._candidates[key] = Candidate(url, label, 0.0, is_notes)
            self._leads[key] = max(strength, self._leads.get(key, 0.0))
        self._line_up()

    def _rank(self) -> None:
        self.hits = ranking.ranked(self._pages, self._by_words())
        if self._name:
            self.hits = ranking.with_definitions_first(self._pages, self.hits, self._name)
        self._line_up()

    def _by_words(self) -> list[Hit]:
        return rank([page.indexed for page in self._pages], self._phrasings)

    def _is_last(self, candidate: Candidate) -> bool:
        return candidate.is_release_notes and not self._wants_releases


def _moved_out() -> ParkourError:
    return NotFound(say("it redirects out of this version or part of the site"))
