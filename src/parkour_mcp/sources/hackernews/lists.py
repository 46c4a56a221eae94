"""Front pages, searches and profiles."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlencode

from parkour_mcp.convert.workers import Workers
from parkour_mcp.document import Builder, Document
from parkour_mcp.document.thread import quoted, when
from parkour_mcp.envelope import FETCH, Front, NextCall, link, say
from parkour_mcp.errors import NotFound
from parkour_mcp.sources.common.posts import PostRow, counted, posts_page
from parkour_mcp.sources.hackernews.api import SITE, HackerNewsApi, HnItem, item_url
from parkour_mcp.sources.hackernews.text import markdown

RANKINGS = {
    "/": "top",
    "/news": "top",
    "/newest": "new",
    "/best": "best",
    "/ask": "ask",
    "/show": "show",
    "/jobs": "job",
}
_PAGE = 30


@dataclass(frozen=True)
class HnSearch:
    query: str = ""
    type: str = "story"
    author: str = ""
    by_date: bool = False
    seconds: int | None = None
    """How far back to look."""
    page: int = 0
    """From 0."""
    url: str = ""
    """The same search, without a page number."""


class Lists:
    def __init__(self, api: HackerNewsApi, workers: Workers) -> None:
        self._api = api
        self._workers = workers

    async def ranking(self, path: str, page: int) -> Document:
        numbers = await self._api.ranking(RANKINGS[path])
        wanted = numbers[(page - 1) * _PAGE : page * _PAGE]
        items, failures = await self._api.items(wanted)
        front = Front(api=say("Hacker News (Firebase)"))
        if failure := next(iter(failures.values()), None):
            if not items:
                raise failure
            lost = say("{} of {} stories could not be loaded", len(failures), len(wanted))
            front += Front(warning=say("{} ({}); refresh=true tries again", lost, failure.cause))
        return posts_page(
            f"Hacker News: {RANKINGS[path]} stories",
            await self._rows([item for item in items if not item.is_gone]),
            front,
            empty=say("the list ends before this page"),
            next_url=f"{SITE}{path}?p={page + 1}" if len(numbers) > page * _PAGE else None,
        )

    async def search(self, wanted: HnSearch, now: float) -> Document:
        tags = [wanted.type, wanted.author and f"author_{wanted.author}"]
        params: dict[str, str | int | None] = {
            "query": wanted.query or None,
            "tags": ",".join(filter(None, tags)) or None,
            "numericFilters": wanted.seconds and f"created_at_i>{int(now) - wanted.seconds}",
            "page": wanted.page,
            "hitsPerPage": _PAGE,
        }
        found = await self._api.search(wanted.by_date, params)
        more = found.hits and wanted.page + 1 < found.pages
        return posts_page(
            f"Hacker News: {wanted.query or wanted.author or 'search'}",
            await self._rows(found.hits),
            Front(api=say("Hacker News (Algolia)"), total=found.total),
            empty=say("try fewer or other words; only the first 1,000 results can be reached"),
            next_url=f"{wanted.url}&page={wanted.page + 1}" if more else None,
        )

    async def profile(self, name: str) -> Document:
        user = await self._api.user(name)
        if user is None:
            raise NotFound(say("Hacker News has no such user"), say("names are case-sensitive"))
        builder = Builder(f"Hacker News user {user.id}")
        builder.fields([("Karma", user.karma), ("Joined", user.created and when(user.created))])
        builder.text(quoted(*await markdown(self._workers, [user.about])))
        stories, comments = (
            NextCall(FETCH, url=link(f"{SITE}/{tab}?{urlencode({'id': name})}"))
            for tab in ("submitted", "threads")
        )
        hint = say("their stories: {}; their comments: {}", stories, comments)
        return builder.build(Front(api=say("Hacker News (Firebase)"), hint=hint))

    async def _rows(self, items: Sequence[HnItem]) -> list[PostRow]:
        texts = await markdown(self._workers, ["" if item.title else item.text for item in items])
        return [
            PostRow(
                str(item.id),
                item.title or f"Comment on: {item.story_title}",
                item_url(item.id),
                item.author,
                item.time,
                item.score,
                [counted(item.descendants, "comment")],
                item.url,
                text,
            )
            for item, text in zip(items, texts, strict=True)
        ]
