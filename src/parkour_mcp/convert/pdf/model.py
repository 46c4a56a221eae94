"""What the passes hand each other. Lengths are in points, and y grows down the page."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from parkour_mcp.convert.pdf.rules import Rules

BREAK = "\xad"
"""Stands for a hyphen at the end of a line, until it is known whether the word has one."""
CAPTION = re.compile(r"(?:fig(?:ure|\.)|table|listing|algorithm|exhibit) ?[A-Z]?[-\dIVX]+\b", re.I)


class Style(NamedTuple):
    size: float
    bold: bool = False
    italic: bool = False
    mono: bool = False


@dataclass(slots=True)
class Line:
    """Words on one baseline, with no wide gap among them."""

    text: str
    left: float
    right: float
    y: float
    style: Style
    """Of most of its characters."""
    mixed: bool = False
    """Whether only a part of it is bold."""
    opens_bold: bool = False
    tabbed: bool = False
    """Whether it was put together from parts that stand far apart."""

    def overlaps(self, other: Line) -> bool:
        return self.left < other.right and other.left < self.right


@dataclass
class PdfPage:
    number: int
    """From 0."""
    lines: list[Line] = field(default_factory=list)
    top: float = 0
    bottom: float = 0
    sideways: list[Line] = field(default_factory=list)
    """Text at an angle to the rest: stamps, and the labels of axes."""
    pictured: bool = False
    """Whether it has pictures in the place of text."""
    failed: bool = False
    horizontals: Rules = field(default_factory=Rules)
    annotations: list[str] = field(default_factory=list)
    """Its comments and filled form fields."""


class Bookmark(NamedTuple):
    title: str
    level: int
    page: int | None
    x: float | None
    y: float | None


class BlockType(Enum):
    PARAGRAPH = auto()
    CODE = auto()
    TABLE = auto()
    ANNOTATION = auto()


@dataclass(eq=False)
class Block:
    kind: BlockType
    page: int
    lines: list[Line]
    rows: list[list[str]] = field(default_factory=list)
    level: int = 0
    """Above 0 for a heading."""
    marks: list[Bookmark] = field(default_factory=list)
    """Bookmarks that lead here and whose titles are not printed."""

    @property
    def style(self) -> Style:
        return self.lines[len(self.lines) // 2].style

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)
