"""A story or a comment, with everything under it."""

from __future__ import annotations

import asyncio
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from parkour_mcp.calls import optional
from parkour_mcp.convert.workers import Workers
from parkour_mcp.document import Document
from parkour_mcp.document.thread import Comment, Gap, Thread
from parkour_mcp.envelope import FETCH, Front, NextCall, link, say
from parkour_mcp.errors import NotFound, ParkourError
from parkour_mcp.sources.hackernews.api import HackerNewsApi, HnItem, item_url
from parkour_mcp.sources.hackernews.text import markdown

# Firebase takes a request for each comment.
_LIVE_COMMENTS = 100
_LIVE_SIBLINGS = 30


@dataclass
class _LoadedThread:
    root: HnItem
    replies: list[HnItem]
    front: Front
    gaps: list[Gap] = field(default_factory=list)

    @property
    def lacking(self) -> int:
        return (self.root.descendants or 0) - sum(not reply.is_gone for reply in self.replies)


class _ReplyPlace(NamedTuple):
    id: int
    parent: int
    place: int
    """Among its siblings."""


class Threads:
    def __init__(self, api: HackerNewsApi, workers: Workers) -> None:
        self._api = api
        self._workers = workers

    async def load(self, number: int, live: int | None) -> Document:
        """`live` asks Firebase alone, for the replies from that position on."""
        self._workers.warm_up()
        loaded = await (self._indexed(number) if live is None else self._live(number, live))
        root = loaded.root
        story = (
            await optional(self._api.item(root.story_id)) if root.parent and root.story_id else None
        )
        options, failures = await self._api.items(root.parts[:_LIVE_SIBLINGS])
        items = [root, *options, *_without_gone_leaves(loaded)]
        bodies = await markdown(self._workers, [item.text for item in items])
        comments = [_comment(item, body, root) for item, body in zip(items, bodies, strict=True)]
        front = loaded.front + _way_up(root)
        if failures or len(root.parts) > _LIVE_SIBLINGS:
            front += Front(warning=say("not all of the poll's options could be loaded"))
        title = root.title or (f"Comment on: {story.title}" if story else "Hacker News comment")
        facts = [
            ("Link", root.url),
            ("In reply to", root.parent and item_url(root.parent)),
            ("Comments", root.descendants),
        ]
        return Thread(title, comments, facts, loaded.gaps).document(front)

    async def _indexed(self, number: int) -> _LoadedThread:
        """Algolia has the tree; Firebase knows its order, and how much of it is not indexed yet."""
        beside = asyncio.ensure_future(optional(self._api.item(number)))
        try:
            items, failure = await self._tree(number)
            current = await beside
        finally:
            beside.cancel()
        if not items:
            if failure and not current:
                raise failure
            loaded = await self._live(number, 0, current)
            if failure:
                loaded.front += Front(info=say("read item by item, because {}", failure.cause))
            return loaded
        root, *replies = items
        front = Front(api=say("Hacker News (Algolia)"))
        if current is None:
            stale = say("the site's ranking was not checked, so comments are oldest first")
            return _LoadedThread(root, replies, front + Front(info=stale if replies else None))
        root = current.model_copy(update={"story_id": root.story_id})
        return await self._caught_up(_LoadedThread(root, replies, front))

    async def _caught_up(self, loaded: _LoadedThread) -> _LoadedThread:
        """In the site's order, with those of the newest comments whose ids are known."""
        root = loaded.root
        if loaded.lacking > 0:
            indexed = {reply.id for reply in loaded.replies}
            waiting = deque(each for each in _replies(root) if each.id not in indexed)
            await optional(self._walk(loaded, waiting, _LIVE_SIBLINGS))
        rank = {kid: place for place, kid in enumerate(root.kids)}
        loaded.replies.sort(key=lambda reply: rank.get(reply.id, len(rank)))
        if loaded.lacking > 0:
            loaded.gaps.append(Gap(loaded.lacking, _live_url(root.id, 0)))
        return loaded

    async def _tree(self, number: int) -> tuple[list[HnItem], ParkourError | None]:
        try:
            return await self._api.tree(number), None
        except ParkourError as error:
            return [], error

    async def _live(self, number: int, skip: int, root: HnItem | None = None) -> _LoadedThread:
        root = root or await self._api.item(number)
        if root is None:
            raise NotFound(say("Hacker News has no item {}", number), say("check the id"))
        loaded = _LoadedThread(root, [], Front(api=say("Hacker News (Firebase)")))
        siblings = _replies(root)[skip:]
        waiting = deque(siblings[:_LIVE_SIBLINGS])
        failures = await self._walk(loaded, waiting, _LIVE_COMMENTS)
        loaded.gaps = _gaps([*siblings[_LIVE_SIBLINGS:], *waiting], root)
        loaded.gaps += [
            Gap(1, _live_url(reply.id, 0), _parent(reply.parent, root), exact=False)
            for reply in failures
        ]
        if root.descendants and not root.kids:
            warning = say("comments not loaded: Hacker News answered in an unexpected shape")
            loaded.front += Front(warning=warning)
        if failure := next(iter(failures.values()), None):
            loaded.front += Front(warning=say("some comments failed to load: {}", failure.cause))
        return loaded

    async def _walk(
        self, loaded: _LoadedThread, waiting: deque[_ReplyPlace], room: int
    ) -> dict[_ReplyPlace, ParkourError]:
        """Level by level. What there is no room for stays in `waiting`; what fails is returned."""
        failed: dict[_ReplyPlace, ParkourError] = {}
        while waiting and room:
            batch = [waiting.popleft() for _ in range(min(room, len(waiting)))]
            room -= len(batch)
            items, failures = await self._api.items([reply.id for reply in batch])
            failed |= {reply: failures[reply.id] for reply in batch if reply.id in failures}
            for item in items:
                loaded.replies.append(item)
                waiting += _replies(item)
        return failed


def _replies(item: HnItem) -> list[_ReplyPlace]:
    return [_ReplyPlace(kid, item.id, place) for place, kid in enumerate(item.kids)]


def _live_url(number: int, skip: int) -> str:
    return f"{item_url(number)}&live={skip}"


def _gaps(waiting: Sequence[_ReplyPlace], root: HnItem) -> list[Gap]:
    places: dict[int, list[int]] = {}
    for _, parent, place in waiting:
        places.setdefault(parent, []).append(place)
    return [
        Gap(len(left), _live_url(parent, left[0]), _parent(parent, root), exact=False)
        for parent, left in places.items()
    ]


def _parent(number: int | None, root: HnItem) -> str | None:
    """Comments on a story stand beside it, not under it."""
    return None if number is None or (number == root.id and not root.parent) else str(number)


def _without_gone_leaves(loaded: _LoadedThread) -> list[HnItem]:
    """A deleted comment stays only to hold its replies."""
    answered = {str(reply.parent) for reply in loaded.replies} | {gap.parent for gap in loaded.gaps}
    return [each for each in loaded.replies if not each.is_gone or str(each.id) in answered]


def _comment(item: HnItem, body: str, root: HnItem) -> Comment:
    by_poster = not root.parent and item.parent and item.author and item.author == root.author
    marks = {
        "story": item.type == "story",
        "job": item.type == "job",
        "poll": item.type == "poll",
        "poll option": item.type == "pollopt",
        "OP": by_poster,
        "dead": item.dead,
    }
    return Comment(
        str(item.id),
        item.author or "[deleted]",
        body or ("[deleted]" if item.is_gone else ""),
        item.time,
        item.score,
        _parent(item.parent, root),
        [label for label, applies in marks.items() if applies],
    )


def _way_up(root: HnItem) -> Front:
    if not root.parent:
        return Front()
    above = NextCall(FETCH, url=link(item_url(root.story_id or root.parent)))
    what = say("the whole thread") if root.story_id else say("its parent")
    return Front(see_also=say("this is one comment and its replies; {}: {}", what, above))
