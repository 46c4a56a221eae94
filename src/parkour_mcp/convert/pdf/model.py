"""What the passes hand each other. Lengths are in points, and y grows down the page."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from parkour_mcp.convert.pdf.rect import Rect
from parkour_mcp.convert.pdf.rules import Rules

BREAK = "\xad"
"""Stands for a hyphen at the end of a line, until it is known whether the word has one."""
CAPTION = re.compile(r"(?:fig(?:ure|\.)|table|listing|algorithm|exhibit) ?[A-Z]?[-\dIVX]+\b", re.I)


MIDDLE = 0.3
"""How far a line's middle lies above its baseline, in font sizes."""

LARGER = 1.12
"""Type that is so much larger than the body's is seen to be."""


class Style(NamedTuple):
    size: float
    bold: bool = False
    italic: bool = False
    mono: bool = False


_NOWHERE = Rect(0, 0, 0, 0)


class PdfWord(NamedTuple):
    text: str
    left: float
    right: float
    y: float
    style: Style
    spaced: bool
    """Whether a space comes before it."""
    link: str = ""
    tag: Tag | None = None


@dataclass(eq=False)
class Tag:
    """The paragraph, heading or cell that a tagged file says a text belongs to."""

    order: int = 0
    level: int = 0
    """Above 0 for a heading."""
    seat: Seat | None = None
    is_item: bool = False
    """Of a list."""


class Seat(NamedTuple):
    """The place of a cell in its table. Empty cells may not have been counted."""

    table: int
    rows: range
    columns: range


@dataclass(slots=True, eq=False)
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
    words: Sequence[PdfWord] = ()

    @property
    def tag(self) -> Tag | None:
        return self.words[-1].tag if self.words else None

    @property
    def box(self) -> Rect:
        return Rect(
            self.left, self.y - 0.8 * self.style.size, self.right, self.y + 0.2 * self.style.size
        )

    @property
    def middle(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, self.y - MIDDLE * self.style.size

    def overlaps(self, other: Line) -> bool:
        return self.left < other.right and other.left < self.right


def lines_in(area: Rect, lines: Iterable[Line]) -> list[Line]:
    """By their middles."""
    left, top, right, bottom = area
    level = (line for line in lines if top <= line.y - MIDDLE * line.style.size <= bottom)
    return [line for line in level if left <= (line.left + line.right) / 2 <= right]


@dataclass
class PdfPage:
    number: int
    """From 0."""
    lines: list[Line] = field(default_factory=list)
    box: Rect = _NOWHERE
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
    verticals: Rules = field(default_factory=Rules)
    shapes: list[Rect] = field(default_factory=list)
    """Where there is ink that is no text."""
    curves: list[Rect] = field(default_factory=list)
    """Of that, what is neither upright nor level, as the lines of a chart are."""
    had_hidden_text: bool = False
    annotations: list[str] = field(default_factory=list)
    """Its comments and filled form fields."""

    def target(self, box: Rect | None = None) -> str:
        """Names the page, and a box on it in fractions of its displayed width and height."""
        if box is None:
            return f"page={self.number + 1}"
        page, box = self.box.turned(self.turns), box.cut_to(self.box).turned(self.turns)
        left, right = ((x - page.left) / max(page.width, 1) for x in (box.left, box.right))
        top, bottom = ((y - page.top) / max(page.height, 1) for y in (box.top, box.bottom))
        return f"page={self.number + 1}&box={left:.3f},{top:.3f},{right:.3f},{bottom:.3f}"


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
    CAPTION = auto()
    """Of a table."""
    FIGURE = auto()
    """The caption of a figure, or of a table that is a picture or whose grid was not found."""
    SCAN = auto()
    """Where the text of a scanned page would go."""


@dataclass(eq=False)
class Block:
    kind: BlockType
    page: int
    lines: list[Line]
    rows: list[list[list[Line]]] = field(default_factory=list)
    """The lines of each cell of a table."""
    level: int = 0
    """Above 0 for a heading."""
    marks: list[Bookmark] = field(default_factory=list)
    """Bookmarks that lead here and whose titles are not printed."""
    caption: Block | None = None
    frame: Rect | None = None
    """Around a figure."""
    in_doubt: bool = False
    """Whether a table's rows or columns may be wrong."""

    @property
    def box(self) -> Rect:
        return Rect.around(line.box for line in self.lines)

    @property
    def style(self) -> Style:
        return self.lines[len(self.lines) // 2].style

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)
