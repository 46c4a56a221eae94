"""A book's index and contents pages, as DocBook, Texinfo and people write them."""

from __future__ import annotations

import re
from collections.abc import Iterable

from parkour_mcp.document import Payload
from parkour_mcp.envelope import say
from parkour_mcp.sites.addresses import is_page_in, page_key
from parkour_mcp.sites.kind import HOME, IndexKind, Pointer, Start, Survey
from parkour_mcp.sites.markup import links_of_all

_MOST_LISTS = 3
_FEW_LINKS = 25
# The most telling first.
_LABELS = tuple(
    re.compile(rf"(?:(?:appendix )?\w{{1,2}}\.? )?(?:{label})", re.IGNORECASE)
    for label in (
        r"(?:(?:\w+ ){0,2}(?:general|concept|keyword|function|command|variable|option) )?index",
        r"site ?map|(?:full |table of )?contents|index of (?:all )?\w+|[\w ]{1,30} index",
        r"(?:all|alphabetical|list of all) [\w ]{1,30}|quick[ -]?reference|directives",
    )
)
_GENERATOR = re.compile(r'content="(?:DocBook|makeinfo|texi2any|texi2html)')
_WAY_IN = re.compile(r"(?:\bdocs|documentation|manual|reference)$", re.IGNORECASE)


def _root(start: Start) -> str | None:
    if not _GENERATOR.search(start.source):
        return None
    homes = (each.url for each in start.pointers if each.rel in HOME)
    return next(homes, start.url).partition("#")[0]


async def _gather_any(survey: Survey) -> list[Payload]:
    """Of a site that may be no book, the front page alone is not enough."""
    pages = await _gather(survey)
    return pages if len(pages) > 1 else []


async def _gather(survey: Survey) -> list[Payload]:
    """If the front page names no such list, the page that it calls the manual may, or be one."""
    pages = await survey.front_page()
    pointers = [each for page in pages for each in await survey.pointers(page)]
    pointers = _leading_on([*pointers, *survey.start.pointers], pages, survey)
    if not _lists(pointers):
        for page in await survey.every(*_ways_in(pointers)):
            pages.append(page)
            pointers = _leading_on(await survey.pointers(page), pages, survey)
    return pages + await survey.every(*_lists(pointers))


def _ways_in(pointers: list[Pointer]) -> list[str]:
    """Among a few links, as in a set of books, the label may say more: "User Manual"."""
    is_short = len({each.url for each in pointers}) <= _FEW_LINKS
    named = _WAY_IN.search if is_short else _WAY_IN.fullmatch
    ways = sorted(
        (each for each in pointers if named(each.label)), key=lambda each: len(each.label)
    )
    return [each.url.partition("#")[0] for each in ways[:1]]


def _leading_on(pointers: Iterable[Pointer], read: list[Payload], survey: Survey) -> list[Pointer]:
    known = {page_key(page.url) for page in read}
    inside = (each for each in pointers if is_page_in(each.url, survey.bound))
    return [each for each in inside if page_key(each.url) not in known]


def _lists(pointers: list[Pointer]) -> list[str]:
    declared = [each.url for each in pointers if each.rel in ("index", "contents", "toc")]
    named = [each.url for label in _LABELS for each in pointers if label.fullmatch(each.label)]
    return list(dict.fromkeys(url.partition("#")[0] for url in declared + named))[:_MOST_LISTS]


GENERATED = IndexKind(say("book's index and contents"), _gather, links_of_all, _root)
ANY = IndexKind(say("index and contents pages"), _gather_any, links_of_all)
