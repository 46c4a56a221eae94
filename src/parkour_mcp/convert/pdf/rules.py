"""The ruled lines of a page, which tell cells apart where the gaps do not."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import NamedTuple


class Rule(NamedTuple):
    at: float
    start: float
    end: float


class Rules:
    """Those of one direction."""

    def __init__(self, rules: Iterable[Rule] = ()) -> None:
        self._rules = sorted(set(rules))
        self._positions = [rule.at for rule in self._rules]

    def __bool__(self) -> bool:
        return bool(self._rules)

    def between(self, low: float, high: float, across: float) -> bool:
        """Whether one crosses the path from `low` to `high` that runs at `across`."""
        near = self._rules[bisect_left(self._positions, low) : bisect_right(self._positions, high)]
        return any(rule.start <= across <= rule.end for rule in near)
