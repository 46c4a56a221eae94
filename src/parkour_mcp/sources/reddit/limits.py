"""The rate-limit headers that Reddit and the archive both send."""

import re

from parkour_mcp.net.response import Response
from parkour_mcp.net.service import Service
from parkour_mcp.sources.base import Context


def heed_limit(context: Context, service: Service, response: Response) -> None:
    """Stay away until the allowance is renewed, once it is spent."""
    remaining = _number(response, "x-ratelimit-remaining")
    reset = _number(response, "x-ratelimit-reset")
    if response.status == 429:
        wait = response.retry_after(context.clock.now())
        raise context.http.pacer.cool_down(service, reset if wait is None else wait)
    if remaining is not None and remaining < 1:
        context.http.pacer.cool_down(service, reset)


def _number(response: Response, header: str) -> float | None:
    value = response.headers.get(header, "").strip()
    return float(value) if re.fullmatch(r"[0-9]{1,6}(\.[0-9]+)?", value) else None
