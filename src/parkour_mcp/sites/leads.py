"""Which pages to read next, by the links of those that were read."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from parkour_mcp.document import Role, Span
from parkour_mcp.document.indexed import Indexed
from parkour_mcp.document.search import Hit

_HITS_FOLLOWED = 30
# Where the index's best page has 1, a page gets this much:
_IN_A_HIT = 0.15  # for the only link in the best hit
_CENTRAL = 0.3  # for being the one that most links lead into, as a long reference page is


class Lead(NamedTuple):
    label: str
    strength: float


def leads(pages: Sequence[Indexed], hits: Sequence[Hit]) -> dict[str, Lead]:
    """By address."""
    links = [link for page in pages for link in _links(page).items()]
    labels = {_page(target): label for target, label in reversed(links)}
    counts, in_hits = Counter(_page(target) for target, _ in links), _in_hits(pages, hits)
    most = max(counts.values(), default=1)
    return {
        url: Lead(labels[url], _CENTRAL * count / most + _IN_A_HIT * in_hits[url])
        for url, count in counts.items()
    }


def _in_hits(pages: Sequence[Indexed], hits: Sequence[Hit]) -> dict[str, float]:
    """A hit's strength is shared among the pages that it links to."""
    shares: dict[str, float] = defaultdict(float)
    for hit in hits[:_HITS_FOLLOWED]:
        page = pages[hit.document]
        urls = set(map(_page, _links(page, page.slices[hit.slice].span)))
        for url in urls:
            shares[url] += (hit.score / hits[0].score) ** 2 / math.sqrt(len(urls))
    return shares


def _links(page: Indexed, within: Span | None = None) -> dict[str, str]:
    """The text of each that leads to another page, by its target."""
    links = page.document.regions.of(Role.LINK, within)
    return {link.target: link.label for link in links if not link.target.startswith("#")}


def _page(target: str) -> str:
    return target.partition("#")[0]
