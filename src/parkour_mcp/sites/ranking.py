"""The slices of the pages that were read, in one order, and the links that are worth following."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from parkour_mcp.document import Role, Span
from parkour_mcp.document.indexed import Indexed
from parkour_mcp.document.search import Hit, rank
from parkour_mcp.document.words import STOP_WORDS
from parkour_mcp.sites.choice import Candidate

_INDEX = 0.6  # the share of a page's merit that depends on what the index says of it
_NEXT_HIT = 0.4  # what each of a page's hits counts, against the one before it
_LEADING_PAGES = 3
_LINKS = 0.7  # what a slice loses by being all links
_LEADING_HITS = 30
_MENTION, _BESIDE, _NAMED = 0.003, 0.5, 0.5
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


class Lead(NamedTuple):
    label: str
    strength: float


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
    """Those that the index names, or else any that a page has."""
    first = [
        Hit(number, place, 0.0)
        for number, page in enumerate(pages)
        if page.listed.defined_at is not None
        for place in _definition(page, name)
    ]
    return _first(first, hits)


def _definition(page: ReadPage, name: str) -> range:
    """The slices of a name on a page that the index gives for it."""
    indexed, anchor = page.indexed, page.listed.defined_at
    last = re.split(r"\.|::|#", name)[-1]
    pointed = indexed.slices_of(f"#{anchor}") if anchor else range(0)
    defined = indexed.defining(name) or indexed.defining(last)
    is_subject = re.search(rf"(?<!\w){re.escape(last)}(?!\w)", indexed.document.title)
    own_hits = [hit.slice for hit in rank([indexed], [last]) if not pointed or hit.slice in pointed]
    starts = [each for each in defined if each in pointed or not pointed] or (
        [0] if is_subject and not pointed else own_hits or pointed
    )
    if not (starts and indexed.slices):
        return range(0)
    first = indexed.slices[starts[0]]
    length = first.parts - first.part + 1 if first.part == 1 else 1
    return range(starts[0], starts[0] + min(length, _MOST_OF_A_DEFINITION))


def leads(
    pages: Sequence[ReadPage], hits: Sequence[Hit], phrasings: Sequence[str]
) -> dict[str, Lead]:
    """The pages that these link to, by address."""
    strengths: Counter[str] = Counter()
    labels: dict[str, str] = {}
    for page in pages:
        linked = _links(page.indexed, None)
        strengths.update(dict.fromkeys(linked, _MENTION))
        labels = linked | labels
    asked = _word_starts(" ".join(phrasings))
    for hit in hits[:_LEADING_HITS]:
        indexed = pages[hit.document].indexed
        linked = _links(indexed, indexed.slices[hit.slice].span)
        for url, label in linked.items():
            named = len(asked & _word_starts(f"{label} {url.rpartition('/')[2]}")) / len(
                asked or "?"
            )
            share = _BESIDE / len(linked) ** 0.5 + _NAMED * named
            strengths[url] += share * (hit.score / hits[0].score) ** 2
    return {url: Lead(labels[url], strength) for url, strength in strengths.items()}


def _links(indexed: Indexed, within: Span | None) -> dict[str, str]:
    links = indexed.document.regions.of(Role.LINK, within)
    return {link.target.partition("#")[0]: link.label for link in links}


def _word_starts(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"[^\W_]+", text.lower()) if word not in STOP_WORDS}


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
