"""The rate-limit headers that Reddit and the archive both send."""

from parkour_mcp.net.response import Response
from parkour_mcp.net.service import Service
from parkour_mcp.sources.base import Context


def heed_limit(context: Context, service: Service, response: Response) -> None:
    """Stay away until the allowance is renewed, once it is spent."""
    remaining = response.number("x-ratelimit-remaining")
    reset = response.number("x-ratelimit-reset")
    if response.status == 429:
        wait = response.retry_after(context.clock.now())
        raise context.http.pacer.cool_down(service, reset if wait is None else wait)
    if remaining is not None and remaining < 1:
        context.http.pacer.cool_down(service, reset)
