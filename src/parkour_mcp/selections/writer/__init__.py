"""The one writer: what a selection found becomes a Reply that keeps the budget."""

from __future__ import annotations

from parkour_mcp.envelope import Reply
from parkour_mcp.envelope.render import render
from parkour_mcp.envelope.tokens import tokens
from parkour_mcp.selections.found import Found, Hits, Listing, Matches, Passages, Quotation
from parkour_mcp.selections.view import Scope, View
from parkour_mcp.selections.writer.hits import write_hits
from parkour_mcp.selections.writer.matches import write_matches
from parkour_mcp.selections.writer.passages import write_passages
from parkour_mcp.selections.writer.quotation import write_quotation

_LEAST_ROOM = 20  # an answer always moves forward, even if its frontmatter fills the budget
_TOKENS_A_LINE = 25


def write(scope: Scope, found: Found) -> Reply:
    """Writes with less and less room until the whole answer fits."""
    if isinstance(found, Listing) and not found.is_advice:  # its windows bound it
        body = scope.titled("\n".join(found.lines), found.shown)
        return Reply(scope.front + found.front, _with_footer(body, scope))
    room = scope.budget - tokens(render(Reply(scope.front, scope.footer or "."))) - 10
    while True:
        part = _write(scope, found, max(room, _LEAST_ROOM))
        # How to go on in this document comes before the document's hints to others.
        front = part.front.only("hint") + scope.front + part.front
        reply = Reply(front, _with_footer(part.body, scope))
        excess = tokens(render(reply)) - scope.budget
        if excess <= 0 or room <= _LEAST_ROOM:
            return reply
        room -= max(excess, room // 20)


def _write(scope: Scope, found: Found, room: int) -> Reply:
    match found:
        case Passages():
            assert isinstance(scope, View)
            return write_passages(scope, found, room)
        case Hits():
            return write_hits(scope, found, room)
        case Matches():
            return write_matches(scope, found, room)
        case Quotation():
            return write_quotation(scope, found, room)
        case Listing():
            lines = found.lines[: max(2, room // _TOKENS_A_LINE)]
            return Reply(found.front, scope.titled("\n".join(lines)))


def _with_footer(body: str, scope: Scope) -> str:
    return "\n\n".join(filter(None, (body.rstrip(), scope.footer))) if scope.footer else body
