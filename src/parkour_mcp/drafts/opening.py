"""Opening a draft's sources, and telling a page that is gone from one that is closed to us."""

from __future__ import annotations

import asyncio
import re
from urllib.parse import SplitResult, urldefrag, urlsplit

from parkour_mcp.convert.challenge import is_challenge
from parkour_mcp.document.scans import unread_scans
from parkour_mcp.envelope import say
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.errors import HttpError, NotFound, ParkourError, Unreachable
from parkour_mcp.library import Library, Need, Opened

_GONE = (404, 410)
_SAYS_IT_IS_GONE = (
    r"(?i)(?:(?:error )?404\W*)?(?:page |file )?not found(?: [|–—:·-] .*|\W*)|(?:error )?404"
)
_LOGIN = r"(?i)(?:^|[/.])(?:log-?in|sign-?in|sso|auth|subscribe|paywall|consent|cookieabsent)\b"
_PAYWALL = (
    r"(?i)(?:subscribe|(?:sign|log) ?in|register|create a free account)[\w ,]{0,40} to "
    r"(?:continue|keep reading|read|view|unlock|access)|already a subscriber"
    r"|(?:subscribers|members?)[ -]only|(?:for|to) (?:paid |paying )?subscribers"
    r"|(?:purchase|buy) (?:access|this article)|preview of subscription content"
)
_DECLARED_PAYWALL = rb'(?i)"isAccessibleForFree"\s*:\s*"?false'
# What no reader can see, nobody has quoted. These are a PDF's and an Office file's words for it.
_OF_HIDDEN_TEXT = re.compile(r"hidden text, .*|left out: hidden text \(\d+\)")
_TEASER = 4000  # characters


class Opener:
    """Each source has its fair time, and one that has failed is not asked again."""

    def __init__(self, library: Library, patience: float) -> None:
        self._library = library
        self._patience = patience
        self._failures: dict[tuple[str, bool], ParkourError] = {}

    async def open(self, url: str, need: Need) -> Opened | ParkourError:
        page = urldefrag(url).url
        if failure := self._failures.get((page, need.targeted)):
            return failure
        try:
            async with asyncio.timeout(self._patience):
                return await self._library.open(url, need)
        except TimeoutError:
            failure = Unreachable(say("it did not load in {} s", round(self._patience)))
        except ParkourError as error:
            failure = error
        self._failures[page, need.targeted] = failure
        if isinstance(failure, HttpError | Unreachable):  # no other need would fare better
            self._failures[page, not need.targeted] = failure
        return failure


def is_gone(error: ParkourError) -> bool:
    return isinstance(error, NotFound) or (isinstance(error, HttpError) and error.status in _GONE)


def says_it_is_gone(url: str, opened: Opened) -> bool:
    """Some sites send their error page as if all were well."""
    return "404" not in url and bool(re.fullmatch(_SAYS_IT_IS_GONE, opened.document.title[:200]))


def stands_in(url: str, opened: Opened) -> str:
    """Why what came is not the page that was asked for, if it is not."""
    if opened.from_source or opened.work:
        return ""
    document, asked, reached = opened.document, urlsplit(url), urlsplit(opened.url)
    body = document.original.body if document.original else b""
    if says_it_is_gone(url, opened):
        return f"the page is titled “{one_line(document.title, 120)}”"
    if is_challenge(f"{document.title} {document.text[:_TEASER]}", body):
        return "the site answered with a bot challenge"
    if _is_a_login(reached) and not _is_a_login(asked):
        return "it leads to a login or consent page"
    if asked.path.strip("/").count("/") and not (reached.path.strip("/") or reached.query):
        return "it leads to the site's front page, so it may be gone"
    return ""


def _is_a_login(url: SplitResult) -> bool:
    return bool(re.search(_LOGIN, f"{url.hostname}{url.path}"))


def may_lack_text(opened: Opened) -> str:
    """Why words that are not in this document may still be in the source, if they may."""
    document = opened.document
    if opened.is_abstract:
        return "only its abstract is open"
    if document.needs_scripts:
        return "the page has almost no text without JavaScript"
    if unread_scans(document):
        return "it has scanned pages that were not read"
    body = document.original.body if document.original else b""
    is_teaser = len(document.text) < _TEASER
    shown = document.text + (body.decode("latin-1") if is_teaser else "")
    if re.search(_DECLARED_PAYWALL, body) or re.search(
        _PAYWALL, shown if is_teaser else shown[-_TEASER:]
    ):
        return "it seems to be behind a paywall"
    warnings = (str(said) for _, said in document.front.only("warning").entries)
    is_cut = "truncated" in opened.front or not all(map(_OF_HIDDEN_TEXT.fullmatch, warnings))
    return "only a part of it could be read" if is_cut else ""
