"""What a paragraph or a run is, once its styles are followed."""

from __future__ import annotations

import re
from collections.abc import Mapping
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

from parkour_mcp.convert.office.package import NOTHING, child, integer, is_true, value
from parkour_mcp.convert.office.runs import RunLook, Shift

TITLE_LEVEL = 0
_BODY_TEXT = 9  # the outline level that is none
_LONGEST_CHAIN = 30
_LEAST_SHIFT = 2  # half points; less than this only evens out a line
_TOGGLES = ("b", "i", "strike", "dstrike", "vanish")

_Settings = Mapping[str, str]


class Purpose(Enum):
    PROSE = auto()
    CODE = auto()
    QUOTATION = auto()
    CAPTION = auto()
    CONTENTS = auto()


_PURPOSES = {
    r"(?:source )?code(?: block)?|html preformatted|preformatted text": Purpose.CODE,
    r"(?:intense )?quote|quotations|block text": Purpose.QUOTATION,
    r"(?:\w+ )?caption": Purpose.CAPTION,
    r"toc \d|contents \d|table of figures": Purpose.CONTENTS,
}
_CODE_RUN = re.compile("verbatim char|html code|source text")


class ParagraphFormat(NamedTuple):
    """Of a paragraph."""

    style: str
    purpose: Purpose
    heading_level: int | None
    list_id: str
    list_level: int | None
    indent: int | None


class Font(NamedTuple):
    """Of a run."""

    look: RunLook
    name: str
    is_hidden: bool
    nudge: Shift
    """Where it is moved by hand: to make a power, or only to line a passage up."""


class Styles:
    def __init__(self, root: Element) -> None:
        self._styles = {each.get("styleId", ""): each for each in root.iterfind("style")}
        usual = (
            name
            for name, each in self._styles.items()
            if each.get("type") == "paragraph" and is_true(each.get("default"))
        )
        self._usual = next(usual, "")
        self._resolved: dict[tuple[str, str], _Settings] = {}
        self._fonts = lru_cache(maxsize=1024)(self._font)

    def layout(self, own: Element) -> ParagraphFormat:
        style = value(own, "pStyle") or self._usual
        settings = {**self._inherited(style, "pPr"), **_settings(own)}
        level = integer(settings.get("outlineLvl"), _BODY_TEXT)
        return ParagraphFormat(
            style,
            Purpose[settings.get("purpose", Purpose.PROSE.name)],
            level + 1 if TITLE_LEVEL <= level + 1 <= _BODY_TEXT else None,
            settings.get("numId", ""),
            integer(settings["ilvl"]) if "ilvl" in settings else None,
            integer(settings["ind"]) if "ind" in settings else None,
        )

    def font(self, paragraph_style: str, own: Element) -> Font:
        return self._fonts(paragraph_style, value(own, "rStyle"), *_settings(own).items())

    def _font(self, paragraph_style: str, run_style: str, *own: tuple[str, str]) -> Font:
        """Of a paragraph style's own, only what changes the meaning counts: not bold or italic."""
        outer, inner = (self._inherited(style, "rPr") for style in (paragraph_style, run_style))
        direct = dict(own)
        settings = {**outer, **inner, **direct}

        def is_on(name: str, from_paragraph: bool = True) -> bool:
            if name in direct:
                return is_true(direct[name])
            return is_true(inner.get(name)) != (from_paragraph and is_true(outer.get(name)))

        look = RunLook(
            struck=is_on("strike") or is_on("dstrike"),
            bold=is_on("b", from_paragraph=False),
            italic=is_on("i", from_paragraph=False),
            code="code" in inner,
            shift=Shift.named(settings.get("vertAlign", "")),
        )
        nudge = _nudge(settings["position"]) if "position" in settings else Shift.NONE
        return Font(look, settings.get("rFonts", ""), is_on("vanish"), nudge)

    def _inherited(self, style: str, group: str, depth: int = 0) -> _Settings:
        if (style, group) not in self._resolved:
            element = self._styles.get(style, NOTHING)
            base = value(element, "basedOn") if depth < _LONGEST_CHAIN else ""
            self._resolved[style, group] = {
                **(self._inherited(base, group, depth + 1) if base else {}),
                **_by_name((value(element, "name") or style).lower()),
                **_settings(child(element, group)),
            }
        return self._resolved[style, group]


def _by_name(name: str) -> _Settings:
    """Word knows its built-in styles by their English names, in every language."""
    if heading := re.fullmatch(r"heading ?([1-9])", name):
        return {"outlineLvl": str(int(heading[1]) - 1)}
    if name in ("title", "subtitle"):
        return {"outlineLvl": str(TITLE_LEVEL - 1 if name == "title" else _BODY_TEXT)}
    if _CODE_RUN.fullmatch(name):
        return {"code": "on"}
    for pattern, purpose in _PURPOSES.items():
        if re.fullmatch(pattern, name):
            return {"purpose": purpose.name}
    return {}


def _settings(properties: Element) -> _Settings:
    settings = {}
    for each in properties:
        tag = each.tag
        if tag in _TOGGLES or tag in ("vertAlign", "position", "outlineLvl"):
            settings[tag] = each.get("val", "on")
        elif tag == "numPr":
            settings |= {name: found for name in ("numId", "ilvl") if (found := value(each, name))}
        elif tag == "ind" and (left := each.get("left") or each.get("start")):
            settings[tag] = left
        elif tag == "rFonts" and ("ascii" in each.attrib or "asciiTheme" in each.attrib):
            settings[tag] = each.get("asciiTheme") or each.get("ascii", "")
    return settings


def _nudge(position: str) -> Shift:
    found = re.fullmatch(r"(-?[0-9]{1,6}(?:\.[0-9]+)?)(pt)?", position)
    half_points = float(found[1]) * (2 if found[2] else 1) if found else 0
    if abs(half_points) < _LEAST_SHIFT:
        return Shift.NONE
    return Shift.RAISED if half_points > 0 else Shift.LOWERED
