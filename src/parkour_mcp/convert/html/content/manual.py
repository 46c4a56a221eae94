"""Specifications and manuals: the text is taken whole, and only what is outside it is judged.

Nothing here reads the text itself, which can run to millions of characters.
"""

from __future__ import annotations

from itertools import islice, takewhile

from turbohtml import Element

from parkour_mcp.convert.html.content.landmarks import MAIN
from parkour_mcp.convert.html.content.names import SUSPECT, kinds_of
from parkour_mcp.convert.html.metadata import Metadata
from parkour_mcp.convert.html.nesting import size_of
from parkour_mcp.convert.html.omissions import Omissions, Why
from parkour_mcp.convert.html.tree import (
    HEADINGS,
    child_elements,
    first_heading,
    first_inside,
    later_elements,
    parent_of,
)

_FEWEST_SECTIONS = 8
_SAMPLED_HEADINGS = 60
_SAMPLED_LINKS = 1500
_MAGAZINE = frozenset(("Article", "BlogPosting", "NewsArticle", "DiscussionForumPosting"))
_FLOW = ("p", "pre", "table", "dl", "blockquote", "figure", *HEADINGS)
_BARE_FLOW = "p:not([class],[id]),pre,dl,blockquote,figure,:is(ul,ol,table):not([class],[id])"
_SENTENCE = 80
_MUCH_CODE = 5


def find(body: Element, metadata: Metadata) -> Element | None:
    """The element that holds the sections, if the page links to many headings of its own."""
    headings = list(islice(body.iter_elements((*HEADINGS, "dt")), _SAMPLED_HEADINGS))
    if len(headings) < _FEWEST_SECTIONS or metadata.types & _MAGAZINE:
        return None
    sections = _linked_to(headings, body)
    titles = {each.text for each in sections}  # the posts of a thread all have the same title
    if len(titles) < _FEWEST_SECTIONS or 2 * len(sections) < sum(h.tag != "dt" for h in headings):
        return None
    text = holder_of_all_chapters(_common_ancestor(sections[0], sections[-1]) or body)
    return text if is_technical(text) or _is_plain(text) else None


def _linked_to(headings: list[Element], body: Element) -> list[Element]:
    links = (link.attr("href") or "" for link in islice(body.iter_elements("a"), _SAMPLED_LINKS))
    targets = {href.partition("#")[2] for href in links if "#" in href}
    found = []
    for heading in headings:
        if names := targets.intersection(_ids(heading)):
            found.append(heading)
            targets -= names  # a wrapper's id counts for its first heading alone
    return found


def is_technical(root: Element) -> bool:
    return len(list(islice(root.iter_elements(("pre", "code", "var")), _MUCH_CODE))) == _MUCH_CODE


def _is_plain(text: Element) -> bool:
    """Marketing pages have tables of contents too, but with pictures and buttons all through."""
    sample = list(islice(text.iter_elements(("img", "button", *HEADINGS)), 200))
    shows = sum(each.tag not in HEADINGS and not each.closest("figure") for each in sample)
    return 10 * shows < len(sample)


def holder_of_all_chapters(part: Element) -> Element:
    """The sample of headings may lie in the first chapter alone, or before a stray end tag.

    Outside <main>, only the like of a chapter inside it is taken for one.
    """
    whole, left_main = part, False
    for up in [part, *part.ancestors]:
        if not isinstance(up, Element) or up.tag == "body":
            break
        left_main = left_main or up.matches(MAIN)
        later = list(filter(_is_chapter, later_elements(up)))
        if later and (not left_main or _goes_on_in(later, part)):
            whole = parent_of(up) or whole
    return whole


def _goes_on_in(later: list[Element], part: Element) -> bool:
    last = next(filter(_is_chapter, reversed(child_elements(part))), None)
    return last is not None and any(_are_alike(each, last) for each in later)


def _are_alike(one: Element, other: Element) -> bool:
    are_headings = one.tag in HEADINGS and other.tag in HEADINGS
    return are_headings or (one.tag, one.attr("class")) == (other.tag, other.attr("class"))


def _is_chapter(element: Element) -> bool:
    heading = first_heading(element)
    return heading is not None and any(_ids(heading)) and not kinds_of(element) & SUSPECT


def _ids(heading: Element) -> list[str]:
    holders = (heading, parent_of(heading), heading.select_one("[id],a[name]"))
    return [name for each in holders if each and (name := each.attr("id") or each.attr("name"))]


def _common_ancestor(first: Element, last: Element) -> Element | None:
    above = set(first.ancestors)
    return next((up for up in last.ancestors if up in above and isinstance(up, Element)), None)


def drop_surroundings(text: Element, body: Element, omissions: Omissions) -> None:
    """Judge the siblings of the text, then those of each of its ancestors."""
    titled = first_inside(text, "h1") is not None
    main = text.closest(MAIN)
    inside = main is not None
    node = text
    while node != body and (parent := parent_of(node)):
        inside = inside and node != main
        # A stray end tag leaves the rest of the last chapter after its wrapper.
        ours = {node, *takewhile(lambda each: each.matches(_BARE_FLOW), later_elements(node))}
        others = [each for each in child_elements(parent) if each not in ours]
        title = None if titled else next(filter(_has_title, others), None)
        titled = titled or title is not None
        beyond = main is not None and not inside
        unwanted = (each for each in others if each != title and (beyond or not _is_text(each)))
        omissions.remove(unwanted, Why.SURROUNDINGS)
        node = parent


def _has_title(element: Element) -> bool:
    return element.tag == "h1" or first_inside(element, "h1") is not None


def _is_text(element: Element) -> bool:
    if kinds_of(element) & SUSPECT:
        return False
    if element.tag in _FLOW or element.select_one("pre,table,[class*=note]"):
        return True
    if element.closest(MAIN):
        return 2 * _unlinked(element) > size_of(element)
    return any(_unlinked(each) >= _SENTENCE for each in element.iter_elements(("p", "dd")))


def _unlinked(element: Element) -> int:
    return size_of(element) - sum(map(size_of, element.iter_elements("a")))
