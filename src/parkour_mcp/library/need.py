"""What a caller wants of a document, as far as that changes how it is opened."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from parkour_mcp.document import Span
from parkour_mcp.document.indexed import Indexed
from parkour_mcp.net.browser import Job, Shot, Step
from parkour_mcp.sources.base import Ask, Handover


@dataclass(frozen=True)
class Need:
    targeted: bool = False
    """An outline or a part is wanted: the size limit is higher, and a paper gives its full text."""
    full_page: bool = False
    refresh: bool = False
    keeps_positions: bool = False
    """Offsets and slice numbers refer to the cached copy, so it is used however old it is."""
    is_follow_up: bool = False
    """It goes on from a place that only an earlier answer can have shown."""
    steps: tuple[Step, ...] | None = None
    """Unless None, the page is rendered in the browser, and these are run on it."""
    shot: Shot | None = None
    """The picture that such a render is to take."""
    is_met_by: Callable[[Indexed], bool] | None = None
    """If the main content does not meet it and the full page does, that is opened instead."""
    reads: Callable[[Indexed], Sequence[Span]] | None = None
    """Where scanned pages are to be read. Without it they are read until `is_met_by` holds."""


@dataclass(frozen=True)
class Request:
    """One stop on the way to a document."""

    ask: Ask
    need: Need
    job: Job | None = None
    """Set if the page is to be rendered."""
    otherwise: Handover | None = None
    """Where to go if there is no such page."""

    @property
    def wants_a_part(self) -> bool:
        return self.need.targeted or self.need.keeps_positions or bool(self.ask.fragment)
