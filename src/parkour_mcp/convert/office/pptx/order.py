"""The order in which a slide's shapes are read. The file has the order in which they are drawn."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

_DOWN, _ACROSS = 0, 1
_OVERLAP = 0.1  # of a shape's size at each edge; frames are mostly larger than their text
_MOST_CUTS = 20


class ShapeFrame(NamedTuple):
    corner: tuple[int, int]
    """Its top and its left."""
    size: tuple[int, int]
    """Its height and its width."""

    def extent(self, axis: int) -> tuple[float, float]:
        margin = _OVERLAP * self.size[axis]
        return self.corner[axis] + margin, self.corner[axis] + self.size[axis] - margin


def reading_order(frames: Sequence[ShapeFrame]) -> list[int]:
    """Cuts the slide into rows or columns, wherever the gaps are widest, and those again."""

    def ordered(group: list[int], cuts: int) -> Iterator[int]:
        gaps = {axis: _gaps([frames[n].extent(axis) for n in group]) for axis in (_DOWN, _ACROSS)}
        widest = {axis: max(found.values(), default=0) for axis, found in gaps.items()}
        axis = _ACROSS if widest[_ACROSS] > widest[_DOWN] else _DOWN
        if not gaps[axis] or cuts == _MOST_CUTS:
            yield from sorted(group, key=lambda number: frames[number].corner)
            return
        parts: list[list[int]] = [[]]
        for place, number in enumerate(sorted(group, key=lambda n: frames[n].extent(axis))):
            if gaps[axis].get(place, 0) > widest[axis] / 2:
                parts.append([])
            parts[-1].append(number)
        for part in parts:
            yield from ordered(part, cuts + 1)

    return list(ordered(list(range(len(frames))), 0))


def _gaps(extents: list[tuple[float, float]]) -> dict[int, float]:
    """The width of each, by the number of shapes before it."""
    gaps, reached = {}, float("-inf")
    for place, (start, end) in enumerate(sorted(extents)):
        if place and start > reached:
            gaps[place] = start - reached
        reached = max(reached, end)
    return gaps
