"""The slices of the pages that were read, in one order, and the links that are worth following."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from parkour_mcp.document import Role
from parkour_mcp.document.indexed import Indexed
from parkour_mcp.document.search import Hit
from parkour_mcp.sites.choice import Candidate

_INDEX = 0.4  # the share of a hit's score that depends on what the index says of its page
_REPEAT = 0.85  # what each further hit from one page keeps
_LINKS = 0.7  # what a slice loses by being all links, as a table of contents is
_LEADING_HITS = 30
_ASKS_FOR_RELEASES = re.compile(
    r"release[ -]?notes?|released|releases|change ?log|what.s new|\bv?\d+\.\d+\b|\bversion \d"
    r"|(?:new|added|changed|changes|removed|deprecated|introduced) (?:in|since)\b|wh\w+ version",
    re.IGNORECASE,
)


class ReadPage(NamedTuple):
    indexed: Indexed
    listed: Candidate
    is_last: bool
    """Release notes mention everything, and explain little."""


def asks_for_releases(phrasings: Sequence[str]) -> bool:
    return any(map(_ASKS_FOR_RELEASES.search, phrasings))


def ranked(pages: Sequence[ReadPage], hits: Sequence[Hit]) -> list[Hit]:
    """`hits` are by the slices' own words alone."""
    weighed = [hit._replace(score=hit.score * _weight(pages[hit.document], hit)) for hit in hits]
    earlier: Counter[int] = Counter()
    spread = []
    for hit in sorted(weighed, key=lambda hit: -hit.score):
        spread.append(hit._replace(score=hit.score * _REPEAT ** min(earlier[hit.document], 4)))
        earlier[hit.document] += 1
    return sorted(spread, key=lambda hit: (pages[hit.document].is_last, -hit.score))


def with_definitions_first(pages: Sequence[ReadPage], hits: list[Hit], name: str) -> list[Hit]:
    first = []
    for number, page in enumerate(pages):
        anchor = page.listed.defined_at
        if anchor is not None:
            places = page.indexed.slices_of(f"#{anchor}") if anchor else []
            places = places or page.indexed.defining(name) or range(len(page.indexed.slices))[:1]
            first += [Hit(number, place, 0.0) for place in places[:3]]
    taken = {(hit.document, hit.slice) for hit in first}
    return first + [hit for hit in hits if (hit.document, hit.slice) not in taken]


def leads(pages: Sequence[ReadPage], hits: Sequence[Hit]) -> dict[str, tuple[float, str]]:
    """Where the best slices link to: a strength up to about 1, and the link's text."""
    found: dict[str, tuple[float, str]] = {}
    for hit in hits[:_LEADING_HITS]:
        indexed = pages[hit.document].indexed
        links = indexed.document.regions.of(Role.LINK, indexed.slices[hit.slice].span)
        labels = {link.target.partition("#")[0]: link.label for link in links}
        for url, label in labels.items():
            strength = (hit.score / hits[0].score) ** 2 / len(labels) ** 0.5
            found[url] = (found.get(url, (0.0, ""))[0] + strength, label)
    return found


def _weight(page: ReadPage, hit: Hit) -> float:
    span = page.indexed.slices[hit.slice].span
    links = page.indexed.document.regions.of(Role.LINK, span)
    linked = sum(link.end - link.start for link in links) / (span.end - span.start)
    return (1 - _INDEX + _INDEX * page.listed.score) * (1 - _LINKS * min(linked, 1) ** 4)
