"""Every site has the links of its front page."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from parkour_mcp.document import Payload
from parkour_mcp.envelope import say
from parkour_mcp.sites.kind import IndexEntry, IndexKind, Start, Survey
from parkour_mcp.sites.markup import links_of_all


async def _gather(survey: Survey) -> list[Payload]:
    return await survey.front_page()


def _entries(pages: Sequence[Payload], start: Start) -> Iterator[IndexEntry]:
    yield IndexEntry(pages[0].url)
    yield from links_of_all(pages, start)
    # The guess of the front page may lie above the part of the site that was meant.
    yield from (
        IndexEntry(each.url, each.label) for each in start.pointers if each.label and not each.rel
    )


KIND = IndexKind(say("links of the front page"), _gather, _entries)
