"""The Stack Exchange API, at the pace and within the quota that it sets."""

from __future__ import annotations

import html
import math
import re
from collections.abc import Iterable
from typing import Annotated

from pydantic import AfterValidator, AwareDatetime, Field

from parkour_mcp.calls import step
from parkour_mcp.clock import DAY
from parkour_mcp.envelope import Front, say
from parkour_mcp.errors import BadReply, ParkourError, RateLimited, UnexpectedShape
from parkour_mcp.net.response import Model, Response
from parkour_mcp.net.service import Service
from parkour_mcp.sources.base import Context
from parkour_mcp.sources.stackexchange.urls import StackSite

_SERVICE = Service(say("Stack Exchange"), interval=0.05, cool_down=60)
_BASE = "https://api.stackexchange.com/2.3"
_MARGIN = 1
_LOW_QUOTA = 30
_UNKNOWN_RESET = 3600

Escaped = Annotated[str, AfterValidator(html.unescape)]


class Owner(Model):
    display_name: Escaped = ""
    user_id: int | None = None


class StackPost(Model):
    """A question, an answer or a comment."""

    question_id: int | None = None
    answer_id: int | None = None
    comment_id: int | None = None
    post_id: int | None = None
    owner: Owner = Field(default_factory=Owner)
    score: int | None = None
    creation_date: AwareDatetime | None = None
    last_edit_date: AwareDatetime | None = None
    body: str = ""
    """HTML."""
    is_accepted: bool = False
    title: Escaped = ""
    tags: list[str] = Field(default_factory=list)
    view_count: int | None = None
    answer_count: int | None = None
    accepted_answer_id: int | None = None
    closed_reason: Escaped = ""
    content_license: str = "CC BY-SA"

    @property
    def number(self) -> int:
        return self.comment_id or self.answer_id or self.question_id or 0


class Wrapper(Model):
    expects = ("items", "error_name")
    items: list[StackPost] | None = None
    has_more: bool = False
    quota_remaining: int | None = None
    backoff: int = 0
    error_name: str = ""
    error_message: str = ""

    @property
    def posts(self) -> list[StackPost]:
        return self.items or []


class StackExchangeApi:
    def __init__(self, context: Context) -> None:
        self._http = context.http
        self._clock = context.clock
        self._backoffs: dict[str, float] = {}
        self._spent_until = -math.inf
        self._remaining: int | None = None

    async def get(
        self, site: StackSite, method: str, ids: Iterable[int] = (), **params: str | int | None
    ) -> Wrapper:
        """`method` is a path, with `{}` where the ids go."""
        await self._wait_for(method)
        response = await self._http.get(
            _BASE + method.format(";".join(map(str, ids))),
            service=_SERVICE,
            params={"site": site.name, **params},
            tolerate=(400,),
        )
        reply = response.json(Wrapper)
        now = self._clock.monotonic()
        if reply.backoff > 0:
            self._backoffs[method] = now + min(reply.backoff, DAY) + _MARGIN
        if reply.quota_remaining is not None:
            self._remaining = reply.quota_remaining
            if reply.quota_remaining <= 0:
                self._spent_until = now + _UNKNOWN_RESET
        if reply.items is None or response.status != 200:
            raise self._failure(reply, response)
        if not all(post.number for post in reply.posts):
            raise UnexpectedShape(_SERVICE.name, "A post has no id.")
        return reply

    def front(self) -> Front:
        front = Front(api=say("Stack Exchange"))
        if self._remaining is not None and self._remaining <= _LOW_QUOTA:
            left = say("{} requests of Stack Exchange's daily quota are left", self._remaining)
            front += Front(warning=say("{}; a question takes about 3", left))
        return front

    async def _wait_for(self, method: str) -> None:
        if (left := self._spent_until - self._clock.monotonic()) > 0:
            raise _spent(left)
        # Another call may be told to back off again while this one waits.
        while (left := self._backoffs.get(method, -math.inf) - self._clock.monotonic()) > 0:
            with step(say("waiting as long as Stack Exchange asked")):
                if not await self._http.pacer.pause(left):
                    cause = say("Stack Exchange is rate-limiting requests: it asked for a pause")
                    raise RateLimited(cause, say("try again in {} s", math.ceil(left)))

    def _failure(self, reply: Wrapper, response: Response) -> ParkourError:
        if reply.error_name != "throttle_violation":
            said = f"{reply.error_name}: {reply.error_message}" if reply.error_name else ""
            cause = say("Stack Exchange answered with an error")
            hint = say("check the site's name in the URL, or try again later")
            return BadReply(cause, hint, detail=said[:400] or response.extract())
        wait = re.search(r"\b([0-9]{1,6}) seconds", reply.error_message)
        if wait is None or int(wait[1]) < _UNKNOWN_RESET:
            return self._http.pacer.cool_down(_SERVICE, wait and int(wait[1]))
        seconds = min(int(wait[1]), DAY)
        self._spent_until = self._clock.monotonic() + seconds
        return _spent(seconds)


def _spent(seconds: float) -> RateLimited:
    cause = say("Stack Exchange's rate limit is reached: this address has spent its daily quota")
    hours, minutes = divmod(math.ceil(seconds / 60), 60)
    return RateLimited(
        cause, say("try again in {} h {} min, or use another source", hours, minutes)
    )
