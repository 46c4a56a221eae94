"""A page's lines become paragraphs, code blocks and tables."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from parkour_mcp.convert.pdf.lines import LEADER, MARKER, opens_with_bullet
from parkour_mcp.convert.pdf.model import BREAK, LARGER, Block, BlockType, Line, PdfPage, Style
from parkour_mcp.convert.pdf.order import (
    in_reading_order,
    in_tagged_order,
    is_mostly_tagged,
    untangle_columns,
    with_tables,
)
from parkour_mcp.convert.pdf.tables import find_tables

SENTENCE_ENDS = (".", "!", "?", ":", "。", "！", "？", ".”", '."', ".)")
_SECTION = re.compile(r"\d{1,2}(?:\.\d{1,2})+\.?")
_WIDEST_PITCH = 1.9  # of a paragraph that is set more loosely than the body, in font sizes
_MOST_WALLS = 100


class Body(NamedTuple):
    """How the running text is set."""

    style: Style
    pitch: float
    """From baseline to baseline, in font sizes."""
    width: float
    """Of a full line."""


def measure_body(pages: Sequence[PdfPage]) -> Body:
    styles: Counter[Style] = Counter()
    pitches: Counter[float] = Counter()
    for page in pages:
        for line in page.lines:
            # Tables, listings and labels may outweigh the prose, but their lines are short.
            is_aside = line.style.mono or _is_boxed(line, page)
            styles[line.style] += len(line.text) ** 2 // (4 if is_aside else 1)
    style = max(styles, key=styles.__getitem__, default=Style(10))
    for page in pages:
        for above, line in pairwise(page.lines):
            pitch = (line.y - above.y) / style.size
            if above.style == line.style == style and 0.9 < pitch < 2.6:
                pitches[round(pitch, 1)] += 3 if line.text[0].islower() else 1
    widths = [line.right - line.left for p in pages for line in p.lines if line.style == style]
    width = sorted(widths)[len(widths) * 3 // 4] if widths else 0
    return Body(style, max(pitches, key=pitches.__getitem__, default=1.2), width)


def _is_boxed(line: Line, page: PdfPage) -> bool:
    walls = page.verticals.within(page.box.left, page.box.right)
    return len(walls) < _MOST_WALLS and sum(wall.start < line.y < wall.end for wall in walls) > 2


def blocks_of(page: PdfPage, body: Body) -> list[Block]:
    if page.failed:
        gap = Line(f"[page {page.number + 1} could not be read as text]", 0, 0, 0, Style(1))
        return [Block(BlockType.PARAGRAPH, page.number, [gap])]
    tables = find_tables(page, is_typewritten=body.style.mono)
    in_tables = {line for table in tables for line in table.lines}
    lines = [line for line in page.lines if line not in in_tables]
    is_tagged = is_mostly_tagged(page.lines)
    lines = in_tagged_order(lines) if is_tagged else untangle_columns(lines, page.horizontals)
    blocks = _paragraphs(_rejoined(lines), page.number, body)
    blocks = with_tables(blocks, tables, in_tagged_order(page.lines) if is_tagged else page.lines)
    if not is_tagged:
        blocks = in_reading_order(blocks)
    sideways = (line for line in page.sideways if line not in in_tables)
    blocks += (Block(BlockType.PARAGRAPH, page.number, [line]) for line in sideways)
    if page.pictured:
        blocks.append(Block(BlockType.SCAN, page.number, [Line("", 0, 0, 0, Style(1))]))
    return blocks


def _paragraphs(lines: list[Line], page: int, body: Body) -> list[Block]:
    blocks: list[Block] = []
    for line in lines:
        if blocks and _continues(blocks[-1], line, body):
            blocks[-1].lines.append(line)
        else:
            is_code = line.style.mono and line.style.size < 1.15 * body.style.size
            blocks.append(Block(BlockType.CODE if is_code else BlockType.PARAGRAPH, page, [line]))
    return blocks


def _continues(block: Block, line: Line, body: Body) -> bool:
    last, size = block.lines[-1], line.style.size
    pitch = (line.y - last.y) / size
    if pitch <= 0 or abs(size - last.style.size) > 0.12 * size:
        return False
    if block.kind is BlockType.CODE:
        return line.style.mono and pitch < 3.2 * body.pitch
    is_close = pitch <= 1.17 * max(body.pitch, 1.25)
    if line.tag and last.tag:
        if line.tag is last.tag and is_close and not _opens_item(line, last):
            return True
        # Some files tag each line as a paragraph.
        is_cut = _is_mid_sentence(last, line) and not (line.tag.is_item or last.tag.level)
        if line.tag is not last.tag and not is_cut:
            return False
    if pitch < _WIDEST_PITCH and _hangs_under(last, line):
        return True
    if not (is_close or (pitch < _WIDEST_PITCH and _runs_on(last, line))):
        return False
    if not line.overlaps(last) or line.tabbed or last.tabbed:
        return False
    if last.text.endswith(BREAK):
        return True
    if LEADER in last.text or _opens_item(line, last):
        return False
    if line.style.mono and last.text.endswith(SENTENCE_ENDS):
        return False
    return not _changes_weight(last, line) and not _ends_paragraph(block, line, body)


def _is_mid_sentence(last: Line, line: Line) -> bool:
    return line.text[0].islower() and last.text[-1] not in ".!?:" and len(last.text) > 30


def _runs_on(last: Line, line: Line) -> bool:
    is_flush = len(last.text) > 50 and last.text[-1].isalpha() and abs(line.right - last.right) < 1
    is_cut = last.text.endswith(BREAK) or _is_mid_sentence(last, line)
    return is_cut or (is_flush and not line.opens_bold)


def _hangs_under(last: Line, line: Line) -> bool:
    """Whether it is the second line of a numbered heading."""
    if (
        len(last.words) < 2
        or line.style != last.style
        or not _SECTION.fullmatch(last.words[0].text)
    ):
        return False
    return abs(line.left - last.words[1].left) < 1 and not last.text[-1].isdigit()


def _opens_item(line: Line, last: Line) -> bool:
    first = line.text.partition(" ")[0]
    if opens_with_bullet(first):
        return True
    return bool(MARKER.fullmatch(first)) and (
        last.text.endswith((*SENTENCE_ENDS, ";"))
        or line.left < last.left - 2
        or bool(MARKER.fullmatch(last.text.partition(" ")[0]))
    )


def _changes_weight(last: Line, line: Line) -> bool:
    """Into or out of a heading. One that is run in stays with its paragraph."""
    if line.text[0].islower():
        return False
    if last.style.bold and not last.mixed:
        return not line.opens_bold
    opens = line.opens_bold and last.text.endswith(SENTENCE_ENDS)
    return opens or (line.style.bold and not line.mixed and not last.mixed)


def _ends_paragraph(block: Block, line: Line, body: Body) -> bool:
    """By an indent or its end, or by a line that had room for the next word."""
    last, size = block.lines[-1], line.style.size
    if line.text[0].islower() and not last.text.endswith(SENTENCE_ENDS):
        return False
    if line.style == last.style and size > LARGER * body.style.size and len(block.lines) == 1:
        return False  # a heading is broken where its sense is
    if abs(line.left + line.right - last.left - last.right) < 2 < abs(line.left - last.left):
        return last.text.endswith(SENTENCE_ENDS[:3])  # centred
    shift = line.left - last.left
    if len(block.lines) > 1 and abs(shift) > 0.6 * size:
        return True
    right = max(each.right for each in (line, *block.lines[-4:]))
    if len(block.lines) == 1 and last.style == body.style:
        right = max(right, last.left + 0.6 * body.width)
    word = min(len(line.text.partition(" ")[0]), 20) * (line.right - line.left) / len(line.text)
    return right - last.right > 1.3 * word + size


def _rejoined(lines: list[Line]) -> list[Line]:
    """Outside a table a wide gap is only a space."""
    joined = lines[:1]
    for line in lines[1:]:
        last = joined[-1]
        is_run_in = last.tag and line.tag and last.tag.level > line.tag.level
        if abs(line.y - last.y) > 0.3 * line.style.size or line.right < last.left or is_run_in:
            joined.append(line)
            continue
        joined[-1] = replace(
            last,
            text=f"{last.text} {line.text}",
            left=min(last.left, line.left),
            right=max(last.right, line.right),
            style=max(last, line, key=lambda each: len(each.text)).style._replace(mono=False),
            mixed=last.mixed or line.mixed or last.style.bold != line.style.bold,
            words=[*last.words, *line.words],
            tabbed=last.tabbed or line.left - last.right > 3 * line.style.size,
        )
    return joined
