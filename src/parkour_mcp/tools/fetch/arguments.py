"""The fetch tools' arguments. The schema, the command line's flags and the reference follow."""

from __future__ import annotations

from typing import Annotated, Literal, TypeVar

from pydantic import Field

from parkour_mcp.document import Span
from parkour_mcp.document.indexed import Indexed
from parkour_mcp.document.quotes import MAX_QUOTE
from parkour_mcp.envelope.tokens import CHARS_PER_TOKEN
from parkour_mcp.library import Need
from parkour_mcp.net.browser.job import MAX_STEPS, Shot, Step
from parkour_mcp.selections import (
    Figures,
    Find,
    Links,
    Outline,
    Quote,
    Search,
    Sections,
    Slices,
    Whole,
)
from parkour_mcp.selections.view import DEFAULT_TOKENS
from parkour_mcp.toolspec import Arguments

T = TypeVar("T")

MAX_URLS = 10
MAX_PHRASINGS = 5
MAX_QUERY = 2000

_Query = Annotated[str, Field(max_length=MAX_QUERY)]
_Refresh = Annotated[bool, Field(description="Reload instead of using the cached copy")]
_FullPage = Annotated[bool, Field(description="Keep navigation, footers and sidebars")]
_RequiresJs = Annotated[bool, Field(description="Render in a browser first")]


class OutlineArguments(Arguments):
    url: str = Field(description="http(s) URL or DOI")
    refresh: _Refresh = False
    full_page: _FullPage = False
    requires_js: _RequiresJs = False
    show: Literal["headings", "links", "figures"] = Field(
        "headings", description="links includes navigation; figures includes tables"
    )
    scope: Literal["page", "site"] = Field("page", description="site: list the site's pages")
    slice: int = Field(0, description="Window of 100 entries; -1 is the last")
    depth: int | None = Field(None, ge=1, description="Levels to list")
    under: str | None = Field(None, description="List only this section's subtree")

    def selection(self) -> Outline | Links | Figures:
        if self.show == "headings":
            return Outline(self.slice, self.depth, self.under)
        return (Links if self.show == "links" else Figures)(self.slice, self.under)

    def need(self) -> Need:
        return Need(
            targeted=True,
            full_page=self.full_page or self.show == "links",
            refresh=self.refresh,
            keeps_positions=self.slice != 0,
            steps=() if self.requires_js else None,
        )


class ReadArguments(Arguments):
    url: str | list[str] | None = Field(
        None,
        description=f"http(s) URL or DOI, or a list of up to {MAX_URLS};"
        " a #fragment selects that place",
    )
    refresh: _Refresh = False
    full_page: _FullPage = False
    requires_js: _RequiresJs = False
    section: str | list[str] | None = Field(
        None,
        description="Heading, #anchor, number, 'Parent > Child', comment id, definition name,"
        " L10-L20, page=3, 'Table 2' or JSON Pointer",
    )
    auto_expand: bool = Field(False, description="Include subsections or replies")
    search: _Query | list[_Query] | None = Field(
        None,
        description="Best passages for a question (BM25). Give a list: the question plus 2-4"
        ' rephrasings in words that the text may use. Also "phrase", +must, -not, AND, OR, fuzzy~',
    )
    scope: Literal["page", "site", "read"] = Field(
        "page",
        description="site: search url's whole site. read: all read so far, with no url",
    )
    find: str | None = Field(
        None,
        max_length=MAX_QUERY,
        description="Every line or table row with this literal text, and their count",
    )
    slices: int | list[int] | None = Field(None, description="Slice numbers, as search shows them")
    quote: str | None = Field(
        None, max_length=MAX_QUOTE, description="A sentence to check against the source"
    )
    picture: bool = Field(
        False,
        description="Add an image, when text is not enough: of the PDF page, figure or table in"
        " section, an image URL or a web page",
    )
    max_tokens: int = Field(DEFAULT_TOKENS, ge=1, description="Budget for the whole answer")
    offset: int | None = Field(None, ge=0, description="The next_offset of a cut answer")
    actions: list[Step] | None = Field(
        None, max_length=MAX_STEPS, description="Browser steps run before reading, on a fresh page"
    )
    max_elements: int = Field(25, ge=0, description="Interactive elements to list after a render")

    @property
    def urls(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each.strip() for each in _texts(self.url)))

    @property
    def section_names(self) -> tuple[str, ...]:
        return _texts(self.section)

    @property
    def phrasings(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(_texts(self.search)))

    def selections(self) -> dict[str, Sections | Search | Find | Slices | Quote]:
        """Those that were asked for, by the name of their argument."""
        offset = self.offset or 0
        names, numbers = self.section_names, _listed(self.slices)
        offered: dict[str, tuple[object, Sections | Search | Find | Slices | Quote]] = {
            "section": (names, Sections(names, self.auto_expand, offset)),
            "search": (self.phrasings, Search(self.phrasings, offset)),
            "find": (_texts(self.find), Find(self.find or "", offset)),
            "slices": (numbers, Slices(numbers, offset)),
            "quote": (_texts(self.quote), Quote(self.quote or "")),
        }
        return {name: selection for name, (given, selection) in offered.items() if given}

    def selection(self) -> Whole | Sections | Search | Find | Slices | Quote:
        return next(iter(self.selections().values()), Whole(self.offset or 0))

    def need(self) -> Need:
        selection = self.selection()
        by_number = isinstance(selection, Slices)
        return Need(
            targeted=self.picture or not isinstance(selection, Whole),
            full_page=self.full_page,
            refresh=self.refresh,
            # An offset alone continues whichever document the plain read gave.
            keeps_positions=self.offset is not None or by_number,
            is_follow_up=bool(self.offset) or by_number,
            steps=tuple(self.actions or ()) if self.requires_js or self.actions else None,
            shot=Shot() if self.picture and isinstance(selection, Whole) else None,
            is_met_by=selection.is_met_by if isinstance(selection, Sections | Quote) else None,
            reads=None if isinstance(selection, Quote) else self._reach,
        )

    def _reach(self, indexed: Indexed) -> list[Span]:
        """The parts of a document that the answer can come from."""
        selection, whole = self.selection(), Span(0, len(indexed.document.text) + 1)
        if not isinstance(selection, Whole | Sections):
            return [whole]
        _, _, fragment = self.urls[0].partition("#")
        names = _texts(self.section) or _texts(fragment and f"#{fragment}")
        parts = list(filter(None, map(indexed.span_of, names))) or [whole]
        starts = (max(part.start, selection.offset) for part in parts)
        reach = self.max_tokens * CHARS_PER_TOKEN
        return [Span(at, min(part.end, at + reach)) for at, part in zip(starts, parts, strict=True)]


def _listed(given: T | list[T] | None) -> tuple[T, ...]:
    return () if given is None else tuple(given) if isinstance(given, list) else (given,)


def _texts(given: str | list[str] | None) -> tuple[str, ...]:
    return tuple(text for text in _listed(given) if text.strip())
