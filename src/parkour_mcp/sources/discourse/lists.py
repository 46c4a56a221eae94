"""Lists of topics and search results, for the tool and for the forum's own URLs."""

from __future__ import annotations

import html
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import urlencode

from pydantic import Field

from parkour_mcp.document import Builder, Document
from parkour_mcp.envelope import FETCH, Front, NextCall, Reply, link, say
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.envelope.safe import MAX_LINK
from parkour_mcp.errors import RateLimited, UnexpectedShape
from parkour_mcp.net.response import Model
from parkour_mcp.sources.common.listing import listing
from parkour_mcp.sources.common.posts import counted
from parkour_mcp.sources.discourse.api import Forum, TopicSummary
from parkour_mcp.sources.discourse.topics import API

_LAST_SEARCH_PAGE = 10
# Only these go: in a blurb that is not HTML, `vector<int>` is text.
_HIGHLIGHT = re.compile(r"</?(?:span|b|strong|em|mark)(?:\s[^<>]*)?>")
_NOTHING = say("try other words or fewer filters, or another list")


class _TopicList(Model):
    topics: list[TopicSummary]
    more_topics_url: str = ""


class _Latest(Model):
    topic_list: _TopicList


class _ForumHit(Model):
    topic_id: int
    post_number: int = 1
    username: str = ""
    blurb: str = ""
    created_at: datetime | None = None
    like_count: int = 0


class _SearchOutcome(Model):
    error: str = ""
    more_full_page_results: bool = False


class _ForumResults(Model):
    expects = ("posts", "grouped_search_result")
    posts: list[_ForumHit] = Field(default_factory=list)
    grouped_search_result: _SearchOutcome = Field(default_factory=_SearchOutcome)
    topics: list[TopicSummary] = Field(default_factory=list)


@dataclass(frozen=True)
class TopicRows:
    title: str
    rows: list[str]
    url: str
    following: str | None
    """The URL of the next page, if there is one."""

    def reply(self, limit: int) -> Reply:
        rest = self.url if len(self.rows) > limit else self.following
        front = Front(source=link(self.url)) + API
        return listing(self.rows[:limit], front, empty=_NOTHING, more=_fetch(rest))

    def document(self) -> Document:
        page = Builder(self.title)
        for row in self.rows:
            page.text(row)
        if not self.rows:
            return page.build(API + Front(note=say("no results"), hint=_NOTHING))
        more = _fetch(self.following)
        return page.build(API + Front(see_also=say("more results: {}", more) if more else None))


async def topics(forum: Forum, path: str, options: Mapping[str, str], page: int) -> TopicRows:
    """Pages count from 0."""
    found = (await forum.get(f"{path}.json", _Latest, {**options, "page": page or None})).topic_list
    rows = [_topic_row(at, each, forum.root) for at, each in enumerate(found.topics, 1)]
    url = forum.root + path
    following = _url(url, options, page + 1) if found.more_topics_url else None
    return TopicRows(f"Topics: {path}", rows, _url(url, options, page), following)


async def search(forum: Forum, terms: str, page: int) -> TopicRows:
    """Pages count from 1."""
    params = {"q": terms, "page": page if page > 1 else None}
    found = await forum.get("/search.json", _ForumResults, params)
    outcome = found.grouped_search_result
    if outcome.error and not found.posts:
        cause = say("the forum did not run the search: it is rate-limiting or overloaded")
        raise RateLimited(cause, say("try again in a minute"), detail=one_line(outcome.error, 400))
    if found.topics and not found.posts:
        raise UnexpectedShape(forum.service.name, "It lists topics, but no posts.")
    by_id = {topic.id: topic for topic in found.topics}
    rows = [
        _hit_row(at, hit, by_id.get(hit.topic_id), forum.root)
        for at, hit in enumerate(found.posts, 1)
    ]
    url, options = f"{forum.root}/search", {"q": terms}
    has_more = outcome.more_full_page_results and page < _LAST_SEARCH_PAGE
    following = _url(url, options, page + 1) if has_more else None
    return TopicRows(
        f"Search: {terms}", rows, _url(url, options, page if page > 1 else 0), following
    )


def _fetch(url: str | None) -> NextCall | None:
    """A link that had to be shortened would search for something else."""
    return NextCall(FETCH, url=link(url)) if url and len(url) <= MAX_LINK else None


def _url(url: str, options: Mapping[str, str], page: int) -> str:
    query = urlencode({**options, "page": page} if page else options)
    return f"{url}?{query}" if query else url


def _topic_row(number: int, topic: TopicSummary, root: str) -> str:
    when = topic.last_posted_at or topic.created_at
    views = counted(topic.views, "view")
    facts = (*_about(topic), views, f"active {when.date()}" if when else "")
    return _row(number, topic.title, f"{root}/t/{topic.id}", facts)


def _hit_row(number: int, hit: _ForumHit, topic: TopicSummary | None, root: str) -> str:
    url = f"{root}/t/{hit.topic_id}" + (f"/{hit.post_number}" if hit.post_number > 1 else "")
    facts = (
        f"post {hit.post_number} by {hit.username or '[unknown]'}",
        str(hit.created_at.date()) if hit.created_at else "",
        f"score {hit.like_count}" if hit.like_count else "",
        *(_about(topic) if topic else ()),
    )
    title = topic.title if topic else f"Topic {hit.topic_id}"
    return _row(number, title, url, facts, html.unescape(_HIGHLIGHT.sub("", hit.blurb)))


def _about(topic: TopicSummary) -> list[str]:
    flags = {"pinned": topic.pinned, "solved": topic.has_accepted_answer, "closed": topic.closed}
    posts = counted(topic.posts_count or None, "post")
    return [posts, *(name for name, is_set in flags.items() if is_set), topic.tag_names]


def _row(number: int, title: str, url: str, facts: tuple[str, ...], excerpt: str = "") -> str:
    about = " · ".join(one_line(fact, 100) for fact in facts if fact)
    lines = (f"{number}. {one_line(title, 300)}", url, about, one_line(excerpt, 400))
    return "\n   ".join(filter(None, lines))
