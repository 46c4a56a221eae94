"""Blocks become Markdown, with the offset of each heading and page."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from parkour_mcp.convert.pdf.hyphens import Joiner
from parkour_mcp.convert.pdf.lines import BULLET, character_width
from parkour_mcp.convert.pdf.model import BREAK, CAPTION, Block, BlockType, PdfPage
from parkour_mcp.convert.pdf.paragraphs import SENTENCE_ENDS, Body
from parkour_mcp.document import Heading, Region, Role, code_block, table

_MOST_ASIDES = 80
_ROLES = {
    BlockType.CODE: Role.CODE,
    BlockType.TABLE: Role.TABLE,
    BlockType.ANNOTATION: Role.NOTE,
    BlockType.FIGURE_CAPTION: Role.FIGURE,
    BlockType.TABLE_CAPTION: Role.FIGURE,
    BlockType.SCAN: Role.LEFT_OUT,
}


class Writer:
    def __init__(self, blocks: Sequence[Block], body: Body, pages: Sequence[PdfPage]) -> None:
        self._pages = pages
        self._body = body
        self._blocks = blocks
        self.joiner = Joiner(line.text for block in blocks for line in block.lines)
        self.headings: list[Heading] = []
        self.pages: list[int] = []
        self.regions: list[Region] = []

    def write(self, title: Block | None) -> str:
        order = list(self._in_order())
        texts = [self._text(block) for block, _ in order]
        written: list[str] = []
        length = 0
        for index, (block, _) in enumerate(order):
            text = texts[index]
            self.pages += [length] * (block.page + 1 - len(self.pages))
            self.headings += [Heading(mark.title, mark.level, length) for mark in block.marks]
            if block.level or block is title:
                self.headings.append(Heading(text, block.level, length))
                text = f"{'#' * min(block.level + 1, 6)} {text}"
            if role := _ROLES.get(block.kind):
                self.regions.append(Region(role, length, length + len(text), *self._about(block)))
            if index + 1 < len(order) and order[index + 1][1]:
                text = self.joiner.ending(text, texts[index + 1])
            else:
                text += "\n\n"
            written.append(text)
            length += len(text)
        # A scanned page keeps its line breaks, so that it has an offset of its own.
        ends_in_scan = bool(order) and order[-1][0].kind is BlockType.SCAN
        return "".join(written) if ends_in_scan else "".join(written).removesuffix("\n\n")

    def _about(self, block: Block) -> tuple[str, str]:
        """The label and the target of its region."""
        page = self._pages[block.page]
        if block.kind is BlockType.SCAN:
            return "scan", page.target()
        if block.kind is BlockType.TABLE:
            return self._text(block.caption) if block.caption else "", page.target(block.box)
        if block.kind in (BlockType.FIGURE_CAPTION, BlockType.TABLE_CAPTION):
            return self._text(block), page.target()
        return "", ""

    def _in_order(self) -> Iterator[tuple[Block, bool]]:
        """Each block, and whether it ends a paragraph that a column or a page has cut.

        Footnotes and figures make way for that paragraph, but stay on their own pages.
        """
        blocks, at = self._blocks, 0
        continued = False
        deferred: list[Block] = []
        while at < len(blocks):
            block, rest = blocks[at], self._rest_of(at)
            between = blocks[at + 1 : rest] if rest else []
            earlier = [
                each for each in (*deferred, *between) if rest and each.page < blocks[rest].page
            ]
            if earlier and continued:
                rest, between, earlier = None, [], []
            yield from ((each, False) for each in earlier)
            yield block, continued
            deferred = [each for each in (*deferred, *between) if each not in earlier]
            if not rest:
                yield from ((each, False) for each in deferred)
                deferred = []
            at, continued = rest or at + 1, bool(rest)

    def _rest_of(self, at: int) -> int | None:
        block = self._blocks[at]
        last = block.lines[-1]
        full = last.right - last.left > 8 * last.style.size
        if not (full and self._is_running_text(block)) or last.text.endswith(SENTENCE_ENDS):
            return None
        for index in range(at + 1, min(at + _MOST_ASIDES, len(self._blocks))):
            after = self._blocks[index]
            if after.kind is BlockType.SCAN:
                return None
            if after.level or after.marks or after.page > block.page + 1:
                return None
            if self._is_running_text(after):
                first = after.lines[0]
                moved = after.page > block.page or first.y < last.y
                opening = first.text[0]
                goes_on = opening.islower() or (
                    len(block.lines) > 1
                    and not first.opens_bold
                    and (opening.isalpha() and abs(last.right - block.lines[-2].right) < 1)
                )
                return index if moved and goes_on else None
            if after.kind is BlockType.CODE and after.style.size > 0.93 * self._body.style.size:
                return None
        return None

    def _is_running_text(self, block: Block) -> bool:
        size = self._body.style.size
        return (
            block.kind is BlockType.PARAGRAPH
            and not block.level
            and abs(block.style.size - size) < 0.05 * size
            and not CAPTION.match(block.lines[0].text)
        )

    def _text(self, block: Block) -> str:
        if block.kind is BlockType.TABLE:
            return table([[self.joiner.join(c.split("\n")) for c in row] for row in block.rows])
        if block.kind is BlockType.ANNOTATION:
            return f"> {block.text}"
        if block.kind is BlockType.CODE:
            return code_block(_code(block))
        text = self.joiner.join(line.text for line in block.lines)
        if BULLET.match(text) and text[0] not in "–*-" and not block.level:
            return f"- {text[1:].lstrip()}"
        return text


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
