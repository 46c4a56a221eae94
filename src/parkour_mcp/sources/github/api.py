"""Requests to GitHub: the token, conditional requests, pages, and what its errors mean."""

from __future__ import annotations

import asyncio
import copy
import json
import re
from collections import OrderedDict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, Self, TypeVar

from parkour_mcp.calls import time_left
from parkour_mcp.envelope import Safe, say
from parkour_mcp.errors import BadInput, BadReply, NotConfigured, NotFound, ParkourError
from parkour_mcp.net.client import LARGE_LIMIT, MIB, Limit
from parkour_mcp.net.response import Model, Response
from parkour_mcp.net.service import Credential
from parkour_mcp.sources.base import Context
from parkour_mcp.sources.github.quota import Bucket, Quota
from parkour_mcp.sources.github.targets import API

T = TypeVar("T")

JSON = "application/vnd.github+json"
PAGE = 100
RESERVE = 5
"""Requests that are not spent on further pages, so that the next question can be answered."""

_HOSTS = ("api.github.com", "raw.githubusercontent.com", "media.githubusercontent.com")
_EXPLAINED = (401, 403, 404, 409, 410, 422, 429, 451)
_NEXT = re.compile(r'<([^<>]*)>\s*;\s*rel="next"')
_REUSE_SECONDS = 60  # the max-age that GitHub gives its replies
_MEMO_BYTES = 16 * MIB
_PAGE_SECONDS = 20  # no further page is begun with less time than this


class Gone(NotFound):
    """It was there once."""


class _Recent(NamedTuple):
    response: Response
    at: float


class _RecentReplies:
    """Recent replies, so that asking again is a conditional request or none at all."""

    def __init__(self) -> None:
        self._kept: OrderedDict[tuple[str, str], _Recent] = OrderedDict()
        self._size = 0

    def get(self, key: tuple[str, str]) -> _Recent | None:
        return self._kept.get(key)

    def put(self, key: tuple[str, str], kept: _Recent) -> None:
        if old := self._kept.pop(key, None):
            self._size -= _weight(old)
        if _weight(kept) <= _MEMO_BYTES // 4:
            self._kept[key] = kept
            self._size += _weight(kept)
        while self._size > _MEMO_BYTES:
            self._size -= _weight(self._kept.popitem(last=False)[1])


def _weight(kept: _Recent) -> int:
    return len(kept.response.body) + 4000


@dataclass
class Pages(Generic[T]):
    loaded: list[T] = field(default_factory=list)
    resume: int | None = None
    """The first page that was not loaded."""
    why: Safe | None = None
    """What stopped the loading, if not the bound."""


class GitHubApi:
    def __init__(self, context: Context) -> None:
        self.context = context
        token = context.settings.key("GITHUB_TOKEN")
        self._credential = Credential(_HOSTS, f"Bearer {token}") if token else None
        self.has_token = bool(token)
        self.how_to_add_token = context.settings.how_to_set("GITHUB_TOKEN")
        self.quota = Quota(context, self.has_token)
        self._memo = _RecentReplies()
        self._reuse_seconds = _REUSE_SECONDS

    def refreshing(self) -> Self:
        """The same client, but one that asks GitHub however recent its last reply is."""
        other = copy.copy(self)
        other._reuse_seconds = 0
        return other

    async def json(self, url: str, shape: type[T]) -> T:
        return await parsed(await self.get(url), shape)

    async def get(
        self, url: str, bucket: Bucket = Bucket.CORE, accept: str = JSON, limit: Limit = LARGE_LIMIT
    ) -> Response:
        clock = self.context.clock
        kept = self._memo.get((url, accept))
        if kept and clock.monotonic() - kept.at < self._reuse_seconds:
            return kept.response
        headers = {"Accept": accept}
        if bucket is not Bucket.RAW:
            headers["X-GitHub-Api-Version"] = "2022-11-28"
        if kept and (etag := kept.response.headers.get("etag", "")) and etag.isascii():
            headers["If-None-Match"] = etag
        response = await self.context.http.get(
            url,
            service=self.quota.service(bucket),
            headers=headers,
            credential=self._credential,
            tolerate=_EXPLAINED,
            limit=limit,
        )
        self.quota.note(bucket, response)
        if kept and response.status == 304:
            response = kept.response
        elif response.status != 200:
            raise self._error(response)
        self._memo.put((url, accept), _Recent(response, clock.monotonic()))
        return response

    async def graphql(self, query: str, variables: Mapping[str, object], shape: type[T]) -> T:
        """What does not exist is null in the data. Any other error is raised."""
        response = await self.context.http.request(
            "POST",
            f"{API}/graphql",
            service=self.quota.service(Bucket.GRAPHQL),
            headers={"Content-Type": "application/json"},
            body=json.dumps({"query": query, "variables": variables}).encode(),
            credential=self._credential,
            tolerate=_EXPLAINED,
        )
        self.quota.note(Bucket.GRAPHQL, response)
        if response.status != 200:
            raise self._error(response)
        faults = (await parsed(response, _QueryErrors)).errors
        if said := "\n".join(each.message for each in faults if each.type != "NOT_FOUND"):
            hint = say("the token may lack a permission, which the user must grant")
            raise BadReply(say("GitHub did not run the query"), hint, detail=said[:1000])
        return (await parsed(response, _WithData[shape])).data  # type: ignore[valid-type]

    async def raw(self, url: str, limit: Limit = LARGE_LIMIT) -> Response:
        """From a file host, which costs none of the API's quota."""
        return await self.get(url, Bucket.RAW, "*/*", limit)

    async def pages(self, url: str, shape: type[T], first: int, most: int) -> Pages[T]:
        """`url` is that of page `first`. A page that fails ends the list, and says why."""
        pages: Pages[T] = Pages()
        for number in range(first, first + most):
            try:
                response = await self.get(url)
                pages.loaded.append(await parsed(response, shape))
            except ParkourError as error:
                return Pages(pages.loaded, number, error.cause)
            if not (url := next_page(response)):
                return pages
            pages.resume = number + 1
            if self.quota.remaining() <= RESERVE:
                return Pages(pages.loaded, pages.resume, say("the rate limit is near"))
            if time_left() < _PAGE_SECONDS:
                return Pages(pages.loaded, pages.resume, say("time ran short"))
        return pages

    def _error(self, response: Response) -> ParkourError:
        error: ParkourError = response.error()
        check = say("check the spelling")
        match response.status:
            case 401 if self.has_token:
                hint = say("the user should remove it, or {} anew", self.how_to_add_token)
                error = NotConfigured(say("GitHub rejected the token"), hint)
            case 401:
                hint = say("the user should {}", self.how_to_add_token)
                error = NotConfigured(say("GitHub needs a token for this"), hint)
            case 403 if self.has_token:
                error.hint = say("the token lacks a permission for this; the user must grant it")
            case 404 if self.has_token:
                error = NotFound(say("not found on GitHub, or the token cannot see it"), check)
            case 404:
                hint = say("{}; if it is private, the user can {}", check, self.how_to_add_token)
                error = NotFound(say("not found on GitHub"), hint)
            case 409:
                error = NotFound(say("the repository is empty"), say("it has no commits to read"))
            case 410:
                error = Gone(say("deleted or switched off on GitHub"), say("look elsewhere"))
            case 422:
                hint = say("correct what its message names")
                error = BadInput(say("GitHub did not accept the request"), hint)
            case 451:
                cause = say("GitHub blocks this for legal reasons")
                error = NotFound(cause, say("use another source"))
        error.detail = _message(response)
        return error


async def parsed(response: Response, shape: type[T]) -> T:
    if len(response.body) < MIB // 2:
        return response.json(shape)
    return await asyncio.to_thread(response.json, shape)


def next_page(response: Response) -> str:
    found = _NEXT.search(response.headers.get("link", "")[:8000])
    return found[1] if found and found[1].startswith(f"{API}/") else ""


class _ErrorDetail(Model):
    message: str = ""
    type: str = ""


class _QueryErrors(Model):
    errors: tuple[_ErrorDetail, ...] = ()


class _WithData(Model, Generic[T]):
    data: T


class _ErrorBody(Model):
    message: str
    errors: tuple[_ErrorDetail | str, ...] = ()


def _message(response: Response) -> str:
    """GitHub's own words, unless they only repeat the status."""
    try:
        failure = response.json(_ErrorBody)
    except BadReply:
        return "" if response.status == 404 else response.extract()
    faults = [each if isinstance(each, str) else each.message for each in failure.errors]
    message = "\n".join(filter(None, faults)) or failure.message
    return "" if message == "Not Found" else message[:1000]
