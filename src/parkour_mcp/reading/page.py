"""What the reader keeps of a URL, and what it hands to a selection."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from parkour_mcp.convert import Payload
from parkour_mcp.document.indexed import Indexed
from parkour_mcp.envelope import Front
from parkour_mcp.sources.base import Ask, Handover


@dataclass(frozen=True)
class Request:
    ask: Ask
    full_page: bool = False
    continuing: bool = False
    """Offsets and slice numbers refer to the cached copy, so it is used however old it is."""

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

    @property
    def weight(self) -> int:
        content = self.content.weight if isinstance(self.content, Indexed) else 20_000
        return content + (len(self.payload.body) if self.payload else 0)


@dataclass(frozen=True)
class Page:
    indexed: Indexed
    url: str
    """Where the content came from."""
    front: Front
    focus: str
    """The place that the URL points at, if any."""
    has_fuller_form: bool = False
