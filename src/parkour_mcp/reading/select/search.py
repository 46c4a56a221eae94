"""Slices, by rank for a query or by number."""

from __future__ import annotations

from parkour_mcp.document.cutting import piece
from parkour_mcp.envelope import Front, Reply, echo, say
from parkour_mcp.envelope.tokens import fenced_tokens
from parkour_mcp.errors import BadInput
from parkour_mcp.reading.select.passages import Passage, show
from parkour_mcp.reading.select.view import View

MOST_HITS = 6
_WEAKEST = 0.25  # of the best hit's score


def search(view: View, query: str, skip: int) -> Reply:
    """`skip` is the number of better hits that earlier calls have shown."""
    ranked = view.indexed.index.search(query)
    front = Front(search=echo(query), total_slices=len(view.indexed.slices))
    if not ranked:
        hint = say("try fewer or other words, or see the outline: {}", view.outline())
        nothing = Front(matched_slices=say("none"), hint=hint) + view.document.whole_front
        return Reply(view.front + front + nothing, view.titled(""))
    again = view.fetch(search=echo(query))
    if skip >= len(ranked):
        raise BadInput(say("offset {} is past the {} hits", skip, len(ranked)), again)
    floor = ranked[skip][1] * _WEAKEST
    hits = [number for number, score in ranked[skip : skip + MOST_HITS] if score >= floor]

    def write(room: int) -> Reply:
        blocks: list[str] = []
        for number in hits:
            span, label = _passage(view, number)
            block = f"{label}\n{piece(view.document, span)}"
            room -= fenced_tokens(block) + 3
            if room < 0:
                break
            blocks.append(block)
        shown = hits[: len(blocks)]
        if not shown:
            return Reply()
        steer = Front(matched_slices=shown)
        if (rank := skip + len(shown)) < len(ranked):
            more = say("weaker hits ({}): {}", len(ranked) - rank, again.but(offset=rank))
            steer += Front(next_offset=rank, hint=more)
        if around := _around(view, shown[0]):
            steer += Front(hint=say("context of the best hit: {}", view.fetch(slices=around)))
        spans = [view.indexed.slices[number].span for number in shown]
        return Reply(front + steer, view.titled("\n\n".join(blocks), spans))

    reply = view.within_budget(write)
    if reply.body:
        return reply
    best = hits[:1]  # not even one hit fits whole
    front += Front(matched_slices=best)
    return show(view, [_passage(view, best[0])], view.fetch(slices=best), 0, front)


def slices(view: View, numbers: list[int], offset: int) -> Reply:
    total = len(view.indexed.slices)
    found = sorted({number for number in numbers if 0 <= number < total})
    missing = [number for number in numbers if not 0 <= number < total]
    front = Front(total_slices=total, slices=found or None, slices_not_found=missing or None)
    if not found:
        hint = say("slices run from 0 to {}", total - 1) if total else say("the document is empty")
        return Reply(view.front + front + Front(hint=hint))
    passages = [_passage(view, number) for number in found]
    return show(view, passages, view.fetch(slices=found), offset, front)


def _passage(view: View, number: int) -> Passage:
    span, section, part, parts = view.indexed.slices[number]
    under_title = section and not section.depth and section.heading.title == view.document.title
    place = view.place(span, None if under_title else section)
    if place and parts > 1 and section and not under_title:
        place += f" ({part}/{parts})"
    return Passage(
        span, f"--- slice {number} ({place}) ---" if place else f"--- slice {number} ---"
    )


def _around(view: View, number: int) -> list[int]:
    return [each for each in (number - 1, number + 1) if 0 <= each < len(view.indexed.slices)]
