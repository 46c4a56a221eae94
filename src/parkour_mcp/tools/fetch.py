"""The two fetch tools: an outline, and a read of the whole or of a part."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from pydantic import Field

from parkour_mcp.document import Format
from parkour_mcp.document.quotes import MAX_QUOTE
from parkour_mcp.envelope import FETCH, OUTLINE, Front, NextCall, Reply, echo, joined, link, say
from parkour_mcp.errors import BadInput
from parkour_mcp.net.browser import Job, Step
from parkour_mcp.net.browser.job import MAX_STEPS
from parkour_mcp.net.urls import normalise
from parkour_mcp.reading.page import Page, Request
from parkour_mcp.reading.reader import SHELL, Reader
from parkour_mcp.reading.rendered import RenderedView, arguments_for
from parkour_mcp.reading.select import outline, passages, quote, search, sections
from parkour_mcp.reading.select.view import DEFAULT_TOKENS, View
from parkour_mcp.sources.base import Ask
from parkour_mcp.toolspec import Arguments, Tool

T = TypeVar("T")

_SMALL = 300_000  # characters; work on a larger document leaves the event loop

_READ = (
    "Read a URL word for word as Markdown: all of it, a section, the best passages for a search,"
    " or a check of a quotation. Fetches from the user's device and extracts exactly instead of"
    " summarising. {complement} Reads HTML, PDF, DOCX, Markdown, text, JSON, feeds and source code;"
    " GitHub, arXiv, DOIs, PubMed, RFCs, wikis, Reddit, Discourse, Hacker News and Stack Exchange"
    " through their APIs. Use one of section, search, slices, quote. For a long document, start"
    " with {web_fetch_sections}."
)
_OUTLINE = (
    "Outline a URL before reading it: its headings (a thread's comments, a source file's"
    " definitions), each with its anchor and ~tokens including subsections. Fetched from the"
    " user's device, exact, not summarised. {complement} Then read with {web_fetch_incisive}."
)


class PageArguments(Arguments):
    url: str = Field(description="http(s) URL or DOI; a #fragment selects that place")
    refresh: bool = Field(False, description="Reload instead of using the cached copy")
    full_page: bool = Field(False, description="Keep navigation, footers and sidebars")
    requires_js: bool = Field(False, description="Render in a browser first")

    @property
    def steps(self) -> tuple[Step, ...]:
        return ()

    @property
    def renders(self) -> bool:
        return self.requires_js or bool(self.steps)


class OutlineArguments(PageArguments):
    slice: int = Field(0, description="Window of 100 entries; -1 is the last")
    depth: int | None = Field(None, ge=1, description="Levels to list")
    under: str | None = Field(None, description="List only this section's subtree")


class ReadArguments(PageArguments):
    section: str | list[str] | None = Field(
        None,
        description="Heading, #anchor, number, 'Parent > Child', comment id, definition name,"
        " L10-L20, page=3 or JSON Pointer",
    )
    auto_expand: bool = Field(False, description="Include subsections or replies")
    search: str | None = Field(
        None,
        max_length=2000,
        description='Words or a question (BM25). Also "phrase", +must, -not, AND, OR, fuzzy~',
    )
    slices: int | list[int] | None = Field(None, description="Slice numbers, as search shows them")
    quote: str | None = Field(
        None, max_length=MAX_QUOTE, description="A sentence to verify before citing it"
    )
    max_tokens: int = Field(DEFAULT_TOKENS, ge=1, description="Budget for the whole answer")
    offset: int | None = Field(None, ge=0, description="The next_offset of a cut answer")
    actions: list[Step] | None = Field(
        None, max_length=MAX_STEPS, description="Browser steps run before reading, on a fresh page"
    )
    max_elements: int = Field(25, ge=0, description="Interactive elements to list after a render")

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(self.actions or ())

    @property
    def midway(self) -> bool:
        return bool(self.offset or self.numbers)

    @property
    def names(self) -> list[str]:
        given = [self.section] if isinstance(self.section, str) else self.section or []
        return [name for name in given if name.strip()]

    @property
    def numbers(self) -> list[int]:
        return [self.slices] if isinstance(self.slices, int) else self.slices or []

    def selections(self) -> list[str]:
        given = {
            "section": self.names,
            "search": (self.search or "").strip(),
            "slices": self.numbers,
            "quote": (self.quote or "").strip(),
        }
        return [name for name, value in given.items() if value]


class FetchTools:
    def __init__(self, reader: Reader, local_files: bool) -> None:
        self._reader = reader
        self._local_files = local_files
        for arguments in (ReadArguments, OutlineArguments):
            arguments.model_rebuild()  # now, and not during the first call

    def tools(self) -> list[Tool[Any]]:
        return [
            Tool(FETCH, "WebFetchIncisive", _READ, ReadArguments, self._read, read_only=False),
            Tool(OUTLINE, "WebFetchSections", _OUTLINE, OutlineArguments, self._outline),
        ]

    async def _outline(self, given: OutlineArguments) -> Reply:
        page = await self._open(given, targeted=True, continuing=given.slice != 0)
        view = _view(page, given)
        reply = await _run(
            page, partial(outline.outline, view, given.slice, given.depth, given.under)
        )
        _index_ahead(page)
        return reply

    async def _read(self, given: ReadArguments) -> Reply:
        chosen = given.selections()
        if len(chosen) > 1:
            cause = say("{} cannot be combined", joined(map(echo, chosen), " and "))
            raise BadInput(cause, say("make one call for each"))
        # An offset alone continues whichever document the plain read gave.
        continuing = given.offset is not None or bool(given.numbers)
        page = await self._open(given, targeted=bool(chosen), continuing=continuing)
        names = given.names or ([f"#{page.focus}"] if page.focus and not chosen else [])
        if names and page.has_fuller_form and await _lacks_anchor(page, names):
            fuller = given.model_copy(update={"full_page": True, "refresh": False})
            full = await self._open(fuller, targeted=bool(chosen), continuing=True)
            if not await _lacks_anchor(full, names):
                page, given = full, fuller
        view = replace(_view(page, given), max_tokens=given.max_tokens)
        run = asyncio.to_thread if given.quote else partial(_run, page)
        if not isinstance(view, RenderedView):
            return await run(partial(_select, view, page, given, names))
        # Someone who reads a part of a page is seldom about to click on it.
        wanted = given.steps or not (chosen or names) or "max_elements" in given.model_fields_set
        view = view.listing(page.elements, given.max_elements if wanted and not given.midway else 0)
        return view.finish(await run(partial(_select, view, page, given, names)))

    async def _open(self, given: PageArguments, targeted: bool, continuing: bool) -> Page:
        typed, _, fragment = given.url.strip().partition("#")
        route = _app_route(given)
        fragment = "" if route else _without_directive(fragment)
        path = _existing_file(typed) if self._local_files else None
        url = path.resolve().as_uri() if path else normalise(typed)
        ask = Ask(url, fragment, targeted, given.refresh, given.full_page)
        job = Job(url + route, given.steps) if given.renders else None
        request = Request(ask, continuing, isinstance(given, ReadArguments) and given.midway, job)
        return await (self._reader.open_file(path, request) if path else self._reader.open(request))


def _app_route(given: PageArguments) -> str:
    """A fragment such as `#/settings`, which a script reads as a part of the address."""
    fragment = given.url.strip().partition("#")[2]
    return f"#{fragment}" if given.renders and fragment.startswith(("/", "!")) else ""


def _without_directive(fragment: str) -> str:
    """Text directives, app routes and `#top` name no section."""
    fragment = fragment.partition(":~:")[0]
    return "" if fragment == "top" or fragment.startswith("!") else fragment


def _existing_file(typed: str) -> Path | None:
    try:
        path = Path(typed).expanduser()
        return path if path.is_file() else None
    except (OSError, ValueError, RuntimeError):
        return None


def _view(page: Page, given: PageArguments) -> View:
    kind = page.indexed.document.format
    named = kind not in (Format.HTML, Format.MARKDOWN, Format.THREAD)
    front = Front(source=link(page.url), content_type=kind if named else None) + page.front
    typed = echo(given.url.strip().partition("#")[0] + _app_route(given))
    url = link(page.shown) if page.shown else typed
    address = NextCall(FETCH, url=url, full_page=given.full_page or None)
    if page.job:
        return RenderedView(page.indexed, address.but(**arguments_for(page.job)), front)
    if SHELL in page.indexed.document.meta and page.url.startswith("http"):
        front += Front(hint=say("render it: {}", _rendering_call(page, given)))
    return View(page.indexed, address, front)


def _rendering_call(page: Page, given: PageArguments) -> NextCall:
    """By the page's own address, since one that a source handed over from is never rendered."""
    typed, mark, fragment = given.url.strip().partition("#")
    same = not page.shown and page.url == normalise(typed)
    url = echo(given.url.strip()) if same else link(page.url + mark + fragment)
    tool = OUTLINE if isinstance(given, OutlineArguments) else FETCH
    return NextCall(tool, url=url, requires_js=True)


def _select(view: View, page: Page, given: ReadArguments, names: list[str]) -> Reply:
    offset = given.offset or 0
    if names and not given.names and sections.is_stray(view, names[0]):
        stray = Front(warning=say("the URL's #fragment names nothing here, so this is the top"))
        return passages.whole(replace(view, front=view.front + stray), offset)
    if names:
        asked = [echo(name) for name in given.names]
        again = view.fetch(
            section=asked[0] if len(asked) == 1 else asked or None,
            auto_expand=given.auto_expand or None,
        )
        if not asked:  # the URL itself names the place
            place = link(f"{page.shown}#{page.focus}") if page.shown else echo(given.url)
            again = again.but(url=place)
        return sections.sections(view, names, given.auto_expand, offset, again)
    match given.selections():
        case ["search"]:
            return search.search(view, given.search or "", offset)
        case ["slices"]:
            return search.slices(view, given.numbers, offset)
        case ["quote"]:
            return quote.quote(view, given.quote or "", page.url)
    return passages.whole(view, offset)


async def _lacks_anchor(page: Page, names: list[str]) -> bool:
    """Whether a name that could be an id is missing: it may lie in what was left out."""

    def check() -> bool:
        ids = (name for name in names if " " not in name.strip())
        return any(sections.find(page.indexed, name) is None for name in ids)

    return await _run(page, check)


def _index_ahead(page: Page) -> None:
    """A search often follows an outline, and the model takes seconds to ask for it."""
    if _is_small(page):  # leaves the thread only SQLite's part, which holds up no other call
        _ = page.indexed.index
    asyncio.get_running_loop().run_in_executor(None, lambda: page.indexed.index.fill())


async def _run(page: Page, work: Callable[[], T]) -> T:
    return work() if _is_small(page) else await asyncio.to_thread(work)


def _is_small(page: Page) -> bool:
    return len(page.indexed.document.text) < _SMALL
