"""What a selection gives: data, with no thought yet of the token budget."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from parkour_mcp.document import Span
from parkour_mcp.document.quotes import Finding
from parkour_mcp.document.search import Hit
from parkour_mcp.envelope import Front, NextCall


class Passage(NamedTuple):
    span: Span
    label: str = ""


@dataclass(frozen=True)
class Passages:
    """Stretches of one document, without overlap. What they refer to may follow out of order."""

    passages: Sequence[Passage]
    again: NextCall
    """With an offset, this call continues them."""
    offset: int = 0
    front: Front = field(default_factory=Front)
    footer: Sequence[str] = ()
    """A heading line and its entries, which follow the last passage if they fit."""


@dataclass(frozen=True)
class Hits:
    ranked: Sequence[Hit]
    again: NextCall
    skip: int
    """The number of better hits that earlier answers have shown."""
    most: int
    front: Front


class Match(NamedTuple):
    document: int
    """Its place in the scope."""
    span: Span
    """The lines that hold the text, or a part of a very long one."""


@dataclass(frozen=True)
class Matches:
    matches: Sequence[Match]
    """From the first that earlier answers have not shown, and more than can fit."""
    total: int
    again: NextCall
    skip: int
    front: Front


@dataclass(frozen=True)
class Quotation:
    finding: Finding
    document: int
    """Its place in the scope."""
    span: Span | None
    """The source's words or, if they were not found, the most similar passage."""
    link: str
    """To the words, if they were found."""
    front: Front


@dataclass(frozen=True)
class Listing:
    """Lines about a document, such as its outline. There may be none."""

    front: Front
    lines: Sequence[str] = ()
    shown: Sequence[Span] = ()
    """Where the headings that it lists stand."""
    is_advice: bool = False
    """Whether lines may be dropped to keep the budget."""


Found = Passages | Hits | Matches | Quotation | Listing
