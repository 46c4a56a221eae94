"""A Document with the indexes that are built the first time a call needs them."""

import sys
import threading

from parkour_mcp.document.model import Document
from parkour_mcp.document.names import Names
from parkour_mcp.document.search import SearchIndex
from parkour_mcp.document.slices import Slice, cut_slices


class Indexed:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.names = Names(document)
        self._building = threading.RLock()
        self._slices: list[Slice] | None = None
        self._index: SearchIndex | None = None

    @property
    def slices(self) -> list[Slice]:
        with self._building:
            if self._slices is None:
                self._slices = cut_slices(self.document)
            return self._slices

    @property
    def index(self) -> SearchIndex:
        with self._building:
            if self._index is None:
                self._index = SearchIndex(self.document, self.slices)
            return self._index

    @property
    def weight(self) -> int:
        """Bytes of memory, estimated as if every index had been built."""
        document = self.document
        marks = 1000 * len(document.headings) + 150 * len(document.anchors)
        return sys.getsizeof(document.text) + len(document.text) + marks + 150_000
