"""The open copies of a paper, and telling one from a page that only has its abstract."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from enum import Enum
from typing import NamedTuple

from parkour_mcp.document import Document, Section
from parkour_mcp.scholar.text import folded

_NUMBERED = r"(?:[0-9ivx.]+\s*[|.)]?\s+)?"
_BODY = (
    rf"(?i){_NUMBERED}(?:introduction|main(?: text)?|(?:materials? and )?methods?|methodology"
    r"|results?(?: and discussion)?|discussion|conclusions?|case (?:report|presentation))"
)
_APPARATUS = (
    rf"(?i){_NUMBERED}(?:(?:\w+ )?(?:abstract|summary)\b|references|bibliography|literature cited"
    r"|cited by|citing|citations|similar|related (?:articles|content)|recommended|about this"
    r"|author(?:s| information)|acknowledge?ments|funding|rights|(?:data|code) availability|ethics)"
)
_PARAGRAPH = 200  # characters; shorter lines are menus, names and captions
_PAPER = 6000  # characters of paragraphs, which is more than any abstract has
_OPENING = 20_000


class TextVersion(Enum):
    """Which text of a paper a document is. The best comes first."""

    PUBLISHED = "the published article"
    ACCEPTED = "the authors' accepted manuscript, whose wording may differ from the article's"
    SUBMITTED = "a submitted version or preprint, which may be from before peer review"
    UNSTATED = "an open copy; whether it is the published text is not known"
    ABSTRACT = "the abstract, not the full text"


class OpenCopy(NamedTuple):
    url: str
    version: TextVersion


def best_first(copies: Iterable[OpenCopy]) -> tuple[OpenCopy, ...]:
    """Each address once. Copies of one version keep their order."""
    order = list(TextVersion)
    by_url: dict[str, OpenCopy] = {}
    for copy in sorted(copies, key=lambda each: order.index(each.version)):
        by_url.setdefault(copy.url, copy)
    return tuple(by_url.values())


def has_body(page: Document, title: str) -> bool:
    """Whether a web page holds the paper, as opposed to its abstract and references."""
    sections = list(_outside_apparatus(page))
    if any(re.fullmatch(_BODY, each.heading.title) and _has_text(page, each) for each in sections):
        return True
    return prose_length(page) >= _PAPER and _bears(page, title)


def prose_length(page: Document) -> int:
    """Of its paragraphs, without the abstract, the references and the like."""
    opening = page.sections[0].own.start if page.sections else len(page.text)
    spans = [(0, opening), *(section.own for section in _outside_apparatus(page))]
    lines = (line for start, end in spans for line in page.text[start:end].split("\n"))
    return sum(len(line) for line in lines if len(line) >= _PARAGRAPH)


def _outside_apparatus(page: Document) -> Iterator[Section]:
    """A structured abstract has Methods and Results of its own."""
    skipped_to = 0
    for section in page.sections:
        title = section.heading.title
        if title != page.title and re.match(_APPARATUS, title):
            skipped_to = max(skipped_to, section.whole.end)
        if section.own.start >= skipped_to:
            yield section


def _has_text(page: Document, section: Section) -> bool:
    """A paywalled page may list the headings alone."""
    lines = page.text[section.whole.start : section.whole.end].split("\n")
    return any(line.strip() and not line.startswith("#") for line in lines)


def _bears(page: Document, title: str) -> bool:
    """A moved paper's address often leads to the site's front page."""
    opening = folded(f"{page.title} {page.text[:_OPENING]}")
    words = re.findall(r"\w{4,}", folded(title))
    return 4 * sum(word in opening for word in words) >= 3 * len(words)
