"""The slices of the pages that were read, in one order."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from parkour_mcp.document import Role
from parkour_mcp.document.indexed import Indexed
from parkour_mcp.document.search import Hit, rank
from parkour_mcp.sites.choice import MOST_DEFINITIONS, Candidate, is_plain_word
from parkour_mcp.sites.index import QUALIFIER

_INDEX = 0.6  # the share of a page's merit that depends on what the index says of it
_NEXT_HIT = 0.4  # what each of a page's hits counts, against the one before it
_LEADING_PAGES = 3
_LINKS = 0.7  # what a slice loses by being all links
_MOST_OF_A_DEFINITION = 3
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
    """The best hit of each of the best pages, then all others, which favour those pages.

    The slice that answers seldom has the question's words, but it is on the page that has.
    """
    by_page: dict[int, list[Hit]] = {}
    weighed = (hit._replace(score=hit.score * _prose(pages[hit.document], hit)) for hit in hits)
    for hit in sorted(weighed, key=lambda hit: -hit.score):
        by_page.setdefault(hit.document, []).append(hit)
    scaled = []
    for number, own in by_page.items():
        scale = _merit(pages[number], own) ** 2 / own[0].score
        scaled += [hit._replace(score=hit.score * scale) for hit in own]
    scaled.sort(key=lambda hit: (pages[hit.document].is_last, -hit.score))
    best: dict[int, Hit] = {}
    for hit in scaled:
        best.setdefault(hit.document, hit)
    leading = [hit for hit in best.values() if not pages[hit.document].is_last][:_LEADING_PAGES]
    return _first(leading, scaled)


def with_definitions_first(pages: Sequence[ReadPage], hits: list[Hit], name: str) -> list[Hit]:
    """Those to which the index points, in its order, or else those that the pages have."""
    named = [number for number, page in enumerate(pages) if page.listed.defined_at is not None]
    named.sort(key=lambda number: -pages[number].listed.score)
    if not named and not is_plain_word(name):
        best_first = dict.fromkeys(hit.document for hit in hits)
        named = [number for number in best_first if pages[number].indexed.defining(name)]
    places = ((number, _definition(pages[number], name)) for number in named[:MOST_DEFINITIONS])
    return _first([Hit(number, each, 0.0) for number, slices in places for each in slices], hits)


def _definition(page: ReadPage, name: str) -> range:
    """The slices of a name, on a page that the index gives for it."""
    start = next(_starts(page, name), None)
    if start is None or not page.indexed.slices:
        return range(0)
    first = page.indexed.slices[start]
    return range(start, start + (min(first.parts, _MOST_OF_A_DEFINITION) if first.part == 1 else 1))


def _starts(page: ReadPage, name: str) -> Iterator[int]:
    """Where its definition may start, the surest first. An anchor may be that of a whole table."""
    indexed, anchor = page.indexed, page.listed.defined_at
    last = QUALIFIER.split(name)[-1]
    pointed = indexed.slices_of(f"#{anchor}") if anchor else range(0)
    within = pointed or range(len(indexed.slices))
    yield from (each for each in indexed.defining(name) or indexed.defining(last) if each in within)
    headed = ((each, section) for each in within if (section := indexed.slices[each].section))
    yield from (each for each, section in islice(headed, 1) if _has(section.heading.title, last))
    yield from (hit.slice for hit in rank([indexed], [last]) if hit.slice in within)
    yield from pointed


def _has(title: str, name: str) -> bool:
    return name.lower() in re.split(r"[^\w-]+", title.lower())


def _first(leading: list[Hit], hits: list[Hit]) -> list[Hit]:
    taken = {(hit.document, hit.slice) for hit in leading}
    return leading + [hit for hit in hits if (hit.document, hit.slice) not in taken]


def _merit(page: ReadPage, hits: list[Hit]) -> float:
    """From its best hits, and from what the index says of it."""
    evidence = sum(hit.score * _NEXT_HIT**place for place, hit in enumerate(hits))
    return evidence * (1 - _INDEX + _INDEX * page.listed.score)


def _prose(page: ReadPage, hit: Hit) -> float:
    """Less than 1 for a slice that is nearly all links, as a table of contents is."""
    span = page.indexed.slices[hit.slice].span
    links = page.indexed.document.regions.of(Role.LINK, span)
    linked = sum(link.end - link.start for link in links) / (span.end - span.start)
    return 1 - _LINKS * min(linked, 1) ** 4
