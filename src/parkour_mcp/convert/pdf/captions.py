"""Captions, and the figures and tables that they name."""

from __future__ import annotations

import re
from collections.abc import Sequence

from parkour_mcp.convert.pdf.model import Block, BlockType, Box, PdfPage

# `Figure 2: Tides` and `Figure 2 Tides` are captions, and `Figure 2 shows tides` is a sentence.
_NAMED = re.compile(
    r"(?i:(?P<table>table|tab\.)|fig(?:ure|\.)) ?(?:[A-Z]{0,2}[.-]?\d+(?:[.-]\d+)*[a-z]?|[IVX]+)"
    r"(?:$| ?[:.|–—-](?!\d)| [^a-z(])"
)
_TABLE_REACH = 3  # blocks; a subtitle or a unit may stand between a table and its caption


def attach_captions(blocks: Sequence[Block], page: PdfPage) -> None:
    """A table takes the caption next to it. Any other caption stands for what it names."""
    for index, block in enumerate(blocks):
        named = _NAMED.match(block.text) if block.kind is BlockType.PARAGRAPH else None
        if not named or " … " in block.text:
            continue
        near = blocks[max(0, index - 1) : index + 1 + _TABLE_REACH]
        tables = [each for each in near if each.kind is BlockType.TABLE and not each.caption]
        if named["table"] and tables:
            min(tables, key=lambda table: _distance(table.box, block.box)).caption = block
        else:
            block.kind = BlockType.TABLE_CAPTION if named["table"] else BlockType.FIGURE_CAPTION


def _distance(one: Box, other: Box) -> float:
    return max(one.top - other.bottom, other.top - one.bottom, 0)
