"""One slide's shapes. A placeholder takes its place and its bullets from layout and master."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from parkour_mcp.convert.office.blocks import TextBlock
from parkour_mcp.convert.office.drawings import Drawings, is_hidden
from parkour_mcp.convert.office.package import NOTHING, PackagePart, child, chosen, integer
from parkour_mcp.convert.office.pptx.order import ShapeFrame, reading_order

_TITLES = ("title", "ctrTitle")
_RUNNING = ("dt", "ftr", "hdr")
_UNREAD = ("sldNum", "sldImg")
_NOWHERE = ShapeFrame((0, 0), (0, 0))


class Template(NamedTuple):
    """A layout or a master: its placeholders, by index and by kind."""

    by_index: dict[str, Element]
    by_kind: dict[str, Element]
    body_style: Element


class Templates:
    def __init__(self) -> None:
        self._read: dict[PackagePart, Template] = {}

    def of(self, slide: PackagePart) -> list[Template]:
        layouts = slide.of_kind("slideLayout")[:1]
        masters = [each for layout in layouts for each in layout.of_kind("slideMaster")[:1]]
        return [self._template(part) for part in (*layouts, *masters)]

    def _template(self, part: PackagePart) -> Template:
        if part not in self._read:
            root = part.tree()
            holders = [each for each in root.iter("sp") if _kind(each)][::-1]
            is_layout = root.tag == "sldLayout"
            self._read[part] = Template(
                {_placeholder(each).get("idx", "0"): each for each in holders if is_layout},
                {_general_kind(each): each for each in holders},
                child(root, "txStyles", "bodyStyle"),
            )
        return self._read[part]


class Slide:
    def __init__(self, part: PackagePart, templates: Templates, running: set[str]) -> None:
        """`running` collects the footers and dates, each of which is given only once."""
        self.root = part.tree()
        self._templates = templates.of(part)
        self._drawings = Drawings(part)
        self._running = running
        self._shapes = child(self.root, "cSld", "spTree")
        self._title = next((s for s in self._shapes.iter("sp") if _kind(s) in _TITLES), NOTHING)

    def title(self) -> str:
        return self._drawings.title(child(self._title, "txBody"))

    def blocks(self) -> list[TextBlock]:
        return self._group(self._shapes)

    def _group(self, group: Element) -> list[TextBlock]:
        """Shapes that say nothing, such as a background, do not affect the order."""
        read = [(shape, blocks) for shape in _members(group) if (blocks := self._shape(shape))]
        order = reading_order([self._frame(shape) for shape, _ in read])
        order.sort(key=lambda number: _kind(read[number][0]) in _RUNNING)
        return [block for number in order for block in read[number][1]]

    def _shape(self, shape: Element) -> list[TextBlock]:
        kind = _kind(shape)
        if shape is self._title or kind in _UNREAD:
            return []
        if shape.tag == "grpSp" and not is_hidden(shape):
            return self._group(shape)
        styles = [child(each, "txBody", "lstStyle") for each in self._models(shape)]
        if _general_kind(shape) == "body" and kind != "subTitle":
            styles += [template.body_style for template in self._templates]
        blocks = [block for block in self._drawings.read(shape, styles) if block.text]
        if kind in _RUNNING:
            blocks = [block for block in blocks if block.text not in self._running]
            self._running.update(block.text for block in blocks)
        return blocks

    def _models(self, shape: Element) -> list[Element]:
        """The placeholders that a shape inherits from, the nearest first."""
        index, kind = _placeholder(shape).get("idx", "0"), _general_kind(shape)
        return [
            template.by_index.get(index, template.by_kind.get(kind, NOTHING))
            for template in (self._templates if kind else ())
        ]

    def _frame(self, shape: Element) -> ShapeFrame:
        for each in (shape, *self._models(shape)):
            for holder in (each, child(each, "spPr"), child(each, "grpSpPr")):
                corner, size = child(holder, "xfrm", "off"), child(holder, "xfrm", "ext")
                if corner is not NOTHING:
                    return ShapeFrame(
                        (integer(corner.get("y")), integer(corner.get("x"))),
                        (integer(size.get("cy")), integer(size.get("cx"))),
                    )
        return _NOWHERE


def _members(group: Element) -> Iterator[Element]:
    for each in group:
        yield from _members(chosen(each)) if each.tag == "AlternateContent" else [each]


def _placeholder(shape: Element) -> Element:
    return child(shape[0], "nvPr", "ph") if len(shape) else NOTHING


def _kind(shape: Element) -> str:
    """Empty for a shape that is no placeholder."""
    placeholder = _placeholder(shape)
    return "" if placeholder is NOTHING else placeholder.get("type", "obj")


def _general_kind(shape: Element) -> str:
    """A master has one placeholder for all titles, and one for all content."""
    kind = _kind(shape)
    return "title" if kind in _TITLES else kind if kind in ("", *_RUNNING, *_UNREAD) else "body"
