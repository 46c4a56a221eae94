"""What an element's tag, role, id and classes say that it is."""

from __future__ import annotations

import re
from functools import lru_cache

from turbohtml import Element

_VOCABULARY = {
    "footer": "footer colophon copyright legal disclaimer disclaimers disclosure",
    "header": "header masthead topbar announcement banner",
    "sidebar": "sidebar sidenav rail complementary",
    "widget": "widget widgets",
    "menu": "menu nav navbar navigation subnav submenu megamenu dropdown breadcrumb breadcrumbs "
    "crumbs pagination pager paging toolbar skip toc tablist menubar listbox",
    "popup": "modal popup dialog drawer popover tooltip lightbox flyout offcanvas minicart toast "
    "consent gdpr",
    "related": "related recommended recommendations recommendation recs upsell upsells crosssell "
    "similar trending popular latest recent recently recirc next prev previous",
    "share": "share sharing sharedaddy social follow feedback helpful votes reactions likes "
    "actions tools tags wishlist",
    "advert": "newsletter subscribe subscription signup login register promo promotion ad ads "
    "advert advertisement sponsor sponsored cta donate",
    "form": "form filter filters facet facets refinement refinements sort search selector swatch "
    "swatches fieldset checkbox radio",
    "button": "button btn buttons",
    "comments": "comments comment respond",
    "reviews": "review reviews ratings rating",
    "signature": "signature sig",
    "profile": "bio userinfo profile postprofile avatar stats extras",
    "byline": "author authors meta metadata byline timestamp badge count",
    "carousel": "carousel slider slide swiper slick gallery",
    "concealed": "hidden hide invisible mobile",
    "content": "article entry prose richtext rte markdown description body story",
    "details": "faq faqs accordion details specs specifications features",
    "note": "footnote footnotes endnotes references bibliography admonition note blockquote",
    "chapters": "toctree",  # Sphinx's list of the pages under this one
}
_KINDS = {word: kind for kind, listed in _VOCABULARY.items() for word in listed.split()}
_TAGS = {tag: frozenset((f"<{tag}>",)) for tag in ("header", "footer", "aside", "form", "button")}
_TAGS["label"] = _TAGS["button"]
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# These classes give a state, a topic or a style rule, not what the element is.
_NOT_A_NAME = re.compile(r"^(?:has|no|with|without|is|tag|category)[-_]|[:\[(]|-widget")
_UNDISPLAYED = re.compile(r" (?:hide|hidden|d-none|is-hidden|w-condition-invisible)(?: |$)")
_SHOWN = re.compile(r"(?:sm|md|lg|xl)[:-](?:block|flex|grid|inline|table)|tab|accordion|collaps")
_LONGEST = 400

_BESIDE = frozenset(("sidebar", "footer", "<aside>", "<footer>"))
_ELSEWHERE = frozenset(("menu", "popup", "related", "advert", "form", "reviews", "comments"))

SURROUNDING = _BESIDE | _ELSEWHERE | {"undisplayed", "contents"}
"""The text under these names says nothing about where the main content is."""
SUSPECT = SURROUNDING - {"<aside>"} | {"share", "profile", "button", "<button>"}
"""Only what has one of these names can go from the middle of the content."""


def kinds_of(element: Element) -> frozenset[str]:
    tag, attr = element.tag, element.attr
    # The id of a heading, section or term is made of the author's words: `#related-work`.
    classes = attr("class") or ""
    name = attr("id") if tag in ("div", "ul", "aside") and "sect" not in classes else None
    kinds = _kinds(f"{tag} {attr('role') or ''} {name or ''} {classes}"[:_LONGEST])
    if tag in _TAGS:
        kinds |= _TAGS[tag]
    if attr("aria-hidden") == "true":
        kinds |= {"unspoken"}
    return kinds - _BESIDE if "note" in kinds else kinds


@lru_cache(maxsize=2048)
def _kinds(names: str) -> frozenset[str]:
    words = _WORD.findall(" ".join(name for name in names.split() if not _NOT_A_NAME.search(name)))
    kinds = frozenset(_KINDS[word] for word in map(str.lower, words) if word in _KINDS)
    return (
        kinds | {"undisplayed"}
        if _UNDISPLAYED.search(names) and not _SHOWN.search(names)
        else kinds
    )
