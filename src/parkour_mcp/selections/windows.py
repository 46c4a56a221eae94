"""A long list is shown a hundred entries at a time, and may be confined to one section."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from parkour_mcp.document import Section
from parkour_mcp.envelope import Front, NextCall, say
from parkour_mcp.selections.view import View

T = TypeVar("T")

WINDOW = 100


class Window(NamedTuple):
    asked: int
    number: int
    total: int

    @classmethod
    def of(cls, entries: int, asked: int) -> Window:
        """A negative number counts from the end."""
        total = max(1, math.ceil(entries / WINDOW))
        return cls(asked, min(max(asked + total if asked < 0 else asked, 0), total - 1), total)

    def cut(self, entries: Sequence[T]) -> Sequence[T]:
        return entries[self.number * WINDOW : (self.number + 1) * WINDOW]

    def front(self, again: NextCall) -> Front:
        front = Front()
        if not -self.total <= self.asked < self.total:
            note = say("slice {} is out of range; showing slice {}", self.asked, self.number)
            front += Front(note=note)
        if self.total > 1:
            front += Front(slice=self.number, total_slices=self.total)
        if self.number + 1 < self.total:
            front += Front(hint=say("next window: {}", again.but(slice=self.number + 1)))
        return front


def root_named(view: View, name: str) -> tuple[Section | None, Front]:
    found = view.indexed.names.find(name)
    if not isinstance(found, list):
        at = found if found is None or isinstance(found, int) else found.start
        return (None if at is None else view.document.section_at(at)), Front()
    repeated = say("{} sections have that name; this is the first", len(found))
    return found[0], Front(note=repeated if len(found) > 1 else None)
