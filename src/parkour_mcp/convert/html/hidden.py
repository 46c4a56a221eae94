"""Dropping what a person does not see."""

from __future__ import annotations

import re

from turbohtml import Element, Text

from parkour_mcp.convert.html import appearance
from parkour_mcp.convert.html.looks import Look, looks_of
from parkour_mcp.convert.html.nesting import outermost
from parkour_mcp.convert.html.omissions import Omissions, Why
from parkour_mcp.convert.html.tree import words
from parkour_mcp.convert.html.unfolding import can_unfold

_ANIMATED = re.compile("transform|transition|animation|filter|will-change")
_MAY_HIDE = frozenset((Look.HIDDEN, Look.FADED, Look.TINY))
# What a line through a price, or a row of stars, tells the eye.
_QUALIFIER = re.compile(
    r"(?:(?:regular|sale|original|old|list|current) price(?: was| is)?|was|now):?"
    r"|(?:rated |rating:? )?[\d.]{1,4} (?:out )?of (?:5|10)(?: stars)?\.?",
    re.IGNORECASE,
)
_THIN = 200


def find(marked: list[Element]) -> list[Element]:
    """Among elements with a style or an attribute that may hide them, those that stay hidden."""
    controlled = {name for each in marked for name in (each.attr("aria-controls") or "").split()}
    hidden = [each for each in marked if is_hidden(each) and not can_unfold(each, controlled)]
    return outermost(_content_of_cell(each) or each for each in hidden)


def without_the_page(body: Element, hidden: list[Element]) -> list[Element]:
    """Some pages hide all of their text until a script runs, or have it only in <noscript>."""
    sizes = {each: len(words(each)) for each in hidden}
    largest = max(sizes, key=sizes.__getitem__, default=None)
    if largest is None or sizes[largest] <= _THIN:
        return hidden
    if largest.tag not in ("noscript", "dialog") and not largest.select_one("h1,main,article"):
        return hidden
    is_page = len(words(body)) - sum(sizes.values()) < max(_THIN, sizes[largest] // 10)
    return [each for each in hidden if each != largest] if is_page else hidden


def drop_spoken(texts: list[Element], omissions: Omissions) -> None:
    """A text for screen readers stays where it says what the visible one does not."""
    sizes: dict[Element, int] = {}
    for spoken in outermost(texts):
        if twin := appearance.seen_twin(spoken):
            twin.extract()
        elif _QUALIFIER.fullmatch(words(spoken)):
            spoken.append(Text(" "))
        elif not spoken.closest("th,td") and not _is_whole_heading(spoken, sizes):
            omissions.remove([spoken], Why.HIDDEN)


def _is_whole_heading(spoken: Element, sizes: dict[Element, int]) -> bool:
    if (heading := spoken.closest("h1,h2,h3")) is None:
        return False
    if heading not in sizes:
        sizes[heading] = len(words(heading))
    return sizes[heading] == len(words(spoken))


def is_hidden(element: Element) -> bool:
    if "hidden" in element.attrs:
        return element.attr("hidden") != "until-found"
    if element.tag == "noscript" or (element.tag == "dialog" and "open" not in element.attrs):
        return True
    looks = looks_of(element) & _MAY_HIDE
    if Look.HIDDEN in looks:
        return True
    if Look.FADED in looks:  # what a script fades in has a class, data or an animation
        return len(element.attrs) == 1 and not _ANIMATED.search(element.attr("style") or "")
    # Layouts set a zero font on wrappers whose children set their own.
    return Look.TINY in looks and not element.select_one(":not(b,i,em,strong,u)")


def _content_of_cell(element: Element) -> Element | None:
    """An invisible cell keeps its place, or the columns would shift."""
    if element.tag in ("td", "th") and "visibility" in (element.attr("style") or ""):
        return element.wrap_children(Element("span"))
    return None
