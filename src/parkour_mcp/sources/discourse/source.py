"""Discourse forums, which are known by a response header and not by their hosts."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from functools import partial
from typing import Any, Literal

from pydantic import Field

from parkour_mcp.document import Document
from parkour_mcp.envelope import Reply, echo, say
from parkour_mcp.errors import BadInput
from parkour_mcp.memo import Memo
from parkour_mcp.net.response import Response
from parkour_mcp.net.urls import normalise
from parkour_mcp.sources.base import Ask, Context, Route, Source
from parkour_mcp.sources.common.posts import page_number
from parkour_mcp.sources.discourse import lists, loading, topics
from parkour_mcp.sources.discourse.addresses import ForumAddress, split
from parkour_mcp.sources.discourse.api import HEADER, Forum
from parkour_mcp.sources.discourse.markup import bodies
from parkour_mcp.toolspec import Arguments, Delegate, Tool

_DESCRIPTION = (
    "Any Discourse forum, through its API. topic: posts with authors and the accepted answer."
    " search: find posts. latest: recent topics."
)
_FORUMS = 1024
_MAX_ROWS = 50
_LIST_PAGE = 30
_LIST_OPTIONS = ("order", "ascending", "period", "per_page", "status", "solved")
# For when a proxy strips the header.
_GENERATOR = b'<meta name="generator" content="Discourse '
_HEAD = 50_000


class ForumArguments(Arguments):
    action: Literal["topic", "search", "latest"] = Field(description="What to do")
    query: str = Field(
        "", max_length=2000, description="Topic URL, or terms (@user, #category, order:latest)"
    )
    base_url: str | None = Field(None, description="Forum root, for search and latest")
    limit: int = Field(10, description="Results, up to 50")


class Discourse(Source):
    advertised = "Discourse"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._forums: Memo[bool] = Memo(context.clock, _FORUMS)
        # The caller's word holds for one topic; a mistake must not claim a whole site.
        self._vouched: Memo[bool] = Memo(context.clock)

    def tools(self) -> Sequence[Tool[Any]]:
        return [Tool("discourse", "Discourse", _DESCRIPTION, ForumArguments, self._run)]

    def notice(self, ask: Ask, response: Response) -> None:
        is_forum = HEADER in response.headers or _GENERATOR in response.body[:_HEAD]
        if is_forum and (address := split(ask)):
            self._remember(address)

    def route(self, ask: Ask) -> Route | None:
        address = split(ask)
        if address is None or not (
            self._forums.get(address.forum) or self._vouched.get((address.forum, address.topic))
        ):
            return None
        if address.topic is not None:
            return self._topic_route(ask, address, address.topic)
        if address.rest == "/login":  # where a private forum sends every visitor
            return Route(
                f"discourse:{ask.url}", partial(_refuse_login, Forum(self.context, address.root))
            )
        if address.list_path or (address.rest == "/search" and ask.query.get("q")):
            return Route(f"discourse:{ask.url}", partial(self._list, ask, address))
        return None

    def _topic_route(self, ask: Ask, address: ForumAddress, topic_id: int) -> Route:
        number, focus = address.post, None
        if number > 1:
            focus = str(number)
        elif (page := page_number(ask.query.get("page"))) > 1:
            number, focus = (page - 1) * loading.BATCH + 1, topics.page_alias(page)
        elif (part := page_number(ask.query.get("part"))) > 1:
            number = part * loading.WINDOW
        elif post := re.fullmatch(r"post_([1-9][0-9]{0,8})", ask.fragment):
            number = int(post[1])
        window = loading.window_of(number)
        key = f"discourse:{address.forum}:{topic_id}:{window.start}"
        return Route(key, partial(self._topic, address, topic_id, window), focus)

    async def _topic(self, address: ForumAddress, topic_id: int, window: range) -> Document:
        self.context.workers.warm_up()
        loaded = await loading.load(Forum(self.context, address.root), topic_id, window)
        self._remember(address)
        texts = [(post.raw, post.cooked) for post in loaded.posts]
        written = await self.context.workers.run(bodies, texts, address.root)
        return topics.document(loaded, written, address.root)

    async def _list(self, ask: Ask, address: ForumAddress) -> Document:
        forum, page = Forum(self.context, address.root), page_number(ask.query.get("page"), 0)
        if address.list_path is None:
            return (await lists.search(forum, ask.query["q"], max(page, 1))).document()
        options = {name: ask.query[name] for name in _LIST_OPTIONS if name in ask.query}
        return (await lists.topics(forum, address.list_path, options, page)).document()

    async def _run(self, given: ForumArguments) -> Reply | Delegate:
        query, limit = given.query.strip(), min(max(given.limit, 1), _MAX_ROWS)
        if not query and given.action != "latest":
            cause = say("action {} needs query", echo(given.action))
            raise BadInput(cause, say("give a topic's URL, or the terms to search for"))
        if given.action == "topic":
            return self._delegate(query, given)
        address = _base(given)
        forum = Forum(self.context, address.root)
        if given.action == "search":
            rows = await lists.search(forum, query, 1)
        else:
            options = {"per_page": str(limit)} if limit > _LIST_PAGE else {}
            rows = await lists.topics(forum, address.list_path or "/latest", options, 0)
        self._remember(address)
        return rows.reply(limit)

    def _delegate(self, query: str, given: ForumArguments) -> Delegate:
        if re.fullmatch(r"[0-9]+", query):
            query = f"{_base(given).root}/t/{query}"
        example = say("give query as a topic's URL, such as https://meta.discourse.org/t/slug/123")
        url, mark, fragment = query.partition("#")
        url = url.removesuffix(".json")
        address = split(Ask(normalise(url))) if "/" in url else None
        if address is None or not re.match(r"/[tnp]/.", address.rest):
            raise BadInput(say("query is not the URL of a topic"), example)
        if address.topic is not None:  # the other forms redirect to one that has the number
            self._vouched.put((address.forum, address.topic), True, math.inf)
        return Delegate({"url": url + mark + fragment})

    def _remember(self, address: ForumAddress) -> None:
        self._forums.put(address.forum, True, math.inf)


async def _refuse_login(forum: Forum) -> Document:
    raise forum.needs_login()


def _base(given: ForumArguments) -> ForumAddress:
    """Any URL of the forum will do."""
    typed = given.base_url or (given.query if given.action == "latest" else "")
    example = say("give base_url as the forum's root, such as https://meta.discourse.org")
    if "." not in typed and ":" not in typed:
        raise BadInput(say("action {} needs base_url", echo(given.action)), example)
    address = split(Ask(normalise(typed).partition("#")[0]))
    if address is None:
        raise BadInput(say("base_url is not a forum's root"), example)
    return address
