"""Spans of the text within a budget, and the offset at which a cut answer continues."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

from parkour_mcp.document import Role, Section, Span
from parkour_mcp.document.cutting import fit, piece
from parkour_mcp.envelope import Front, Reply, say
from parkour_mcp.envelope.tokens import fenced_tokens, tokens
from parkour_mcp.errors import BadInput
from parkour_mcp.selections.found import Passage, Passages
from parkour_mcp.selections.view import View, entry

_LEFT_LISTED = 30
_LEFT_COUNTED = 300
_LEFT_SHARE = 10  # the list of what is left gets one such part of the room
_LEAST_PASSAGE = 40  # tokens; with less room, a further passage waits for the next answer
_DEEPEST = 20


def write_passages(view: View, found: Passages, room: int) -> Reply:
    rest = _from_offset(found)
    blocks, shown, cut = _fill(view, rest, room)
    if cut is None:
        spare = room - sum(map(fenced_tokens, blocks))
        body = view.titled(_join(blocks, _trimmed(found.footer, spare)), shown)
        return Reply(found.front + _picture_offer(view, shown), body)
    # A cut answer gives up a little of its room to list what is left.
    left = _trimmed(_left(view, cut, rest), room // _LEFT_SHARE)
    if left:
        blocks, shown, cut = _fill(view, rest, room - fenced_tokens("\n".join(left)))
        assert cut is not None
        left = _trimmed(_left(view, cut, rest), room // _LEFT_SHARE)
    size = sum(map(tokens, blocks))
    truncation = Front(
        truncated=say("showing ~{} of ~{} tokens", size, max(size, _size(view, found.passages))),
        next_offset=cut,
        hint=say("continue with {}", found.again.but(offset=cut)),
    )
    front = truncation.only("hint") + found.front + truncation + _picture_offer(view, shown)
    return Reply(front, view.titled(_join(blocks, left), shown))


def _picture_offer(view: View, shown: Sequence[Span]) -> Front:
    regions = view.document.regions
    figures = (figure for span in shown for figure in regions.of(Role.FIGURE, span))
    first = next((figure for figure in figures if figure.target), None)
    if first is None or not view.offers_pictures:
        return Front()
    name = say("figure={}", regions.count(Role.FIGURE, before=first.start) + 1)
    return Front(see_also=say("to see a figure: {}", view.fetch(section=name, picture=True)))


def _from_offset(found: Passages) -> list[Passage]:
    offset, passages = found.offset, list(found.passages)
    if not offset:
        return passages
    ahead = [each for each in passages if each.span.end > offset]
    if not ahead:
        cause = say(
            "offset {} is past the end, which is at {}", offset, found.passages[-1].span.end
        )
        raise BadInput(cause, say("start from the top: {}", found.again))
    (start, end), label = first = min(ahead)
    return [Passage(Span(max(start, offset), end), label), *passages[passages.index(first) + 1 :]]


def _fill(view: View, rest: list[Passage], room: int) -> tuple[list[str], list[Span], int | None]:
    blocks: list[str] = []
    shown: list[Span] = []
    for span, label in rest:
        room -= fenced_tokens(label) + 3
        if blocks and room < _LEAST_PASSAGE:
            return blocks, shown, span.start
        end = fit(view.document, span, max(room, 10))
        if span.start < view.document.summary_end < end < span.end:
            end = view.document.summary_end
        text = piece(view.document, Span(span.start, end))
        blocks.append(f"{label}\n{text}" if label else text)
        shown.append(Span(span.start, end))
        if end < span.end:
            return blocks, shown, end
        room -= fenced_tokens(text)
    return blocks, shown, None


def _size(view: View, passages: Sequence[Passage]) -> int:
    return sum(view.document.ruler.tokens_in(span) for span, _ in passages)


def _left(view: View, start: int, rest: list[Passage]) -> list[str]:
    """The sections still to come, as deep as fits in a short list."""
    if view.document.referred_to and len(rest) > 1:  # what lies between schemas does not come
        return []
    end = rest[-1].span.end

    def down_to(depth: int) -> list[Section]:
        return list(islice(view.document.sections_in(Span(start, end), depth), _LEFT_COUNTED))

    top = next((depth for depth in range(_DEEPEST) if down_to(depth)), None)
    if top is None:
        return []
    listed = down_to(top)
    for depth in range(top + 1, top + 4):
        if len(deeper := down_to(depth)) > _LEFT_LISTED:
            break
        listed = deeper
    return ["--- sections left ---", *(entry(each, each.depth - top) for each in listed)]


def _trimmed(lines: Sequence[str], room: int) -> list[str]:
    """A heading line and as many entries as fit; nothing if none does."""
    for count, line in enumerate(lines):
        room -= tokens(line) + 2
        if room < 6 or count > 3 * _LEFT_LISTED:
            more = "many" if len(lines) > _LEFT_COUNTED else len(lines) - count
            return [*lines[:count], f"- … and {more} more"] if count > 1 else []
    return list(lines)


def _join(blocks: list[str], footer: list[str]) -> str:
    return "\n\n".join([*blocks, "\n".join(footer)] if footer else blocks)
