"""Ticks, crosses and other icons that are the value of a table's cell or a list's item."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache

from turbohtml import Element, Text

from parkour_mcp.convert.html.objects import MARKER, become_marker, name_of
from parkour_mcp.convert.html.tree import has_text

ICON = "icon"

_CROSS = "✗"
_SIGNS = {
    _CROSS: "times|xmark|cross|close|x|no|cancel|remove|clear|false|unchecked|unavailable",
    "✓": "check|checkmark|checked|tick|yes|done|ok|true",
    "–": "minus|dash",
}
_STYLING = re.compile(
    r"fa[a-z]?|ic|bi|mdi|ti|ri|ion|svg|png|gif|\w*icons?|solid|regular|light|outlined?|fw|lg|sm|\w"
)
_GLYPH = re.compile("[\ue000-\uf8ff]")
_FONT_AWESOME = {"\uf00c": "check", "\uf00d": "times"}
_LONGEST_NAME = 40


def name_icons(candidates: Iterable[Element]) -> None:
    """Nothing is changed until all are judged, as a cell with one named icon has text."""
    candidates = [_without_glyph(each) for each in candidates]
    icons = {
        each: place
        for each in candidates
        if (place := each.closest("td,th,li")) and not each.closest("a,button")
        if _is_an_icon(each)
    }
    is_blank = {place: _is_blank(place) for place in set(icons.values())}
    shapes: dict[str, int] = {}
    has_header = cache(_has_header)
    for icon, place in icons.items():
        name, names = name_of(icon), _names(icon)
        sign = next((s for s, known in _SIGNS.items() if re.search(rf"\b(?:{known})\b", names)), "")
        if is_blank[place] and (name or sign):
            _become_text(icon, name or sign)
        elif (
            is_blank[place]
            and icon is not place
            and (icon.tag != "img" or has_header(place.closest("table")))
        ):
            shape = shapes.setdefault(icon.html, len(shapes) + 1)  # tells two kinds apart
            become_marker(_emptied(icon), ICON, _subject(icon) or f"shape {shape}")
        elif sign == _CROSS or (sign and place.tag == "td"):  # a tick in a list is its bullet
            _become_text(icon, sign)


def _without_glyph(element: Element) -> Element:
    """An icon font's private character means nothing as text."""
    if element.tag in ("i", "span") and _GLYPH.fullmatch(glyph := element.text):
        element.clear()
        element.add_class(_FONT_AWESOME.get(glyph, "icon"))
    return element


def _is_an_icon(element: Element) -> bool:
    if element.tag == MARKER or (element.attr("alt") or "").strip():
        return False  # it says what it is
    return element.tag == "svg" or not (has_text(element) or element.select_one("svg,img,i"))


def _is_blank(place: Element) -> bool:
    if place.tag == "li" or place.select_one("img[alt]:not([alt=''])"):
        return False
    texts = (node for node in place.descendants if isinstance(node, Text) and node.data.strip())
    return all(text.closest("svg") for text in texts)


def _has_header(table: Element | None) -> bool:
    """A table without one may be a layout, with spacers in its cells."""
    first_row = next(table.iter_elements("tr"), None) if table else None
    return first_row is not None and next(first_row.iter_elements("th"), None) is not None


def _names(icon: Element) -> str:
    """The words of its classes, of the symbol that it uses and of its file's name."""
    return " ".join(re.findall(r"[A-Z]?[a-z]+", f"{_classes(icon)} {_file(icon)}")).lower()


def _classes(icon: Element) -> str:
    """Not those that only place it: `mx-auto`, `gap-x-2`, `no-wrap`."""
    names = (icon.attr("class") or "").split()
    return " ".join(name for name in names if not re.search(r"-x-|^no-|^clear|\d", name))


def _file(icon: Element) -> str:
    used = next(icon.iter_elements("use"), icon)
    given = (used.attr(name) for name in ("data-icon", "data-testid", "href", "xlink:href", "src"))
    address = next((each for each in given if each and not each.startswith("data:")), "")
    return re.split("[/#]", address.partition("?")[0])[-1]


def _subject(icon: Element) -> str:
    named = [name for name in _classes(icon).split() if icon.tag != "svg" or "icon" in name]
    found = re.findall("[a-z]+", " ".join([*named, _file(icon)]).lower())
    return " ".join(word for word in found if not _STYLING.fullmatch(word))[:_LONGEST_NAME]


def _emptied(icon: Element) -> Element:
    """A <span> inside the cell, or the icon itself as one."""
    if icon.tag in ("td", "th", "li"):
        icon.append(inner := Element("span"))
        return inner
    icon.clear()
    icon.tag = "span"
    return icon


def _become_text(icon: Element, text: str) -> None:
    _emptied(icon).text = f" {text} "
