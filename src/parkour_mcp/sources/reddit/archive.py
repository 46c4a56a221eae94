"""Arctic Shift, a public copy of Reddit that a third party keeps."""

from __future__ import annotations

import html
import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import TypeVar

from parkour_mcp.envelope import FETCH, Front, NextCall, Safe, link, say
from parkour_mcp.errors import BadReply, NotConfigured, NotFound, Unreachable
from parkour_mcp.net.response import Model, Response
from parkour_mcp.net.service import Service
from parkour_mcp.sources.base import Context
from parkour_mcp.sources.common.nested import read_tree
from parkour_mcp.sources.reddit.limits import heed_limit
from parkour_mcp.sources.reddit.things import (
    PAGE,
    UNKNOWN,
    CommentTree,
    PostList,
    RedditItem,
    Thing,
    flat,
    of_kind,
)
from parkour_mcp.sources.reddit.urls import DEEPER, RedditList, RedditThread

T = TypeVar("T")

_SERVICE = Service(say("the Reddit archive (Arctic Shift)"), interval=0.5)
_BASE = "https://arctic-shift.photon-reddit.com/api"
_KINDS = {"t3": "posts", "t1": "comments"}
_COMMENTS = 9999
_MOST_SUBREDDITS = 5
_SCORES_SETTLE = timedelta(hours=36)
# Older records come from dumps that hold &, < and > as entities.
_ESCAPED_UNTIL = datetime(2023, 4, 1, tzinfo=UTC)
_NOT_ESCAPED = re.compile(r"[<>]|&(?!(?:amp|lt|gt);)")

Params = Mapping[str, str | int | None]


class _ArchiveError(Model):
    error: str = ""


class _ShortLink(Model):
    resolved_path: str = ""


class Archive:
    def __init__(self, context: Context) -> None:
        self._context = context

    async def tree(self, wanted: RedditThread) -> CommentTree:
        posts = await self._get("/posts/ids", {"ids": wanted.post}, list[RedditItem])
        if not posts:
            cause = say(
                "the third-party Reddit archive has no copy of this post: it may be very new,"
                " or in a private or quarantined subreddit"
            )
            raise NotFound(cause, say("check the address, or try again later; {}", self._direct()))
        post = self._restored(posts[0])
        if not (wanted.comment and wanted.more):
            things = await self._branch(wanted.post)
            comments = of_kind("t1", things)
            if not wanted.comment or any(each.id == wanted.comment for each in comments):
                lacking = (post.num_comments or 0) - len(comments)
                note = say("the archive lacks {} of the post's comments", lacking)
                front = Front(note=note if lacking > 0 and len(comments) == len(things) else None)
                if wanted.sort != "confidence":
                    front += Front(warning=say("the archive cannot sort comments"))
                return CommentTree(post, things, self._front([post]) + front, is_whole=True)
        things = await self._by_id("t1", [wanted.comment])
        things += await self._branch(wanted.post, wanted.comment)
        return CommentTree(post, things, self._front([post]))

    async def batch(
        self, wanted: RedditThread, post: RedditItem, ids: Sequence[str]
    ) -> CommentTree:
        things = await self._by_id("t1", ids)
        # These come without their replies, and without a word on whether there are any.
        unknown = [RedditItem(id=DEEPER, parent_id=thing.name, count=UNKNOWN) for thing in things]
        stubs = [Thing(kind="more", data=each) for each in unknown]
        return CommentTree(post, things + stubs, self._front([post]))

    async def page(self, wanted: RedditList) -> PostList:
        searches = self._searches(wanted)
        cursor = await self._cursor(wanted)
        # `before` excludes its own second, in which the last page may have ended.
        common: Params = {
            "sort": "desc",
            "limit": 2 * PAGE,
            "before": cursor[0] + 1 if cursor else None,
        }
        found: list[Thing] = []
        for kind, params in searches:
            found += await self._items(kind, "search", {**params, **common})
        left = sorted((t for t in found if not cursor or _place(t) < cursor), key=_place)[::-1]
        things, next_url = left[:PAGE], None
        if len(left) > PAGE or (things and len(found) >= 2 * PAGE):
            next_url = wanted.url(after=things[-1].name, before=str(_place(things[-1])[0]))
        front = self._front([thing.data for thing in things])
        by_time = wanted.user or wanted.view in ("new", "comments")
        if wanted.options.get("sort", "new" if by_time else "") != "new":
            front += Front(warning=say("the archive cannot rank, so the newest come first"))
        if not things:
            front += Front(note=say("the archive holds no private or quarantined subreddit"))
        title = wanted.title if wanted.view in ("search", "comments") or wanted.user else ""
        return PostList(title or f"r/{wanted.subreddit}: new", things, next_url, front)

    async def share_target(self, path: str) -> str | None:
        links = await self._get("/short_links", {"paths": path}, list[_ShortLink])
        return links[0].resolved_path if links else None

    def _searches(self, wanted: RedditList) -> list[tuple[str, Params]]:
        if wanted.user:
            kinds = {"submitted": ["t3"], "comments": ["t1"]}.get(wanted.view, ["t3", "t1"])
            return [(kind, {"author": wanted.user}) for kind in kinds]
        names, query = wanted.subreddit.split("+"), wanted.options.get("q")
        if names[0].lower() in ("", "all", "popular") or len(names) > _MOST_SUBREDDITS:
            cause = say(
                "without a client id Reddit is read from a third-party archive, which lists and"
                " searches only named subreddits, {} at a time",
                _MOST_SUBREDDITS,
            )
            example = "https://www.reddit.com/r/AskReddit/" + ("search?q=WORDS" if query else "")
            hint = say("name the subreddit, as in {}; {}", link(example), self._direct())
            raise NotConfigured(cause, hint)
        kind = "t1" if wanted.view == "comments" else "t3"
        return [(kind, {"subreddit": name, "query": query}) for name in names]

    async def _cursor(self, wanted: RedditList) -> tuple[int, str] | None:
        """The place of the last row of the page before."""
        after, before = wanted.options.get("after", ""), wanted.options.get("before")
        if before or not after:
            return (int(before), after) if before else None
        if last := await self._by_id(after[:2], [after[3:]]):
            return _place(last[0])
        first_page = NextCall(FETCH, url=link(wanted.url(after="")))
        raise NotFound(say("the archive does not know where this page starts"), first_page)

    async def _branch(self, post: str, comment: str = "") -> list[Thing]:
        parent = f"t1_{comment}" if comment else None
        params = {"link_id": f"t3_{post}", "parent_id": parent, "limit": _COMMENTS}
        response = await self._request("/comments/tree", params)
        things = await read_tree(response, list[Thing], lambda reply: flat(_data(reply)))
        return [Thing(kind=each.kind, data=self._restored(each.data)) for each in things]

    async def _by_id(self, kind: str, ids: Sequence[str]) -> list[Thing]:
        return await self._items(kind, "ids", {"ids": ",".join(ids)})

    async def _items(self, kind: str, method: str, params: Params) -> list[Thing]:
        items = await self._get(f"/{_KINDS[kind]}/{method}", params, list[RedditItem])
        return [Thing(kind=kind, data=self._restored(item)) for item in items]

    async def _get(self, path: str, params: Params, shape: type[T]) -> T:
        return await read_tree(await self._request(path, params), shape, _data)

    async def _request(self, path: str, params: Params) -> Response:
        try:
            response = await self._context.http.get(
                _BASE + path, service=_SERVICE, params=params, tolerate=range(400, 600)
            )
        except Unreachable as error:
            cause = say("{} is unreachable: {}", _SERVICE.name, error.cause)
            raise Unreachable(cause, say("try again later; {}", self._direct())) from None
        heed_limit(self._context, _SERVICE, response)
        if response.status >= 400 or _failure(response):
            cause = say("{} could not answer (HTTP {})", _SERVICE.name, response.status)
            hint = say("try again later, or with a narrower search; {}", self._direct())
            raise BadReply(cause, hint, detail=_failure(response) or response.extract())
        return response

    def _restored(self, item: RedditItem) -> RedditItem:
        """Without the score that stands in for the real one, and without entities."""
        if self._is_new(item):
            return item.model_copy(update={"score": None, "num_comments": None})
        if item.created_utc and item.created_utc < _ESCAPED_UNTIL:
            texts = {name: getattr(item, name) for name in ("title", "selftext", "body", "url")}
            return item.model_copy(update={name: _unescaped(text) for name, text in texts.items()})
        return item

    def _is_new(self, item: RedditItem) -> bool:
        now = self._context.clock.now()
        return item.created_utc is not None and now - item.created_utc < _SCORES_SETTLE

    def _front(self, items: Sequence[RedditItem]) -> Front:
        unscored = say("the archive has no scores for the last 36 hours")
        return Front(
            api=say("Arctic Shift, a third-party copy of Reddit that may lag behind it"),
            info=unscored if any(map(self._is_new, items)) else None,
        )

    def _direct(self) -> Safe:
        advice = self._context.settings.how_to_set("REDDIT_CLIENT_ID")
        return say("a user with a Reddit app can {}", advice)


def _data(reply: object) -> object:
    return reply.get("data") if isinstance(reply, dict) else reply


def _failure(response: Response) -> str:
    try:
        return response.json(_ArchiveError).error[:400] if len(response.body) < 20_000 else ""
    except BadReply:
        return ""


def _place(thing: Thing) -> tuple[int, str]:
    created = thing.data.created_utc
    return int(created.timestamp()) if created else 0, thing.name


def _unescaped(text: str) -> str:
    return text if _NOT_ESCAPED.search(text) else html.unescape(text)
