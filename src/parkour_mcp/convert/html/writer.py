"""The tree as Markdown. turbohtml writes blocks and lists; these converters write the rest."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache
from operator import itemgetter
from urllib.parse import quote, urljoin

from turbohtml import Element, Markdown, Node

from parkour_mcp.convert.html.positions import Positions, without_borders
from parkour_mcp.convert.html.tables import cell_text, pipe_table
from parkour_mcp.convert.html.tree import HEADINGS, unmarked
from parkour_mcp.document import Role, code_block

Converter = Callable[[Element, str], str]

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_NOT_A_POWER = re.compile(r"st|nd|rd|th|[®™℠©*†‡°,$€£¥%]+|\.\d\d|TM|(?:\[\^[^\]]+\][, ]*)+")
_ONE_LINK = re.compile(r"\[([^\[\]]*)\](\([^()\s]*\))")
_INWARD_LINK = re.compile(r"\[([^\[\]]*)\]\(#[^()\s]*\)")
_UNSAFE_IN_URL = re.compile(r"[\s()<>]")
# A specification has tens of thousands of plain links into itself; turbohtml writes those alone.
_NOT_SIMPLE_LINKS = "a:is(:not([href^='#']),[href='#'],[title],:empty,:has(> :not(code)))"
_OUR_LINK = "parkour-link"
_CONTROLS = ("button", "label")
# Empty elements leave blank lines, bare bullets and (for <br><br>) lone backslashes behind.
_GAP = re.compile(rb"\n(?!\n?[^\s\\*-])(?: *+(?:\\|[-*] )?\n)+")
_KEPT = "\ufdd2"  # ends each line of code, so that none is taken for such a gap


class Writer:
    def __init__(self, base: str, page: str, positions: Positions) -> None:
        """Links resolve against `base`; those into `page` itself stay `#fragment`."""
        self._base = base
        self._positions = positions
        self._own = page + "#"
        self._targets: dict[str, str] = {}
        self._cells: dict[Element, str] = {}

    def write(self, root: Node) -> str:
        for link in root.select(_NOT_SIMPLE_LINKS):
            link.tag = _OUR_LINK
        converters: dict[str, Converter] = {
            **dict.fromkeys(("b", "strong"), _wrapper("**")),
            **dict.fromkeys(("i", "em"), _wrapper("*")),
            **dict.fromkeys(("del", "s", "strike"), _wrapper("~~")),
            **dict.fromkeys(("td", "th", "caption"), self._cell),
            **dict.fromkeys(HEADINGS, _heading),
            _OUR_LINK: self._link,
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
            "rt": lambda _, inner: f"({inner})" if inner else "",
            **dict.fromkeys(_CONTROLS, _apart),
        }
        # Escapes would alter the text: `snake_case` must stay searchable and quotable.
        escaping = Markdown.Escaping(mode="none", asterisks=False, underscores=False)
        style = Markdown(escaping=escaping, converters=converters)
        # One emoji makes a string take four bytes a character, so the gaps are closed in UTF-8.
        text = root.to_markdown(style).replace("\xa0", " ").encode("utf-8", "surrogatepass")
        text = _GAP.sub(b"\n\n", text).strip()
        return text.decode("utf-8", "surrogatepass").replace(_KEPT, "")

    def _link(self, element: Element, inner: str) -> str:
        href = element.attr("href")
        target = self._target(href) if href and inner else ""
        if not target:
            return inner
        if "\n" in inner:
            inner = " ".join(without_borders(inner).split())
        return target if inner == target else f"[{inner}]({target})"

    def _image(self, element: Element, _: str) -> str:
        """An image without a description tells a reader of text nothing."""
        description = " ".join((element.attr("alt") or "").split())
        if not description:
            return ""
        sources = (element.attr(name) or "" for name in ("data-src", "data-lazy-src", "src"))
        target = next(filter(None, map(self._target, sources)), "")
        return f"![{description}]({target})" if target else f"![{description}]"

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
        return _UNSAFE_IN_URL.sub(_percent_encoded, url)

    def _cell(self, element: Element, inner: str) -> str:
        self._cells[element] = cell_text(without_borders(inner))
        return ""

    def _table(self, element: Element, _: str) -> str:
        caption, grid = pipe_table(element, self._cells)
        table = self._positions.region(grid, Role.TABLE, caption) if grid else ""
        return "\n\n".join(filter(None, (caption, table)))

    def _pre(self, element: Element, _: str) -> str:
        code = element.text.replace("\xa0", " ").rstrip()
        if not code:
            return ""
        block = code_block(code, element.attr("data-language") or "")
        return self._positions.region(block.replace("\n", _KEPT + "\n"), Role.CODE)


def _percent_encoded(char: re.Match[str]) -> str:
    return quote(char[0], safe="")


def _wrapper(mark: str) -> Converter:
    def wrap(_: Element, inner: str) -> str:
        if not inner or "\n" in inner or (mark in inner and mark != "*"):
            return inner
        return f"{mark}{inner}{mark}"

    return wrap


def _apart(element: Element, inner: str) -> str:
    """Styles set a control apart from its neighbours, so its markup often has no spaces."""
    before = element.previous_sibling
    spaced = isinstance(before, Element) and before.tag in _CONTROLS and before.text
    return f"{'' if spaced else ' '}{inner} " if inner else ""


def _heading(element: Element, inner: str) -> str:
    text = " ".join(without_borders(inner).split())
    if "](#" in text:  # a heading's links into the page lead to itself or to the contents
        text = _INWARD_LINK.sub(itemgetter(1), text)
    if element.attr("data-entry-depth") or element.has_class("code-header"):
        text = _ticked(" ".join(element.text.split()))
    return f"{'#' * int(element.tag[1])} {text}" if text else ""


def _inline_code(element: Element, inner: str) -> str:
    if not inner:
        return ""
    if inner[0] == "[" and (link := _ticked_link(inner)):
        return link
    if inner.isalnum():
        return f"`{inner}`"
    if "](" not in inner and next(element.iter_elements(("sup", "sub")), None) is not None:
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
    return "^" + _braced(element, inner)


def _subscript(element: Element, inner: str) -> str:
    if inner.isascii() and inner.isdigit():
        return inner.translate(_SUBSCRIPTS)
    return "_" + _braced(element, inner) if inner else ""


def _braced(element: Element, inner: str) -> str:
    """Braces wherever it would be unclear where the raised or lowered text ends."""
    following = element.next_sibling
    runs_on = following is not None and following.text[:1].isalnum()
    return inner if (inner.isdigit() or len(inner) == 1) and not runs_on else f"{{{inner}}}"
