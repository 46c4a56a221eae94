"""Reddit's own API, for users who have a client id."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import replace

from pydantic import Field

from parkour_mcp.envelope import Front, say
from parkour_mcp.errors import BadReply, NotFound
from parkour_mcp.net.response import Model, Response
from parkour_mcp.net.service import Credential
from parkour_mcp.sources.base import Context
from parkour_mcp.sources.common.nested import read_tree
from parkour_mcp.sources.reddit.limits import heed_limit
from parkour_mcp.sources.reddit.refusals import is_refusal, refusal
from parkour_mcp.sources.reddit.things import (
    PAGE,
    CommentTree,
    PostList,
    RedditItem,
    Thing,
    children_of,
    flat,
    of_kind,
)
from parkour_mcp.sources.reddit.token import REDDIT, Tokens
from parkour_mcp.sources.reddit.urls import RedditList, RedditThread

_BASE = "https://oauth.reddit.com"
_COMMENTS = 500
_ANCESTORS = 3

Params = Mapping[str, str | int | None]


class _Children(Model):
    children: list[Thing]
    after: str = ""


class _ListingThing(Model):
    data: _Children


class _Things(Model):
    things: list[Thing]


class _ExpansionOutcome(Model):
    errors: list[object] = Field(default_factory=list)
    data: _Things | None = None


class _MoreChildren(Model):
    outcome: _ExpansionOutcome = Field(alias="json")


class RedditApi:
    def __init__(self, context: Context, client_id: str, secret: str) -> None:
        self._context = context
        self._tokens = Tokens(context, client_id, secret)
        self._one_batch_at_a_time = asyncio.Lock()
        self._front = Front(api=say("Reddit"))

    async def tree(self, wanted: RedditThread) -> CommentTree:
        path = f"/comments/{wanted.post}" + (f"/_/{wanted.comment}" if wanted.comment else "")
        # Ancestors count against Reddit's depth limit, so a request for more goes without.
        ancestors = _ANCESTORS if wanted.comment and not wanted.more else None
        params: Params = {"sort": wanted.sort, "limit": _COMMENTS, "context": ancestors}
        response = await self._get(path, params)
        posts, things = await read_tree(response, tuple[list[Thing], list[Thing]], _two_lists)
        if not (found := of_kind("t3", posts)):
            raise NotFound(say("Reddit has no such post"), say("check the address"))
        return CommentTree(found[0], things, self._front, is_whole=not wanted.comment)

    async def batch(
        self, wanted: RedditThread, post: RedditItem, ids: Sequence[str]
    ) -> CommentTree:
        params = {"api_type": "json", "link_id": f"t3_{wanted.post}", "sort": wanted.sort}
        async with self._one_batch_at_a_time:
            response = await self._get("/api/morechildren", params | {"children": ",".join(ids)})
        outcome = response.json(_MoreChildren).outcome
        if outcome.errors or outcome.data is None:
            cause = say("Reddit would not send more comments")
            raise BadReply(cause, say("try again later"), detail=response.extract())
        return CommentTree(post, outcome.data.things, self._front)

    async def page(self, wanted: RedditList) -> PostList:
        params: dict[str, str | int] = {"limit": PAGE, **wanted.options}
        params.pop("before", None)  # the archive's cursor
        path = wanted.path
        if wanted.view == "search":
            path = replace(wanted, subreddit=wanted.subreddit or "all").path
            params["restrict_sr"] = 1
        elif wanted.view == "overview":
            path = f"/user/{wanted.user}/"
        listing = (await self._get(path, params)).json(_ListingThing).data
        next_url = wanted.url(after=listing.after) if listing.after else None
        return PostList(wanted.title, listing.children, next_url, self._front)

    async def share_target(self, path: str) -> str | None:
        response = await self._authorised(path, {})
        if response.status >= 500:
            raise response.error()
        return response.headers.get("location")

    async def _get(self, path: str, params: Params) -> Response:
        response = await self._authorised(path, {**params, "raw_json": 1})
        if is_refusal(response):
            raise refusal(response)
        return response

    async def _authorised(self, path: str, params: Params) -> Response:
        token = await self._tokens.current()
        response = await self._send(path, params, token)
        if response.status == 401:
            response = await self._send(path, params, await self._tokens.current(rejected=token))
        if response.status == 401:
            raise self._tokens.not_accepted()
        return response

    async def _send(self, path: str, params: Params, token: Credential) -> Response:
        response = await self._context.http.get(
            _BASE + path,
            service=REDDIT,
            params=params,
            credential=token,
            follow=False,
            tolerate=range(400, 600),
        )
        heed_limit(self._context, REDDIT, response)
        return response


def _two_lists(reply: object) -> object:
    return [flat(children_of(each)) for each in reply] if isinstance(reply, list) else reply
