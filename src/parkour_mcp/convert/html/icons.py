"""Ticks, crosses and other icons that are the value of a table's cell or a list's item."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache

from turbohtml import Element, Text

from parkour_mcp.convert.html.images import WORTH_SHOWING
from parkour_mcp.convert.html.objects import MARKER, become_marker, name_of
from parkour_mcp.convert.html.tree import first_inside, has_text

ICON = "icon"

_CROSS = "✗"
_NAMES = {
    _CROSS: "times xmark cross close x no cancel remove clear false unchecked unavailable",
    "✓": "check checkmark checked tick yes done ok true",
    "–": "minus dash",
}
_SIGNS = {name: sign for sign, names in _NAMES.items() for name in names.split()}
_WORD = re.compile("[A-Z]?[a-z]+")
_STYLING = re.compile(
    r"fa[a-z]?|ic|bi|mdi|ti|ri|ion|svg|png|gif|webp|\w*icons?|solid|regular|light|outlined?|fw"
    r"|lg|sm|\w"
)
_VARIANTS = ("red", "green", "grey", "gray", "black", "blue", "small", "mark")
_GLYPH = re.compile("[\ue000-\uf8ff]")
_FONT_AWESOME = {"\uf00c": "check", "\uf00d": "times"}
_LONGEST_NAME = 40


def name_icons(candidates: Iterable[Element]) -> None:
    """Nothing is changed until all are judged, as a cell with one named icon has text."""
    places = {
        icon: place
        for icon in map(_without_glyph, candidates)
        if (place := icon.closest("td,th,li")) and _is_an_icon(icon)
    }
    blank = set(filter(_is_blank, set(places.values())))
    shapes: dict[str, int] = {}
    has_header = cache(_has_header)
    for icon, place in places.items():
        name, sign = name_of(icon), _sign(icon)
        if place not in blank:
            if sign == _CROSS or (sign and place.tag == "td"):  # a tick in a list is its bullet
                _become_text(icon, sign)
        elif name or sign:
            _become_text(icon, name or sign)
        elif icon.tag == "img":
            if has_header(place.closest("table")):
                icon.attrs[WORTH_SHOWING] = ""
        elif icon != place:
            shape = shapes.setdefault(icon.html, len(shapes) + 1)  # tells two kinds apart
            description = _subject(icon) or f"shape {shape}"
            become_marker(_emptied(icon), ICON, description)


def _without_glyph(element: Element) -> Element:
    """An icon font's private character means nothing as text."""
    if element.tag in ("i", "span") and _GLYPH.fullmatch(glyph := element.text):
        element.clear()
        element.add_class(_FONT_AWESOME.get(glyph, "icon"))
    return element


def _is_an_icon(element: Element) -> bool:
    if element.tag == MARKER or (element.attr("alt") or "").strip():
        return False  # it says what it is
    if element.closest("a,button"):
        return False
    return element.tag == "svg" or not (has_text(element) or element.select_one("svg,img,i"))


def _is_blank(place: Element) -> bool:
    if place.tag == "li" or place.select_one("img[alt]:not([alt=''])"):
        return False
    texts = (node for node in place.descendants if isinstance(node, Text) and node.data.strip())
    return all(text.closest("svg") for text in texts)


def _has_header(table: Element | None) -> bool:
    """A table without one may be a layout, with spacers in its cells."""
    first_row = first_inside(table, "tr") if table else None
    return first_row is not None and first_inside(first_row, "th") is not None


def _sign(icon: Element) -> str:
    """By the words of its classes, of the symbol that it uses, or of its file's name."""
    names = [name.lower() for name in _WORD.findall(f"{_classes(icon)} {_file(icon)}")]
    if icon.tag == "img":  # `phone-x.jpg` is a photograph
        in_file = map(str.lower, _WORD.findall(_file(icon)))
        if not all(
            name in _SIGNS or name in _VARIANTS or _STYLING.fullmatch(name) for name in in_file
        ):
            return ""
    signs = {_SIGNS[name] for name in names if name in _SIGNS}
    return _CROSS if _CROSS in signs else min(signs, default="")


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
