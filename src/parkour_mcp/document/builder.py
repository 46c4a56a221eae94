"""Writing a Markdown Document piece by piece, keeping track of positions."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from parkour_mcp.document.model import Document, Format, Heading
from parkour_mcp.envelope import Front
from parkour_mcp.envelope.fence import one_line


class Builder:
    """A title, if given, is written as the level-1 heading."""

    def __init__(self, title: str = "") -> None:
        self._title = one_line(title)
        self._blocks: list[str] = []
        self._headings: list[Heading] = []
        self._anchors: dict[str, int] = {}
        self.length = 0
        if self._title:
            self.heading(self._title, 1)

    def text(self, block: str) -> None:
        """Add a block. Headings in it stay out of the outline."""
        if block.strip():
            self._append(block.strip("\n"))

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
        self._append(f"{'#' * min(level, 6)} {one_line(line) or title}")

    def anchor(self, name: str) -> None:
        """Name the block that is added next."""
        self._anchors.setdefault(name, self.length)

    def embed(self, document: Document, below: int = 1) -> None:
        """Add another document, with its outline under a heading of level `below`."""
        shift = self.length
        self._headings += [
            heading._replace(
                level=heading.level + below,
                start=heading.start + shift,
                end=None if heading.end is None else heading.end + shift,
            )
            for heading in document.headings
        ]
        self._anchors = {name: at + shift for name, at in document.anchors.items()} | self._anchors
        self._append(document.text)

    def build(self, front: Front | None = None, format: Format = Format.MARKDOWN) -> Document:
        text = "\n\n".join(self._blocks)
        return Document(
            text, self._title, format, self._headings, self._anchors, front=front or Front()
        )

    def _append(self, block: str) -> None:
        self._blocks.append(block)
        self.length += len(block) + 2


def code_block(code: str, language: str = "") -> str:
    """A fenced block that no run of backticks in the code can close."""
    longest = max(map(len, re.findall("`{3,}", code))) if "```" in code else 2
    ticks = "`" * (longest + 1)
    return f"{ticks}{language}\n{code.strip(chr(10))}\n{ticks}"


def table(rows: Sequence[Sequence[object]]) -> str:
    """A pipe table whose first row is the header."""
    lines = [
        "| " + " | ".join(one_line(str(cell)).replace("|", "\\|") for cell in row) + " |"
        for row in rows
    ]
    return "\n".join([lines[0], "|" + "---|" * len(rows[0]), *lines[1:]])
