"""From what the library opened to what a selection is taken from."""

from __future__ import annotations

from dataclasses import replace

from parkour_mcp.document import Format
from parkour_mcp.envelope import FETCH, Front, NextCall, Safe, echo, link, say
from parkour_mcp.envelope.tokens import fenced_tokens
from parkour_mcp.library import Address, Opened
from parkour_mcp.library.rendered import arguments_for
from parkour_mcp.selections import Sections, View
from parkour_mcp.selections.view import DEFAULT_TOKENS
from parkour_mcp.tools.fetch.arguments import ReadArguments

_ELEMENTS = "--- interactive elements → selectors for actions ---"
_UNNAMED = (Format.HTML, Format.MARKDOWN, Format.THREAD)


def view_of(opened: Opened, typed: Safe | None = None, max_tokens: int = DEFAULT_TOKENS) -> View:
    """Hints name the document as the caller typed it or, if they did not, by its own URL."""
    kind = opened.document.format
    front = Front(source=link(opened.url), content_type=None if kind in _UNNAMED else kind)
    url = link(opened.url) if typed is None or opened.had_secret else typed
    address = NextCall(FETCH, url=url, full_page=opened.full_page or None)
    return View(
        opened.indexed,
        opened.url,
        has_site=_has_site(opened),
        address=address.but(**arguments_for(opened.job)) if opened.job else address,
        front=front + opened.front,
        max_tokens=max_tokens,
    )


def _has_site(opened: Opened) -> bool:
    is_page = opened.document.format in (Format.HTML, Format.MARKDOWN)
    return is_page and opened.url.startswith("http") and not (opened.from_source or opened.job)


def without_place(typed: str, address: Address, member: str = "") -> Safe:
    """A member's path is outside text, but percent-encoded and short like any link."""
    return echo(typed.strip().partition("#")[0] + address.app_route + member)


def at_its_place(given: ReadArguments, opened: Opened, typed: str) -> Sections | None:
    """With no other selection, the place that the URL points at is read."""
    if not opened.focus or given.selections():
        return None
    address = _with_place(typed, opened)
    return Sections((f"#{opened.focus}",), given.auto_expand, given.offset or 0, address)


def _with_place(typed: str, opened: Opened) -> Safe:
    return link(f"{opened.url}#{opened.focus}") if opened.had_secret else echo(typed)


def rendering_hint(opened: Opened, typed: str, address: Address, call: NextCall) -> Front:
    """By the page's own address, since one that a source handed over from is never rendered."""
    if opened.job or not opened.document.needs_scripts or address.file:
        return Front()
    _, mark, fragment = typed.strip().partition("#")
    same = not opened.had_secret and opened.url == address.url
    url = echo(typed.strip()) if same else link(opened.url + mark + fragment)
    return Front(hint=say("render it: {}", call.but(url=url, requires_js=True)))


def with_elements(view: View, opened: Opened, most: int) -> View:
    """A rendered page's interactive elements take at most a third of the budget."""
    shown, room = [], view.budget // 3 - fenced_tokens(_ELEMENTS)
    for line in opened.elements[:most]:
        room -= fenced_tokens(line)
        if room < 0:
            break
        shown.append(line)
    total = len(opened.elements)
    more = say("showing {} of {}; raise max_elements or max_tokens", len(shown), total)
    front = Front(elements=more if most and len(shown) < total else None)
    footer = "\n".join([_ELEMENTS, *shown]) if shown else ""
    return replace(view, front=view.front + front, footer=footer)
