"""A Document with the indexes that are built the first time a call needs them."""

import asyncio
import sys
import threading
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable
from typing import TypeVar

from parkour_mcp.document import places
from parkour_mcp.document.model import Document
from parkour_mcp.document.names import Names
from parkour_mcp.document.regions import Span
from parkour_mcp.document.sections import Section
from parkour_mcp.document.slices import Slice, cut_slices
from parkour_mcp.document.terms import TermIndex
from parkour_mcp.document.titles import defines

T = TypeVar("T")

Target = list[Section] | int | Span
"""The sections of that name, the offset of an anchor, or an exact range."""

_SMALL = 300_000  # characters; work on more than this leaves the event loop
# Bytes for each, with its names and look-up tables, as tracemalloc counts them.
_SECTION, _DEFINITION, _ANCHOR, _REGION, _SLICE = 1400, 380, 150, 120, 250
_ANY_DOCUMENT = 150_000


class Indexed:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.names = Names(document)
        self.last_find = "", array("I")
        """A text, and the start and end of each line that holds it."""
        self._building = threading.RLock()
        self._slices: list[Slice] | None = None
        self._terms: TermIndex | None = None

    @property
    def slices(self) -> list[Slice]:
        with self._building:
            if self._slices is None:
                self._slices = cut_slices(self.document)
            return self._slices

    @property
    def terms(self) -> TermIndex:
        with self._building:
            if self._terms is None:
                self._terms = TermIndex(self.document, self.slices)
            return self._terms

    def find(self, name: str) -> Target | None:
        """What `section=` or a #fragment of this name means."""
        is_range, span = places.numbered_range(self.document, name)
        if is_range:
            return span
        found = self.names.find(name)
        if found is None and (region := places.figure_or_table(self.document, name)):
            return places.with_caption(self.document, region)
        return found

    def slices_of(self, name: str) -> range:
        """The numbers of those that hold what `find` gives."""
        found = self.find(name)
        if found is None:
            return range(0)
        span = found[0].own if isinstance(found, list) else found
        start, end = (span, span + 1) if isinstance(span, int) else span
        return range(self._slice_at(start), self._slice_at(max(start, end - 1)) + 1)

    def defining(self, name: str) -> list[int]:
        """The numbers of the slices in which a definition of this name starts."""
        headed = (each.own for each in self.document.sections if defines(each, name))
        return [self._slice_at(start) for start, _ in (*headed, *self.names.definitions(name))]

    def _slice_at(self, offset: int) -> int:
        return max(0, bisect_right(self.slices, offset, key=lambda each: each.span.start) - 1)

    def span_of(self, name: str) -> Span | None:
        """All that a name covers. An anchor covers one character."""
        target = self.find(name)
        if isinstance(target, int):
            return Span(target, target + 1)
        return target[0].whole if isinstance(target, list) else target

    @property
    def weight(self) -> int:
        """Bytes of memory. An index that is not built yet is reckoned as large as the text."""
        document, (_, found) = self.document, self.last_find
        parts = _SECTION * len(document.headings) + _DEFINITION * len(document.definitions)
        parts += _ANCHOR * len(document.anchors) + _REGION * len(document.regions)
        parts += _SLICE * len(self._slices or ()) + found.itemsize * len(found)
        index = (self._terms and self._terms.size) or len(document.text)
        original = len(document.original.body) if document.original else 0
        return _ANY_DOCUMENT + sys.getsizeof(document.text) + original + parts + index


async def work_on(documents: Iterable[Indexed], work: Callable[[], T]) -> T:
    """Do work whose time grows with these documents, in a thread if they are large."""
    is_small = sum(len(each.document.text) for each in documents) < _SMALL
    return work() if is_small else await asyncio.to_thread(work)
