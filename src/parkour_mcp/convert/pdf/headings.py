"""Which paragraphs are headings, judged by how they are set."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from parkour_mcp.convert.pdf.lines import BULLET, LEADER
from parkour_mcp.convert.pdf.model import CAPTION, LARGER, Block, BlockType, Style
from parkour_mcp.convert.pdf.paragraphs import Body

_NUMBER = re.compile(r"(\d{1,2}|[A-Z](?=[. ])|[IVX]{1,5}(?=\.))((?:\.\d{1,3})*)\.? +(?=\w)")
_CUSTOMARY = re.compile(
    r"abstract|introduction|references|bibliography|acknowledge?ments?|conclusions?|summary", re.I
)
_LOOK_AHEAD = 5
_LONGEST = 160
_PAGES_A_HEADING = 10

Look = tuple[int, bool, bool, bool]


def look(block: Block) -> Look:
    """Sorts from the least prominent to the most."""
    style = block.lines[0].style
    return round(style.size * 2), style.bold, block.text.isupper(), not style.italic


def depth(block: Block) -> int:
    """How many parts its number has."""
    number = _NUMBER.match(block.text)
    return number[2].count(".") + 1 if number else 0


def find_title(blocks: Sequence[Block], body: Body) -> Block | None:
    """The largest text on the first page, if that is a cover or no later heading is set like it."""
    opening = [b for b in blocks[:30] if b.page == 0 and _is_label(b, 300, most_lines=4)]
    # A journal's name may be set a little larger than the article's, but it is shorter.
    largest = max((block.style.size for block in opening), default=0)
    rivals = (block for block in opening if block.style.size > 0.92 * largest)
    title = max(rivals, key=lambda block: len(block.text), default=None)
    if title is None or title.style.size < 1.15 * body.style.size:
        return None
    alike = sum(look(b)[:2] == look(title)[:2] for b in blocks if b.kind is BlockType.PARAGRAPH)
    on_cover = blocks[-1].page > 1 and sum(len(b.text) for b in blocks if b.page == 0) < 300
    return title if (alike == 1 or on_cover) and not title.text.endswith(".") else None


def tagged(blocks: Sequence[Block], title: Block | None) -> dict[Block, int]:
    """The headings that the tags declare, unless they are too few to be all."""
    levels = {
        block: tag.level
        for block in blocks
        if block.kind is BlockType.PARAGRAPH and (tag := block.lines[0].tag) and tag.level
        if block is not title and len(block.text) < 2 * _LONGEST
    }
    return levels if len(levels) > blocks[-1].page // _PAGES_A_HEADING else {}


def adopt_tags(levels: dict[Block, int]) -> None:
    """Where bookmarks have given some their levels, the others are put on that scale."""
    shifts = Counter(block.level - level for block, level in levels.items() if block.level)
    shift = max(shifts, key=shifts.__getitem__, default=1 - min(levels.values()))
    for block, level in levels.items():
        block.level = block.level or max(1, level + shift)


def candidates(blocks: Sequence[Block], body: Body, title: Block | None) -> list[Block]:
    heads_text = {
        block: _heads_text(block, blocks[index + 1 : index + 1 + _LOOK_AHEAD], body)
        for index, block in enumerate(blocks)
        if block is not title and _is_label(block, _LONGEST, most_lines=3)
        if _stands_out(block, body.style)
    }
    # What is set large, and as other headings are, is one whatever follows it.
    usual = Counter(look(block) for block, heads in heads_text.items() if heads)
    found = [
        block
        for block, heads in heads_text.items()
        if heads or (usual[look(block)] > 1 and block.style.size >= LARGER * body.style.size)
    ]
    # Authors and their addresses are set large too, but in a way that no later page repeats.
    later = {look(block) for block in found if block.page > 0 or depth(block)}
    if not (later and title):
        return found
    first_page = list(takewhile(lambda block: block.page == 0, blocks))
    start = min((b.box.top for b in first_page if len(b.text) >= _LONGEST), default=math.inf)
    opening = {block for block in first_page if block.box.top < start}
    return [
        block
        for block in found
        if block not in opening or look(block) in later or _CUSTOMARY.fullmatch(block.text)
    ]


def assign_levels(headings: Sequence[Block]) -> None:
    """By prominence, and within one look by the depth of the number."""

    def rank(block: Block) -> tuple[Look, int]:
        return look(block), -(depth(block) or shallowest.get(look(block), 0))

    shallowest: dict[Look, int] = {}
    for block in headings:
        if parts := depth(block):
            shallowest[look(block)] = min(parts, shallowest.get(look(block), parts))
    ranks = sorted(set(map(rank, headings)), reverse=True)
    levels = {each: level for level, each in enumerate(ranks, 1)}
    for block in headings:
        block.level = levels[rank(block)]


def complete(blocks: Sequence[Block], found: Sequence[Block]) -> None:
    """Add what bookmarks often leave out: the references, and the deepest numbered levels."""
    unlisted = {block for block in found if not block.level and not block.marks}
    listed = [block for block in blocks if block.level]
    top = min((block.level for block in listed if depth(block)), default=1)
    numbered: dict[str, int] = {}
    for block in blocks:
        number = _NUMBER.match(block.text) if block.level or block in unlisted else None
        path = number[1] + number[2] if number else ""
        if block in unlisted and _CUSTOMARY.fullmatch(block.text) and block.style.bold:
            block.level = top if block.text.lower() in ("abstract", "references") else 0
        elif block in unlisted and (above := numbered.get(path.rpartition(".")[0])):
            block.level = above + 1
        if path and block.level:
            numbered[path] = block.level


def _is_label(block: Block, longest: int, most_lines: int) -> bool:
    if block.kind is not BlockType.PARAGRAPH or len(block.lines) > most_lines:
        return False
    text = block.text
    letters = sum(char.isalpha() for char in text)
    wordy = letters >= 2 and letters > 0.5 * len(_NUMBER.sub("", text, 1).replace(" ", ""))
    return (
        wordy
        and len(text) <= longest
        and LEADER not in text
        and not (block.lines[-1].tabbed and text[-1].isdigit())
        and not (CAPTION.match(text) or BULLET.match(text) or text.endswith((",", ";")))
    )


def _stands_out(block: Block, body: Style) -> bool:
    style, text = block.style, block.text
    if text[0].islower() and style.size < 1.3 * body.size and text != "abstract":
        return False
    if style.size >= 1.3 * body.size:
        return not (text.endswith(".") and len(text) > 60)
    if any(line.mixed for line in block.lines) or "=" in text:
        return False
    numbered = bool(depth(block)) and (style.bold or not re.match(r"[AI] ", text))
    if style.size < 0.8 * body.size:
        return False
    if _CUSTOMARY.fullmatch(text):
        return True
    if style.size < 0.88 * body.size or (text.endswith((".", ":")) and not numbered):
        return False
    if style.bold and not body.bold:
        return numbered or (len(block.lines) == 1 and len(text) < 80)
    if style.size >= LARGER * body.size:
        return not text.endswith(".")
    set_apart = text.isupper() or (style.italic and not body.italic)
    plain_subsection = depth(block) > 1 and len(text) < 60 and not re.search(r"[\d.]$", text)
    return (numbered and set_apart) or plain_subsection


def _heads_text(block: Block, following: Sequence[Block], body: Body) -> bool:
    """A label in a figure has only other labels after it."""
    if block.style.size >= 1.5 * body.style.size or _CUSTOMARY.fullmatch(block.text):
        return bool(following)
    numbered = depth(block) > 0
    if depth(block) > 1 and block.style.bold:
        return True
    prominent = numbered or block.style.size >= LARGER * body.style.size
    for after in following if prominent else following[:1]:
        if CAPTION.match(after.text) and not numbered:
            return False
        if after.kind is not BlockType.PARAGRAPH:
            if prominent or (after.kind is BlockType.TABLE and not after.caption):
                return True
        elif _is_text(after, body) or (prominent and after.style == body.style):
            return True
    return False


def _is_text(block: Block, body: Body) -> bool:
    text, style = block.text, block.style
    prose = len(text) > 40 or text.endswith((".", "。")) or bool(BULLET.match(text))
    return (
        prose and (not style.bold or len(text) > _LONGEST) and style.size > 0.85 * body.style.size
    )
