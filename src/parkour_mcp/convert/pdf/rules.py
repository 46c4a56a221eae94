"""The ruled lines of a page, which tell cells apart where the gaps do not."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

TOUCHING = 3.0
"""Lines that come this near each other meet."""
_SAME_LINE = 1.5
_SHORTEST = 2.5


class Rule(NamedTuple):
    at: float
    start: float
    end: float


class Rules:
    """Those of one direction. A line that was drawn in pieces is one."""

    def __init__(self, pieces: Iterable[Rule] = ()) -> None:
        self._rules = [rule for rule in _joined(pieces) if rule.end - rule.start > _SHORTEST]
        self._positions = [rule.at for rule in self._rules]

    def __len__(self) -> int:
        return len(self._rules)

    def __iter__(self) -> Iterator[Rule]:
        return iter(self._rules)

    def within(self, low: float, high: float) -> list[Rule]:
        return self._rules[bisect_left(self._positions, low) : bisect_right(self._positions, high)]

    def between(self, low: float, high: float, across: float) -> bool:
        """Whether one crosses the path from `low` to `high` that runs at `across`."""
        near = self.within(low, high)
        return bool(near) and any(rule.start <= across <= rule.end for rule in near)


def _joined(pieces: Iterable[Rule]) -> Iterator[Rule]:
    lines: list[list[Rule]] = []
    for piece in sorted(pieces):
        if not lines or piece.at - lines[-1][0].at > _SAME_LINE:
            lines.append([])
        lines[-1].append(piece)
    for line in lines:
        spans = sorted((piece.start, piece.end) for piece in line)
        start, end = spans[0]
        for low, high in spans:
            if low > end + TOUCHING:
                yield Rule(line[0].at, start, end)
                start = low
            end = max(end, high)
        yield Rule(line[0].at, start, end)
