"""The numbers that Word works out as it lays the text out. The file stores only the rules."""

from __future__ import annotations

import re
from typing import NamedTuple
from xml.etree.ElementTree import Element

from parkour_mcp.convert.numerals import numeral
from parkour_mcp.convert.office.docx.styles import ParagraphFormat
from parkour_mcp.convert.office.package import NOTHING, child, chosen, integer, is_true, value
from parkour_mcp.convert.office.symbols import box_or_tick
from parkour_mcp.envelope.fence import one_line

BULLET = "-"
_LEVELS = 9
_PLACEHOLDER = re.compile(r"%([1-9])")
_LONGEST_PATTERN = 100


class Marker(NamedTuple):
    text: str
    """As it is printed: `(b)`."""
    citation: str
    """With the levels above it that it does not print: `7. (b)`."""
    series: str
    """The lists that count on from each other have the same one."""
    level: int
    indent: int


class _Level(NamedTuple):
    kind: str
    pattern: str
    start: int
    restarted_by: int
    """The number of levels, from the top, whose items make it start again."""
    is_legal: bool
    """Whether the levels above it are shown in digits: 4.1 under Article IV."""
    style: str
    indent: int


class _List(NamedTuple):
    series: str
    levels: list[_Level]
    restarts: set[int]
    """The levels that start again when this list is first used."""


class Numbering:
    def __init__(self, root: Element) -> None:
        definitions = {each.get("abstractNumId", ""): each for each in root.iterfind("abstractNum")}
        styled = {value(each, "styleLink"): name for name, each in definitions.items()}
        self._definitions = {name: _by_level(each, "lvl") for name, each in definitions.items()}
        self._linked = {
            name: styled.get(style, name)
            for name, each in definitions.items()
            if (style := value(each, "numStyleLink"))
        }
        self._instances = {each.get("numId", ""): each for each in root.iterfind("num")}
        self._lists: dict[str, _List] = {}
        self._counts: dict[str, dict[int, int]] = {}

    def count(self, layout: ParagraphFormat) -> Marker | None:
        """The marker of the next paragraph, which is thereby counted."""
        if layout.list_id == "0" or layout.list_id not in self._instances:
            return None
        series, levels, restarts = self._list(layout.list_id)
        of_style = (n for n, each in enumerate(levels) if each.style and each.style == layout.style)
        depth = next(of_style, 0) if layout.list_level is None else layout.list_level
        if not 0 <= depth < _LEVELS:
            return None
        counts = self._counts.setdefault(series, {})
        for level in range(_LEVELS):
            is_restarted = level > depth and depth < levels[level].restarted_by
            if is_restarted or (level <= depth and level in restarts):
                counts.pop(level, None)
                restarts.discard(level)
        counts[depth] = counts.get(depth, levels[depth].start - 1) + 1
        for level in range(depth):  # a level that was skipped counts as having had its first item
            counts.setdefault(level, levels[level].start)
        text = _printed(levels, counts, depth)
        indent = levels[depth].indent if layout.indent is None else layout.indent
        return Marker(text, _cited(levels, counts, depth), series, depth, indent) if text else None

    def _list(self, name: str) -> _List:
        if name not in self._lists:
            series = value(self._instances[name], "abstractNumId")
            series = self._linked.get(series, series)
            defined = self._definitions.get(series, {})
            overrides = _by_level(self._instances[name], "lvlOverride")
            levels, restarts = [], set()
            for depth in range(_LEVELS):
                override = overrides.get(depth, NOTHING)
                level = _level(next(override.iterfind("lvl"), defined.get(depth, NOTHING)), depth)
                if start := value(override, "startOverride"):
                    level = level._replace(start=integer(start))
                    restarts.add(depth)
                levels.append(level)
            self._lists[name] = _List(series, levels, restarts)
        return self._lists[name]


def _by_level(element: Element, tag: str) -> dict[int, Element]:
    return {integer(each.get("ilvl")): each for each in element.iterfind(tag)}


def _level(element: Element, depth: int) -> _Level:
    alternatives = child(element, "AlternateContent")
    kind = child(element if alternatives is NOTHING else chosen(alternatives), "numFmt")
    legal, indent = child(element, "isLgl"), child(element, "pPr", "ind")
    pattern = value(element, "lvlText")[:_LONGEST_PATTERN]
    if kind.get("val") == "bullet":
        pattern = box_or_tick(pattern, child(element, "rPr", "rFonts").get("ascii", "")) or BULLET
    return _Level(
        "decimalZero" if kind.get("format", "").startswith("0") else kind.get("val", "decimal"),
        pattern if child(element, "rPr", "vanish") is NOTHING else "",
        integer(value(element, "start")),
        integer(value(element, "lvlRestart"), depth),
        legal is not NOTHING and is_true(legal.get("val", "on")),
        value(element, "pStyle"),
        integer(indent.get("left") or indent.get("start")),
    )


def _printed(levels: list[_Level], counts: dict[int, int], depth: int) -> str:
    def number(placeholder: re.Match[str]) -> str:
        level = int(placeholder[1]) - 1
        kind = levels[level].kind
        if levels[depth].is_legal and kind != "decimalZero":
            kind = "decimal"
        return numeral(counts[level], kind) if level <= depth and kind != "bullet" else ""

    return one_line(_PLACEHOLDER.sub(number, levels[depth].pattern))


def _cited(levels: list[_Level], counts: dict[int, int], depth: int) -> str:
    shown = [int(each) - 1 for each in _PLACEHOLDER.findall(levels[depth].pattern)]
    if not shown:
        return ""
    unshown = min(*shown, depth) - 1
    above = _cited(levels, counts, unshown) if unshown >= 0 else ""
    return f"{above} {_printed(levels, counts, depth)}".strip()
