"""What a worker makes of an article's HTML."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from parkour_mcp.document import Document


@dataclass(frozen=True)
class Article:
    body: Document
    """Without a title."""
    labels: Sequence[str]
    """Of its footnotes."""
    disambiguation: bool
    trimmed: bool
    """Whether navigation boxes were left out."""


@dataclass(frozen=True)
class References:
    footnotes: Mapping[str, Sequence[str]]
    """For each label that was asked for and found: its notes, and the sources that they cite."""
    citations: Mapping[str, Sequence[str]]
    labels: Sequence[str]
    """Of every footnote on the page."""
    keys: Sequence[str]
    """Of every citation on the page."""
    repeated: bool
    """Whether a label that was asked for belongs to more than one note."""
