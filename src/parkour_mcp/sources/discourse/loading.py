"""A topic's posts, a window of them at a time."""

from __future__ import annotations

import asyncio
from dataclasses import dataclass, field

from parkour_mcp.calls import time_left
from parkour_mcp.envelope import Safe, say
from parkour_mcp.errors import ParkourError
from parkour_mcp.sources.discourse.api import Forum, ForumPost, Posts, Topic

WINDOW = 200
BATCH = 20  # longer URLs fail
_MAX_BATCHES = 3 * WINDOW // BATCH
_SPARE_SECONDS = 10  # to convert and show what has arrived


def window_of(post_number: int) -> range:
    first = (post_number - 1) // WINDOW * WINDOW + 1
    return range(first, first + WINDOW)


@dataclass
class LoadedTopic:
    topic: Topic
    window: range
    """Post numbers. Deleted posts leave gaps in them."""
    seen: dict[int, ForumPost] = field(default_factory=dict)
    """By number, with those just outside the window that came along."""
    failure: Safe | None = None
    """Why the window is not complete."""

    @property
    def posts(self) -> list[ForumPost]:
        return [self.seen[number] for number in self.window if number in self.seen]

    @property
    def last(self) -> int:
        return max(self.seen, default=0)

    def add(self, posts: list[ForumPost]) -> None:
        self.seen |= {post.post_number: post for post in posts}


async def load(forum: Forum, topic_id: int, window: range) -> LoadedTopic:
    topic = await _around(forum, topic_id, window.start)
    loaded = LoadedTopic(topic, window)
    loaded.add(topic.post_stream.posts)
    complete = _by_ids if topic.post_stream.stream else _by_numbers
    try:
        async with asyncio.timeout(max(time_left() - _SPARE_SECONDS, time_left() / 2)):
            await complete(forum, loaded)
    except ParkourError as error:
        loaded.failure = error.cause
    except TimeoutError:
        loaded.failure = say("the forum is slow")
    return loaded


async def _around(forum: Forum, topic_id: int, number: int) -> Topic:
    params = {"include_raw": "true", "post_number": number if number > 1 else None}
    return await forum.get(f"/t/{topic_id}.json", Topic, params)


async def _by_ids(forum: Forum, loaded: LoadedTopic) -> None:
    stream = loaded.topic.post_stream.stream
    have = {post.id for post in loaded.seen.values()}
    start = max((at + 1 for at, each in enumerate(stream) if each in have), default=0)
    for at in range(start, len(stream), BATCH)[:_MAX_BATCHES]:
        if loaded.last >= loaded.window[-1]:
            return
        ids = "&".join(f"post_ids[]={each}" for each in stream[at : at + BATCH])
        path = f"/t/{loaded.topic.id}/posts.json?{ids}"
        loaded.add((await forum.get(path, Posts, {"include_raw": "true"})).post_stream.posts)


async def _by_numbers(forum: Forum, loaded: LoadedTopic) -> None:
    for _ in range(_MAX_BATCHES):
        last = loaded.last
        if last >= min(loaded.window[-1], loaded.topic.highest_post_number):
            return
        loaded.add((await _around(forum, loaded.topic.id, last + 1)).post_stream.posts)
        if loaded.last == last:
            return
