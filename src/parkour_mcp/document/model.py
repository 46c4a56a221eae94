"""A Document is one text, and positions in it."""

from __future__ import annotations

import copy
import hashlib
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from parkour_mcp.document.definitions import Definition
from parkour_mcp.document.formats import Format
from parkour_mcp.document.payload import Payload
from parkour_mcp.document.regions import Regions, Span
from parkour_mcp.document.ruler import Ruler
from parkour_mcp.document.sections import Heading, Section, nest
from parkour_mcp.envelope import Front
from parkour_mcp.envelope.tokens import tokens

_HASHED_AT_ONCE = 1 << 20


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
    page_labels: Sequence[str] = ()
    """Outside text: the number printed on each page, such as `xii` or `1043`, if any is known."""
    locate: Callable[[Document, str], Span | None] | None = None
    """Resolves names that are too many to list, such as JSON Pointers. Must be picklable."""
    front: Front = field(default_factory=Front)
    """Said with every answer from this document."""
    whole_front: Front = field(default_factory=Front)
    """Said only when it is read from the top, or when something is not found in it."""
    meta: Mapping[str, str] = field(default_factory=dict)
    """Outside text about it: <meta> values by lower-case name, and `refresh` for a redirect."""
    authors: Sequence[str] = ()
    """Outside text: those that it declares."""
    date: str = ""
    """The day of publication that it declares, as `2026-06-01`."""
    regions: Regions = field(default_factory=Regions)
    """Its code, tables, lists, links, figures and notes, and where something was left out."""
    needs_scripts: bool = False
    """Whether it is a page that has almost no text until its scripts run."""
    is_sign_in: bool = False
    """Whether it is a sign-in form that came in place of the page."""
    original: Payload | None = None
    """The bytes that it was converted from. What a source wrote from an API has none."""
    definitions: Sequence[Definition] = ()
    """Those that have no heading, in order of position."""
    referred_to: Callable[[Document, Section], list[tuple[str, Span]] | None] | None = None
    """The named stretches that are read with an operation: its schemas. Must be picklable."""
    summary_end: int = 0
    """Where an answer that cannot hold all stops early, as what follows is seldom wanted."""

    @cached_property
    def fingerprint(self) -> str:
        """Equal for equal texts, so an offset into one holds in the other."""
        digest = hashlib.blake2b(digest_size=8)
        for start in range(0, len(self.text), _HASHED_AT_ONCE):
            digest.update(self.text[start : start + _HASHED_AT_ONCE].encode("utf-8", "replace"))
        return digest.hexdigest()

    @cached_property
    def sections(self) -> list[Section]:
        return nest(self.text, self.headings)

    @cached_property
    def tokens(self) -> int:
        return tokens(self.text)

    @cached_property
    def ruler(self) -> Ruler:
        return Ruler(self.text)

    @cached_property
    def _starts(self) -> list[int]:
        return [heading.start for heading in self.headings]

    def with_original(self, payload: Payload) -> Document:
        """Unlike `replace`, this keeps the sections and counts that a worker has computed."""
        twin = copy.copy(self)
        object.__setattr__(twin, "original", payload)
        return twin

    def with_inserted(self, addition: str, at: int) -> Document:
        """With more text at an offset, and every position moved to match."""
        by = len(addition)
        return replace(
            self,
            text="".join((self.text[:at], addition, self.text[at:])),
            headings=[heading.moved(by, at) for heading in self.headings],
            anchors={name: old + by if old >= at else old for name, old in self.anchors.items()},
            pages=[old + by if old > at else old for old in self.pages],
            regions=self.regions.moved(by, at),
            definitions=[definition.moved(by, at) for definition in self.definitions],
        )

    def line_at(self, offset: int) -> int:
        return self.ruler.line_at(offset)

    def page_start(self, number: int) -> int:
        """The text's length, for a page past its end."""
        return self.pages[number - 1] if number <= len(self.pages) else len(self.text)

    def page_at(self, offset: int) -> int | None:
        return max(1, bisect_right(self.pages, offset)) if self.pages else None

    def pages_of(self, span: Span) -> range:
        """Empty without pages. The blank line that ends the span does not count."""
        first = self.page_at(span.start)
        last = self.page_at(max(span.start, span.end - 1 - len("\n\n")))
        return range(first, last + 1) if first and last else range(0)

    def printed_page_at(self, offset: int) -> str | None:
        """The page as a citation names it. `page_at` counts from 1, as `page=N` does."""
        if (page := self.page_at(offset)) is None:
            return None
        return self.page_labels[page - 1] if page <= len(self.page_labels) else str(page)

    def section_at(self, offset: int) -> Section | None:
        """The innermost section that holds this offset."""
        after = bisect_right(self._starts, offset)
        section = self.sections[after - 1] if after else None
        while section and offset >= section.whole.end:
            section = None if section.parent is None else self.sections[section.parent]
        return section

    def sections_in(self, span: Span, deepest: int) -> Iterator[Section]:
        """Those that start in the span, down to a depth. Deeper ones are not even visited."""
        at = bisect_left(self._starts, span.start)
        while at < len(self._starts) and self._starts[at] < span.end:
            section = self.sections[at]
            if section.depth <= deepest:
                yield section
            below = [each for each in self.lineage(section) if each.depth >= deepest]
            at = max(at + 1, bisect_left(self._starts, below[-1].whole.end) if below else 0)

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

    def own_spans(self, section: Section | None) -> list[Span]:
        """Its text before, between and after its subsections. None is what lies in no section."""
        start, end = section.whole if section else (0, len(self.text))
        inner = self.descendants(section) if section else self.sections
        spans: list[Span] = []
        for low, high in [*(each.whole for each in inner), Span(end, end)]:
            if low > start and (not spans or self.text[start:low].strip()):
                spans.append(Span(start, low))
            start = max(start, high)
        return spans

    def path(self, section: Section | None) -> list[str]:
        """Titles from the top down, without the document's own."""
        titles = [each.heading.title for each in self.lineage(section)][::-1] if section else []
        return titles[1:] if len(titles) > 1 and titles[0] == self.title else titles
