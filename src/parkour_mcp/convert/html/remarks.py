"""What the model should know about a page, beyond its text."""

from __future__ import annotations

import re
from urllib.parse import urldefrag, urljoin, urlsplit

from parkour_mcp.convert.challenge import is_challenge
from parkour_mcp.convert.html.icons import ICON
from parkour_mcp.convert.html.katex import UNREADABLE
from parkour_mcp.convert.html.metadata import Metadata
from parkour_mcp.document import Document, Role
from parkour_mcp.envelope import FETCH, Front, NextCall, link, say
from parkour_mcp.envelope.safe import MAX_LINK

_SHELL_TEXT = 150
_ASKS_FOR_SCRIPTS = re.compile(
    r"(?:enable|turn on|requires|without) javascript|javascript is (?:required|disabled)",
    re.IGNORECASE,
)
_SIGN_IN = re.compile(
    r"\b(?:(?:sign|log)[- ]?(?:in|on)|authenticat\w+|anmeld\w+|connexion|iniciar sesión|accedi)\b"
    r"|ログイン|登录|登入|로그인|\bвход\b|\bвойти\b",
    re.IGNORECASE,
)
_BARE_FORM = 400  # characters
_FORM_WITH_SMALL_PRINT = 1500
_STAND_IN = 5000
_NOTICEABLE = 100
_MUCH = 1000
_PAGE_NUMBER = re.compile(
    r"(?:[/?&_,-](?:pages?|paged|p|pg|seite|start|offset)[/=_-]?|[/_,-])\d{1,4}/?(?=(?:\.\w+)?(?:&|$))"
)
SIGN_IN_FORM = Front(warning=say("this looks like a sign-in form, not the page itself"))
_MASKED = "[email protected]"


def stand_in(text: str, metadata: Metadata, source: bytes) -> Front | None:
    """The warning for a bot check or a sign-in form that came in place of the page."""
    if len(text) > _STAND_IN:
        return None
    if is_challenge(f"{metadata.title} {text}", source):
        warning = say("this looks like a bot challenge, not the page itself")
        return Front(warning=warning, hint=say("use another source for this content"))
    return SIGN_IN_FORM if _is_sign_in(text, metadata) else None


def _is_sign_in(text: str, metadata: Metadata) -> bool:
    is_titled = _SIGN_IN.search(" ".join([metadata.title, *text.splitlines()[:1]])[:_BARE_FORM])
    if "password" in metadata.inputs:
        is_bare = len(text) < _BARE_FORM and re.search("(?i)passwor", text)
        return bool(is_bare or (is_titled and len(text) < _FORM_WITH_SMALL_PRINT))
    return bool(is_titled and "email" in metadata.inputs and len(text) < _BARE_FORM)


def is_shell(text: str) -> bool:
    if len(text) < 3 * _SHELL_TEXT and _ASKS_FOR_SCRIPTS.search(text):
        return True
    return len(text) < _SHELL_TEXT and not re.search(r"\w[.。]$", text, re.MULTILINE)


def left_out(removed: int, kept: int) -> Front:
    if removed < _NOTICEABLE or (removed < _MUCH and 5 * removed < kept):
        return Front()
    return Front(
        info=say("navigation and other surrounding text was left out; full_page=true keeps it")
    )


def unread(document: Document) -> Front:
    """For what stands in the text without its meaning."""
    front = Front()
    has_icons = any(each.label == ICON for each in document.regions.of(Role.LEFT_OUT))
    if has_icons or UNREADABLE in document.text:
        front += Front(note=say("some icons or formulas are only marked; picture=true shows them"))
    if _MASKED in document.text:
        front += Front(warning=say("a proxy masked text that holds an @, as [email protected]"))
    return front


def next_page(metadata: Metadata, base: str, url: str) -> tuple[Front, Front]:
    """What to say with every answer, and what when the page is read from the top."""
    try:
        address = urldefrag(urljoin(base, metadata.next_page.strip())).url
        is_same_site = urlsplit(address)[:2] == urlsplit(url)[:2] and url.startswith("http")
    except ValueError:
        return Front(), Front()
    shown = link(address)
    if not (metadata.next_page and is_same_site) or address == url or len(str(shown)) > MAX_LINK:
        return Front(), Front()
    call = NextCall(FETCH, url=shown)
    if _unnumbered(address) == _unnumbered(url):
        note = say("the text goes on at another page: {}", link(address))
        return Front(note=note), Front(hint=say("after this page, read {}", call))
    return Front(), Front(hint=say("the page that follows this one is {}", call))


def _unnumbered(url: str) -> str:
    return re.sub(r"[/?&]", "", _PAGE_NUMBER.sub("", url))
