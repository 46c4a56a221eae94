"""An answer before it is rendered."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from parkour_mcp.envelope.safe import Value

Stated = Value | Sequence[Value]


class Front:
    """Frontmatter entries in order. None is left out; a key given twice becomes a list."""

    def __init__(self, **entries: Stated | None) -> None:
        self.entries = tuple((key, value) for key, value in entries.items() if value is not None)

    def __add__(self, other: Front) -> Front:
        if not other.entries:
            return self
        total = Front()
        total.entries = self.entries + other.entries
        return total

    def only(self, key: str) -> Front:
        """Put in front of the whole, it moves these values first: a repeat is rendered once."""
        part = Front()
        part.entries = tuple(entry for entry in self.entries if entry[0] == key)
        return part

    def without(self, key: str) -> Front:
        rest = Front()
        rest.entries = tuple(entry for entry in self.entries if entry[0] != key)
        return rest

    def __contains__(self, key: str) -> bool:
        return any(key == name for name, _ in self.entries)


class Picture(NamedTuple):
    data: bytes
    media_type: str
    width: int
    height: int


@dataclass(frozen=True)
class Reply:
    front: Front = field(default_factory=Front)
    body: str = ""
    """Outside text. The renderer puts it in the fence."""
    is_error: bool = False
    pictures: Sequence[Picture] = ()
    """They follow the text, and only if they were asked for."""

    def plus(self, front: Front) -> Reply:
        return replace(self, front=self.front + front)
