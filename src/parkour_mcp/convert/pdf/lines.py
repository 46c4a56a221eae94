"""Words become lines. Raised and lowered text is marked, so that 2^53 is not read as 253."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from parkour_mcp.convert.notation import scripted
from parkour_mcp.convert.pdf.model import MIDDLE, Line, PdfPage, PdfWord, Style, Tag
from parkour_mcp.convert.pdf.rules import Rules

BULLET = re.compile(r"[•◦▪▫■□●○‣⁃∙·█➢►✓»❖◆➤\ue000-\uf8ff–*-]")
MARKER = re.compile(
    rf"{BULLET.pattern}|\(?(?:\d{{1,3}}|[a-zA-Z]|[ivxIVX]{{1,5}})[.)]|\[\w{{1,12}}\+?\d*\]"
)
_LABEL = re.compile(rf"{MARKER.pattern}|(?:\d{{1,3}}|[A-Z])(?:\.\d{{1,3}})*\.?")
LEADER = " … "
_DOTS = re.compile(r" ?(?:[.·] ?){5,}+")
_NO_POWER = re.compile(r"st|nd|rd|th|TM|[®™©*∗†‡°,′•◦▪■●█►]+")
_WIDE_GAP = 0.8  # of the font size
_STRETCHED = 0.55
_TOUCH = 0.15  # the widest gap between raised or lowered text and its word
_LEAST_JUSTIFIED = 6  # words
_NARROW_CELL = 10
_LEAST_SPACED_OUT = 6
_CHARACTER = 0.6  # the width of a monospaced one


def opens_with_bullet(text: str) -> bool:
    """A dash or an asterisk may be something else."""
    return bool(BULLET.match(text)) and text[0] not in "–*-"


def lines_of(words: list[PdfWord], page: PdfPage) -> list[Line]:
    runs = (_with_underscores(run, page.horizontals) for run in _baselines(words))
    even = (_unjustified(run, page.verticals) for run in runs)
    return [line_of(part) for run in even for part in _parted(run, page.verticals)]


def _with_underscores(run: list[PdfWord], horizontals: Rules) -> list[PdfWord]:
    """TeX draws an underscore as a rule."""
    y, size = run[0].y, run[0].style.size
    near = horizontals.within(y - 0.1 * size, y + 0.15 * size)
    strokes = [rule for rule in near if rule.end - rule.start < 0.7 * size]
    if not 0 < len(strokes) < len(run):
        return run
    words = run[:1]
    for word in run[1:]:
        last = words[-1]
        between = (
            rule for rule in strokes if last.right - 1 < rule.start and rule.end < word.left + 1
        )
        if word.left - last.right < 0.9 * size and any(between):
            words[-1] = last._replace(text=f"{last.text}_{word.text}", right=word.right)
        else:
            words.append(word)
    return words


def _unjustified(run: list[PdfWord], verticals: Rules) -> list[PdfWord]:
    """Where all spaces of a sentence are stretched alike, its words are made to fill them."""
    size = run[0].style.size
    if len(run) < _LEAST_JUSTIFIED or run[1].left - run[0].right < _STRETCHED * size:
        return run
    gaps = [word.left - before.right for before, word in pairwise(run) if word.spaced]
    is_even = _STRETCHED * size < min(gaps, default=0) and max(gaps) < 1.6 * min(gaps)
    is_prose = 2 * sum(word.text.islower() and not word.style.mono for word in run) > len(run)
    if not (is_even and is_prose) or verticals.between(run[0].right, run[-1].left, run[0].y):
        return run
    filled = (
        word._replace(right=after.left - size / 3) if after.spaced else word
        for word, after in pairwise(run)
    )
    return [*filled, run[-1]]


def _baselines(words: list[PdfWord]) -> Iterator[list[PdfWord]]:
    run: list[PdfWord] = []
    y = size = 0.0
    for word in words:
        if run and abs(word.y - y) > 0.62 * max(size, word.style.size):
            yield run
            run = []
        if not run or word.style.size > size:
            y, size = word.y, word.style.size
        run.append(word)
    if run:
        yield run


def is_apart(before: PdfWord, word: PdfWord, verticals: Rules, in_code: bool = False) -> bool:
    size = max(word.style.size, before.style.size)
    gap = max(word.left - before.right, before.left - word.right) / size
    if verticals and gap > 0.1:
        middle = word.y - MIDDLE * size
        if verticals.between(before.right, word.left, middle):
            return True
        reach = _NARROW_CELL * size
        # Justified text in a narrow cell has wide spaces too.
        if _WIDE_GAP < gap < 3 and not in_code and before.text.isalpha() and word.text.isalpha():
            walled = verticals.between(before.left - reach, before.left, middle)
            return not (walled and verticals.between(word.right, word.right + reach, middle))
    return gap > _WIDE_GAP and not in_code


def _changes_part(before: Tag | None, tag: Tag | None) -> bool:
    """From cell to cell, or from a heading to the text that it is run into."""
    return bool(before and tag and (before.seat != tag.seat or before.level > tag.level))


def _parted(run: list[PdfWord], verticals: Rules) -> list[list[PdfWord]]:
    """Split at the gaps between cells or columns."""
    if len(run) == 1:
        return [run]
    in_code = all(word.style.mono for word in run)
    parts = [[run[0]]]
    y, narrow = run[0].y - MIDDLE * run[0].style.size, _WIDE_GAP * min([w.style.size for w in run])
    is_ruled = verticals.between(run[0].right, run[-1].left, y)
    for before, word in pairwise(run):
        is_plain = (
            not is_ruled and before.tag is word.tag and 0 <= word.left - before.right < narrow
        )
        if not is_plain and (
            _changes_part(before.tag, word.tag) or is_apart(before, word, verticals, in_code)
        ):
            parts.append([])
        parts[-1].append(word)
    if len(parts) == 1:
        return parts
    if any(_changes_part(a[-1].tag, b[0].tag) for a, b in pairwise(parts)):
        return parts
    if _DOTS.search(" ".join(word.text for word in run)):
        return [run]
    first, second = parts[:2]
    near = second[0].left - first[-1].right < 2.5 * second[0].style.size
    if near and len(first) == 1 and len(parts) == 2 and _LABEL.fullmatch(first[0].text):
        return [run] if any(char.isalpha() for word in second for char in word.text) else parts
    return parts


def line_of(words: list[PdfWord]) -> Line:
    words = _closed_up(words)
    texts, lefts, rights, heights, styles, spaces, *_ = zip(*words, strict=True)
    style, y = styles[0], heights[0]
    if styles.count(style) == len(styles) and not style.mono:  # as most are
        text = "".join(
            [" " + each if spaced else each for each, spaced in zip(texts, spaces, strict=True)]
        )
        return Line(
            _with_leaders(text), min(lefts), max(rights), y, style, False, style.bold, words=words
        )
    lettered = [word for word in words if word.text[0].isalnum()] or words
    style = _main_style(words, largest=max(word.style.size for word in lettered))
    y = next((word.y for word in lettered if word.style.size == style.size), y)
    text = _code(words) if style.mono else _with_leaders(_prose(words, y, style.size))
    mixed = len({w.style.bold for w in lettered if len(w.text) > 1 and not w.style.mono}) > 1
    return Line(text, min(lefts), max(rights), y, style, mixed, lettered[0].style.bold, words=words)


def _main_style(words: list[PdfWord], largest: float) -> Style:
    weights: dict[Style, int] = {}
    for word in words:
        weights[word.style] = weights.get(word.style, 0) + len(word.text)
    style = max(weights, key=weights.__getitem__)
    is_small_capitals = style.size < 0.85 * largest < 1.4 * style.size
    size = largest if is_small_capitals else style.size
    return Style(size, style.bold, style.italic, all(each.mono for each in weights))


def _with_leaders(text: str) -> str:
    return (_DOTS.sub(LEADER, text) if text.count(".") + text.count("·") > 4 else text).strip()


def _closed_up(words: list[PdfWord]) -> list[PdfWord]:
    """A heading may be spaced out: `a b s t r a c t`."""
    if len(words) < _LEAST_SPACED_OUT or not all(len(word.text) == 1 for word in words):
        return words
    letters = [word.text for word in words]
    style = words[0].style
    if (
        not "".join(letters).isalpha()
        or letters == sorted(letters)
        or len(set(letters)) < 4
        or style.italic
        or style.mono
    ):
        return words
    gaps = [word.left - before.right for before, word in pairwise(words)]
    widest = min(gaps) + 0.2 * style.size
    return [
        words[0],
        *(w._replace(spaced=gap > widest) for w, gap in zip(words[1:], gaps, strict=True)),
    ]


def character_width(line: Line) -> float:
    width = (line.right - line.left) / len(line.text)
    return width if width > 0.3 * line.style.size else _CHARACTER * line.style.size


def _code(words: list[PdfWord]) -> str:
    longest = max(words, key=lambda word: len(word.text))
    width = max((longest.right - longest.left) / len(longest.text), 0.3 * longest.style.size)
    gaps = ((word, (word.left - before.right) / width) for before, word in pairwise(words))
    spaced = (" " * round(min(80, max(word.spaced, gap))) + word.text for word, gap in gaps)
    return words[0].text + "".join(spaced)


def _prose(words: list[PdfWord], y: float, size: float) -> str:
    def height(word: PdfWord) -> str:
        if word.style.size > 0.9 * size or abs(word.y - y) < 0.06 * size:
            return ""
        return "^" if word.y < y else "_"

    runs = [(mark, list(group)) for mark, group in groupby(words, height)]
    written = []
    for index, (mark, run) in enumerate(runs):
        text = run[0].text + "".join(" " * word.spaced + word.text for word in run[1:])
        if index:
            written.append(" " * (run[0].left - runs[index - 1][1][-1].right > _TOUCH * size))
        following = runs[index + 1][1][0] if index + 1 < len(runs) else None
        touches = following is not None and following.left - run[-1].right <= _TOUCH * size
        runs_on = bool(following and touches and following.text[0].isalnum())
        is_plain = not mark or _NO_POWER.fullmatch(text)
        written.append(text if is_plain else scripted(mark, text, runs_on))
    return "".join(written)
