"""A loaded topic as a Thread."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from parkour_mcp.document import Document
from parkour_mcp.document.thread import Comment, Gap, Thread
from parkour_mcp.envelope import FETCH, Front, NextCall, link, say
from parkour_mcp.sources.discourse.api import ForumPost
from parkour_mcp.sources.discourse.loading import BATCH, WINDOW, LoadedTopic

API = Front(api=say("Discourse"))
_LIKE = 2
_NOTICE = 3
_HEADING_ANCHOR = re.compile(r'<a name="([^"<>]{1,200})"')


def page_alias(page: int) -> str:
    """The name of the post that the forum's own `?page=N` starts with."""
    return f"page-{page}"


def document(loaded: LoadedTopic, bodies: Sequence[str], root: str) -> Document:
    topic, posts = loaded.topic, loaded.posts
    url = f"{root}/t/{topic.id}"
    accepted = _accepted(loaded)
    places = {each: at for at, each in enumerate(topic.post_stream.stream)}
    comments = [
        _comment(post, body, accepted, places.get(post.id, post.post_number - 1))
        for post, body in zip(posts, bodies, strict=True)
    ]
    facts = [
        ("Posts", topic.posts_count or None),
        ("Views", topic.views),
        ("Tags", topic.tag_names),
        ("Status", "archived" if topic.archived else "closed" if topic.closed else ""),
        ("Accepted answer", ", ".join(f"[post {each}]({url}/{each})" for each in accepted)),
    ]
    gaps = _gaps(loaded, url, places)
    front = sum((Front(accepted_answer=each) for each in accepted), API)
    front += _progress(loaded, url, gaps)
    return Thread(topic.title, comments, facts, () if loaded.failure else gaps).document(front)


def _accepted(loaded: LoadedTopic) -> list[int]:
    topic = loaded.topic
    marked = (post for post in loaded.posts if post.accepted_answer)
    answers = (topic.accepted_answer, *topic.accepted_answers, *marked)
    return sorted({each.post_number for each in answers if each and each.post_number})


def _comment(post: ForumPost, body: str, accepted: list[int], place: int) -> Comment:
    parent = post.reply_to_post_number
    aliases = [f"post_{post.post_number}", *_HEADING_ANCHOR.findall(post.cooked)]
    return Comment(
        str(post.post_number),
        post.username,
        body,
        post.created_at,
        next((each.count for each in post.actions_summary if each.id == _LIKE), 0) or None,
        str(parent) if parent else None,
        list(_labels(post, accepted)),
        aliases + ([page_alias(place // BATCH + 1)] if place % BATCH == 0 else []),
    )


def _labels(post: ForumPost, accepted: list[int]) -> Iterator[str]:
    if post.post_number in accepted:
        yield "accepted answer"
    if post.post_type == _NOTICE:
        is_code = re.fullmatch(r"[\w.]{1,40}", post.action_code)
        yield f"notice {post.action_code}" if is_code else "notice"
    elif post.staff:
        yield "staff"
    if post.hidden or post.user_deleted:
        yield "hidden" if post.hidden else "deleted by its author"


def _gaps(loaded: LoadedTopic, url: str, places: Mapping[int, int]) -> list[Gap]:
    """The posts before and after the window. Without ids, their numbers give an estimate."""
    topic, posts, window = loaded.topic, loaded.posts, loaded.window
    highest = max(topic.highest_post_number, loaded.last, topic.posts_count, len(places))
    outside = (len(places) or topic.posts_count) - len(posts)
    if window.start == 1:
        before = 0
    elif posts:
        before = min(outside, places.get(posts[0].id, window.start - 1))
    else:
        before = outside
    has_later = highest >= window.stop or loaded.failure
    gaps = (
        Gap(before, _part(url, min(window.start - 1, highest))),
        Gap(outside - before if has_later else 0, _part(url, window.stop)),
    )
    return [gap for gap in gaps if gap.count > 0]


def _progress(loaded: LoadedTopic, url: str, gaps: list[Gap]) -> Front:
    window = loaded.window
    if loaded.failure:
        again = NextCall(FETCH, url=link(_part(url, window.start)), refresh=True)
        missing = sum(gap.count for gap in gaps)
        return Front(
            warning=say("{} posts were not loaded, because {}", missing, loaded.failure),
            hint=say("to try again: {}", again),
        )
    if not (gaps and loaded.posts):
        return Front()
    first, last = loaded.posts[0].post_number, loaded.posts[-1].post_number
    later = NextCall(FETCH, url=link(gaps[-1].url))
    return Front(
        info=say("this part has posts {}-{}", first, last),
        see_also=say("the next part: {}", later) if len(gaps) > 1 else None,
    )


def _part(url: str, post_number: int) -> str:
    part = (post_number - 1) // WINDOW + 1
    return f"{url}?part={part}" if part > 1 else url
