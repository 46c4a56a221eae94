"""Where sections, definitions, ids and regions end up in the Markdown.

The writer reports no positions, so numbered marks are planted in the tree's text and cut out of
the result. Looking for `#` lines instead would take shell comments for headings.
"""

from __future__ import annotations

import re
import secrets
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from itertools import accumulate, islice
from typing import NamedTuple

from turbohtml import Element, Node, Text

from parkour_mcp.convert.html import callouts, outline, terms
from parkour_mcp.convert.html.census import Census
from parkour_mcp.convert.html.omissions import Why
from parkour_mcp.convert.html.tree import has_text
from parkour_mcp.document import Definition, Document, Format, Heading, Region, Regions, Role
from parkour_mcp.document.markup import prose_regions
from parkour_mcp.envelope.fence import one_line

# Marking more ids than this slows the first answer. A link to one reads the full page instead.
_MANY_IDS = 5000
_OPENING = "\ufdd0" + secrets.token_hex(2)  # a page cannot forge a mark
_BORDER_SIGN = "\ufdd3"
_MARK = re.compile(f"{_OPENING}([0-9]+){_BORDER_SIGN}?\ufdd1")
_BORDER = re.compile(f"{_OPENING}[0-9]+{_BORDER_SIGN}\ufdd1")
_GAP_MARKS = " \n\\*-"  # the writer drops lines of these alone, which a mark would keep
_FARTHEST_TEXT = 2000  # nodes
_NOTE_MARK = re.compile(r"\[\^[^\]]+\]")


class Ids(Enum):
    """Which of a page's ids get a position."""

    ALL = auto()
    IF_FEW = auto()
    OF_HEADINGS = auto()


class _Planted(NamedTuple):
    """Marks a heading, then both ends of what closes it."""

    title: str
    level: int
    ids: list[str]
    is_definition: bool


class _Terms(NamedTuple):
    """Marks the first term of a definition, then both ends of each of its meanings."""

    lines: tuple[str, ...]


class _Border(NamedTuple):
    """Marks both ends of a region."""

    role: Role
    label: str
    target: str = ""


def without_borders(markdown: str) -> str:
    """For blocks that are run into one line, and so are no longer code or a table."""
    return _BORDER.sub("", markdown) if _BORDER_SIGN in markdown else markdown


_Target = _Planted | _Terms | _Border | Why | str


class PositionMarks:
    def __init__(self, body: Element, ids: Ids, census: Census) -> None:
        self._targets: list[_Target] = []
        self._borders: dict[Element, str] = {}
        self._at_the_end: set[Why] = set()
        named = [] if ids is Ids.OF_HEADINGS else body.select("[id],a[name]")
        in_detail = ids is Ids.ALL or (ids is Ids.IF_FEW and len(named) <= _MANY_IDS)
        wanted = census.tagged("dt")
        groups = list(terms.groups(wanted if in_detail else filter(terms.is_signature, wanted)))
        headings = list(_headings(body, terms.lift_signatures(groups)))
        if in_detail:
            callouts.enclose_the_rest(body)
            self._mark_definitions(groups)
            self._mark_ids(named)
        self._mark_headings(headings)

    def region(self, markdown: str, role: Role, label: str = "", target: str = "") -> str:
        """The Markdown between the marks that make it a region."""
        mark = _border(self._add(_Border(role, _MARK.sub("", label), target)))
        return _between(mark, markdown)

    def mark_omissions(self, places: Mapping[Node, Why]) -> None:
        """Each at the text that follows it. Of several in a row, the last stands for all."""
        for place, why in places.items():
            for node in islice(place.following, _FARTHEST_TEXT):
                if places.get(node) is why:
                    break
                if isinstance(node, Text) and node.data.strip():
                    self._mark(node, why)
                    break
            else:
                if place.closest("body"):  # and not in something that was removed after it
                    self._at_the_end.add(why)

    def enclosed(self, element: Element, markdown: str) -> str:
        """The Markdown of a <section> or a <dd>, with marks if it is a part of something."""
        marks = self._borders.get(element, "")
        if (title := element.attr(callouts.TITLE)) is not None:
            marks += _border(self._add(_Border(Role.NOTE, title)))
        return _between(marks, markdown) if marks else markdown

    def extract(self, marked: str) -> Document:
        """The text without marks, and what they stood for."""
        parts = _MARK.split(marked)
        pieces, numbers = parts[::2], parts[1::2]
        places: dict[str, list[int]] = {}
        for number, offset in zip(numbers, accumulate(map(len, pieces)), strict=False):
            places.setdefault(number, []).append(offset)
        found = _Findings("".join(pieces))
        for number, offsets in places.items():
            found.add(self._targets[int(number)], offsets)
        for why in self._at_the_end:
            found.add(why, [sum(map(len, pieces))])
        return found.document()

    def _mark_headings(self, headings: list[tuple[Element, _Planted, Element | None]]) -> None:
        wrapped: dict[Element, Element] = {}
        for element, heading, closer in headings:
            element.tag = f"h{min(heading.level, 6)}"
            number = self._mark(_first_text(element), heading)
            if closer is not None:
                if closer not in wrapped:  # the writer hands over the text of a <section>
                    wrapped[closer] = closer.wrap_children(Element("section"))
                self._enclose(wrapped[closer], number)

    def _mark_definitions(self, groups: list[terms.TermGroup]) -> None:
        plain = [each for each in groups if each.meanings and each.meanings[0].tag == "dd"]
        lines = [_Terms(terms.lines_of(each)) for each in plain]  # before marks enter any text
        for group, target in zip(plain, lines, strict=True):
            if text := next(filter(None, map(_first_text, group.terms)), None):
                number = self._mark(text, target)
                for meaning in group.meanings:
                    self._enclose(meaning, number)

    def _mark_ids(self, named: list[Element]) -> None:
        text = None
        waiting = False
        for element in named:
            # A run of empty anchors shares one text; looking it up for each would be quadratic.
            inside = _first_text(element)
            if inside or not waiting or not _precedes_directly(element):
                text = inside or _next_text(element)
            waiting = inside is None
            for name in outline.names_of(element):
                self._mark(text, name)

    def _mark(self, node: Text | None, target: _Target) -> int:
        number = self._add(target)
        if node is not None:
            data = node.data
            lead = len(data) - len(data.lstrip())
            node.data = f"{data[:lead]}{_OPENING}{number}\ufdd1{data[lead:]}"
        return number

    def _enclose(self, element: Element, number: int) -> None:
        self._borders[element] = self._borders.get(element, "") + _border(number)

    def _add(self, target: _Target) -> int:
        self._targets.append(target)
        return len(self._targets) - 1


class _Findings:
    """What the marks stand for, taken in the order of the text."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._headings: list[Heading] = []
        self._definitions: list[Definition] = []
        self._anchors: dict[str, int] = {}
        self._regions: list[Region] = []

    def add(self, target: _Target, offsets: list[int]) -> None:
        first, last = offsets[0], offsets[-1]
        if isinstance(target, str):
            self._anchors.setdefault(target, first)
        elif isinstance(target, Why):
            self._regions.append(Region(Role.LEFT_OUT, first, first, target.value))
        elif isinstance(target, _Planted):
            end = self._line_end(last) if len(offsets) > 2 else None
            self._add_heading(target, self._line_start(first), end)
        elif isinstance(target, _Terms):
            if len(offsets) > 2:
                start, end = self._line_start(first), self._line_end(last)
                self._definitions.append(Definition(target.lines, start, offsets[1], end))
        elif first < last:
            if target.role is Role.LEFT_OUT:
                last = first
            elif target.role is Role.NOTE and not self._text.startswith("[note: ", first):
                first, last = self._line_start(first), self._line_end(last)
            self._regions.append(Region(target.role, first, last, target.label, target.target))

    def document(self) -> Document:
        code = [region for region in self._regions if region.role is Role.CODE]
        return Document(
            self._text,
            format=Format.HTML,
            headings=self._headings,
            anchors=self._anchors,
            regions=Regions([*self._regions, *prose_regions(self._text, code)]),
            definitions=self._definitions,
        )

    def _add_heading(self, planted: _Planted, start: int, end: int | None) -> None:
        if not self._headings or start > self._headings[-1].start:
            heading = Heading(planted.title, planted.level, start, next(iter(planted.ids), ""))
            if end is not None:
                is_whole = planted.is_definition
                heading = heading._replace(end=end) if is_whole else heading._replace(until=end)
            self._headings.append(heading)
        for name in planted.ids:
            self._anchors.setdefault(name, start)

    def _line_start(self, offset: int) -> int:
        return self._text.rfind("\n", 0, offset) + 1

    def _line_end(self, offset: int) -> int:
        end = self._text.find("\n", offset)
        return len(self._text) if end < 0 else end


def _headings(
    body: Element, signatures: dict[Element, Element | None]
) -> Iterator[tuple[Element, _Planted, Element | None]]:
    """Each with the element at whose end its section ends, if the markup tells."""
    for element, level in outline.levels(body):
        if title := one_line(_NOTE_MARK.sub("", _spaced_text(element))):
            wrappers = list(outline.opened_by(element))
            ids = outline.ids_of(element, wrappers)
            if is_definition := element in signatures:
                closer = signatures[element]
            else:  # a wrapper that no link can name is as likely to be there for the layout
                closer = outline.section_among(wrappers, level) if ids else None
            yield element, _Planted(title, level, ids, is_definition), closer


def _between(marks: str, markdown: str) -> str:
    if not (opened := markdown.lstrip(_GAP_MARKS)):
        return markdown
    start, text = len(markdown) - len(opened), opened.rstrip(_GAP_MARKS)
    return f"{markdown[:start]}{marks}{text}{marks}{opened[len(text) :]}"


def _border(number: int) -> str:
    return f"{_OPENING}{number}{_BORDER_SIGN}\ufdd1"


def _precedes_directly(element: Element) -> bool:
    """Whether only blank space lies between this element and an empty anchor before it."""
    for sibling in islice(element.previous_siblings, 2):
        if has_text(sibling):
            return False
        if isinstance(sibling, Element):
            return bool(outline.names_of(sibling))
    return False


def _spaced_text(heading: Element) -> str:
    for part in list(heading.iter_elements(("br", "div", "p"))):
        part.insert_before(Text(" "))
    return heading.text


def _first_text(node: Node) -> Text | None:
    return _first_of(node.descendants)


def _next_text(node: Node) -> Text | None:
    following = _first_of(islice(node.following, _FARTHEST_TEXT))
    return following or _first_of(islice(node.preceding, _FARTHEST_TEXT))


def _first_of(nodes: Iterator[Node]) -> Text | None:
    for node in nodes:
        if isinstance(node, Text) and node.data.strip():
            return node
    return None
