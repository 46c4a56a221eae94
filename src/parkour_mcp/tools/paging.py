"""Answers that come in parts, each continued by an offset."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable
from typing import TypeVar

from parkour_mcp.envelope import Front, NextCall, Safe, say
from parkour_mcp.errors import BadInput

T = TypeVar("T")

_DIGITS = 10


def fitting(coming: Iterable[T], tokens_of: Callable[[T], int], budget: int) -> list[T]:
    """Whole items within the budget, and at least one."""
    page: list[T] = []
    for each in coming:
        budget -= tokens_of(each)
        if budget < 0 and page:
            break
        page.append(each)
    return page


def past_the_end(offset: int, total: int, things: Safe, from_the_top: NextCall) -> BadInput:
    cause = say("offset {} is past the last of {} {}", offset, total, things)
    return BadInput(cause, from_the_top)


def continuation(truncated: Safe, end: int, again: NextCall) -> Front:
    hint = say("continue with {}", again.but(offset=end or None))
    return Front(truncated=truncated, next_offset=end, hint=hint)


def short_name(prefix: str, text: str) -> str:
    """A long input is continued by this, so that it is not pasted again."""
    return prefix + hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:_DIGITS]
