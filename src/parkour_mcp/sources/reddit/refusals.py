"""Why Reddit would not serve something, and what can be done about it."""

from __future__ import annotations

from parkour_mcp.envelope import Safe, say
from parkour_mcp.errors import BadReply, NotFound, ParkourError
from parkour_mcp.net.response import Model, Response


class _Refusal(Model):
    error: str = ""
    reason: str = ""
    quarantine_message: str = ""
    interstitial_warning_message: str = ""


def is_refusal(response: Response) -> bool:
    """Errors can arrive with status 200 too."""
    small = len(response.body) < 20_000
    return response.status != 200 or (small and bool(_read(response).error))


def refusal(response: Response) -> ParkourError:
    said = _read(response)
    if closed := _closed(said.reason):
        return ParkourError(
            *closed, detail=said.quarantine_message or said.interstitial_warning_message
        )
    if response.status == 404 or said.error == "404" or _redirects_to_search(response):
        hint = say("check the spelling; it may also have been deleted")
        return NotFound(say("Reddit has no such post, subreddit or user"), hint)
    if response.status == 451:
        cause = say("Reddit withholds this for legal reasons")
        return ParkourError(cause, say("use another source"))
    if said.error == "403":
        cause = say("Reddit forbids access: the subreddit is private or the account is suspended")
        return ParkourError(cause, say("a member can copy the text; else use another source"))
    if response.status == 403 or 300 <= response.status < 400:
        cause = say("Reddit blocked the request or asked for a login")
        hint = say("it blocks many VPN and data-centre addresses; the user can try another network")
        return BadReply(cause, hint, detail=response.extract())
    if response.status < 300:
        cause = say("Reddit answered with an error")
        return BadReply(cause, say("try again later"), detail=response.extract())
    return response.error()


def _closed(reason: str) -> tuple[Safe, Safe] | None:
    in_a_browser = say("the user can open it in a browser and paste the text")
    match reason:
        case "private" | "gold_only":
            cause = say("the subreddit is private")
            return cause, say("only members can read it; if the user is one, {}", in_a_browser)
        case "banned":
            cause = say("the subreddit is banned, and Reddit no longer serves its posts")
            return cause, say("look for a copy made before the ban, or use another source")
        case "quarantined" | "gated":
            state = say("gated") if reason == "gated" else say("quarantined")
            hint = say("only a logged-in account can opt in to it; {}", in_a_browser)
            return say("the subreddit is {}", state), hint
    return None


def _redirects_to_search(response: Response) -> bool:
    """That is how an unknown subreddit is answered."""
    return "/subreddits/search" in response.headers.get("location", "")


def _read(response: Response) -> _Refusal:
    try:
        return response.json(_Refusal)
    except BadReply:
        return _Refusal()
