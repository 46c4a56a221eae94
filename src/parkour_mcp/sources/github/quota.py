"""GitHub's rate limits: what is left of each, and what a refusal means."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from enum import Enum

from parkour_mcp.envelope import Front, joined, say
from parkour_mcp.errors import RateLimited
from parkour_mcp.net.response import Response
from parkour_mcp.net.service import MAX_COOL_DOWN, Service
from parkour_mcp.sources.base import Context

_LEAST_WAIT = 60  # GitHub's advice when a refusal names no time
_SECONDARY = re.compile(rb"rate limit|abuse detection", re.IGNORECASE)
_SPENT = re.compile(rb'"type": ?"RATE_LIMIT(?:ED)?"')  # GraphQL refuses with status 200


class Bucket(Enum):
    """Each has a limit of its own, so one that is used up does not close the others."""

    CORE = "GitHub's API"
    SEARCH = "GitHub's search"
    CODE_SEARCH = "GitHub's code search"
    GRAPHQL = "GitHub's GraphQL API"
    RAW = "GitHub's file host"


SEARCH_BUCKETS = {
    "issues": Bucket.SEARCH,
    "repositories": Bucket.SEARCH,
    "code": Bucket.CODE_SEARCH,
}
_LOW = {Bucket.CORE: 15, Bucket.SEARCH: 2, Bucket.CODE_SEARCH: 2}


@dataclass(frozen=True)
class _Remaining:
    remaining: int
    ends: float


class Quota:
    def __init__(self, context: Context, has_token: bool) -> None:
        self._clock = context.clock
        self._pacer = context.http.pacer
        self._allowances: dict[Bucket, _Remaining] = {}
        how = context.settings.how_to_set("GITHUB_TOKEN")
        self._advice = None if has_token else say("for a higher limit, the user can {}", how)

    def service(self, bucket: Bucket) -> Service:
        others = say("files and searches still work") if bucket is Bucket.CORE else None
        hints = [each for each in (self._advice, others) if each]
        hint = joined(hints, "; ") if hints else None
        return Service(say("{}", bucket), cool_down=_LEAST_WAIT, limit_hint=hint)

    def remaining(self, bucket: Bucket = Bucket.CORE) -> float:
        known = self._allowances.get(bucket)
        return known.remaining if known and known.ends > self._clock.monotonic() else math.inf

    def note(self, bucket: Bucket, response: Response) -> None:
        """Learn what is left. Raises if the response is a refusal for the rate."""
        remaining = response.number("x-ratelimit-remaining")
        reset = response.number("x-ratelimit-reset") or 0
        until_reset = min(reset - self._clock.now().timestamp(), MAX_COOL_DOWN)
        # A reset in the past means that the two clocks disagree.
        until_reset = until_reset if until_reset > 0 else _LEAST_WAIT
        if remaining is not None:
            ends = self._clock.monotonic() + until_reset
            self._allowances[bucket] = _Remaining(int(remaining), ends)
        wait = response.retry_after(self._clock.now())
        limited = remaining == 0 or wait is not None or _SECONDARY.search(response.body[:2000])
        spent = bucket is Bucket.GRAPHQL and _SPENT.search(response.body[:2000])
        if spent or response.status == 429 or (response.status == 403 and limited):
            raise self._close(bucket, wait or (until_reset if remaining == 0 else None))
        if remaining == 0:
            self._close(bucket, until_reset)  # the next request would only be refused

    def warning(self, bucket: Bucket) -> Front:
        if self.remaining(bucket) > _LOW.get(bucket, -1):
            return Front()
        known = self._allowances[bucket]
        minutes = math.ceil((known.ends - self._clock.monotonic()) / 60)
        left = say(
            "the rate limit of {} is near: {} requests left for the next {} min",
            bucket,
            known.remaining,
            minutes,
        )
        return Front(warning=say("{}; {}", left, self._advice) if self._advice else left)

    def _close(self, bucket: Bucket, seconds: float | None) -> RateLimited:
        return self._pacer.cool_down(self.service(bucket), seconds)
