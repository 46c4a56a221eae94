"""Blocks become Markdown, with the offset of each heading, page and region."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from parkour_mcp.convert.pdf.flow import with_continuations
from parkour_mcp.convert.pdf.hyphens import Joiner
from parkour_mcp.convert.pdf.lines import MARKER, character_width, opens_with_bullet
from parkour_mcp.convert.pdf.links import with_links
from parkour_mcp.convert.pdf.model import BREAK, Block, BlockType, Line, PdfPage, Tag
from parkour_mcp.convert.pdf.paragraphs import Body
from parkour_mcp.convert.pdf.rect import Rect
from parkour_mcp.document import Heading, Region, Role, code_block, table
from parkour_mcp.document.scans import SCAN

_IN_DOUBT = (
    "[The rows and columns of the table {} are in doubt. "
    'To see it, ask for section="page={}" with picture=true.]'
)
_NUMBERED = re.compile(rf"(?:{MARKER.pattern}|\d+(?:\.\d+)+\.?|o) ")
_Written = tuple[str, list[Region]]
"""A block's text, and the regions in it."""


class PdfWriter:
    def __init__(self, blocks: Sequence[Block], body: Body, pages: Sequence[PdfPage]) -> None:
        self._pages = pages
        self._order = list(with_continuations(blocks, body))
        self._joiner = Joiner(line.text for block in blocks for line in block.lines)
        self._items: set[Tag | None] = set()
        self.headings: list[Heading] = []
        self.pages: list[int] = []
        self.regions: list[Region] = []

    def joined(self, lines: Sequence[Line]) -> str:
        return self._joiner.join(line.text for line in lines)

    def write(self, title: Block | None) -> str:
        written: list[str] = []
        length = 0
        for (block, _), following in zip(self._order, [*self._order[1:], None], strict=False):
            self.pages += [length] * (block.page + 1 - len(self.pages))
            self.headings += [Heading(mark.title, mark.level, length) for mark in block.marks]
            if block.level or block is title:
                self.headings.append(Heading(self.joined(block.lines), block.level, length))
                text = f"{'#' * min(block.level + 1, 6)} {self.headings[-1].title}"
            else:
                text, regions = self._written(block)
                self.regions += _moved(regions, length)
            if following and following[1]:
                self._items.add(following[0].lines[0].tag)
                text = self._joiner.ending(text, following[0].lines[0].text)
            elif following or block.kind is BlockType.SCAN:  # a scan needs an offset of its own
                text += "\n\n"
            written.append(text)
            length += len(text)
        return "".join(written)

    def _written(self, block: Block) -> _Written:
        page = self._pages[block.page]
        match block.kind:
            case BlockType.TABLE:
                return self._table(block)
            case BlockType.SCAN:
                return _whole(Role.LEFT_OUT, "", SCAN, page.target())
            case BlockType.ANNOTATION:
                return _whole(Role.NOTE, f"> {block.text}")
            case BlockType.CODE:
                return _whole(Role.CODE, code_block(_code(block)))
        plain = self.joined(block.lines)
        text, links = with_links(plain, block.lines)
        if block.kind is BlockType.FIGURE:
            figure = Region(Role.FIGURE, 0, len(text), plain, page.target(block.frame))
            return text, [figure, *links]
        listed = self._as_item(text, block.lines[0])
        return listed, list(_moved(links, len(listed) - len(text)))

    def _as_item(self, text: str, first: Line) -> str:
        """A browser draws its bullets as shapes, so that only the tags tell of them."""
        is_item = first.tag and first.tag.is_item and first.tag not in self._items
        self._items.add(first.tag)
        if opens_with_bullet(text):
            return f"- {text[1:].lstrip()}"
        return f"- {text}" if is_item and not _NUMBERED.match(first.text) else text

    def _table(self, block: Block) -> _Written:
        cells = [[with_links(self.joined(cell), cell) for cell in row] for row in block.rows]
        text = table([[written for written, _ in row] for row in cells])
        label = self.joined(block.caption.lines) if block.caption else ""
        parts = (block, block.caption or block)
        target = self._pages[block.page].target(Rect.around(part.box for part in parts))
        regions = [Region(Role.TABLE, 0, len(text), label, target), *_links_of(cells, text)]
        if not block.in_doubt:
            return text, regions
        # The remark stands between the table and its caption, so that it is read with them.
        if block.caption and block.caption.box.top > block.box.top:
            return f"{text}\n\n{_IN_DOUBT.format('above', block.page + 1)}", regions
        remark = _IN_DOUBT.format("below", block.page + 1) + "\n\n"
        return remark + text, list(_moved(regions, len(remark)))


def _whole(role: Role, text: str, label: str = "", target: str = "") -> _Written:
    return text, [Region(role, 0, len(text), label, target)]


def _moved(regions: Sequence[Region], by: int) -> Iterator[Region]:
    return (region._replace(start=region.start + by, end=region.end + by) for region in regions)


def _links_of(cells: list[list[_Written]], text: str) -> Iterator[Region]:
    at = 0
    for written, links in (cell for row in cells for cell in row):
        if links and (start := text.find(written, at)) >= 0:
            at = start + len(written)
            yield from _moved(links, start)


def _code(block: Block) -> str:
    lines = block.lines
    margin = min(line.left for line in lines)
    width = character_width(max(lines, key=lambda line: len(line.text)))
    steps = [below.y - above.y for above, below in pairwise(lines)]
    pitch = min(steps, default=0)
    return "".join(
        "\n" * (2 if step > 1.4 * pitch else 1)
        + " " * round(min(80, (line.left - margin) / width))
        + line.text.replace(BREAK, "-")
        for line, step in zip(lines, [0, *steps], strict=True)
    )
