"""A Document with the indexes that are built the first time a call needs them."""

import sys
from functools import cached_property

from parkour_mcp.document.model import Document
from parkour_mcp.document.names import Names
from parkour_mcp.document.search import SearchIndex
from parkour_mcp.document.slices import Slice, cut_slices


class Indexed:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.names = Names(document)

    @cached_property
    def slices(self) -> list[Slice]:
        return cut_slices(self.document)

    @cached_property
    def index(self) -> SearchIndex:
        return SearchIndex(self.document, self.slices)

    @property
    def weight(self) -> int:
        """Bytes of memory, estimated as if every index had been built."""
        document = self.document
        marks = 1000 * len(document.headings) + 150 * len(document.anchors)
        return sys.getsizeof(document.text) + len(document.text) + marks + 150_000
