"""The entries of definition lists. Sphinx's signatures become headings."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from turbohtml import Element

from parkour_mcp.convert.html import tree
from parkour_mcp.convert.html.outline import ENTRY_DEPTH
from parkour_mcp.convert.html.tree import has_text


class TermGroup(NamedTuple):
    terms: list[Element]
    meanings: list[Element]
    """Those with any text."""


def is_signature(term: Element) -> bool:
    return bool(term.attr("id")) and term.select_one(".sig-name,.descname") is not None


def groups(terms: Iterable[Element]) -> Iterator[TermGroup]:
    """Terms in a row share the descriptions that follow them."""
    seen: set[Element] = set()
    for term in terms:
        if term in seen:
            continue
        group = TermGroup([term], [])
        for sibling in term.next_siblings:
            if isinstance(sibling, Element):
                if sibling.tag == "dt" and group.meanings:
                    break
                if sibling.tag in ("dt", "dd"):
                    (group.terms if sibling.tag == "dt" else group.meanings).append(sibling)
        seen.update(group.terms)
        yield TermGroup(group.terms, list(filter(has_text, group.meanings)))


def lift_signatures(found: list[TermGroup]) -> dict[Element, Element | None]:
    """Each new heading, and what closes it. With no description, the prose after it is one."""
    lifted: dict[Element, Element | None] = {}
    descriptions: list[Element] = []
    for terms, meanings in found:
        if signatures := list(filter(is_signature, terms)):
            depth = sum(isinstance(up, Element) and up.tag == "dd" for up in terms[0].ancestors)
            for signature in signatures:
                signature.tag = "h6"
                signature.attrs[ENTRY_DEPTH] = str(depth)
                lifted[signature] = meanings[-1] if meanings else None
            descriptions += meanings
    for description in descriptions:
        description.tag = "div"
    return lifted


def lines_of(group: TermGroup) -> tuple[str, ...]:
    """Each term's text. DocBook puts an option's spellings in one term, with line breaks."""
    return tuple(line for term in group.terms for line in tree.lines_of(term))
