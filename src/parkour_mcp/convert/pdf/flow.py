"""Paragraphs that go on in the next column or on the next page."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from parkour_mcp.convert.pdf.model import CAPTION, Block, BlockType
from parkour_mcp.convert.pdf.paragraphs import SENTENCE_ENDS, Body

_MOST_ASIDES = 80


def with_continuations(blocks: Sequence[Block], body: Body) -> Iterator[tuple[Block, bool]]:
    """Each block, and whether it ends a paragraph that a column or a page has cut.

    Footnotes and figures make way for that paragraph, but stay on their own pages.
    """
    at, continued = 0, False
    deferred: list[Block] = []
    while at < len(blocks):
        block, rest = blocks[at], _rest_of(blocks, at, body)
        between = blocks[at + 1 : rest] if rest else []
        earlier = [each for each in (*deferred, *between) if rest and each.page < blocks[rest].page]
        if earlier and continued:
            rest, between, earlier = None, [], []
        yield from ((each, False) for each in earlier)
        yield block, continued
        deferred = [each for each in (*deferred, *between) if each not in earlier]
        if not rest:
            yield from ((each, False) for each in deferred)
            deferred = []
        at, continued = rest or at + 1, bool(rest)


def _rest_of(blocks: Sequence[Block], at: int, body: Body) -> int | None:
    block = blocks[at]
    last = block.lines[-1]
    full = last.right - last.left > 8 * last.style.size
    if not (full and _is_running_text(block, body)) or last.text.endswith(SENTENCE_ENDS):
        return None
    for index in range(at + 1, min(at + _MOST_ASIDES, len(blocks))):
        after = blocks[index]
        if after.level or after.marks or after.page > block.page + 1:
            return None
        if _is_running_text(after, body):
            return index if _goes_on(block, after) else None
        is_listing = after.kind is BlockType.CODE and after.style.size > 0.93 * body.style.size
        if is_listing or after.kind is BlockType.SCAN:
            return None
    return None


def _goes_on(block: Block, after: Block) -> bool:
    last, first = block.lines[-1], after.lines[0]
    if after.page == block.page and first.y >= last.y:
        return False
    is_flush = len(block.lines) > 1 and abs(last.right - block.lines[-2].right) < 1
    return first.text[0].islower() or (
        is_flush and first.text[0].isalpha() and not first.opens_bold
    )


def _is_running_text(block: Block, body: Body) -> bool:
    return (
        block.kind is BlockType.PARAGRAPH
        and not block.level
        and abs(block.style.size - body.style.size) < 0.05 * body.style.size
        and not CAPTION.match(block.lines[0].text)
    )
