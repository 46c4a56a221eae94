"""Captions, and the figures and tables that they name."""

from __future__ import annotations

import re
from collections.abc import Sequence

from parkour_mcp.convert.pdf.lines import LEADER
from parkour_mcp.convert.pdf.model import Block, BlockType, PdfPage
from parkour_mcp.convert.pdf.rect import Rect

# `Figure 2: Tides` and `Figure 2 Tides` are captions, and `Figure 2 shows tides` is a sentence.
_NAMED = re.compile(
    r"(?P<name>(?i:(?P<table>table|tab\.)|fig(?:ure|\.))"
    r" ?(?:[A-Z]{0,2}[.-]?\d+(?:[.-]\d+)*[a-z]?|[IVX]+))"
    r"(?:$| ?[:.|–—-](?!\d)| [^a-z(])"
)
_MOST_CAPTIONS = 30  # on a page; more are a list of figures
_REACH = 70  # points between a caption and what it names
_MARGIN = 0.08  # of the page's height, where a rule belongs to the running head
_LEAST_SIDE = 15
_PROSE = 100  # characters; a label in a figure has fewer


def attach_captions(blocks: Sequence[Sequence[Block]], pages: Sequence[PdfPage]) -> None:
    for own, page in zip(blocks, pages, strict=True):
        _attach(own, page)
    _drop_namesakes([block for own in blocks for block in own])


def _attach(blocks: Sequence[Block], page: PdfPage) -> None:
    """A table takes the caption next to it. Any other caption stands for what it names."""
    paragraphs = (b for b in blocks if b.kind is BlockType.PARAGRAPH and LEADER not in b.text)
    captions = {block: named for block in paragraphs if (named := _NAMED.match(block.text))}
    if not 0 < len(captions) <= _MOST_CAPTIONS:
        return
    tables = [block for block in blocks if block.kind is BlockType.TABLE]
    naming = [caption for caption, named in captions.items() if named["table"]]
    pairs = [(caption, table) for caption in naming for table in tables]
    for caption, table in sorted(pairs, key=lambda pair: _distance(pair[0].box, pair[1].box)):
        if caption in captions and not table.caption and _distance(caption.box, table.box) < _REACH:
            table.caption, caption.kind = caption, BlockType.CAPTION
            del captions[caption]
    placed = [block.box for block in blocks if block.caption or block.kind is BlockType.CAPTION]
    prose = [block.box for block in blocks if block not in captions and _is_prose(block)]
    for caption in captions:
        caption.kind = BlockType.FIGURE
        walls = placed + _outside_figure(prose, caption.box, page)
        # Another caption keeps the space over it for its own figure.
        for other in (each.box for each in captions if each is not caption):
            is_beside = other.cut_to(caption.box).width < 0
            top = _room(other, walls, page.box, upward=True).top if is_beside else other.top
            walls.append(other._replace(top=top))
        caption.frame = _figure(caption.box, walls, [block.box for block in blocks], page)


def _drop_namesakes(blocks: Sequence[Block]) -> None:
    """A sentence that ends in `Table 4.` may have left that at the top of a column."""
    captions = [b for b in blocks if b.kind in (BlockType.CAPTION, BlockType.FIGURE)]
    names = {
        block: named["name"].lower() for block in captions if (named := _NAMED.match(block.text))
    }
    shown = {
        name for block, name in names.items() if block.frame or block.kind is BlockType.CAPTION
    }
    for block, name in names.items():
        if block.kind is BlockType.FIGURE and not block.frame and name in shown:
            block.kind = BlockType.PARAGRAPH


def _is_prose(block: Block) -> bool:
    return block.kind is BlockType.PARAGRAPH and len(block.text) > _PROSE


def _outside_figure(prose: list[Rect], caption: Rect, page: PdfPage) -> list[Rect]:
    """A diagram may have long labels, on a ground that lies next to its caption."""
    near = [s for s in page.shapes if not s.meets(caption) and _distance(caption, s) < _LEAST_SIDE]
    return [box for box in prose if not any(shape.holds(box) for shape in near)]


def _distance(caption: Rect, other: Rect) -> float:
    common = caption.cut_to(other)
    return max(-common.height, 0) + 3 * max(-common.width, 0)


def _figure(caption: Rect, walls: list[Rect], texts: list[Rect], page: PdfPage) -> Rect | None:
    """The ink in the free space above the caption or, if that is much nearer, below it."""
    margin = _MARGIN * page.box.height
    inner = page.box._replace(top=page.box.top + margin, bottom=page.box.bottom - margin)
    shapes = [s for s in page.shapes if s.height > 2 or inner.has(*s.middle)]
    found = []
    for upward in (True, False):
        room = _room(caption, walls, page.box, upward).grown(_LEAST_SIDE / 2)
        if ink := [shape for shape in shapes if room.holds(shape)]:
            drawn = Rect.around(ink)
            near = drawn.grown(2 * _LEAST_SIDE)
            whole = Rect.around([drawn, *(t for t in texts if room.holds(t) and t.meets(near))])
            distance = _distance(caption, whole)
            if min(drawn.width, drawn.height) > _LEAST_SIDE and distance < _REACH:
                found.append((distance if upward else 2 * distance + _LEAST_SIDE, whole))
    return Rect.around((caption, min(found)[1])) if found else None


def _room(caption: Rect, walls: list[Rect], page: Rect, upward: bool) -> Rect:
    """As far as the next running text on each side."""
    in_line = [wall for wall in walls if wall.cut_to(caption).width > 0]
    if upward:
        above = (wall.bottom for wall in in_line if wall.top < caption.top)
        room = page._replace(top=max(above, default=page.top), bottom=caption.top)
    else:
        below = (wall.top for wall in in_line if wall.top > caption.top)
        room = page._replace(top=caption.bottom, bottom=min(below, default=page.bottom))
    level = Rect.around((room, caption))
    beside = [wall for wall in walls if wall not in in_line and wall.cut_to(level).height > 0]
    return room._replace(
        left=max((wall.right for wall in beside if wall.left < caption.left), default=page.left),
        right=min((wall.left for wall in beside if wall.left > caption.left), default=page.right),
    )
