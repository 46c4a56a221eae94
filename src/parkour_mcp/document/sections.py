"""From the headings that a converter reports to a tree of sections with their ends."""

from __future__ import annotations

import re
from bisect import bisect_left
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
    until: int | None = None
    """Where the wrapper of an ordinary section closes. What follows belongs to its parent."""

    def moved(self, by: int, after: int = 0) -> Heading:
        """As it lies once `by` characters have been put in at the offset `after`."""
        start = self.start + by if self.start >= after else self.start
        end = self.end + by if self.end is not None and self.end > after else self.end
        until = self.until + by if self.until is not None and self.until > after else self.until
        return Heading(self.title, self.level, start, self.anchor, self.entry, end, until)


class Section(NamedTuple):
    number: int
    """Its place among the document's sections, from 0."""
    heading: Heading
    anchor: str
    parent: int | None
    depth: int
    own: Span
    """Up to its first subsection. `Document.own_spans` has the text after that too."""
    whole: Span
    """With its subsections."""
    tokens: int
    """Of the whole."""


def slug(title: str) -> str:
    return re.sub(r"[^\w-]", "", "-".join(title.lower().split()))[:80] or "section"


def nest(text: str, headings: Sequence[Heading]) -> list[Section]:
    headings = list(_without_doubtful_ends(headings))
    parents: list[int | None] = []
    depths: list[int] = []
    ends: list[int] = []
    open_sections: list[int] = []
    for number, heading in enumerate(headings):
        while open_sections:
            last = open_sections[-1]
            if heading.start < ends[last] and _lies_in(heading, headings[last]):
                break
            if headings[open_sections.pop()].end is None:
                ends[last] = min(ends[last], heading.start)
        parents.append(open_sections[-1] if open_sections else None)
        depths.append(len(open_sections))
        room = ends[open_sections[-1]] if open_sections else len(text)
        ends.append(min(room, heading.until or room) if heading.end is None else heading.end)
        open_sections.append(number)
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
            Span(heading.start, heading.end or min(following[number], ends[number])),
            Span(heading.start, ends[number]),
            before[ends[number]] - before[heading.start],
        )
        for number, (heading, anchor) in enumerate(zip(headings, _anchors(headings), strict=True))
    ]


def _without_doubtful_ends(headings: Sequence[Heading]) -> Iterator[Heading]:
    """Some layouts close a <section> after its opening words, and its subsections follow it."""
    starts = [heading.start for heading in headings]
    for heading in headings:
        after = len(starts) if heading.until is None else bisect_left(starts, heading.until)
        following = headings[after] if after < len(starts) else None
        goes_on = following and following.level > heading.level and following.end is None
        yield heading._replace(until=None) if goes_on else heading


def _lies_in(inner: Heading, outer: Heading) -> bool:
    """By rank, or by wrappers: HTML has only six ranks, and some pages use one for all."""
    return inner.level > outer.level or None not in (inner.until, outer.until)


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
