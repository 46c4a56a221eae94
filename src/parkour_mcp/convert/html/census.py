"""The elements that the rewriting passes look at, gathered once.

A walk over a 15 MB page takes 10 ms even in C, and there are many passes.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from turbohtml import Element

from parkour_mcp.convert.html.tree import HEADINGS

_TAGS = (*HEADINGS, "pre", "xmp", "listing", "table", "sup", "ol", "dt", "emu-rhs")
_MARKED = "a[class],[role],span.ltx_note,div.fragment,code:has(> :is(br,div))"


class Census:
    def __init__(self, body: Element, also: Iterable[str]) -> None:
        self._by_tag: defaultdict[str, list[Element]] = defaultdict(list)
        for element in body.iter_elements((*_TAGS, *also)):
            self._by_tag[element.tag].append(element)
        self._marked = body.select(_MARKED)

    def tagged(self, *tags: str) -> list[Element]:
        """Those that had one of these tags from the start and still have it, tag by tag."""
        return [element for tag in tags for element in self._by_tag[tag] if element.tag == tag]

    def marked(self, selector: str) -> list[Element]:
        """Among links with a class, elements with a role, margin notes and bare listings."""
        return [element for element in self._marked if element.matches(selector)]
