"""Writing a Markdown Document piece by piece, keeping track of positions."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

from parkour_mcp.document.definitions import Definition
from parkour_mcp.document.formats import Format
from parkour_mcp.document.markup import regions_in
from parkour_mcp.document.model import Document
from parkour_mcp.document.regions import Region, Regions, Role, Span
from parkour_mcp.document.sections import Heading
from parkour_mcp.envelope import Front
from parkour_mcp.envelope.fence import one_line


class Builder:
    """A title, if given, is written as the level-1 heading."""

    def __init__(self, title: str = "") -> None:
        self._title = one_line(title)
        self._blocks: list[str] = []
        self._headings: list[Heading] = []
        self._definitions: list[Definition] = []
        self._anchors: dict[str, int] = {}
        self._pages: list[int] = []
        self._page_labels: list[str] = []
        self._regions = Regions()
        self._located: list[tuple[int, Document]] = []
        self._front = self._whole_front = Front()
        self.length = 0
        if self._title:
            self.heading(self._title, 1)

    def text(self, block: str, role: Role | None = None, label: str = "", target: str = "") -> None:
        """Add a block of Markdown, which may be one region. The outline skips its headings."""
        if block.strip():
            block = block.strip("\n")
            own = [Region(role, 0, len(block), one_line(label), target)] if role else []
            if found := [*own, *regions_in(block)]:
                self._regions.extend(Regions(found).moved(self.length))
            self._append(block)

    def fields(self, rows: Iterable[tuple[str, object]]) -> None:
        """Add `Label: value` lines, leaving out those with no value."""
        present = ((label, value) for label, value in rows if value not in (None, ""))
        self.text("\n".join(f"{label}: {one_line(str(value))}" for label, value in present))

    def heading(
        self, title: str, level: int, anchor: str = "", *, entry: str = "", line: str = ""
    ) -> None:
        """Start a section. `line` is what the text shows, if that is more than the title."""
        title = one_line(title)
        self._headings.append(Heading(title, level, self.length, anchor, one_line(entry)))
        self._append(f"{'#' * min(max(level, 1), 6)} {one_line(line) or title}")

    def anchor(self, name: str, at: int | None = None) -> None:
        """Name the block that is added next, or an offset in it."""
        self._anchors.setdefault(name, self.length if at is None else at)

    def left_out(self, what: str) -> None:
        """Mark the end of the last block as the place of something that is not in the text."""
        end = max(0, self.length - 2)
        self._regions.extend(Regions([Region(Role.LEFT_OUT, end, end, what)]))

    def page(self) -> None:
        """Start a page with the block that is added next."""
        self._pages.append(self.length)

    def embed(self, document: Document, below: int = 1) -> None:
        """Add another document, with its outline under a heading of level `below`."""
        shift = self.length
        self._headings += [
            heading.moved(shift)._replace(level=heading.level + below)
            for heading in document.headings
        ]
        self._definitions += [definition.moved(shift) for definition in document.definitions]
        for name, at in document.anchors.items():
            self._anchors.setdefault(name, at + shift)
        if document.page_labels:
            unlabelled = range(len(self._page_labels) + 1, len(self._pages) + 1)
            self._page_labels += [*map(str, unlabelled), *document.page_labels]
        self._pages += [at + shift for at in document.pages]
        self._regions.extend(document.regions.moved(shift))
        if document.locate:
            self._located.append((shift, replace(document, original=None)))
        self._front += document.front
        self._whole_front += document.whole_front
        self._append(document.text)

    def build(self, front: Front | None = None, format: Format = Format.MARKDOWN) -> Document:
        return Document(
            "\n\n".join(self._blocks),
            self._title,
            format,
            self._headings,
            self._anchors,
            self._pages,
            self._page_labels,
            _InEmbedded(self._located) if self._located else None,
            (front or Front()) + self._front,
            self._whole_front,
            regions=self._regions,
            definitions=self._definitions,
        )

    def _append(self, block: str) -> None:
        self._blocks.append(block)
        self.length += len(block) + 2


@dataclass(frozen=True)
class _InEmbedded:
    """Resolves a name in the first embedded document that knows it."""

    documents: list[tuple[int, Document]]

    def __call__(self, _: Document, name: str) -> Span | None:
        for shift, document in self.documents:
            if document.locate and (span := document.locate(document, name)):
                return Span(span.start + shift, span.end + shift)
        return None
