"""Posts, comments and stubs, as both Reddit and the archive send them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Protocol

from pydantic import AwareDatetime, Field

from parkour_mcp.envelope import Front
from parkour_mcp.net.response import Model
from parkour_mcp.sources.common.nested import flattened
from parkour_mcp.sources.reddit.urls import DEEPER, RedditList, RedditThread

PAGE = 25
BATCH = 100
UNKNOWN = -1
"""The count of a stub that may stand for nothing."""

Id = Annotated[str, Field(pattern=r"^\w{1,20}$")]


class RedditImage(Model):
    u: str = ""
    gif: str = ""


class Media(Model):
    s: RedditImage = Field(default_factory=RedditImage)


class GalleryItem(Model):
    media_id: str = ""
    caption: str = ""


class Gallery(Model):
    items: list[GalleryItem] = Field(default_factory=list)


class Changes(Model):
    """What the archive saw when it looked a second time."""

    was_deleted_later: bool = False
    is_edited: bool = False


class RedditItem(Model):
    """A post, a comment, or a stub for comments that were left out."""

    id: Id
    author: str = "[deleted]"
    created_utc: AwareDatetime | None = None
    score: int | None = None
    score_hidden: bool = False
    edited: bool | float = False
    distinguished: str = ""
    stickied: bool = False
    subreddit: str = ""
    changes: Changes = Field(default_factory=Changes, alias="_meta")
    # Posts
    title: str = ""
    selftext: str = ""
    url: str = ""
    is_self: bool = False
    num_comments: int | None = None
    over_18: bool = False
    locked: bool = False
    link_flair_text: str = ""
    crosspost_parent_list: list[RedditItem] = Field(default_factory=list)
    gallery_data: Gallery = Field(default_factory=Gallery)
    media_metadata: dict[str, Media | None] = Field(default_factory=dict)
    # Comments
    body: str = ""
    parent_id: Id | None = None
    link_id: Id | None = None
    link_title: str = ""
    # Stubs
    count: int = 0
    children: list[Id] = Field(default_factory=list)

    @property
    def parent(self) -> str | None:
        """The comment that it answers."""
        answers_post = not self.parent_id or self.parent_id.startswith("t3_")
        return None if answers_post else str(self.parent_id).removeprefix("t1_")


class Thing(Model):
    kind: str
    data: RedditItem

    @property
    def name(self) -> str:
        return f"{self.kind}_{self.data.id}"


@dataclass(frozen=True)
class CommentTree:
    post: RedditItem
    things: Sequence[Thing]
    """Comments and stubs, flat."""
    front: Front
    is_whole: bool = False
    """Whether it starts at the top of the thread."""


@dataclass(frozen=True)
class PostList:
    title: str
    things: Sequence[Thing]
    next_url: str | None
    front: Front


class Backend(Protocol):
    async def tree(self, wanted: RedditThread) -> CommentTree: ...

    async def batch(
        self, wanted: RedditThread, post: RedditItem, ids: Sequence[str]
    ) -> CommentTree:
        """The comments of a stub, BATCH at most."""

    async def page(self, wanted: RedditList) -> PostList: ...

    async def share_target(self, path: str) -> str | None: ...


def of_kind(kind: str, things: Iterable[Thing]) -> list[RedditItem]:
    return [thing.data for thing in things if thing.kind == kind]


def flat(things: object) -> list[object]:
    return list(flattened(things, _detach_replies))


def children_of(listing: object) -> object:
    data = listing.get("data") if isinstance(listing, dict) else None
    return data.get("children") if isinstance(data, dict) else None


def _detach_replies(thing: dict[str, Any]) -> object:
    data = thing.get("data")
    if not isinstance(data, dict):
        return None
    if thing.get("kind") == "more":
        data.setdefault("id", DEEPER)
    replies = children_of(data.pop("replies", None))
    for reply in replies if isinstance(replies, list) else ():
        if isinstance(reply, dict) and isinstance(reply.get("data"), dict):
            reply["data"].setdefault("parent_id", f"t1_{data.get('id')}")
    return replies
