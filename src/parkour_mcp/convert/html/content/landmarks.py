"""What goes without being weighed, because the markup says what it is."""

from __future__ import annotations

import re
from itertools import islice

from turbohtml import Element

from parkour_mcp.convert.html.nesting import outermost, size_of
from parkour_mcp.convert.html.omissions import Omissions, Why
from parkour_mcp.convert.html.tree import HEADINGS

MAIN = "main,[role=main]"
_MENUS = "nav,[role=navigation],[role=search],.navheader,.navfooter"  # the last two are DocBook's
_CONTENTS = "#toc,.toc,#contents,.contents,.table-of-contents"
_DIALOGS = "[role=dialog],[role=alertdialog],[aria-modal=true]"
_FURNITURE = f"footer,[role=contentinfo],[role=banner],{_DIALOGS}"
_CONSENT_CANDIDATES = (
    ":is(div,section,aside):is([class*=cookie i],[id*=cookie i],[class*=consent i],"
    "[id*=consent i],[class*=gdpr i],[id*=gdpr i])"
)
_CONSENT_NAME = re.compile(r"banner|bar\b|notice|dialog|popup|modal|cookie.?(?:consent|law)|sdk")
_CONSENT_REPLY = re.compile(r"accept|agree|allow|reject|decline|got it|\bok\b", re.IGNORECASE)
_NOTES = "[role=doc-endnotes],[role=doc-footnote],[class*=footnote]"
_LITTLE = 100
_HUGE = 25_000  # elements


def is_huge(root: Element) -> bool:
    return next(islice(root.iter_elements(), _HUGE, None), None) is not None


def drop_navigation(root: Element, omissions: Omissions) -> None:
    """Menus, and tables of contents, whose work the outline does."""
    found = root.select(f"{_MENUS},{_CONTENTS}")
    unwanted = outermost(each for each in found if _is_menu(each) or is_contents(each))
    captions = [caption for each in unwanted if (caption := _caption(each))]
    omissions.remove([*captions, *_unless_all_there_is(unwanted)], Why.NAVIGATION)


def drop_furniture(body: Element, omissions: Omissions) -> None:
    """The site's own banner and footer, dialogs, and requests for consent."""
    furniture = outermost(each for each in body.select(_FURNITURE) if _is_the_sites(each))
    article = _article_among([each for each in furniture if each.matches(_DIALOGS)], body)
    omissions.remove((each for each in furniture if each != article), Why.SURROUNDINGS)
    consent = filter(_asks_consent, body.select(_CONSENT_CANDIDATES))
    omissions.remove(outermost(consent), Why.SURROUNDINGS)


def _article_among(dialogs: list[Element], body: Element) -> Element | None:
    """The dialog that holds an article, or most of the page's text."""
    largest = max(dialogs, key=size_of, default=None)
    if largest is None or _has_consent_buttons(largest) or not largest.select_one("p"):
        return None
    is_most = size_of(largest) > max(_LITTLE, 2 * size_of(body) // 3)
    return largest if is_most or largest.select_one("article p") else None


def _is_menu(element: Element) -> bool:
    """An unclosed <nav> swallows the page, and is then no menu."""
    return element.matches(_MENUS) and not element.select_one(f"{MAIN},article h1,h1 ~ p")


def is_contents(element: Element) -> bool:
    """A list of links into this page. One that leads to other pages is an index's content."""
    links = list(islice(element.iter_elements("a"), 40))
    inward = sum((link.attr("href") or "").startswith("#") for link in links)
    if not inward or inward < 0.8 * len(links) or element.select_one("h1,pre,table"):
        return False
    listed = sum(link.closest("li,dt,dd") is not None for link in links)
    prose = (each for each in islice(element.iter_elements("p"), 40) if len(each.text) > 200)
    return 2 * listed >= len(links) and next(prose, None) is None


def _caption(contents: Element) -> Element | None:
    for sibling in islice(contents.previous_siblings, 2):
        if isinstance(sibling, Element) and sibling.tag in HEADINGS[1:]:
            return sibling if sibling.text.strip().lower().endswith("contents") else None
    return None


def _unless_all_there_is(menus: list[Element]) -> list[Element]:
    """An index page has nothing in its <main> but navigation."""
    inner = {menu for menu in menus if menu.closest(MAIN)}
    main = next(iter(inner)).closest(MAIN) if inner else None
    if main is None or main.select_one("p,pre,table"):
        return menus
    rest = size_of(main) - sum(map(size_of, inner))
    return menus if rest > _LITTLE else [menu for menu in menus if menu not in inner]


def _is_the_sites(element: Element) -> bool:
    if element.tag == "footer" and element.attr("role") != "contentinfo":
        if element.closest(f"{MAIN},article,section,blockquote,figure,li"):
            return False
        if element.matches(_NOTES) or element.select_one(_NOTES):
            return False
    return not element.select_one(f"{MAIN},article h1,h1 ~ p")


def _asks_consent(element: Element) -> bool:
    """An article about cookies has the same names, but no buttons to answer with."""
    if element.select_one(f"{MAIN},h1,article,pre"):
        return False
    names = f"{element.attr('id') or ''} {element.attr('class') or ''}".lower()
    if _CONSENT_NAME.search(names) and not element.closest(f"{MAIN},article"):
        return True
    return _has_consent_buttons(element)


def _has_consent_buttons(element: Element) -> bool:
    buttons = islice(element.iter_elements("button"), 10)
    return any(_CONSENT_REPLY.search(button.text, 0, 40) for button in buttons)
