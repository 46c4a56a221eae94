"""What a search for papers is narrowed by, and what it gives, whichever index is asked."""

from __future__ import annotations

from dataclasses import dataclass

from parkour_mcp.envelope import Safe
from parkour_mcp.scholar.work import Work

PAGE_SIZE = 50
"""A page costs the same whatever its size, so later results come from memory."""


@dataclass(frozen=True)
class Filters:
    first_year: int | None = None
    last_year: int | None = None
    open_only: bool = False

    def admits(self, year: int | None) -> bool:
        if year is None:
            return self.first_year is None and self.last_year is None
        return (self.first_year or year) <= year <= (self.last_year or year)


@dataclass(frozen=True)
class Listed:
    """A work as an index lists it."""

    work: Work
    citations: int | None = None
    is_open: bool | None = None
    """None where the index does not say."""


@dataclass(frozen=True)
class Listings:
    """One page of an index's answer."""

    listed: tuple[Listed, ...]
    total: int
    gap: Safe | None = None
    """What could not be checked of them."""

    @property
    def works(self) -> list[Work]:
        return [each.work for each in self.listed]
