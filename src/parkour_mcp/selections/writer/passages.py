"""Spans of the text within a budget, and the offset at which a cut answer continues."""

from __future__ import annotations

from collections.abc import Sequence

from parkour_mcp.document import Span
from parkour_mcp.document.cutting import fit, piece
from parkour_mcp.envelope import Front, Reply, say
from parkour_mcp.envelope.tokens import fenced_tokens, tokens
from parkour_mcp.errors import BadInput
from parkour_mcp.selections.found import Passage, Passages
from parkour_mcp.selections.view import View, entry

_LEFT_LISTED = 30


def write_passages(view: View, found: Passages, room: int) -> Reply:
    rest = _from_offset(found)
    blocks, shown, cut = _fill(view, rest, room)
    if cut is None:
        spare = room - sum(map(fenced_tokens, blocks))
        return Reply(found.front, view.titled(_join(blocks, _trimmed(found.footer, spare)), shown))
    # A cut answer gives up a little of its room to list what is left.
    left = _trimmed(_left(view, cut, rest[-1].span.end), room // 10)
    if left:
        blocks, shown, cut = _fill(view, rest, room - fenced_tokens("\n".join(left)))
        assert cut is not None
        left = _trimmed(_left(view, cut, rest[-1].span.end), room // 10)
    size = sum(map(tokens, blocks))
    truncation = Front(
        truncated=say("showing ~{} of ~{} tokens", size, max(size, _size(view, found.passages))),
        next_offset=cut,
        hint=say("continue with {}", found.again.but(offset=cut)),
    )
    front = truncation.only("hint") + found.front + truncation
    return Reply(front, view.titled(_join(blocks, left), shown))


def _from_offset(found: Passages) -> list[Passage]:
    offset = found.offset
    rest = [
        Passage(Span(max(span.start, offset), span.end), label)
        for span, label in found.passages
        if span.end > offset or not offset
    ]
    if not rest:
        cause = say(
            "offset {} is past the end, which is at {}", offset, found.passages[-1].span.end
        )
        raise BadInput(cause, say("start from the top: {}", found.again))
    return rest


def _fill(view: View, rest: list[Passage], room: int) -> tuple[list[str], list[Span], int | None]:
    blocks: list[str] = []
    shown: list[Span] = []
    for span, label in rest:
        room -= fenced_tokens(label) + 3
        if blocks and room < 40:
            return blocks, shown, span.start
        end = fit(view.document, span, max(room, 10))
        text = piece(view.document, Span(span.start, end))
        blocks.append(f"{label}\n{text}" if label else text)
        shown.append(Span(span.start, end))
        if end < span.end:
            return blocks, shown, end
        room -= fenced_tokens(text)
    return blocks, shown, None


def _size(view: View, passages: Sequence[Passage]) -> int:
    text = view.document.text
    if passages[0].span == (0, len(text)):
        return view.document.tokens
    return sum(tokens(text[start:end]) for (start, end), _ in passages)


def _left(view: View, start: int, end: int) -> list[str]:
    """The sections still to come, as deep as fits in a short list."""
    left = [each for each in view.document.sections if start <= each.own.start < end]
    if not left:
        return []
    top = deepest = min(section.depth for section in left)
    while deepest < top + 3 and sum(s.depth <= deepest + 1 for s in left) <= _LEFT_LISTED:
        deepest += 1
    listed = [section for section in left if section.depth <= deepest]
    return ["--- sections left ---", *(entry(each, each.depth - top) for each in listed)]


def _trimmed(lines: Sequence[str], room: int) -> list[str]:
    """A heading line and as many entries as fit; nothing if none does."""
    for count, line in enumerate(lines):
        room -= tokens(line) + 2
        if room < 6 or count > 3 * _LEFT_LISTED:
            return [*lines[:count], f"- … and {len(lines) - count} more"] if count > 1 else []
    return list(lines)


def _join(blocks: list[str], footer: list[str]) -> str:
    return "\n\n".join([*blocks, "\n".join(footer)] if footer else blocks)
