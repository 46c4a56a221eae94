"""The best slices, as many as fit whole."""

from __future__ import annotations

from collections.abc import Sequence

from parkour_mcp.document import Document, Role, Span
from parkour_mcp.document.cutting import fit, piece
from parkour_mcp.document.search import Hit
from parkour_mcp.envelope import Front, Reply, say
from parkour_mcp.envelope.tokens import fenced_tokens
from parkour_mcp.selections.found import Hits, Passages
from parkour_mcp.selections.search import slice_passage
from parkour_mcp.selections.view import Scope, View
from parkour_mcp.selections.writer.passages import write_passages


def write_hits(scope: Scope, found: Hits, room: int) -> Reply:
    hits, left = found.ranked[found.skip : found.skip + found.most], room
    blocks: list[str] = []
    for number, hit in enumerate(hits):
        block = _block(scope, hit, number > 0 and _goes_on(scope, hits[number - 1], hit))
        left -= fenced_tokens(block) + 3
        if left < 0:
            break
        blocks.append(block)
    if not blocks:
        return _start_of(scope, found, hits[0], room)
    shown = hits[: len(blocks)]
    spans = [scope.views[hit.document].indexed.slices[hit.slice].span for hit in shown]
    front = found.front + _steering(scope, found, shown)
    return Reply(front, scope.titled("\n\n".join(blocks), spans))


def _goes_on(scope: Scope, before: Hit, hit: Hit) -> bool:
    """Whether its label would only repeat the last one. One document's labels number the slices."""
    follows = (hit.document, hit.slice) == (before.document, before.slice + 1)
    is_inside = scope.views[hit.document].indexed.slices[hit.slice].part > 1
    return follows and is_inside and not isinstance(scope, View)


def _block(scope: Scope, hit: Hit, goes_on: bool) -> str:
    view = scope.views[hit.document]
    span = view.indexed.slices[hit.slice].span
    lines = [_label(scope, hit), piece(view.document, span), *_rows_cut(view.document, span)]
    return "\n".join(lines[1:] if goes_on else lines)


def _label(scope: Scope, hit: Hit) -> str:
    if isinstance(scope, View):
        return slice_passage(scope, hit.slice).label
    view = scope.views[hit.document]
    span, section, _, _, term = view.indexed.slices[hit.slice]
    return f"--- {view.citation(span, section, term)} ---"


def _rows_cut(document: Document, span: Span) -> list[str]:
    """A line for each table that goes on before or after the span."""
    ends = (document.regions.at(Role.TABLE, at) for at in (span.start, span.end - 1))
    notes = []
    for table in dict.fromkeys(filter(None, ends)):
        start, end = max(table.start, span.start), min(table.end, span.end - 1)
        first, last, total = (
            max(1, document.text.count("\n", table.start, at) - document.format.is_markdown)
            for at in (start, end, table.end - 1)
        )
        if (first, last) != (1, total):
            notes.append(f"[table cut: rows {first}-{last} of {total} are shown]")
    return notes


def _steering(scope: Scope, found: Hits, shown: Sequence[Hit]) -> Front:
    front = Front(matched_slices=[hit.slice for hit in shown] if isinstance(scope, View) else None)
    if (rank := found.skip + len(shown)) < len(found.ranked):
        more = say("weaker hits ({}): {}", len(found.ranked) - rank, found.again.but(offset=rank))
        front += Front(next_offset=rank, hint=more)
    view, best = scope.views[shown[0].document], shown[0].slice
    if around := [each for each in (best - 1, best + 1) if 0 <= each < len(view.indexed.slices)]:
        front += Front(hint=say("context of the best hit: {}", view.fetch(slices=around)))
    return front


def _start_of(scope: Scope, found: Hits, best: Hit, room: int) -> Reply:
    """Not even one hit fits whole."""
    view = scope.views[best.document]
    passage, again = slice_passage(view, best.slice), view.fetch(slices=[best.slice])
    if view is scope:
        front = found.front + Front(matched_slices=[best.slice])
        return write_passages(view, Passages([passage], again, 0, front), room)
    label = _label(scope, best)
    end = fit(view.document, passage.span, max(10, room - fenced_tokens(label)))
    cut = Front(
        truncated=say("only the start of the best hit fits"), hint=say("read it: {}", again)
    )
    return Reply(
        found.front + cut, f"{label}\n{piece(view.document, Span(passage.span.start, end))}"
    )
