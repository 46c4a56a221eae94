"""Positions of elements in XML text."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from parkour_mcp.convert.data.nesting import Node

_MARKUP = re.compile(
    r"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)"
    r"""|<(/?)([^\s<>/!?"']++)((?:[^<>"']++|"[^<"]*+"|'[^<']*+')*+)>""",
    re.DOTALL,
)
_NAME = re.compile(
    r"""\s(?:name|id|anchor|title)=["']([^"'<>]++)|<(?:name|title|loc|id)>([^<>]++)""", re.I
)


def root(text: str) -> Node | None:
    first = next((tag for tag in _MARKUP.finditer(text) if tag[2]), None)
    return Node(first[2], first.start(), first.end(), len(text)) if first else None


def children(text: str, parent: Node) -> Iterator[Node]:
    """Repeats of a name are numbered as in XPath."""
    seen: Counter[str] = Counter()
    depth, opening = 0, None
    for tag in _MARKUP.finditer(text, parent.inner, parent.end):
        if not tag[2]:
            continue
        if not depth:
            if tag[1]:
                return
            opening = tag
        depth += -1 if tag[1] else not tag[3].endswith("/")
        if opening and not depth:
            seen[opening[2]] += 1
            nth, start = seen[opening[2]], opening.start()
            name = _NAME.search(text, start, min(tag.end(), start + 300))
            key = f"{opening[2]}[{nth}]" if nth > 1 else opening[2]
            label = (name[1] or name[2]) if name else ""
            yield Node(key, start, opening.end(), tag.end(), nth > 1, label)
