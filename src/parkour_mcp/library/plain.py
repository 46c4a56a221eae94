"""Fetching a URL that no source claims."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import partial

from parkour_mcp.convert.challenge import is_challenge
from parkour_mcp.document import Format
from parkour_mcp.envelope import FETCH, OUTLINE, Front, NextCall, link, say
from parkour_mcp.envelope.safe import MAX_LINK
from parkour_mcp.errors import HttpError, TooLarge
from parkour_mcp.library.need import Request
from parkour_mcp.net.client import LARGE_LIMIT, MIB, PLAIN_LIMIT, Client
from parkour_mcp.net.private import Privacy
from parkour_mcp.net.response import Response
from parkour_mcp.net.urls import resolve
from parkour_mcp.sources.base import Ask

_ACCEPT_HTML = "text/html, application/xhtml+xml, */*;q=0.8"
_ACCEPT = "text/markdown, text/html;q=0.9, application/xhtml+xml;q=0.9, */*;q=0.8"
_REFRESH = re.compile(
    r"""\s*(\d{1,4})[\d.]*\s*[;,]\s*(?:url\s*=\s*)?(?:"([^"]+)|'([^']+)|([^"']+.*))""",
    re.IGNORECASE,
)
_SOON = 10  # seconds
_ARCHIVE = "https://web.archive.org/web/"


class TooLargeToReadWhole(TooLarge):
    """An outline or a targeted call has a higher limit."""


async def fetch_page(http: Client, request: Request, validators: Mapping[str, str]) -> Response:
    """The page, or a 304 if the validators still hold."""
    ask = request.ask
    limit = LARGE_LIMIT if request.wants_a_part else _plain_limit
    get = partial(http.get, ask.url, limit=limit)
    try:
        response = await get(headers={"Accept": _ACCEPT, **validators}, tolerate=(406,))
        if response.status == 406:
            response = await get(headers={"Accept": _ACCEPT_HTML})
    except TooLarge as error:
        if error.limit > PLAIN_LIMIT:
            raise
        cause = say("the page is over the {} MiB limit for reading it whole", PLAIN_LIMIT // MIB)
        hint = say("read it by parts, starting with {}", NextCall(OUTLINE, url=link(ask.url)))
        raise TooLargeToReadWhole(cause, hint) from None
    except HttpError as error:
        advise(error, ask, http.privacy)
        raise
    return response


def refresh_target(refresh: str, url: str) -> str | None:
    """Where a Refresh header or its <meta> twin leads, if it does so soon."""
    found = _REFRESH.match(refresh)
    if not found or int(found[1]) > _SOON:
        return None
    return resolve(url, found[2] or found[3] or found[4])


def validators_of(response: Response) -> dict[str, str]:
    pairs = (("If-None-Match", "etag"), ("If-Modified-Since", "last-modified"))
    found = {ours: response.headers.get(theirs, "") for ours, theirs in pairs}
    return {name: value for name, value in found.items() if value and value.isascii()}


def _plain_limit(headers: Mapping[str, str], start: bytes) -> int:
    """A binary file is large for its text, so it has the higher limit even when read whole."""
    media_type = headers.get("content-type", "").partition(";")[0].strip().lower()
    if start:  # a PDF's signature may need its end too
        is_binary = Format.by_signature(start) or b"%PDF-" in start
    else:  # servers give files the strangest types, but seldom one of text
        is_binary = not (media_type.startswith("text/") or media_type.endswith(("json", "xml")))
    return LARGE_LIMIT if is_binary else PLAIN_LIMIT


def advise(error: HttpError, ask: Ask, privacy: Privacy) -> None:
    may_be_archived = ask.host != "web.archive.org" and not privacy.covers(ask.url)
    if error.status in (404, 410) and may_be_archived:
        address = link(_ARCHIVE + ask.url)
        cut = len(str(address)) > MAX_LINK
        archived = say("put {} before it", link(_ARCHIVE)) if cut else NextCall(FETCH, url=address)
        error.hint = say("check the URL, or try the Wayback Machine's copy: {}", archived)
    elif is_challenge(error.detail):
        error.front += Front(info=say("the site answered with a bot challenge"))
    elif error.status == 401 or (error.status == 403 and privacy.covers(ask.url)):
        error.hint = privacy.how_to_sign_in(ask.url, error.url)
