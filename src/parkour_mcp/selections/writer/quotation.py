"""The source's wording in its context, then how the quotation differs from it."""

from __future__ import annotations

from parkour_mcp.document import Document, Span
from parkour_mcp.document.cutting import boundary, fit, piece
from parkour_mcp.envelope import Reply
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.envelope.tokens import fenced_tokens
from parkour_mcp.selections.found import Quotation
from parkour_mcp.selections.view import Scope

_CONTEXT = 350
_MOST_DIFFERENCES = 12
_TOKENS_A_DIFFERENCE = 60


def write_quotation(scope: Scope, found: Quotation, room: int) -> Reply:
    view, span = scope.views[found.document], found.span
    if span is None:
        return Reply(found.front, scope.titled(""))
    document, closing = view.document, _closing(view.document, found, room)
    room = max(1, room - fenced_tokens("\n".join(closing)))
    context = _context(document, span, min(_CONTEXT, room)) if found.link else span
    shown = Span(context.start, fit(document, context, room))
    what = "source" if found.link else "not the quotation: the most similar passage"
    section = document.section_at(span.start)
    if view is not scope:
        what += f": {view.citation(span, section)}"
    elif place := view.place(span, section):
        what += f" ({place})"
    lines = [f"--- {what} ---", piece(document, shown), *closing]
    return Reply(found.front, scope.titled("\n".join(lines), [shown]))


def _closing(document: Document, found: Quotation, room: int) -> list[str]:
    most = min(_MOST_DIFFERENCES, max(1, room // _TOKENS_A_DIFFERENCE))
    lines = [_difference(pair) for pair in found.finding.differences[:most]]
    if lines:
        lines[:0] = ["", "--- differences ---"]
    if left_out := found.finding.left_out:
        words = document.text[left_out.start : left_out.end]
        lines += ["", "--- left out by the quotation ---", one_line(words, max(60, room))]
    return [*lines, "", f"Link: {found.link}"] if found.link else lines


def _difference(pair: tuple[str, str]) -> str:
    ours, theirs = (f'"{one_line(text, 120)}"' if text else "nothing" for text in pair)
    return f"- the quotation has {ours}, the source has {theirs}"


def _context(document: Document, span: Span, reach: int) -> Span:
    text, section = document.text, document.section_at(span.start)
    floor = section.own.start if section else 0
    low, high = span.start - reach, span.end + reach
    start = floor if low <= floor else boundary(document, low, span.start - reach // 3)
    end = len(text) if high >= len(text) else boundary(document, span.end + reach // 3, high)
    return Span(start, end)
