"""Which pages to read next, by the links of those that were read."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from parkour_mcp.document import Role, Span
from parkour_mcp.document.indexed import Indexed
from parkour_mcp.document.search import Hit
from parkour_mcp.document.words import STOP_WORDS

_HITS_FOLLOWED = 30
# Where the index's best page has 1, a page gets this much for a link:
_ANYWHERE = 0.003  # anywhere on a page, which only breaks ties
_IN_A_HIT = 0.5  # that is the only one in the best hit
_NAMED = 0.5  # more, if its text has all the words of the question
_STEM = 5  # letters


class Lead(NamedTuple):
    label: str
    strength: float


def leads(pages: Sequence[Indexed], hits: Sequence[Hit], asked: Sequence[str]) -> dict[str, Lead]:
    """By address."""
    strengths: dict[str, float] = Counter()
    labels: dict[str, str] = {}
    for page in pages:
        for url, label in _links(page).items():
            strengths[url] += _ANYWHERE
            labels.setdefault(url, label)
    words = _stems(" ".join(asked))
    for hit in hits[:_HITS_FOLLOWED]:
        page = pages[hit.document]
        linked = _links(page, page.slices[hit.slice].span)
        for url, label in linked.items():
            shared = words & _stems(f"{label} {url.rpartition('/')[2]}")
            share = _IN_A_HIT / math.sqrt(len(linked)) + _NAMED * len(shared) / max(1, len(words))
            strengths[url] += share * (hit.score / hits[0].score) ** 2
    return {url: Lead(labels[url], strength) for url, strength in strengths.items()}


def _links(page: Indexed, within: Span | None = None) -> dict[str, str]:
    links = page.document.regions.of(Role.LINK, within)
    return {link.target.partition("#")[0]: link.label for link in links}


def _stems(text: str) -> set[str]:
    return {word[:_STEM] for word in re.findall(r"[^\W_]+", text.lower()) if word not in STOP_WORDS}
