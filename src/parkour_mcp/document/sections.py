"""From the headings that a converter reports to a tree of sections with their ends."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from parkour_mcp.document.regions import Span
from parkour_mcp.envelope.tokens import tokens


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

    def moved(self, by: int, after: int = 0) -> Heading:
        """As it lies once `by` characters have been put in at the offset `after`."""
        start = self.start + by if self.start >= after else self.start
        end = self.end + by if self.end is not None and self.end > after else self.end
        return self._replace(start=start, end=end)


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


def slug(title: str) -> str:
    return re.sub(r"[^\w-]", "", "-".join(title.lower().split()))[:80] or "section"


def nest(text: str, headings: Sequence[Heading]) -> list[Section]:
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
