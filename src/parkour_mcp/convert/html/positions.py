"""Where headings, ids, code and tables end up in the Markdown.

The writer reports no positions, so numbered marks are planted in the tree's text and cut out of
the result. Looking for `#` lines instead would take shell comments for headings.
"""

from __future__ import annotations

import re
import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import accumulate, chain, islice
from typing import NamedTuple

from turbohtml import Element, Node, Text

from parkour_mcp.convert.html.tree import HEADINGS, has_text, parent_of
from parkour_mcp.document import Document, Format, Heading, Region, Regions, Role
from parkour_mcp.document.markup import prose_regions
from parkour_mcp.envelope.fence import one_line

# Marking more ids than this slows the first answer. A link to one reads the full page instead.
_MANY_IDS = 5000
_OPENING = "\ufdd0" + secrets.token_hex(2)  # a page cannot forge a mark
_BORDER_SIGN = "\ufdd3"
_MARK = re.compile(f"{_OPENING}([0-9]+){_BORDER_SIGN}?\ufdd1")
_BORDER = re.compile(f"{_OPENING}[0-9]+{_BORDER_SIGN}\ufdd1")
_SECTIONING = ("section", "article")
_NOTE_MARK = re.compile(r"\[\^[^\]]+\]")


class Ids(Enum):
    """Which of a page's ids get a position."""

    ALL = auto()
    IF_FEW = auto()
    OF_HEADINGS = auto()


@dataclass(frozen=True)
class _Planted:
    title: str
    level: int
    ids: list[str]


class _Border(NamedTuple):
    """Marks both ends of a region."""

    role: Role
    label: str


def without_borders(markdown: str) -> str:
    """For blocks that are run into one line, and so are no longer code or a table."""
    return _BORDER.sub("", markdown) if _BORDER_SIGN in markdown else markdown


class Positions:
    def __init__(self, body: Element, ids: Ids) -> None:
        self._targets: list[_Planted | _Border | str] = []
        headings = [
            (element, _Planted(title, level, _ids_of(element)))
            for element, level in _levels(body)
            if (title := one_line(_NOTE_MARK.sub("", _spaced_text(element))))
        ]
        named = [] if ids is Ids.OF_HEADINGS else body.select("[id],a[name]")
        if ids is Ids.ALL or len(named) <= _MANY_IDS:
            self._mark_ids(named)
        for element, heading in headings:
            element.tag = f"h{min(heading.level, 6)}"
            self._mark(_first_text(element), heading)

    def region(self, markdown: str, role: Role, label: str = "") -> str:
        """The Markdown between the marks that make it a region."""
        mark = f"{_OPENING}{len(self._targets)}{_BORDER_SIGN}\ufdd1"
        self._targets.append(_Border(role, _MARK.sub("", label)))
        return f"{mark}{markdown}{mark}"

    def extract(self, marked: str) -> Document:
        """The text without marks, and what they stood for."""
        parts = _MARK.split(marked)
        pieces, numbers = parts[::2], parts[1::2]
        text = "".join(pieces)
        headings: list[Heading] = []
        anchors: dict[str, int] = {}
        regions: list[Region] = []
        opened: dict[str, int] = {}
        for number, offset in zip(numbers, accumulate(map(len, pieces)), strict=False):
            target = self._targets[int(number)]
            if isinstance(target, str):
                anchors.setdefault(target, offset)
                continue
            if isinstance(target, _Border):
                if (start := opened.setdefault(number, offset)) < offset:
                    regions.append(Region(target.role, start, offset, target.label))
                continue
            start = text.rfind("\n", 0, offset) + 1
            if not headings or start > headings[-1].start:
                anchor = target.ids[0] if target.ids else ""
                headings.append(Heading(target.title, target.level, start, anchor))
            for name in target.ids:
                anchors.setdefault(name, start)
        code = [region for region in regions if region.role is Role.CODE]
        found = Regions([*regions, *prose_regions(text, code)])
        return Document(text, "", Format.HTML, headings, anchors, regions=found)

    def _mark_ids(self, named: list[Element]) -> None:
        text = None
        waiting = False
        for element in named:
            # A run of empty anchors shares one text; looking it up for each would be quadratic.
            inside = _first_text(element)
            if inside or not waiting or not _precedes_directly(element):
                text = inside or _next_text(element)
            waiting = inside is None
            for name in _names(element):
                self._mark(text, name)

    def _mark(self, node: Text | None, target: _Planted | str) -> None:
        if node is not None:
            data = node.data
            lead = len(data) - len(data.lstrip())
            node.data = f"{data[:lead]}{_OPENING}{len(self._targets)}\ufdd1{data[lead:]}"
            self._targets.append(target)


def _precedes_directly(element: Element) -> bool:
    """Whether only blank space lies between this element and an empty anchor before it."""
    for sibling in islice(element.previous_siblings, 2):
        if has_text(sibling):
            return False
        if isinstance(sibling, Element):
            return bool(_names(sibling))
    return False


def _names(element: Element) -> list[str]:
    names = [name] if (name := element.attr("id")) else []
    return [*names, name] if element.tag == "a" and (name := element.attr("name")) else names


def _spaced_text(heading: Element) -> str:
    for part in list(heading.iter_elements(("br", "div", "p"))):
        part.insert_before(Text(" "))
    return heading.text


def _first_text(node: Node) -> Text | None:
    return _first_of(node.descendants)


def _next_text(node: Node) -> Text | None:
    return _first_of(islice(node.following, 2000)) or _first_of(islice(node.preceding, 2000))


def _first_of(nodes: Iterator[Node]) -> Text | None:
    for node in nodes:
        if isinstance(node, Text) and node.data.strip():
            return node
    return None


def _ids_of(heading: Element) -> list[str]:
    """Its own id, those inside it, and those of the wrappers and empty anchors that it opens."""
    own, inner = _names(heading), heading.select("[id],a[name]")
    wrappers: list[str] = []
    before: list[str] = []
    node: Element | None = heading
    while node is not None and node.tag != "body":
        for sibling in islice(node.previous_siblings, 20):
            if has_text(sibling):
                node = None
                break
            before += _names(sibling) if isinstance(sibling, Element) else []
        else:
            node = parent_of(node)
            wrappers += _names(node) if node else []
    return [*own, *wrappers[:1], *chain.from_iterable(map(_names, inner)), *before, *wrappers[1:]]


def _levels(body: Element) -> Iterator[tuple[Element, int]]:
    """True levels: an <h1> in nested sections goes by its depth, an API entry by its heading."""
    opened: dict[Element, int] = {}
    last = 0
    for heading in list(body.iter_elements(HEADINGS)):
        if depth := heading.attr("data-entry-depth"):
            yield heading, last + 1 + (int(depth) if depth.isdecimal() else 0)
            continue
        last = int(heading.tag[1])
        holder = _holder(heading) if opened or last == 1 else None
        if holder and last == 1 and holder not in opened:
            last = opened[holder] = _level_around(_holder(holder), opened) + 1
        elif holder:
            last += max(0, _level_around(holder, opened) - 1)
        yield heading, last


def _holder(node: Element) -> Element | None:
    """The nearest sectioning element around a node. Any custom element may be one."""
    for up in node.ancestors:
        if isinstance(up, Element) and (up.tag in _SECTIONING or "-" in up.tag):
            return up
    return None


def _level_around(holder: Element | None, opened: dict[Element, int]) -> int:
    while holder and holder not in opened:
        holder = _holder(holder)
    return opened[holder] if holder else 0
