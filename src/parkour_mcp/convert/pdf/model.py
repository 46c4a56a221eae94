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


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


_NOWHERE = Box(0, 0, 0, 0)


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
    box: Box = _NOWHERE
    turns: int = 0
    """Right angles, clockwise, from the page with its text upright to the page as displayed."""
    label: str = ""
    """Its number as printed."""
    sideways: list[Line] = field(default_factory=list)
    """Text at an angle to the rest: stamps, and the labels of axes."""
    pictured: bool = False
    """Whether it has pictures in the place of text."""
    failed: bool = False
    horizontals: Rules = field(default_factory=Rules)
    annotations: list[str] = field(default_factory=list)
    """Its comments and filled form fields."""

    def target(self, box: Box | None = None) -> str:
        """Names the page, and a box on it in fractions of its displayed width and height."""
        if box is None:
            return f"page={self.number + 1}"
        x, y = self.box[:2]
        width, height = max(self.box.right - x, 1), max(self.box.bottom - y, 1)
        left, right = (box.left - x) / width, (box.right - x) / width
        top, bottom = (box.top - y) / height, (box.bottom - y) / height
        for _ in range(self.turns):
            left, top, right, bottom = 1 - bottom, left, 1 - top, right
        sides = (f"{min(max(side, 0), 1):.3f}" for side in (left, top, right, bottom))
        return f"page={self.number + 1}&box={','.join(sides)}"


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
    FIGURE_CAPTION = auto()
    TABLE_CAPTION = auto()
    """Of a table that is a picture, or whose grid was not found."""
    SCAN = auto()
    """Where the text of a scanned page would go."""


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
    caption: Block | None = None

    @property
    def box(self) -> Box:
        return Box(
            min(line.left for line in self.lines),
            min(line.y - line.style.size for line in self.lines),
            max(line.right for line in self.lines),
            max(line.y + line.style.size / 3 for line in self.lines),
        )

    @property
    def style(self) -> Style:
        return self.lines[len(self.lines) // 2].style

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)
