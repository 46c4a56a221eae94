"""The typed stretches of a text other than its sections, as the converter saw them."""

from __future__ import annotations

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from itertools import chain, groupby
from operator import itemgetter
from typing import NamedTuple

MEMBER = "member="
"""Starts a target or a fragment that is a path inside the document's own file."""
PANELS = " | "
"""Separates the addresses in the target of a figure that has several images."""


class Span(NamedTuple):
    start: int
    end: int


class Role(Enum):
    CODE = auto()
    """A fenced block, from the first mark of its opening fence to the last of its closing one."""
    TABLE = auto()
    """From its header row to its last row. `label` is its caption."""
    LIST = auto()
    LINK = auto()
    """`label` is its text, and `target` its address."""
    FIGURE = auto()
    """`label` is its caption or description, and `target` its image's address, if it has one."""
    NOTE = auto()
    """A footnote's text, or a note, tip or warning box. `label` is its mark or its title."""
    RECOGNISED = auto()
    """A scanned page's text, as OCR read it."""
    LEFT_OUT = auto()
    """Empty, at the place of what is not in the text. `label` says what that is."""


class Region(NamedTuple):
    role: Role
    start: int
    end: int
    label: str = ""
    target: str = ""

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


class _Columns(NamedTuple):
    starts: array[int]
    ends: array[int]
    labels: list[str]
    targets: list[str]


_NONE = _Columns(array("q"), array("q"), [], [])


class Regions:
    """Kept in columns, since a specification has a hundred thousand links.

    Regions of one role do not overlap: of two that nest, the outer is kept.
    """

    def __init__(self, regions: Iterable[Region] = ()) -> None:
        self._columns: dict[Role, _Columns] = {}
        by_role: dict[Role, list[Region]] = {}
        for role, run in groupby(regions, itemgetter(0)):
            by_role.setdefault(role, []).extend(run)
        for role, alike in by_role.items():
            _, starts, ends, labels, targets = zip(*_outermost(alike), strict=True)
            self._columns[role] = _Columns(
                array("q", starts), array("q", ends), _shared(labels), _shared(targets)
            )

    def __iter__(self) -> Iterator[Region]:
        return chain.from_iterable(map(self.of, self._columns))

    def __len__(self) -> int:
        return sum(len(columns.starts) for columns in self._columns.values())

    def of(self, role: Role, within: Span | None = None) -> Iterator[Region]:
        """In order of position. `within` takes those that start there."""
        starts = self._columns.get(role, _NONE).starts
        first, last = (bisect_left(starts, at) for at in within) if within else (0, len(starts))
        return (self._region(role, index) for index in range(first, last))

    def count(self, role: Role, before: int) -> int:
        return bisect_left(self._columns.get(role, _NONE).starts, before)

    def at(self, role: Role, offset: int) -> Region | None:
        """The one that holds the character at this offset."""
        columns = self._columns.get(role, _NONE)
        index = bisect_right(columns.starts, offset) - 1
        return self._region(role, index) if index >= 0 and offset < columns.ends[index] else None

    def moved(self, by: int, after: int = 0) -> Regions:
        """As they lie once `by` characters have been put in at the offset `after`."""
        result = Regions()
        for role, columns in self._columns.items():
            starts = array("q", [at + by if at >= after else at for at in columns.starts])
            pairs = zip(columns.starts, columns.ends, strict=True)
            ends = array(
                "q", [end + by if end > after or at >= after else end for at, end in pairs]
            )
            result._columns[role] = columns._replace(starts=starts, ends=ends)
        return result

    def extend(self, later: Regions) -> None:
        """While a document is built: add regions that lie after all of these."""
        for role, columns in later._columns.items():
            ours = self._columns.setdefault(role, _Columns(array("q"), array("q"), [], []))
            ours.starts.extend(columns.starts)
            ours.ends.extend(columns.ends)
            ours.labels.extend(columns.labels)
            ours.targets.extend(columns.targets)

    def _region(self, role: Role, index: int) -> Region:
        starts, ends, labels, targets = self._columns[role]
        return Region(role, starts[index], ends[index], labels[index], targets[index])


def _outermost(regions: list[Region]) -> Iterator[Region]:
    reached = 0
    for region in sorted(regions, key=lambda each: (each.start, -each.end)):
        if region.start >= reached:
            reached = region.end
            yield region


def _shared(texts: Sequence[str]) -> list[str]:
    """Equal texts become one object."""
    seen: dict[str, str] = {}
    return list(map(seen.setdefault, texts, texts))
