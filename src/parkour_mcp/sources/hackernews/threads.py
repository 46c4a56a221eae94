"""A story or a comment, with everything under it."""

from __future__ import annotations

import asyncio
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field

from parkour_mcp.calls import optional
from parkour_mcp.convert.workers import Workers
from parkour_mcp.document import Document
from parkour_mcp.document.thread import Comment, Gap, Thread
from parkour_mcp.envelope import FETCH, Front, NextCall, link, say
from parkour_mcp.errors import NotFound, ParkourError
from parkour_mcp.sources.hackernews.api import Api, Item, item_url
from parkour_mcp.sources.hackernews.text import markdown

# Firebase takes a request for each comment.
_LIVE_COMMENTS = 100
_LIVE_SIBLINGS = 30


@dataclass
class _Loaded:
    root: Item
    replies: list[Item]
    front: Front
    gaps: list[Gap] = field(default_factory=list)


class Threads:
    def __init__(self, api: Api, workers: Workers) -> None:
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
        options = await optional(self._api.items(root.parts[:_LIVE_SIBLINGS])) if root.parts else []
        items = [root, *(options or ()), *_without_gone_leaves(loaded)]
        bodies = await markdown(self._workers, [item.text for item in items])
        comments = [_comment(item, body, root) for item, body in zip(items, bodies, strict=True)]
        front = loaded.front + _way_up(root)
        if options is None or len(root.parts) > _LIVE_SIBLINGS:
            front += Front(warning=say("not all of the poll's options could be loaded"))
        title = root.title or (f"Comment on: {story.title}" if story else "Hacker News comment")
        facts = [
            ("Link", root.url),
            ("In reply to", root.parent and item_url(root.parent)),
            ("Comments", root.descendants),
        ]
        return Thread(title, comments, facts, loaded.gaps).document(front)

    async def _indexed(self, number: int) -> _Loaded:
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
            return await self._live(number, 0, current)
        root, *replies = items
        front = Front(api=say("Hacker News (Algolia)"))
        if current is None:
            stale = say("the site's ranking was not checked, so comments are oldest first")
            return _Loaded(root, replies, front + Front(info=stale if replies else None))
        rank = {kid: place for place, kid in enumerate(current.kids)}
        replies.sort(key=lambda reply: rank.get(reply.id, len(rank)))
        newer = (current.descendants or 0) - sum(not reply.is_gone for reply in replies)
        gaps = [Gap(newer, _live_url(number, 0))] if newer > 0 else []
        return _Loaded(current.model_copy(update={"story_id": root.story_id}), replies, front, gaps)

    async def _tree(self, number: int) -> tuple[list[Item], ParkourError | None]:
        try:
            return await self._api.tree(number), None
        except ParkourError as error:
            return [], error

    async def _live(self, number: int, skip: int, root: Item | None = None) -> _Loaded:
        root = root or await self._api.item(number)
        if root is None:
            raise NotFound(say("Hacker News has no item {}", number), say("check the id"))
        loaded = _Loaded(root, [], Front(api=say("Hacker News (Firebase)")))
        waiting = deque((root.id, place, kid) for place, kid in enumerate(root.kids[skip:], skip))
        later = [waiting.pop() for _ in range(len(waiting) - _LIVE_SIBLINGS)][::-1]
        room = _LIVE_COMMENTS
        while waiting and room:
            batch = [waiting.popleft()[2] for _ in range(min(room, len(waiting)))]
            room -= len(batch)
            for item in await self._api.items(batch):
                loaded.replies.append(item)
                waiting += [(item.id, place, kid) for place, kid in enumerate(item.kids)]
        loaded.gaps = _gaps([*later, *waiting], root)
        return loaded


def _live_url(number: int, skip: int) -> str:
    return f"{item_url(number)}&live={skip}"


def _gaps(waiting: Sequence[tuple[int, int, int]], root: Item) -> list[Gap]:
    """`waiting` holds a parent, a position among its replies, and that reply."""
    places: dict[int, list[int]] = {}
    for parent, place, _ in waiting:
        places.setdefault(parent, []).append(place)
    return [
        Gap(len(left), _live_url(parent, left[0]), _parent(parent, root), exact=False)
        for parent, left in places.items()
    ]


def _parent(number: int | None, root: Item) -> str | None:
    """Comments on a story stand beside it, not under it."""
    return None if number is None or (number == root.id and not root.parent) else str(number)


def _without_gone_leaves(loaded: _Loaded) -> list[Item]:
    """A deleted comment stays only to hold its replies."""
    answered = {str(reply.parent) for reply in loaded.replies} | {gap.parent for gap in loaded.gaps}
    return [each for each in loaded.replies if not each.is_gone or str(each.id) in answered]


def _comment(item: Item, body: str, root: Item) -> Comment:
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


def _way_up(root: Item) -> Front:
    if not root.parent:
        return Front()
    above = NextCall(FETCH, url=link(item_url(root.story_id or root.parent)))
    what = say("the whole thread") if root.story_id else say("its parent")
    return Front(see_also=say("this is one comment and its replies; {}: {}", what, above))
