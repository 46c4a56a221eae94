"""A rectangle on a page. Lengths are in points, and y grows down the page."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple


class Rect(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @staticmethod
    def around(boxes: Iterable[Rect]) -> Rect:
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return Rect(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def middle(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def has(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom

    def holds(self, other: Rect) -> bool:
        return self.has(other.left, other.top) and self.has(other.right, other.bottom)

    def meets(self, other: Rect) -> bool:
        across = self.left <= other.right and other.left <= self.right
        return across and self.top <= other.bottom and other.top <= self.bottom

    def grown(self, by: float) -> Rect:
        return Rect(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def cut_to(self, frame: Rect) -> Rect:
        left, top = max(self.left, frame.left), max(self.top, frame.top)
        return Rect(left, top, min(self.right, frame.right), min(self.bottom, frame.bottom))

    def turned(self, turns: int) -> Rect:
        """Clockwise about the origin, by right angles."""
        box = self
        for _ in range(turns):
            box = Rect(-box.bottom, box.left, -box.top, box.right)
        return box
