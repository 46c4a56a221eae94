"""Combinations of arguments that make no sense, each with the call that was probably meant."""

from __future__ import annotations

from typing import Any

from parkour_mcp.document import Format
from parkour_mcp.envelope import FETCH, OUTLINE, NextCall, Safe, echo, ident, joined, say
from parkour_mcp.envelope.safe import Argument
from parkour_mcp.errors import BadInput, Unreadable
from parkour_mcp.selections import OfSeveral, Sections, View
from parkour_mcp.tools.fetch.arguments import (
    MAX_PHRASINGS,
    MAX_QUERY,
    MAX_URLS,
    OutlineArguments,
    ReadArguments,
)

_EXAMPLE = say("give a full web address, such as https://example.org/page")


def check(given: ReadArguments) -> None:
    _check_selection(given)
    if given.scope == "read":
        _check_recall(given)
    elif not given.urls:
        raise _without_url(given)
    elif given.scope == "site":
        _check_site(given)
    elif len(given.urls) > 1:
        _check_several(given)


def check_contents(given: OutlineArguments) -> None:
    """For the outline of a site."""
    if given.show != "headings" or given.requires_js:
        name = say("requires_js") if given.requires_js else say("show")
        site = NextCall(OUTLINE, url=echo(given.url), scope=say("site"))
        page = site.but(scope=None, show=echo(given.show), requires_js=given.requires_js or None)
        cause = say('scope="site" lists pages from an index, so it takes no {}', name)
        raise BadInput(cause, say("the site's contents: {}; this page alone: {}", site, page))


def check_has_text(view: View) -> None:
    image = view.document.original
    if image and view.document.format is Format.IMAGE:
        kind = ident(image.media_type, r"image/[\w.+-]{1,40}") or say("image")
        cause = say("binary content (type {}, {} bytes) has no text to read", kind, len(image.body))
        raise Unreadable(cause, say("look at it: {}", view.fetch(picture=True)))


def _check_selection(given: ReadArguments) -> None:
    first, *others = list(given.selections()) or [""]
    if others:
        cause = say("{} cannot be combined", joined(map(echo, [first, *others]), " and "))
        one = meant(given, **dict.fromkeys(others))
        raise BadInput(cause, say("make one call for each, such as {}", one))
    if given.picture and first not in ("", "section"):
        cause = say("picture shows a page, a figure or a section, not a {}", echo(first))
        raise BadInput(
            cause, say("find the place first, then name it: {}", meant(given, picture=None))
        )
    if len(given.phrasings) > MAX_PHRASINGS:
        fewer = meant(given, search=_echoed(given.phrasings[:MAX_PHRASINGS]))
        raise BadInput(say("search takes at most {} phrasings", MAX_PHRASINGS), fewer)


def _check_recall(given: ReadArguments) -> None:
    if not isinstance(given.selection(), OfSeveral):
        cause = say('scope="read" needs search, find or quote')
        raise BadInput(cause, meant(given, scope=None) if given.urls else say("add one of them"))
    if given.urls:
        both = say(
            "everything read: {}; that URL: {}", meant(given, url=None), meant(given, scope=None)
        )
        raise BadInput(say('scope="read" takes no url'), both)
    loading = ("refresh", "full_page", "requires_js", "actions")
    if used := [name for name in loading if getattr(given, name)]:
        cause = say(
            'scope="read" loads nothing, so it takes no {}', joined(map(echo, used), " or ")
        )
        raise BadInput(cause, meant(given, **dict.fromkeys(used)))


def _check_site(given: ReadArguments) -> None:
    first = echo(given.urls[0])
    if len(given.urls) > 1:
        one, listed = meant(given, url=first), meant(given, scope=None)
        ways = say("the first one's site: {}; these pages alone: {}", one, listed)
        raise BadInput(say('scope="site" takes one url'), ways)
    if not given.phrasings:
        raise BadInput(say('scope="site" needs search'), _instead_of_no_search(given))
    if used := [name for name in ("requires_js", "actions") if getattr(given, name)]:
        cause = say('scope="site" uses no browser, so it takes no {}', echo(used[0]))
        plain, one = meant(given, **dict.fromkeys(used)), meant(given, scope=None)
        raise BadInput(cause, say("the site without it: {}; this page with it: {}", plain, one))


def _instead_of_no_search(given: ReadArguments) -> Safe:
    """No index can say where a text is not, so `find` and `quote` would promise too much."""
    page = say("this page alone: {}", meant(given, scope=None))
    name, selection = next(iter(given.selections().items()), ("", None))
    if name in ("find", "quote", "section"):
        words = (
            " ".join(selection.names) if isinstance(selection, Sections) else getattr(given, name)
        )
        changes = {name: None, "picture": None, "search": echo(words[:MAX_QUERY])}
        return say("the best passages: {}; {}", meant(given, **changes), page)
    listing = NextCall(OUTLINE, url=echo(given.urls[0]), scope=say("site"))
    return say("the site's contents: {}; {}", listing, page)


def _without_url(given: ReadArguments) -> BadInput:
    cause = say("url is required") if given.url is None else say("url is empty")
    if not isinstance(given.selection(), OfSeveral):
        return BadInput(cause, _EXAMPLE)
    recall = meant(given, scope=say("read"))
    return BadInput(cause, say("{}; or look in all that was read so far: {}", _EXAMPLE, recall))


def _check_several(given: ReadArguments) -> None:
    if len(given.urls) > MAX_URLS:
        first = meant(given, url=_echoed(given.urls[:MAX_URLS]))
        raise BadInput(say("url takes at most {} addresses", MAX_URLS), say("start with {}", first))
    counts_in_one = bool(given.offset) and not isinstance(given.selection(), OfSeveral)
    of_one = {"offset": counts_in_one, "slices": "slices" in given.selections()}
    of_one |= {"actions": bool(given.actions), "picture": given.picture}
    if used := [name for name, value in of_one.items() if value]:
        cause = say("{} belongs to one document, not to a list", echo(used[0]))
        first = meant(given, url=echo(given.urls[0]))
        raise BadInput(cause, say("make one call for each URL, such as {}", first))


def meant(given: ReadArguments, **changes: Argument | None) -> NextCall:
    """The same call with these changes. None leaves an argument out."""
    same = given.model_dump(exclude_defaults=True, exclude_none=True)
    return NextCall(FETCH, **{name: _as_argument(value) for name, value in same.items()} | changes)


def _echoed(texts: tuple[str, ...]) -> list[Safe]:
    return [echo(text) for text in texts]


def _as_argument(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _as_argument(part) for name, part in value.items()}
    if isinstance(value, list):
        return [_as_argument(part) for part in value]
    return echo(value) if isinstance(value, str) else value
