"""A wiki's article HTML as a Document, and its references. Run these through `Workers.run`."""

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


def article(html: str, url: str, full_page: bool) -> Article:
    from parkour_mcp.convert.html import mediawiki  # only the worker loads the parser

    return mediawiki.article(html, url, full_page)


def references(html: str, url: str, labels: Sequence[str], keys: Sequence[str]) -> References:
    from parkour_mcp.convert.html import mediawiki

    return mediawiki.references(html, url, labels, keys)
