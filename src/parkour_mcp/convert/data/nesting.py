"""The outline of nested data: large parts are opened, the outermost first."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from parkour_mcp.document import Document, Heading, Span
from parkour_mcp.envelope.fence import one_line

_LARGE = 1000  # characters; a smaller part is read whole
_MAX_DEPTH = 4
_MAX_ITEMS = 100
_MAX_ENTRIES = 5000
_ENOUGH = 500  # entries; once there are as many, only parts too large for one answer are opened
_ONE_ANSWER = 20_000


class Node(NamedTuple):
    key: str
    start: int
    inner: int
    """Where its value starts."""
    end: int
    is_item: bool = False
    label: str = ""
    """What tells it from its siblings, if the key does not."""

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


Children = Callable[[str, Node], Iterator[Node]]


class Scanner(NamedTuple):
    """How keys and values are found in one syntax."""

    root: Callable[[str], Node | None]
    children: Children
    scalar: Callable[[str, Node], str]
    locate: Callable[[Document, str], Span | None]


def outline(
    text: str, root: Node | None, children: Children, levels: int = _MAX_DEPTH
) -> tuple[list[Heading], bool]:
    """The headings, and whether every part that was opened is listed in full."""
    headings: list[Heading] = []
    complete = True
    waiting = deque([(root, "", 1)] if root else [])
    while waiting:
        parent, path, level = waiting.popleft()
        if parent.end - parent.start < (_LARGE if len(headings) < _ENOUGH else _ONE_ANSWER):
            continue
        items = 0
        for node in islice(children(text, parent), _MAX_ENTRIES + 1):
            items += node.is_item
            if items > _MAX_ITEMS or len(headings) == _MAX_ENTRIES:
                complete = False
                break
            pointer = f"{path}/{_escaped(node.key)}"
            title = one_line(f"{node.key}: {node.label}" if node.label else node.key, 120)
            headings.append(Heading(title or '""', level, node.start, pointer, end=node.end))
            if level < levels and (not node.is_item or node.end - node.start > _ONE_ANSWER):
                waiting.append((node, pointer, level + 1))
    return sorted(headings, key=lambda heading: (heading.start, heading.level)), complete


def _escaped(key: str) -> str:
    """As in a JSON Pointer that is written in a URL's fragment."""
    token = key[:300].replace("~", "~0").replace("/", "~1")
    return re.sub(r"[\x00-\x20%()]", lambda char: f"%{ord(char[0]):02X}", token)


def keys_in(pointer: str) -> list[str]:
    """Those that an RFC 6901 pointer follows from the root."""
    return [token.replace("~1", "/").replace("~0", "~") for token in pointer.split("/")[1:]]
