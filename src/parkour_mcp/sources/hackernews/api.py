"""Hacker News has two APIs: Algolia's, for whole trees and search, and its own, on Firebase."""

from __future__ import annotations

import asyncio
import html
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import AliasChoices, AwareDatetime, Field

from parkour_mcp.envelope import say
from parkour_mcp.errors import ParkourError, UnexpectedShape
from parkour_mcp.net.client import Client
from parkour_mcp.net.response import Model
from parkour_mcp.net.service import Service
from parkour_mcp.sources.common.attempts import attempt_in_time
from parkour_mcp.sources.common.nested import flattened, read_tree

SITE = "https://news.ycombinator.com"

_ALGOLIA = Service(say("Hacker News search (Algolia)"))
_FIREBASE = Service(say("Hacker News"))
_AT_ONCE = 8


def _either(*names: str, default: Any = None) -> Any:
    return Field(default, validation_alias=AliasChoices(*names))


class HnItem(Model):
    """A story, a comment or a poll's option, in the words of either API."""

    id: int = _either("id", "objectID", default=...)
    type: str = ""
    author: str = _either("author", "by", default="")
    time: AwareDatetime | None = _either("created_at_i", "time", "created_at")
    title: str = ""
    url: str = ""
    text: str = _either("text", "comment_text", "story_text", default="")
    """HTML."""
    score: int | None = _either("points", "score")
    parent: int | None = _either("parent_id", "parent")
    story_id: int | None = None
    story_title: str = ""
    descendants: int | None = _either("descendants", "num_comments")
    kids: list[int] = Field(default_factory=list)
    """In the site's order. Only Firebase has them."""
    parts: list[int] = Field(default_factory=list)
    deleted: bool = False
    dead: bool = False

    @property
    def is_gone(self) -> bool:
        return self.deleted or self.dead or not (self.author or self.text or self.title)


class HnHits(Model):
    hits: list[HnItem]
    pages: int = Field(0, alias="nbPages")
    total: int | None = Field(None, alias="nbHits")


class HnUser(Model):
    id: str
    created: AwareDatetime | None = None
    karma: int | None = None
    about: str = ""


class HackerNewsApi:
    def __init__(self, http: Client) -> None:
        self._http = http
        self._places = asyncio.Semaphore(_AT_ONCE)

    async def tree(self, number: int) -> list[HnItem]:
        """An item, then everything under it. Empty if Algolia has not indexed it."""
        url = f"https://hn.algolia.com/api/v1/items/{number}"
        response = await self._http.get(url, service=_ALGOLIA, tolerate=(404,))
        return [] if response.status == 404 else await read_tree(response, list[HnItem], _flat)

    async def search(self, by_date: bool, params: Mapping[str, str | int | None]) -> HnHits:
        url = f"https://hn.algolia.com/api/v1/{'search_by_date' if by_date else 'search'}"
        return (await self._http.get(url, service=_ALGOLIA, params=params)).json(HnHits)

    async def item(self, number: int) -> HnItem | None:
        item: HnItem | None = await self._firebase(f"item/{number}", HnItem | None)
        return item and item.model_copy(update={"title": html.unescape(item.title)})

    async def items(self, numbers: Sequence[int]) -> tuple[list[HnItem], dict[int, ParkourError]]:
        """Those that exist, and why each of those that failed to load did."""
        results = await asyncio.gather(*(attempt_in_time(self.item(each)) for each in numbers))
        pairs = zip(numbers, results, strict=True)
        failures = {number: each for number, each in pairs if isinstance(each, ParkourError)}
        return [each for each in results if isinstance(each, HnItem)], failures

    async def ranking(self, name: str) -> list[int]:
        numbers: list[int] = await self._firebase(f"{name}stories", list[int])
        return numbers

    async def user(self, name: str) -> HnUser | None:
        user: HnUser | None = await self._firebase(f"user/{name}", HnUser | None)
        return user

    async def _firebase(self, path: str, shape: Any) -> Any:
        url = f"https://hacker-news.firebaseio.com/v0/{path}.json"
        async with self._places:
            return (await self._http.get(url, service=_FIREBASE)).json(shape)


def item_url(number: int) -> str:
    return f"{SITE}/item?id={number}"


def _flat(root: object) -> object:
    if isinstance(root, dict) and not isinstance(root.get("children"), list):
        raise UnexpectedShape(_ALGOLIA.name, "It has no list of children.")
    return list(flattened([root], _detach_children))


def _detach_children(node: dict[str, Any]) -> object:
    children = node.pop("children", None)
    for child in children if isinstance(children, list) else ():
        if isinstance(child, dict):
            child["parent_id"] = node.get("id")  # a deleted comment may not name its parent
    return children
