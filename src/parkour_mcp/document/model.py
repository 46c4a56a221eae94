"""A Document is one text, and positions in it."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from parkour_mcp.envelope import Front
from parkour_mcp.envelope.tokens import tokens


class Format(Enum):
    HTML = "html"
    MARKDOWN = "markdown"
    THREAD = "thread"
    PDF = "pdf"
    DOCX = "docx"
    NOTEBOOK = "notebook"
    FEED = "feed"
    RST = "restructuredtext"
    TEXT = "plain text"
    JSON = "json"
    XML = "xml"
    YAML = "yaml"
    CSV = "csv"
    CODE = "code"

    @cached_property
    def is_markdown(self) -> bool:
        return self.name in ("HTML", "MARKDOWN", "THREAD", "PDF", "DOCX", "NOTEBOOK", "FEED")


class Span(NamedTuple):
    start: int
    end: int


class Heading(NamedTuple):
    """Where a section starts, as a converter or a source reports it."""

    title: str
    level: int
    start: int
    """The offset of the heading's line."""
    anchor: str = ""
    """The page's own id for it. Left empty, a slug of the title is used."""
    entry: str = ""
    """Its line in the outline, instead of `title (#anchor) ~tokens`."""
    end: int | None = None
    """For what closes itself, such as a function. It is then always read with its children."""


class Section(NamedTuple):
    number: int
    """Its place among the document's sections, from 0."""
    heading: Heading
    anchor: str
    parent: int | None
    depth: int
    own: Span
    whole: Span
    """With its subsections."""
    tokens: int
    """Of the whole."""


@dataclass(frozen=True, eq=False)
class Document:
    text: str
    title: str = ""
    format: Format = Format.MARKDOWN
    headings: Sequence[Heading] = ()
    """In order of position."""
    anchors: Mapping[str, int] = field(default_factory=dict)
    """The offset of every other id that a #fragment or `section` can name."""
    pages: Sequence[int] = ()
    """The offset at which each page starts."""
    locate: Callable[[Document, str], Span | None] | None = None
    """Resolves names that are too many to list, such as JSON Pointers. Must be picklable."""
    front: Front = field(default_factory=Front)
    """Said with every answer from this document."""
    whole_front: Front = field(default_factory=Front)
    """Said only when it is read from the top, or when something is not found in it."""
    meta: Mapping[str, str] = field(default_factory=dict)
    """Outside text about it: <meta> values by lower-case name, and `refresh` for a redirect."""

    @cached_property
    def sections(self) -> list[Section]:
        return _nest(self.text, self.headings)

    @cached_property
    def tokens(self) -> int:
        return tokens(self.text)

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.text))]

    @cached_property
    def _starts(self) -> list[int]:
        return [heading.start for heading in self.headings]

    def line_at(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset)

    def page_at(self, offset: int) -> int | None:
        return max(1, bisect_right(self.pages, offset)) if self.pages else None

    def section_at(self, offset: int) -> Section | None:
        """The innermost section that holds this offset."""
        after = bisect_right(self._starts, offset)
        section = self.sections[after - 1] if after else None
        while section and offset >= section.whole.end:
            section = None if section.parent is None else self.sections[section.parent]
        return section

    def lineage(self, section: Section) -> Iterator[Section]:
        """The section, then its ancestors outward."""
        yield section
        while section.parent is not None:
            section = self.sections[section.parent]
            yield section

    def descendants(self, section: Section) -> list[Section]:
        after = section.number + 1
        while after < len(self.sections) and self.sections[after].depth > section.depth:
            after += 1
        return self.sections[section.number + 1 : after]

    def path(self, section: Section | None) -> list[str]:
        """Titles from the top down, without the document's own."""
        titles = [each.heading.title for each in self.lineage(section)][::-1] if section else []
        return titles[1:] if len(titles) > 1 and titles[0] == self.title else titles


def slug(title: str) -> str:
    return re.sub(r"[^\w-]", "", "-".join(title.lower().split()))[:80] or "section"


def _nest(text: str, headings: Sequence[Heading]) -> list[Section]:
    parents: list[int | None] = []
    depths: list[int] = []
    ends = [len(text)] * len(headings)
    open_sections: list[int] = []
    for number, heading in enumerate(headings):
        while open_sections and headings[open_sections[-1]].level >= heading.level:
            ends[open_sections.pop()] = heading.start
        parents.append(open_sections[-1] if open_sections else None)
        depths.append(len(open_sections))
        open_sections.append(number)
    ends = [end if h.end is None else h.end for h, end in zip(headings, ends, strict=True)]
    starts = [heading.start for heading in headings]
    # Counting between neighbouring marks reads the text once, however deep the nesting.
    marks = sorted({*starts, *ends})
    counts = accumulate((tokens(text[a:b]) for a, b in pairwise(marks)), initial=0)
    before = dict(zip(marks, counts, strict=False))
    following = [*starts[1:], len(text)]
    return [
        Section(
            number,
            heading,
            anchor,
            parents[number],
            depths[number],
            Span(heading.start, following[number] if heading.end is None else heading.end),
            Span(heading.start, ends[number]),
            before[ends[number]] - before[heading.start],
        )
        for number, (heading, anchor) in enumerate(zip(headings, _anchors(headings), strict=True))
    ]


def _anchors(headings: Sequence[Heading]) -> Iterator[str]:
    """Unique anchors. Repeats are numbered as GitHub numbers them."""
    declared = {heading.anchor for heading in headings}
    used: set[str] = set()
    repeats: dict[str, int] = {}
    for heading in headings:
        anchor = stem = heading.anchor or slug(heading.title)
        while anchor in used or (anchor in declared and anchor != heading.anchor):
            repeats[stem] = repeats.get(stem, 0) + 1
            anchor = f"{stem}-{repeats[stem]}"
        used.add(anchor)
        yield anchor
