"""Offsets and slice numbers count in one copy of a document. This notices another copy."""

from __future__ import annotations

from parkour_mcp.clock import Clock
from parkour_mcp.document import Document, Role
from parkour_mcp.envelope import Front, Reply, say
from parkour_mcp.library import Opened
from parkour_mcp.memo import Memo
from parkour_mcp.selections import View

_REMEMBERED = 5000
_LANDMARK = 200
_DAY = 86_400
_CHANGED = say("the document has changed since that answer, so text may be skipped or repeated")
_RELOADED = say("loaded anew: if it has changed since the earlier answer, positions have moved")


class Editions:
    def __init__(self, clock: Clock) -> None:
        self._counted_in: Memo[str] = Memo(clock, _REMEMBERED)

    def remember(self, opened: Opened, reply: Reply) -> None:
        """The positions that this answer gives out."""
        given = dict(reply.front.entries)
        offsets = [given["next_offset"]] if "next_offset" in given else []
        for offset in [*offsets, *([None] if "matched_slices" in given else [])]:
            self._counted_in.put(_key(opened, offset), _edition(opened.document, offset), _DAY)

    def check(self, opened: Opened, view: View, offset: int | None) -> Front:
        """For a call that goes on from an offset or, without one, from slice numbers."""
        earlier = self._counted_in.get(_key(opened, offset or None))
        if earlier is None:
            return Front(info=None if opened.was_cached else _RELOADED)
        if earlier == _edition(opened.document, offset or None):
            return Front()
        return Front(warning=say("{}; to start again: {}", _CHANGED, view.fetch(offset=0)))


def _edition(document: Document, offset: object) -> str:
    """A scan's text grows as its pages are read. What is added after an offset moves nothing."""
    if isinstance(offset, int) and any(document.regions.of(Role.RECOGNISED)):
        return document.text[max(0, offset - _LANDMARK) : offset]
    return document.fingerprint


def _key(opened: Opened, offset: object) -> tuple[object, ...]:
    return opened.url, opened.full_page, opened.job, offset
