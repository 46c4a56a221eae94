"""The blocks that Office content is read into, and their way into a Document."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from parkour_mcp.convert.office.package import Package
from parkour_mcp.document import Builder, Document, Format, Role
from parkour_mcp.document.thread import quoted, signature
from parkour_mcp.envelope import Front
from parkour_mcp.envelope.fence import one_line

_MARKDOWN_MARKER = re.compile(r"-|[0-9]{1,9}[.)]")
_DAY = len("2026-01-31")
_DEEPEST_INDENT = 9
_EMPTY_CELL = "  |"


class TextBlock(NamedTuple):
    text: str
    role: Role | None = None
    label: str = ""
    target: str = ""


class BlockWriter(Builder):
    """Marks the place of what the package's readers have left out."""

    def __init__(self, package: Package, title: str = "") -> None:
        super().__init__(title)
        self._package = package
        self._marked = 0

    def add(self, blocks: Iterable[TextBlock]) -> None:
        for block in blocks:
            self.text(*block)
            self._mark_omissions()

    def finish(self, format: Format, title: str, front: Front | None = None) -> Document:
        self._mark_omissions()
        document = self.build(self._package.warning() + (front or Front()), format)
        return replace(document, title=title)

    def _mark_omissions(self) -> None:
        for omission in dict.fromkeys(self._package.omitted[self._marked :]):
            self.left_out(omission.value)
        self._marked = len(self._package.omitted)


def table(package: Package, rows: Iterable[Sequence[str]], label: str = "") -> TextBlock:
    """The first row is the header. Empty rows are dropped."""
    lines, widths = [], []
    for row in rows:
        package.spend(len(_EMPTY_CELL) * len(row) + sum(map(len, row)))
        if any(row):
            lines.append(f"| {' | '.join(map(_cell, row))} |")
            widths.append(len(row))
    if not lines:
        return TextBlock("")
    width = max(widths)
    package.spend(len(_EMPTY_CELL) * (width * len(widths) - sum(widths)))
    lines = [line + _EMPTY_CELL * (width - own) for line, own in zip(lines, widths, strict=True)]
    lines.insert(1, "|" + "---|" * width)
    return TextBlock("\n".join(lines), Role.TABLE, label)


def joined(blocks: Iterable[TextBlock]) -> str:
    return "\n\n".join(block.text for block in blocks if block.text)


def in_a_cell(blocks: Iterable[TextBlock]) -> str:
    lines = (line for block in blocks for line in block.text.split("\n"))
    return "\n".join(line for line in lines if line and not line.startswith("|---|"))


def list_item(marker: str, text: str, depth: int) -> str:
    """Markdown only counts in digits, so `(b)` or `4.2` follows a bullet."""
    indent = "   " * min(depth, _DEEPEST_INDENT)
    opening = marker if _MARKDOWN_MARKER.fullmatch(marker) else f"- {marker}"
    return f"{indent}{opening} {text}".rstrip().replace("\n", f"\n{indent}   ")


def comment(author: str, date: str, about: str, text: str) -> TextBlock:
    details = ", ".join(filter(None, (signature(author), one_line(date)[:_DAY], about)))
    return TextBlock(f"Comment by {details}:\n\n{quoted(text)}", Role.NOTE, "Comment")


def _cell(text: str) -> str:
    if "|" in text:
        text = text.replace("\\|", "|").replace("|", "\\|")
    return text if text.isprintable() else "<br>".join(map(one_line, text.splitlines()))
