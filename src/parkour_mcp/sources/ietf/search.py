"""Finding RFCs by words. The Datatracker matches one substring of a title, and does not rank."""

from __future__ import annotations

import re

from parkour_mcp.envelope import Front, NextCall, Reply, say
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.errors import BadInput
from parkour_mcp.sources.common.listing import listing
from parkour_mcp.sources.ietf.datatracker import SERVICE, Datatracker, ListedRfc, last_segment

POOL = 500
"""Titles that are fetched for one word, to be filtered by the others."""

_STOP_WORDS = r"a|an|and|for|in|of|on|or|over|the|to|with|rfcs?"
_COMMON = (
    r"(?:protocol|internet|network|extension|version|specification|management|information"
    r"|security|format|requirement|framework|service|standard|control|message|using|data)s?"
)
_LEVELS = {
    "ps": "Proposed Standard",
    "ds": "Draft Standard",
    "std": "Internet Standard",
    "bcp": "Best Current Practice",
    "inf": "Informational",
    "exp": "Experimental",
    "hist": "Historic",
}


async def search(
    tracker: Datatracker, query: str, filters: dict[str, str | None], window: range, again: NextCall
) -> Reply:
    typed = [word for each in query.lower().split() if (word := each.strip("\"'(),:;?."))]
    words = [word for word in typed if not re.fullmatch(_STOP_WORDS, word)] or typed
    if not words and not any(filters.values()):
        raise BadInput(say("query is empty"), say("give words of the title, or a wg"))
    front = Front(api=SERVICE.name)
    if len(words) > 1:
        found, complete = await _matching(tracker, words, " ".join(typed), filters)
        total, shown = len(found), found[window.start : window.stop]
        if not complete:
            warning = say("the words are too common to check every title; add a rarer one, or wg")
            front += Front(warning=warning)
    else:
        page = await tracker.rfcs(
            title__icontains="".join(words) or None,
            limit=len(window),
            offset=window.start,
            **filters,
        )
        total, shown = page.meta.total_count, page.objects[: len(window)]
    end = window.start + len(shown)
    front += Front(total=total)
    empty = say("only titles are searched: try one word, an acronym or its full form, or no filter")
    more = again.but(offset=end) if end < total else None
    rows = [_row(each) for each in shown]
    return listing(rows, front, empty=empty, more=more, skipped=window.start)


async def _matching(
    tracker: Datatracker, words: list[str], phrase: str, filters: dict[str, str | None]
) -> tuple[list[ListedRfc], bool]:
    """The RFCs that hold every word, best first, and whether all candidates were seen."""
    rarest = max(words, key=lambda word: (not re.fullmatch(_COMMON, word), len(word)))
    page = await tracker.rfcs(title__icontains=rarest, limit=POOL, **filters)
    candidates = page.objects
    complete = page.meta.total_count <= len(candidates)
    if not complete:
        exact = await tracker.rfcs(title__icontains=phrase, limit=POOL, **filters)
        candidates = list({each.name: each for each in candidates + exact.objects}.values())

    def rank(rfc: ListedRfc) -> tuple[bool, int, int]:
        title, number = rfc.title.lower(), re.search("[0-9]{1,5}", rfc.name)
        return (
            phrase in title,
            sum(word in title for word in words),
            int(number[0]) if number else 0,
        )

    texts = ((each, f"{each.title} {each.abstract}".lower()) for each in candidates)
    found = [each for each, text in texts if all(word in text for word in words)]
    return sorted(found, key=rank, reverse=True), complete


def _row(rfc: ListedRfc) -> str:
    name = one_line(rfc.name, 20).upper().replace("RFC", "RFC ")
    facts = (
        f"- {name}: {one_line(rfc.title, 300)}",
        _LEVELS.get(last_segment(rfc.std_level)),
        rfc.pages and f"{rfc.pages} pages",
    )
    return " · ".join(str(fact) for fact in facts if fact)
