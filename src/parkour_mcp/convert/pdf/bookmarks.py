"""Finding the place in the text that each bookmark names."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, zip_longest
from typing import NamedTuple

from parkour_mcp.convert.pdf.lines import LEADER
from parkour_mcp.convert.pdf.model import Block, BlockType, Bookmark
from parkour_mcp.document import Heading
from parkour_mcp.document.titles import folded

_LABEL = re.compile(
    r"(?:(?:chapter|appendix|part|section|annex) +\w{1,4}\b[.:]?"
    r"|(?:\d{1,3}|[A-Z]|[IVX]{1,5})(?:\.\d{1,3})*[.):]?) +",
    re.IGNORECASE,
)
_MECHANICAL = re.compile(
    r"(?:page|slide|scan|img|image)?[ _]*\d+|.*\.(?:pdf|docx?|tiff?)|_.*", re.I
)
_MOST_LINES = 4
_MOST_SEARCHED = 3_000_000  # lines compared, over all bookmarks


class _Match(NamedTuple):
    block: Block
    first: int
    end: int


def useful(bookmarks: Sequence[Bookmark]) -> list[Bookmark]:
    """Those that scanners and file mergers make are no outline."""
    named = [mark for mark in bookmarks if not _MECHANICAL.fullmatch(mark.title)]
    return list(bookmarks) if len(named) > max(1, len(bookmarks) / 2) else []


def _spellings(text: str) -> set[str]:
    label = _LABEL.match(text)
    return {folded(text), folded(text[label.end() :]) if label else ""} - {""}


def place_bookmarks(pages: list[list[Block]], bookmarks: Sequence[Bookmark]) -> None:
    """A printed title becomes a heading. Any other marks the block that it points at."""
    previous, allowance = 0, _MOST_SEARCHED
    keys: dict[str, set[str]] = {}
    for mark in bookmarks:
        if mark.page is not None and mark.page >= len(pages):
            continue
        # Some point at the foot of the page before, and some at no page at all.
        span = range(previous, len(pages)) if mark.page is None else (mark.page, mark.page + 1)
        for blocks in (pages[number] for number in span if number < len(pages) and allowance > 0):
            allowance -= sum(len(block.lines) for block in blocks) + 1
            if found := _best(list(_matches(blocks, mark, keys)), mark):
                _promote(blocks, found, mark.level)
                previous = found.block.page
                break
        else:
            if mark.page is not None and (block := _pointed_at(pages, mark, mark.page)):
                block.marks.append(mark)


def sharing_text(headings: Sequence[Heading], length: int) -> list[Heading]:
    """Of bookmarks that lead to one place, all but the last would otherwise be empty."""
    starts = sorted({heading.start for heading in headings})
    ends = dict(pairwise([*starts, length]))
    return [
        heading._replace(end=ends[heading.start])
        if following and following.start == heading.start and following.level <= heading.level
        else heading
        for heading, following in zip_longest(headings, headings[1:])
    ]


def _matches(blocks: list[Block], mark: Bookmark, keys: dict[str, set[str]]) -> Iterator[_Match]:
    wanted = _spellings(mark.title)
    for block in blocks:
        if block.level or block.kind in (BlockType.TABLE, BlockType.SCAN):
            continue
        for first, line in enumerate(block.lines):
            if line.text not in keys:
                keys[line.text] = set() if LEADER in line.text else _spellings(line.text)
            so_far = keys[line.text]
            for end in range(first + 1, min(first + _MOST_LINES, len(block.lines)) + 1):
                if end > first + 1:
                    so_far = {key + folded(block.lines[end - 1].text) for key in so_far}
                if so_far & wanted:
                    yield _Match(block, first, end)
                if so_far & wanted or not any(w.startswith(k) for w in wanted for k in so_far):
                    break


def _best(matches: list[_Match], mark: Bookmark) -> _Match | None:
    def doubt(match: _Match) -> tuple[bool, float]:
        line = match.block.lines[match.first]
        if mark.y is None or match.block.page != mark.page:
            return False, -line.style.size - line.style.bold
        return line.y < mark.y - 2 * line.style.size, abs(line.y - mark.y)

    # On another page than the one named, only a bold line on its own will do.
    if mark.page is not None:
        matches = [m for m in matches if m.block.page == mark.page or _is_whole(m)]
    return min(matches, key=doubt, default=None)


def _is_whole(match: _Match) -> bool:
    return match.end - match.first == len(match.block.lines) and match.block.style.bold


def _promote(blocks: list[Block], match: _Match, level: int) -> None:
    block, first, end = match
    parts = (
        replace(block, lines=block.lines[:first], marks=[]),
        Block(BlockType.PARAGRAPH, block.page, block.lines[first:end], level=level),
        replace(block, lines=block.lines[end:], marks=[]),
    )
    kept = [part for part in parts if part.lines]
    kept[0].marks = block.marks
    at = blocks.index(block)
    blocks[at : at + 1] = kept


def _pointed_at(pages: list[list[Block]], mark: Bookmark, page: int) -> Block | None:
    x, y = mark.x, mark.y
    below = [b for b in pages[page] if y is None or b.lines[-1].y >= y - 2]
    in_column = (b for b in below if x is None or max(line.right for line in b.lines) > x)
    later = (blocks[0] for blocks in pages[page + 1 :] if blocks)
    return next(in_column, None) or next(iter(below), None) or next(later, None)
