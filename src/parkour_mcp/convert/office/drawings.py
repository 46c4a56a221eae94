"""Shapes, which all three programs write alike: text, tables, pictures, charts and diagrams."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from xml.etree.ElementTree import Element

from parkour_mcp.convert.notation import ABOVE, LEFT, destination, repeated
from parkour_mcp.convert.numerals import numeral
from parkour_mcp.convert.office import blocks, runs
from parkour_mcp.convert.office.blocks import TextBlock
from parkour_mcp.convert.office.charts import chart
from parkour_mcp.convert.office.equations import equation
from parkour_mcp.convert.office.package import (
    NOTHING,
    Omission,
    PackagePart,
    child,
    chosen,
    integer,
    is_true,
)
from parkour_mcp.convert.office.runs import Run, RunLook, Shift
from parkour_mcp.convert.office.symbols import as_drawn, is_symbol_font
from parkour_mcp.document import Role
from parkour_mcp.document.regions import MEMBER
from parkour_mcp.envelope.fence import one_line

_COUNTS = {"alphaLc": "lowerLetter", "alphaUc": "upperLetter"}
_COUNTS |= {"romanLc": "lowerRoman", "romanUc": "upperRoman"}
_PUNCTUATION = {"ParenBoth": "({})", "ParenR": "{})", "Plain": "{}"}
_BULLETS = ("buNone", "buAutoNum", "buChar", "buBlip")
_OBJECTS = (
    "OLEObject",
    "oleObj",
    "objectEmbed",
    "control",
    "contentPart",
    "videoFile",
    "audioFile",
)
_LONGEST_DESCRIPTION = 2000


class Drawings:
    def __init__(
        self, part: PackagePart, text_box: Callable[[Element], Iterable[TextBlock]] | None = None
    ) -> None:
        """`text_box` reads the Word paragraphs that a shape holds."""
        self._part = part
        self._package = part.package
        self._text_box = text_box
        self._description = ""

    def read(self, element: Element, inherited: Sequence[Element] = ()) -> Iterator[TextBlock]:
        """`inherited` are the list styles of a slide's placeholder, the nearest first."""
        match element.tag:
            case "AlternateContent":
                yield from self.read(chosen(element), inherited)
            case "txbxContent" if self._text_box:
                yield from self._text_box(element)
            case "txBody":
                yield from self.paragraphs(element, inherited)
            case "tbl":
                yield blocks.table(self._package, self._rows(element))
            case "chart":
                yield from chart(self._part.related(element.get("id")))
            case "relIds":
                yield from self._diagram(self._part.related(element.get("dm")).tree())
            case "blip" | "imagedata":
                yield self._picture(element)
            case "textpath":  # WordArt, or a watermark
                yield TextBlock(one_line(element.get("string", "")))
            case "t":
                yield TextBlock(one_line(element.text or ""))
            case tag if tag in _OBJECTS:
                self._package.omitted.append(Omission.OBJECT)
                program = one_line(element.get("ProgID") or element.get("progId") or "", 60)
                yield TextBlock(f"[{program or 'embedded'} object not shown]")
            case _:
                yield from self._inside(element, inherited)

    def paragraphs(self, body: Element, inherited: Sequence[Element] = ()) -> Iterator[TextBlock]:
        lines = self._lines(body, [child(body, "lstStyle"), *inherited])
        for is_list, alike in groupby(lines, lambda line: line[0]):
            texts = [text for _, text in alike]
            yield from (
                [TextBlock("\n".join(texts), Role.LIST)] if is_list else map(TextBlock, texts)
            )

    def title(self, body: Element) -> str:
        return one_line(" ".join(runs.plain(self._runs(each)) for each in body.iterfind("p")))

    def _inside(self, element: Element, inherited: Sequence[Element]) -> Iterator[TextBlock]:
        names = element if element.tag == "shape" else _names_of(element)
        if is_hidden(element):
            if any(each.text for each in element.iter("t")):
                self._package.omitted.append(Omission.HIDDEN_TEXT)
            return
        outer = self._description
        described = names.get("descr") or names.get("alt") or names.get("title")
        self._description = one_line(described, _LONGEST_DESCRIPTION) if described else outer
        for each in element:
            yield from self.read(each, inherited)
        self._description = outer

    def _picture(self, element: Element) -> TextBlock:
        name = element.get("embed") or element.get("id") or element.get("link")
        image = self._part.related(name)
        target = MEMBER + image.path if image else self._part.address(name)
        self._package.spend(len(target) + len(self._description))
        if not target:
            return TextBlock(f"![{self._description}]" if self._description else "")
        alt = self._description.replace("[", "(").replace("]", ")")
        return TextBlock(f"![{alt}]({destination(target)})", Role.FIGURE, alt, target)

    def _lines(self, body: Element, styles: Sequence[Element]) -> Iterator[tuple[bool, str]]:
        """Each paragraph, and whether it is an item of a list."""
        counts: dict[int, tuple[dict[str, str], int]] = {}
        for paragraph in body.iterfind("p"):
            if not (text := runs.markdown(self._runs(paragraph))):
                continue
            own = child(paragraph, "pPr")
            level = max(0, integer(own.get("lvl")))
            settings = [own, *(child(style, f"lvl{level + 1}pPr") for style in styles)]
            bullet = next((e for each in settings for e in each if e.tag in _BULLETS), NOTHING)
            scheme, count = counts.get(level, ({}, 0))
            count = count + 1 if scheme and scheme == bullet.attrib else 0
            counts = {above: each for above, each in counts.items() if above < level}
            if bullet.tag in ("", "buNone"):
                yield False, text
                continue
            yield True, blocks.list_item(_marker(bullet, count), text, len(counts))
            counts[level] = bullet.attrib, count

    def _runs(self, element: Element) -> Iterator[Run]:
        for each in element:
            if each.tag == "br":
                yield Run("\n")
            elif each.tag in ("oMath", "oMathPara"):
                yield Run(equation(each))
            elif each.tag == "t":
                yield self._run(each.text or "", child(element, "rPr"))
            else:
                yield from self._runs(chosen(each) if each.tag == "AlternateContent" else each)

    def _run(self, text: str, look: Element) -> Run:
        font, symbols = (child(look, tag).get("typeface", "") for tag in ("latin", "sym"))
        if not is_symbol_font(font) and all(char >= "\uf000" or char == " " for char in text):
            font = symbols
        baseline = integer(look.get("baseline", "").removesuffix("%"))
        return Run(
            as_drawn(self._package, text, font),
            RunLook(
                self._part.address(child(look, "hlinkClick").get("id")),
                look.get("strike", "noStrike") != "noStrike",
                is_true(look.get("b")),
                is_true(look.get("i")),
                shift=Shift.RAISED if baseline > 0 else Shift.LOWERED if baseline else Shift.NONE,
            ),
        )

    def _rows(self, table: Element) -> Iterator[list[str]]:
        above: list[str] = []
        for row in table.iterfind("tr"):
            cells: list[str] = []
            for column, cell in enumerate(row.iterfind("tc")):
                if is_true(cell.get("vMerge")) and column < len(above):
                    cells.append(repeated(above[column], ABOVE))
                elif is_true(cell.get("hMerge")) and cells:
                    cells.append(repeated(cells[-1], LEFT))
                else:
                    cells.append(blocks.in_a_cell(self.paragraphs(child(cell, "txBody"))))
            yield (above := cells)

    def _diagram(self, data: Element) -> Iterator[TextBlock]:
        """SmartArt is a tree of points, whatever shape it is drawn in."""
        texts = {each.get("modelId"): self.title(child(each, "t")) for each in data.iter("pt")}
        below: dict[str | None, list[str | None]] = {}
        for link in sorted(data.iter("cxn"), key=lambda each: integer(each.get("srcOrd"))):
            if link.get("type", "parOf") == "parOf":
                below.setdefault(link.get("srcId"), []).append(link.get("destId"))
        dependants = {name for names in below.values() for name in names}
        waiting = [(name, 0) for name in sorted(texts, key=dependants.__contains__)][::-1]
        items = []
        while waiting:
            name, depth = waiting.pop()
            if text := texts.pop(name, ""):
                items.append(blocks.list_item("-", text, depth))
            waiting += [(each, depth + bool(text)) for each in below.pop(name, [])[::-1]]
        yield TextBlock(f"Diagram: {self._description}".strip())
        yield TextBlock("\n".join(items), Role.LIST)


def is_hidden(shape: Element) -> bool:
    return is_true(_names_of(shape).get("hidden"))


def _names_of(shape: Element) -> Element:
    """The element with a shape's description, and the switch that hides it."""
    for each in shape:
        if each.tag in ("docPr", "cNvPr"):
            return each
        if each.tag.startswith("nv"):
            return child(each, "cNvPr")
    return NOTHING


def _marker(bullet: Element, count: int) -> str:
    if bullet.tag != "buAutoNum":
        return "-"
    scheme = bullet.get("type", "")
    kind = next((kind for start, kind in _COUNTS.items() if scheme.startswith(start)), "")
    frame = next((frame for end, frame in _PUNCTUATION.items() if scheme.endswith(end)), "{}.")
    return frame.format(numeral(integer(bullet.get("startAt"), 1) + count, kind))
