"""Slices, by rank for a query or by number."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from parkour_mcp.document.search import Hit, rank
from parkour_mcp.envelope import Front, Safe, echo, say
from parkour_mcp.errors import BadInput
from parkour_mcp.selections.found import Hits, Listing, Passage, Passages
from parkour_mcp.selections.view import Scope, View

MOST_HITS = 6
MOST_HITS_OF_SEVERAL = 8


@dataclass(frozen=True)
class Search:
    phrasings: tuple[str, ...]
    skip: int = 0
    """The number of better hits that earlier answers have shown."""

    @property
    def asked(self) -> Safe | list[Safe]:
        """As the argument of a call."""
        asked = [echo(each) for each in self.phrasings]
        return asked[0] if len(asked) == 1 else asked

    def take(self, scope: Scope) -> Hits | Listing:
        return self.among(rank([view.indexed for view in scope.views], self.phrasings), scope)

    def among(self, ranked: Sequence[Hit], scope: Scope) -> Hits | Listing:
        front = Front(search=echo(self.phrasings[0]))
        if isinstance(scope, View):
            front += Front(total_slices=len(scope.indexed.slices))
        if not ranked:
            return Listing(front + Front(matched_slices=say("none")) + self._other_ways(scope))
        again = scope.fetch(search=self.asked)
        if self.skip >= len(ranked):
            raise BadInput(say("offset {} is past the {} hits", self.skip, len(ranked)), again)
        most = MOST_HITS if isinstance(scope, View) else MOST_HITS_OF_SEVERAL
        return Hits(ranked, again, self.skip, most, front)

    def _other_ways(self, scope: Scope) -> Front:
        if not isinstance(scope, View):
            return Front(hint=say("try fewer or other words"))
        hint = say("try fewer or other words, or see the outline: {}", scope.outline())
        wider = scope.fetch(search=self.asked, scope=say("site"))
        site = Front(hint=say("search its whole site: {}", wider) if scope.has_site else None)
        return Front(hint=hint) + site + scope.document.whole_front


@dataclass(frozen=True)
class Slices:
    numbers: tuple[int, ...]
    offset: int = 0

    def take(self, view: View) -> Passages | Listing:
        total = len(view.indexed.slices)
        found = sorted({number for number in self.numbers if 0 <= number < total})
        missing = [number for number in self.numbers if not 0 <= number < total]
        front = Front(total_slices=total, slices=found or None, slices_not_found=missing or None)
        if not found:
            extent = say("slices run from 0 to {}", total - 1)
            return Listing(front + Front(hint=extent if total else say("the document is empty")))
        passages = [slice_passage(view, number) for number in found]
        return Passages(passages, view.fetch(slices=found), self.offset, front)


def slice_passage(view: View, number: int) -> Passage:
    span, section, part, parts, term = view.indexed.slices[number]
    under_title = section and not section.depth and section.heading.title == view.document.title
    place = view.place(span, None if under_title else section, term)
    if place and parts > 1 and (term or (section and not under_title)):
        place += f" ({part}/{parts})"
    return Passage(
        span, f"--- slice {number} ({place}) ---" if place else f"--- slice {number} ---"
    )
