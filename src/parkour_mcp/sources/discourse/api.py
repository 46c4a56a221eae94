"""A forum's JSON: the fields that we use, and its ways of saying no."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import datetime
from typing import TypeVar

from pydantic import Field

from parkour_mcp.envelope import link, say
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.errors import BadInput, BadReply, NotFound, ParkourError
from parkour_mcp.net.client import MIB
from parkour_mcp.net.response import Model, Response
from parkour_mcp.net.service import Service
from parkour_mcp.net.urls import host_of
from parkour_mcp.sources.base import Context

M = TypeVar("M", bound=Model)

HEADER = "x-discourse-route"
_LIMIT = 10 * MIB
_INTERVAL = 0.3  # a forum allows an address 200 requests a minute


class Action(Model):
    id: int = 0
    count: int = 0


class ForumPost(Model):
    id: int
    post_number: int
    username: str = ""
    created_at: datetime | None = None
    raw: str = ""
    cooked: str = ""
    reply_to_post_number: int | None = None
    post_type: int = 1
    action_code: str = ""
    hidden: bool = False
    user_deleted: bool = False
    staff: bool = False
    accepted_answer: bool = False
    actions_summary: list[Action] = Field(default_factory=list)


class Stream(Model):
    posts: list[ForumPost]
    stream: list[int] = Field(default_factory=list)
    """The id of every post, in order. The very longest topics have none."""


class Posts(Model):
    post_stream: Stream


class TopicTag(Model):
    name: str = ""


class Accepted(Model):
    post_number: int | None = None


class TopicSummary(Model):
    id: int
    title: str
    posts_count: int = 0
    views: int | None = None
    created_at: datetime | None = None
    last_posted_at: datetime | None = None
    tags: list[str | TopicTag] = Field(default_factory=list)
    pinned: bool = False
    closed: bool = False
    archived: bool = False
    has_accepted_answer: bool = False

    @property
    def tag_names(self) -> str:
        return ", ".join(tag if isinstance(tag, str) else tag.name for tag in self.tags)


class Topic(TopicSummary):
    post_stream: Stream
    highest_post_number: int = 0
    accepted_answer: Accepted | None = None
    """As older forums send it."""
    accepted_answers: tuple[Accepted, ...] = ()


class _Extras(Model):
    wait_seconds: float | None = None


class _ForumRefusal(Model):
    errors: list[str] = Field(default_factory=list)
    message: str = ""
    error_type: str = ""
    extras: _Extras = Field(default_factory=_Extras)


class Forum:
    def __init__(self, context: Context, root: str) -> None:
        self._context = context
        self.root = root
        self.service = Service(say("the forum at {}", link(host_of(root))), _INTERVAL)

    async def get(self, path: str, shape: type[M], params: Mapping[str, str | int | None]) -> M:
        response = await self._context.http.get(
            self.root + path,
            params=params,
            headers={"Accept": "application/json"},
            service=self.service,
            limit=_LIMIT,
            tolerate=range(400, 500),
        )
        if response.status >= 400:
            raise self._failure(response, _refusal(response))
        try:
            return response.json(shape)
        except BadReply:
            if (refusal := _refusal(response)).errors:
                raise self._failure(response, refusal) from None
            raise

    def _failure(self, response: Response, refusal: _ForumRefusal) -> ParkourError:
        detail = one_line(" ".join(refusal.errors) or refusal.message, 400)
        if response.status == 429 or refusal.error_type == "rate_limit":
            wait = response.retry_after(self._context.clock.now()) or refusal.extras.wait_seconds
            return self._context.http.pacer.cool_down(self.service, wait)
        if refusal.error_type == "not_logged_in":
            return self.needs_login()
        if response.status in (404, 410):
            if not (detail or refusal.error_type or HEADER in response.headers):
                cause = say("{} answered HTTP {}", link(host_of(self.root)), response.status)
                return BadReply(cause, say("check that this is a Discourse forum's address"))
            cause = say("the forum has nothing public there: it is missing, deleted or private")
            return NotFound(cause, say("check the address, or search the forum"), detail=detail)
        if response.status == 400:
            hint = say("check the arguments; a search needs at least 3 characters")
            return BadInput(say("the forum refused the request"), hint, detail=detail)
        if response.status < 400:
            return BadReply(
                say("the forum reported an error"), say("try again later"), detail=detail
            )
        error = response.error()
        error.detail = detail or error.detail
        return error

    def needs_login(self) -> ParkourError:
        """Not an HttpError, after which the plain page would be read: that is the login form."""
        cause = say("the forum shows this only to people who are logged in")
        return ParkourError(cause, self._context.http.privacy.how_to_sign_in(self.root))


def _refusal(response: Response) -> _ForumRefusal:
    try:
        return response.json(_ForumRefusal)
    except BadReply:
        return _ForumRefusal()
