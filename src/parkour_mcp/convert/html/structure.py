"""Rewriting markup that the Markdown writer would flatten or misread."""

from __future__ import annotations

import re
from itertools import islice

from turbohtml import Element, Text

from parkour_mcp.convert.html.census import Census
from parkour_mcp.convert.html.tree import ANY_HEADING, HEADINGS, parent_of, words

RENAMED = {
    **dict.fromkeys(("center", "fieldset", "legend", "hgroup", "dialog", "form", "search"), "div"),
    **dict.fromkeys(("tt", "kbd", "samp"), "code"),
    # ecmarkup, in which the ECMAScript specifications are written
    **dict.fromkeys(("emu-production", "emu-note", "emu-table", "emu-figure"), "div"),
    "emu-t": "code",
    "emu-mods": "sub",
}
_ICONS = re.compile("[\u200b\ue000-\uf8ff]")  # icon fonts use private characters
_COPY = re.compile(r"copy\b")
_PARSER_DEPTH = 500
_PERMALINK_MARKS = frozenset(
    ("", "¶", "#", "§", "🔗", "⚓", "⚓︎", "∞", "permalink", "link", "anchor")
)
_PERMALINKS = (
    "a.headerlink,a.pilcrow,a.self,a.self-link,a.anchor,a.doc-anchor,a.hash-link,a.header-anchor,"
    "a.anchor-link,a.permalink"
)


def rename(census: Census) -> None:
    for element in census.tagged(*RENAMED):
        element.tag = RENAMED[element.tag]
    for element in census.marked("[role=heading][aria-level]"):
        if (tag := f"h{element.attr('aria-level')}") in HEADINGS:
            element.tag = tag


def refill_headings(census: Census) -> None:
    """Past its depth limit the parser leaves elements empty, with their text after them."""
    for heading in census.tagged(*HEADINGS):
        text = None if len(heading) else heading.next_sibling
        if isinstance(text, Text) and sum(1 for _ in heading.ancestors) >= _PARSER_DEPTH:
            heading.append(text)


def break_grammar_lines(census: Census) -> None:
    """The alternatives of a production are told apart by layout alone."""
    for alternative in census.tagged("emu-rhs"):
        production = parent_of(alternative)
        if production and "collapsed" not in production.attrs:
            alternative.insert(0, Element("br"))


def lead_with_signatures(census: Census) -> None:
    """In rustdoc's pages, badges come before the heading that they belong to."""
    for signature in census.tagged("h3", "h4"):
        if signature.has_class("code-header") and (holder := parent_of(signature)):
            holder.insert(0, signature)


def drop_permalinks(census: Census) -> None:
    inside = [
        link
        for heading in census.tagged(*HEADINGS)
        for link in heading.iter_elements(("a", "button"))
    ]
    for link in [*inside, *census.marked(_PERMALINKS)]:
        label = _ICONS.sub("", words(link)).lower()
        if link.tag == "button":
            link.tag = "span"
            link.attrs.pop("id", None)
            is_mark = label in _PERMALINK_MARKS or bool(_COPY.match(label))
        else:
            into_page = "#" in (link.attr("href") or "#")
            is_mark = label in _PERMALINK_MARKS and (into_page or not label.isalpha())
        if is_mark and label.replace(" ", "").isalpha() and _is_whole_heading(link):
            continue
        if is_mark and not (len(link) and link.select_one("img[alt]:not([alt=''])")):
            link.clear()  # its id may still be a link's target


def _is_whole_heading(link: Element) -> bool:
    heading = link.closest(ANY_HEADING)
    own = list(link.stripped_strings)
    return heading is not None and list(islice(heading.stripped_strings, len(own) + 1)) == own


def open_linked_cards(census: Census) -> None:
    """A link around blocks would flatten them. It moves into the card's heading."""
    for inner in census.tagged(*HEADINGS, "pre", "table"):
        link = inner.closest("a[href]")
        if link is None:
            continue
        href = link.attr("href") or ""
        link.tag = "div"
        heading = link.select_one(ANY_HEADING)
        if heading is None:
            link.append(Element("a", {"href": href}, [Text("link")]))
        elif not href.startswith("#"):
            heading.wrap_children(Element("a", {"href": href}))
