"""The areas of tables that have horizontal rules only, as most in print do."""

from __future__ import annotations

from bisect import insort
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, pairwise
from statistics import fmean

from parkour_mcp.convert.pdf.model import CAPTION, Line, PdfPage, lines_in
from parkour_mcp.convert.pdf.rect import Rect
from parkour_mcp.convert.pdf.rules import Rule
from parkour_mcp.convert.pdf.tables.phrases import Level, is_figure, is_number, levels_of

_MOST_RULES = 300  # a page with more is a drawing
_LEAST_WIDTH, _SAME_END, _DOUBLE_RULE = 90, 5, 5  # points
_WIDEST_PITCH = 4  # in font sizes
_LONGEST_TITLE = 3  # lines
_PROSE = 12  # the least width of a line of it, in font sizes


def barred_areas(lines: Sequence[Line], page: PdfPage) -> Iterator[Rect]:
    """Neighbouring bands between rules of one width, if cells stand side by side in them."""
    for family in _families(page):
        bands = [
            Rect(upper.start - _SAME_END, upper.at, upper.end + _SAME_END, lower.at)
            for upper, lower in pairwise(family)
            if lower.at - upper.at > _DOUBLE_RULE
        ]
        judged = [(band, _cells_in(band, lines, page)) for band in bands]
        for _, group in groupby(judged, lambda pair: bool(pair[1])):
            run = list(group)
            while run and not (_has_columns(run[-1][1]) or _is_total(run[-1][1])):
                run.pop()
            # A title stands at the left, and a heading over the columns does not.
            while run and not _has_columns(run[0][1]) and _is_title(*run[0]):
                run.pop(0)
            if run and not _is_listing([level for _, levels in run for level in levels]):
                yield Rect.around(band for band, _ in run)


def _families(page: PdfPage) -> list[list[Rule]]:
    """Rules of one width, the widest first."""
    families: list[list[Rule]] = []
    long = [rule for rule in page.horizontals if rule.end - rule.start > _LEAST_WIDTH]
    if len(long) > _MOST_RULES:
        return []
    for rule in long:
        if family := _family_of(rule, families):
            family.append(rule)
        else:
            families.append([rule])
    for at, level in groupby(long, lambda rule: rule.at):
        first, *rest = level
        if rest and (family := _family_of(whole := Rule(at, first.start, rest[-1].end), families)):
            insort(family, whole)  # one that is interrupted
    return sorted(families, key=lambda family: family[0].start - family[0].end)


def _family_of(rule: Rule, families: list[list[Rule]]) -> list[Rule] | None:
    for family in families:
        if max(abs(family[0].start - rule.start), abs(family[0].end - rule.end)) < _SAME_END:
            return family
    return None


def _cells_in(band: Rect, lines: Sequence[Line], page: PdfPage) -> list[Level]:
    """Nothing if the band holds something else than a part of a table."""
    inside = lines_in(band, lines)
    if not inside or not _fills(band, inside) or any(CAPTION.match(each.text) for each in inside):
        return []
    levels = levels_of(inside, page.verticals)
    if not levels or _is_set_in_columns(list(chain(*levels)), band):
        return []
    is_prose = 3 * sum(_is_prose(level, band) for level in levels) > len(levels)
    is_one_column = len(levels) > _LONGEST_TITLE and not _has_columns(levels)
    return [] if is_prose or is_one_column else levels


def _fills(band: Rect, lines: list[Line]) -> bool:
    """From top to bottom, and without running over its sides."""
    size = max(line.style.size for line in lines)
    heights = [band.top - size, *sorted(line.y for line in lines), band.bottom + size]
    left, _, right, _ = band.grown(_SAME_END)
    is_dense = all(lower - upper <= _WIDEST_PITCH * size for upper, lower in pairwise(heights))
    return is_dense and all(left <= line.left and line.right <= right for line in lines)


def _is_prose(level: Level, band: Rect) -> bool:
    widths = [phrase.right - phrase.left for phrase in level]
    return sum(widths) > 0.7 * band.width and min(widths) > _PROSE * level[0].style.size


def _is_set_in_columns(lines: list[Line], band: Rect) -> bool:
    """Running text in a box, or between the rules at the head and the foot of a page."""
    long = [line for line in lines if line.right - line.left > _PROSE * line.style.size]
    leftmost = sum(line.left < band.left + band.width / 6 for line in long)
    share = sum(len(line.text) for line in long) / sum(len(line.text) for line in lines)
    figures = sum(is_figure(line.text) for line in lines)
    return share > 0.5 and leftmost > 3 and (len(long) - leftmost > 3 or 4 * figures < leftmost)


def _has_columns(levels: list[Level]) -> bool:
    return 4 * sum(len(level) > 1 for level in levels) >= max(len(levels), 1)


def _is_listing(levels: list[Level]) -> bool:
    return fmean(phrase.style.mono for phrase in chain(*levels)) > 0.9


def _is_total(levels: list[Level]) -> bool:
    return len(levels) == 1 and is_number(levels[0][0].text)


def _is_title(band: Rect, levels: list[Level]) -> bool:
    left, right = levels[0][0].left - band.left, band.right - levels[0][0].right
    return left < right + _SAME_END
