"""What the reader keeps of a URL, and what it hands to a selection."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from parkour_mcp.convert import Payload
from parkour_mcp.document.indexed import Indexed
from parkour_mcp.envelope import Front
from parkour_mcp.net.browser import Job
from parkour_mcp.sources.base import Ask, Handover


@dataclass(frozen=True)
class Request:
    ask: Ask
    continuing: bool = False
    """Offsets and slice numbers refer to the cached copy, so it is used however old it is."""
    midway: bool = False
    """Whether it continues from a place that only an earlier answer can have shown."""
    job: Job | None = None
    """Set if the page is to be rendered."""
    otherwise: Handover | None = None
    """Where to go if there is no such page."""

    @property
    def wants_a_part(self) -> bool:
        return self.ask.targeted or self.continuing or bool(self.ask.fragment)


@dataclass(frozen=True)
class Entry:
    """One result in the page cache."""

    content: Indexed | Handover
    url: str
    loaded_at: float
    subject: object = None
    payload: Payload | None = None
    """An HTML page's bytes, from which the full page is made without a request."""
    validators: Mapping[str, str] = field(default_factory=dict)
    front: Front = field(default_factory=Front)
    """About how it was loaded."""
    elements: Sequence[str] = ()
    focus: str = ""
    """The fragment that a redirect added."""

    @property
    def weight(self) -> int:
        content = self.content.weight if isinstance(self.content, Indexed) else 20_000
        payload = len(self.payload.body) if self.payload else 0
        return content + payload + sum(map(len, self.elements))


@dataclass(frozen=True)
class Page:
    indexed: Indexed
    url: str
    """Where the content came from."""
    front: Front
    focus: str
    """The place that the URL points at, if any."""
    has_fuller_form: bool = False
    shown: str | None = None
    """The address for hints, when the typed one holds a secret."""
    job: Job | None = None
    """The render that it came from."""
    elements: Sequence[str] = ()
    """A line for each of a rendered page's interactive elements."""
