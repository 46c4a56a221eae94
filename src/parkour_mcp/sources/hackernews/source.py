"""Hacker News: stories and comments as threads, front pages, searches and profiles."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial
from urllib.parse import urlencode

from parkour_mcp.clock import DAY
from parkour_mcp.net.probe import Probe
from parkour_mcp.sources.base import Ask, Context, Route, Source
from parkour_mcp.sources.common.posts import page_number
from parkour_mcp.sources.hackernews.api import SITE, HackerNewsApi
from parkour_mcp.sources.hackernews.lists import RANKINGS, HnSearch, Lists
from parkour_mcp.sources.hackernews.threads import Threads

_RANGES = {"last24h": DAY, "pastWeek": 7 * DAY, "pastMonth": 31 * DAY, "pastYear": 365 * DAY}
_TYPES = {"all": "", "comment": "comment", "ask_hn": "ask_hn", "show_hn": "show_hn", "job": "job"}
_TABS = {"/submitted": "story", "/threads": "comment"}


class HackerNews(Source):
    advertised = "Hacker News"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        api = HackerNewsApi(context.http)
        self._threads = Threads(api, context.workers)
        self._lists = Lists(api, context.workers)

    def probes(self) -> Sequence[Probe]:
        return [Probe("Hacker News", "https://hn.algolia.com/api/v1/items/17", b'"children"')]

    def route(self, ask: Ask) -> Route | None:
        path = ask.path.rstrip("/") or "/"
        if ask.host == "news.ycombinator.com":
            return self._on_the_site(path, ask.query)
        if ask.host == "hn.algolia.com" and path == "/":
            return self._search(_searched(ask.query))
        return None

    def _on_the_site(self, path: str, query: dict[str, str]) -> Route | None:
        name = query.get("id", "")
        if path == "/item" and re.fullmatch(r"[0-9]{1,12}", name):
            live = page_number(query["live"], first=0) if "live" in query else None
            return Route(f"hackernews:{name}:{live}", partial(self._threads.load, int(name), live))
        if query.keys() & {"next", "n", "h"}:  # the site's own cursors and filters
            return None
        if path in RANKINGS:
            page = page_number(query.get("p"))
            return Route(f"hackernews:{path}:{page}", partial(self._lists.ranking, path, page))
        if not re.fullmatch(r"[\w-]{1,30}", name, re.ASCII):
            return None
        if path in _TABS:
            page, url = page_number(query.get("page"), first=0), f"{SITE}{path}?id={name}"
            return self._search(HnSearch("", _TABS[path], name, by_date=True, page=page, url=url))
        if path == "/user":
            return Route(f"hackernews:user:{name}", partial(self._lists.profile, name))
        return None

    def _search(self, wanted: HnSearch) -> Route:
        load = partial(self._lists.search, wanted, self.context.clock.now().timestamp())
        # The search page is an empty shell without JavaScript.
        return Route(f"hackernews:{wanted.url}:{wanted.page}", load, fallback=bool(wanted.author))


def _searched(query: dict[str, str]) -> HnSearch:
    words = query.get("query") or query.get("q", "")
    kept = {name: query[name] for name in ("type", "sort", "dateRange") if name in query}
    return HnSearch(
        words,
        _TYPES.get(query.get("type", ""), "story"),
        by_date=query.get("sort") == "byDate",
        seconds=_RANGES.get(query.get("dateRange", "")),
        page=page_number(query.get("page"), first=0),
        url=f"https://hn.algolia.com/?{urlencode({'q': words} | kept)}",
    )
