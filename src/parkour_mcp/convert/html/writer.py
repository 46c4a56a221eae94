"""The tree as Markdown. turbohtml writes blocks and lists; these converters write the rest."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache
from operator import itemgetter
from urllib.parse import urljoin

from turbohtml import Element, Markdown, Node

from parkour_mcp.convert.html import images
from parkour_mcp.convert.html.captions import is_numbered_figure
from parkour_mcp.convert.html.fields import CHOICES, FIELD
from parkour_mcp.convert.html.notes import NOTE
from parkour_mcp.convert.html.objects import DRAWING, FORMULA, MARKER
from parkour_mcp.convert.html.outline import ENTRY_DEPTH
from parkour_mcp.convert.html.positions import PositionMarks, without_borders
from parkour_mcp.convert.html.tables import cell_text, pipe_table
from parkour_mcp.convert.html.tree import (
    CODE_LINE_END,
    HEADINGS,
    OUR_LINK,
    STRUCK,
    first_inside,
    lines_of,
    text_after,
    text_before,
    unmarked,
    words,
)
from parkour_mcp.convert.notation import NOT_A_POWER, destination, scripted
from parkour_mcp.document import Role, code_block
from parkour_mcp.document.regions import PANELS

Converter = Callable[[Element, str], str]

_NOT_A_POWER = re.compile(rf"{NOT_A_POWER}|\.\d\d|(?:\[\^[^\]]+\][, ]*)+")  # or cents, or notes
_ONE_LINK = re.compile(r"\[([^\[\]]*)\](\([^()\s]*\))")
_INWARD_LINK = re.compile(r"\[([^\[\]]*)\]\(#[^()\s]*\)")
_LINKED_NUMBER = re.compile(r"\[([^\[\]]*\d[^\[\]]*)\]\(#[^()\s]*\)")  # [Table 2](#table-2)
# A specification has tens of thousands of plain links into itself; turbohtml writes those alone.
_NOT_SIMPLE_LINKS = "a:is(:not([href^='#']),[href='#'],[title],:empty,:has(> :not(code)))"
_CONTROLS = ("button", "label")
_MARKED_IN_CODE = ("sup", "sub", *STRUCK)
# Empty elements leave blank lines, bare bullets and (for <br><br>) lone backslashes behind.
_GAP = re.compile(rb"\n(?!\n?[^\s\\*-])(?: *+(?:\\|[-*] )?\n)+")


class Writer:
    def __init__(self, base: str, page: str, positions: PositionMarks) -> None:
        """Links resolve against `base`; those into `page` itself stay `#fragment`."""
        self._base = base
        self._positions = positions
        self._own = page + "#"
        self._targets: dict[str, str] = {}
        self._cells: dict[Element, str] = {}

    def write(self, root: Node) -> str:
        for link in root.select(_NOT_SIMPLE_LINKS):
            link.tag = OUR_LINK
        converters: dict[str, Converter] = {
            **dict.fromkeys(("b", "strong"), _wrapper("**")),
            **dict.fromkeys(("i", "em"), _wrapper("*")),
            **dict.fromkeys(STRUCK, _struck),
            **dict.fromkeys(("td", "th", "caption"), self._cell),
            **dict.fromkeys(HEADINGS, _heading),
            OUR_LINK: self._link,
            "img": self._image,
            "table": self._table,
            "code": _inline_code,
            "pre": self._pre,
            "sup": _superscript,
            "sub": _subscript,
            "dt": _wrapper("**"),
            "dd": lambda dd, inner: _definition(dd, self._positions.enclosed(dd, inner)),
            "section": self._positions.enclosed,
            "dl": lambda _, inner: inner.replace("\n\n: ", "\n: "),
            "figure": self._figure,
            MARKER: self._marker,
            NOTE: self._note,
            **dict.fromkeys(_CONTROLS, _apart),
        }
        # Escapes would alter the text: `snake_case` must stay searchable and quotable.
        escaping = Markdown.Escaping(mode="none", asterisks=False, underscores=False)
        style = Markdown(escaping=escaping, converters=converters)
        # One emoji makes a string take four bytes a character, so the gaps are closed in UTF-8.
        text = root.to_markdown(style).replace("\xa0", " ").encode("utf-8", "surrogatepass")
        text = _GAP.sub(b"\n\n", text).strip()
        return text.decode("utf-8", "surrogatepass").replace(CODE_LINE_END, "")

    def _link(self, element: Element, inner: str) -> str:
        href = element.attr("href")
        target = self._target(href) if href and inner else ""
        if not target:
            return inner + _gap_after_blocks(element)
        if "\n" in inner:
            inner = " ".join(without_borders(inner).split())
        return target if inner == target else f"[{inner}]({target}){_gap_after_blocks(element)}"

    def _image(self, element: Element, _: str) -> str:
        if not images.is_shown(element):
            return ""
        description, target = _description(element), self._source(element)
        if not target:
            return f"![{description}]" if description else ""
        return f"![{description}]({target})"

    def _marker(self, element: Element, _: str) -> str:
        kind, target = element.attr("kind") or "", self._source(element)
        description = _description(element)
        marker = f"[{kind}: {description}]" if description else f"[{kind}]"
        marker += f"({target})" if target else ""
        if kind in (DRAWING, FORMULA):
            marker = self._positions.region(marker, Role.FIGURE, description, target)
        elif kind not in (CHOICES, FIELD):
            marker = self._positions.region(marker, Role.LEFT_OUT, kind, target)
        return f"{_gap_before(element)}{marker}{_gap_after(element)}"

    def _figure(self, element: Element, inner: str) -> str:
        own = element.select_one(":scope > figcaption") or element.select_one("figcaption")
        caption = unmarked(words(own)) if own else ""
        pictures = element.select(f"img,{MARKER}")
        if not (caption and (pictures or is_numbered_figure(caption))):
            return inner
        panels = dict.fromkeys(self._source(each) for each in pictures if each.tag == "img")
        target = PANELS.join(filter(None, panels))
        return self._positions.region(inner, Role.FIGURE, caption, target)

    def _note(self, element: Element, inner: str) -> str:
        if not (text := " ".join(without_borders(inner).split())):
            return ""
        return _gap_before(element) + self._positions.region(f"[note: {text}]", Role.NOTE)

    def _source(self, picture: Element) -> str:
        return self._target(picture.attr("src") or "")

    def _target(self, reference: str) -> str:
        if (known := self._targets.get(reference)) is None:
            known = self._targets[reference] = self._resolve(reference.strip())
        return known

    def _resolve(self, url: str) -> str:
        if url in ("", "#"):
            return ""
        if not url.startswith(("#", "https://", "http://")):
            try:
                url = urljoin(self._base, url)
            except ValueError:
                return ""
            if url.lower().startswith(("javascript:", "data:", "blob:", "vbscript:")):
                return ""
        if url.startswith(self._own):
            url = url[len(self._own) - 1 :]
        return destination(url)

    def _cell(self, element: Element, inner: str) -> str:
        if element.tag == "caption":
            inner = _LINKED_NUMBER.sub(itemgetter(1), inner)
        if "\n" in inner or element.tag == "caption":
            inner = without_borders(inner)
        self._cells[element] = cell_text(inner.strip())
        return ""

    def _table(self, element: Element, _: str) -> str:
        caption, grid = pipe_table(element, self._cells)
        table = self._positions.region(grid, Role.TABLE, caption) if grid else ""
        return "\n\n".join(filter(None, (caption, table)))

    def _pre(self, element: Element, _: str) -> str:
        code = element.text.replace("\xa0", " ").rstrip()
        if not code:
            return ""
        if "\n" not in code.strip() and element.closest("td,th"):
            return _ticked(code.strip())
        block = code_block(code, element.attr("data-language") or "")
        return self._positions.region(block.replace("\n", CODE_LINE_END + "\n"), Role.CODE)


def _description(picture: Element) -> str:
    return " ".join((picture.attr("alt") or "").split())


def _wrapper(mark: str) -> Converter:
    def wrap(element: Element, inner: str) -> str:
        if "\n" in inner:
            return inner + _gap_after_blocks(element)
        if not inner or (mark in inner and mark != "*"):
            return inner
        return f"{mark}{inner}{mark}"

    return wrap


def _struck(element: Element, inner: str) -> str:
    """A line that is struck twice is still struck."""
    return _wrapper("~~")(element, inner if "\n" in inner else inner.replace("~~", ""))


def _apart(element: Element, inner: str) -> str:
    """Styles set a control apart from its neighbours, so its markup often has no spaces."""
    return f"{'' if _follows_a_control(element) else ' '}{inner} " if inner else ""


def _follows_a_control(element: Element) -> bool:
    before = element.previous_sibling
    return isinstance(before, Element) and before.tag in _CONTROLS and bool(before.text)


def _gap_before(element: Element) -> str:
    return " " if text_before(element)[-1:].strip() and not _follows_a_control(element) else ""


def _gap_after(element: Element) -> str:
    return " " if text_after(element)[:1].isalnum() else ""


def _gap_after_blocks(element: Element) -> str:
    """The last block in a link or an emphasis loses the break that ends it."""
    if not isinstance(element.next_sibling, Element) or not element.select_one("div,p"):
        return ""
    return " " if text_after(element)[:1].strip() else ""


def _heading(element: Element, inner: str) -> str:
    text = " ".join(without_borders(inner).split())
    if "](#" in text:  # a heading's links into the page lead to itself or to the contents
        text = _INWARD_LINK.sub(itemgetter(1), text)
    if element.attr(ENTRY_DEPTH) or element.has_class("code-header"):
        text = _ticked(" ".join(element.text.split()))
    return f"{'#' * int(element.tag[1])} {text}" if text else ""


def _inline_code(element: Element, inner: str) -> str:
    if not inner:
        return ""
    if inner[0] == "[" and (link := _ticked_link(inner)):
        return link
    if inner.isalnum():
        return f"`{inner}`"
    if "\n" in inner:
        return "  \n".join(filter(None, map(_ticked, lines_of(element))))
    if "](" not in inner and first_inside(element, _MARKED_IN_CODE) is not None:
        return _ticked(inner)
    return _ticked(" ".join(element.text.split())) or inner


@lru_cache(maxsize=8192)  # a specification links the same few names again and again
def _ticked_link(markdown: str) -> str:
    link = _ONE_LINK.fullmatch(markdown)
    return f"[{_ticked(link[1].replace('`', ''))}]{link[2]}" if link else ""


def _ticked(code: str) -> str:
    if "`" not in code:
        return f"`{code}`" if code else ""
    ticks = "`" * (max(map(len, re.findall("`+", code))) + 1)
    return f"{ticks} {code} {ticks}"


def _definition(_: Element, inner: str) -> str:
    return ": " + re.sub(r"\n(?=.)", "\n  ", inner) if inner else ""


def _superscript(element: Element, inner: str) -> str:
    if not inner or _NOT_A_POWER.fullmatch(unmarked(inner)):
        return inner
    before = element.previous_sibling
    if "](" in inner and not (before is not None and before.text[-1:].isdigit()):
        return inner  # a reference
    return scripted("^", inner, _runs_on(element))


def _subscript(element: Element, inner: str) -> str:
    if (digits := unmarked(inner)).isascii() and digits.isdigit() and inner.endswith(digits):
        return inner.removesuffix(digits) + scripted("_", digits, runs_on=False)
    return scripted("_", inner, _runs_on(element)) if inner else ""


def _runs_on(element: Element) -> bool:
    following = element.next_sibling
    return following is not None and following.text[:1].isalnum()
