"""The one OpenAlex client. A work by its id is free; lists are metered, so they are remembered."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping

from parkour_mcp.clock import DAY, HOUR, Clock
from parkour_mcp.envelope import say
from parkour_mcp.errors import RateLimited
from parkour_mcp.memo import Memo
from parkour_mcp.net.client import Client
from parkour_mcp.net.response import Model, Response
from parkour_mcp.net.service import Credential, Service
from parkour_mcp.scholar.hits import PAGE_SIZE, Filters, Listings
from parkour_mcp.scholar.identifiers import doi_path
from parkour_mcp.scholar.openalex_records import Access, OpenAlexWork
from parkour_mcp.scholar.titles import search_words
from parkour_mcp.scholar.work import Work
from parkour_mcp.settings import Setting, Settings

OPENALEX_KEY = Setting(
    "OPENALEX_API_KEY",
    "Free; raises OpenAlex's allowance of searches tenfold.",
    secret=True,
    label="OpenAlex API key",
)
OPENALEX = Service(say("OpenAlex"), interval=0.05, cool_down=600)

_HOST = "api.openalex.org"
_WORKS = f"https://{_HOST}/works"
_SEARCH_CREDITS = 10
_FILTER_CREDITS = 1
_BRIEF_PAUSE = 60.0
_TITLE_CANDIDATES = 5


class _Meta(Model):
    count: int


class _Page(Model):
    meta: _Meta
    results: tuple[OpenAlexWork, ...]


class OpenAlex:
    """Lists raise RateLimited, without a request, while the day's allowance is spent."""

    def __init__(self, http: Client, clock: Clock, settings: Settings) -> None:
        self._http = http
        self._clock = clock
        self._settings = settings
        self._pages: Memo[Listings] = Memo(clock)
        self._credits = math.inf
        self._renewed_at = -math.inf

    async def access(self, doi: str) -> Access | None:
        """None if OpenAlex does not know the DOI."""
        response = await self._one("doi:" + doi_path(doi), Access)
        return response.json(Access) if response else None

    async def record(self, name: str) -> OpenAlexWork | None:
        """`name` is `doi:…`, `pmid:…` or `W…`."""
        response = await self._one(doi_path(name), OpenAlexWork)
        return response.json(OpenAlexWork) if response else None

    async def titled(self, title: str) -> list[Work]:
        """Candidates only: the first is often another work."""
        words = " ".join(search_words(title))
        if not words:
            return []
        asked = {"filter": f"title.search:{words}", "per_page": str(_TITLE_CANDIDATES)}
        return (await self._list(asked, _SEARCH_CREDITS)).works

    async def search(self, query: str, filters: Filters, page: int) -> Listings:
        words = " ".join(re.sub(r"[?*|!]", " ", query).split())  # they would be read as operators
        return await self._list({"search": words, **_paged(filters, page)}, _SEARCH_CREDITS)

    async def citing(self, key: str, filters: Filters, page: int) -> Listings:
        """The works that cite the one with this key, most cited first."""
        return await self._linked(f"cites:{key}", filters, page)

    async def cited(self, key: str, filters: Filters, page: int) -> Listings:
        """The works that the one with this key cites, most cited first."""
        return await self._linked(f"cited_by:{key}", filters, page)

    async def _linked(self, relation: str, filters: Filters, page: int) -> Listings:
        asked = {**_paged(filters, page, relation), "sort": "cited_by_count:desc"}
        return await self._list(asked, _FILTER_CREDITS)

    async def _one(self, name: str, shape: type[Model]) -> Response | None:
        response = await self._get(f"{_WORKS}/{name}", {}, shape, tolerate=404)
        return None if response.status == 404 else response

    async def _list(self, asked: Mapping[str, str], cost: int) -> Listings:
        key = tuple(asked.items())
        if known := self._pages.get(key):
            return known
        if not self._affords(cost):
            raise self._spent()
        # A spent allowance must not close the service to the look-ups that are free.
        response = await self._get(_WORKS, asked, OpenAlexWork, tolerate=429)
        self._note_allowance(response)
        if response.status == 429:
            raise self._spent()
        page = response.json(_Page)
        found = Listings(tuple(each.listed() for each in page.results), page.meta.count)
        self._pages.put(key, found, DAY)
        return found

    async def _get(
        self, url: str, asked: Mapping[str, str], shape: type[Model], tolerate: int
    ) -> Response:
        key = self._settings.key(OPENALEX_KEY.name)
        return await self._http.get(
            url,
            params={**asked, "select": ",".join(shape.model_fields)},
            service=OPENALEX,
            credential=Credential((_HOST,), f"Bearer {key}") if key else None,
            tolerate=(tolerate,),
        )

    def _affords(self, cost: int) -> bool:
        return self._credits >= cost or self._clock.monotonic() >= self._renewed_at

    def _note_allowance(self, response: Response) -> None:
        left, renewal = (
            response.number("x-ratelimit-remaining"),
            response.number("x-ratelimit-reset"),
        )
        if response.status == 429 and (left is None or left >= _SEARCH_CREDITS):
            left, renewal = 0, response.retry_after(self._clock.now()) or _BRIEF_PAUSE
        if left is not None:
            self._credits = left
            self._renewed_at = self._clock.monotonic() + min(renewal or HOUR, DAY)

    def _spent(self) -> RateLimited:
        seconds = max(1, math.ceil(self._renewed_at - self._clock.monotonic()))
        if seconds <= _BRIEF_PAUSE:
            wait = say("try again in {} s", seconds)
            return RateLimited(say("OpenAlex is rate-limiting requests"), wait)
        hint = say("it is renewed within {} h", math.ceil(seconds / HOUR))
        if not self._settings.key(OPENALEX_KEY.name):
            advice = self._settings.how_to_set("OPENALEX_API_KEY")
            hint = say("{}; for a larger one, the user can get a free key and {}", hint, advice)
        return RateLimited(say("OpenAlex's allowance for today is spent"), hint)


def _paged(filters: Filters, page: int, *conditions: str) -> dict[str, str]:
    narrowed = list(conditions)
    if filters.first_year:
        narrowed.append(f"from_publication_date:{filters.first_year}-01-01")
    if filters.last_year:
        narrowed.append(f"to_publication_date:{filters.last_year}-12-31")
    if filters.open_only:
        narrowed.append("is_oa:true")
    asked = {"filter": ",".join(narrowed), "page": str(page), "per_page": str(PAGE_SIZE)}
    return {name: value for name, value in asked.items() if value}
