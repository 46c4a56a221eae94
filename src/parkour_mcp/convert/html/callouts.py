"""Note, tip and warning boxes. A box's heading is only its title, and starts no section."""

from __future__ import annotations

import re
from itertools import islice

from turbohtml import Element

from parkour_mcp.convert.html.census import Census
from parkour_mcp.convert.html.outline import SECTION, opened_by
from parkour_mcp.convert.html.tree import HEADINGS, classes, first_inside, words

TITLE = "data-callout"
"""The attribute of the <section> that is put around a box's content."""

_KINDS = "note|tip|warning|caution|important|danger|hint|attention|notice|info|see ?also"
_KIND = re.compile(rf"\W*(?:{_KINDS})\W*", re.IGNORECASE)
_ALWAYS_A_BOX = re.compile(r"admonition(?:block)?|alert|notecard|custom-block")
_NAMED_BY_KIND = re.compile(rf"(?:box[-_]+)?(?:{_KINDS}|callout)(?:[-_]?(?:box|block))?")
_BLOCKS = ("div", "aside", "section", "blockquote", "details")
_CANDIDATES = ":is(div,aside,section,blockquote,details):is([class],[role]),p:is(.note,.warning)"
_MOST_HEADINGS = 3
_DEEPEST_TITLE = 4  # DocBook has three wrappers between a box and its title
_LONGEST_TITLE = 100


def demote_headings(census: Census) -> None:
    for heading in census.tagged(*HEADINGS[1:]):
        if heading.tag in HEADINGS and (box := box_titled_by(heading)):
            _enclose(box, words(heading))
            for inner in list(box.iter_elements(HEADINGS)):
                inner.tag = "p"
                for link in inner.select("a[href^='#']"):  # they lead to the title itself
                    link.tag = "span"
                inner.wrap_children(Element("b"))


def box_titled_by(heading: Element) -> Element | None:
    for wrapper in islice(opened_by(heading), _DEEPEST_TITLE):
        if wrapper.tag in _BLOCKS and _is_box(wrapper, heading) and _is_small(wrapper, heading):
            return wrapper
    return None


def enclose_the_rest(body: Element) -> None:
    """Those without a heading. Only their names tell them, so the whole page is searched."""
    for box in body.select(_CANDIDATES):
        if is_named_as_one(box) and first_inside(box, (*HEADINGS, "section")) is None:
            title = box.select_one(":scope > :is([class*=title],[class*=heading],summary)")
            _enclose(box, words(title) if title else _kind(box).capitalize())


def is_named_as_one(element: Element) -> bool:
    return _is_always_a_box(element) or bool(_kind(element))


def _is_box(element: Element, heading: Element) -> bool:
    if _is_always_a_box(element):
        return True
    if _kind(element):  # a run of "tips" with titles of their own is an article's chapters
        return bool(_KIND.fullmatch(words(heading))) or not any(map(_kind, _neighbours(element)))
    if not _KIND.fullmatch(heading.text) or element.matches(SECTION):
        return False
    interrupts_prose = [each.tag for each in _neighbours(element)] == ["p", "p"]
    return element.tag in ("aside", "blockquote") or interrupts_prose


def _is_small(box: Element, heading: Element) -> bool:
    """It has few headings, and more than its title."""
    headings = islice(box.iter_elements(HEADINGS), _MOST_HEADINGS, None)
    return next(headings, None) is None and len(words(box)) > len(words(heading))


def _is_always_a_box(element: Element) -> bool:
    if element.attr("role") in ("note", "alert", "doc-notice", "doc-tip"):
        return True
    return any(map(_ALWAYS_A_BOX.fullmatch, classes(element).split()))


def _kind(element: Element) -> str:
    return next(filter(_NAMED_BY_KIND.fullmatch, classes(element).split()), "")


def _neighbours(element: Element) -> list[Element]:
    sides = (element.previous_siblings, element.next_siblings)
    nearest = (next((each for each in side if isinstance(each, Element)), None) for side in sides)
    return [each for each in nearest if each is not None]


def _enclose(box: Element, title: str) -> None:
    box.wrap_children(Element("section", {TITLE: title[:_LONGEST_TITLE]}))
