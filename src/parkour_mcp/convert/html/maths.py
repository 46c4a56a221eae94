"""Mathematics becomes TeX, once, whichever way the page renders it."""

from __future__ import annotations

import re
from urllib.parse import unquote, unquote_plus

from turbohtml import Element

from parkour_mcp.convert.html import katex
from parkour_mcp.convert.html.mathml import to_tex
from parkour_mcp.convert.html.nesting import outermost
from parkour_mcp.convert.html.tree import classes, drop, substitute

TAGS = ("script", "math", "m:math", "mml:math", "mjx-container", "img")
_WRAPPERS = ".katex-display,.katex,mjx-container,.mwe-math-element"
_RENDERED_COPIES = ".MathJax_Preview,.MathJax,.MathJax_Display,.MathJax_SVG,.MathJax_CHTML"
_FORMULA_IMAGES = ".latex,.math,.tex,.math > p > *,.formulaInl,.formulaDsp,[class*=latex],.equation"
_DRAWN_BY_A_SERVICE = re.compile(
    r"(?:\.latex|codecogs\.com/\w+\.image|m(?:ime|ath)tex\.cgi)\?(?P<query>.+)"
    r"|(?:[?&](?:latex|tex|math|formula)|[?&]cht=tx&(?:[^&]*&){0,5}?chl)=(?P<parameter>[^&]+)"
)
_SERVICE_SETTINGS = re.compile(r"\\(?:inline|dpi\{\d+\}|bg[_{]\w+\}?)")
_STYLE_WRAPPER = re.compile(r"\{\\(?:display|text)style (.*)\}", re.DOTALL)


def write_maths(body: Element, elements: list[Element]) -> None:
    """`elements` include all in the body that have one of `TAGS`."""
    found = [each for each in elements if each.tag in TAGS]
    scripts = [each for each in found if "math/tex" in (each.attr("type") or "")]
    if scripts:
        drop(body.select(_RENDERED_COPIES))
    for script in scripts:
        _write(script, script.text, "mode=display" in (script.attr("type") or ""))
    for element in found:
        if element.tag == "mjx-container" and not element.select_one("math"):
            _write(element, _source_of(element), element.attr("display") == "true")
        elif element.tag.endswith("math"):
            wrapper = element.closest(".katex-display") or element.closest(_WRAPPERS) or element
            display = element.attr("display") == "block" or "katex-display" in classes(wrapper)
            _write(wrapper, _tex(element), display)
        elif element.tag == "img" and (tex := _pictured_tex(element)):
            _write(element, tex, display=False)


def write_katex(formulas: list[Element]) -> None:
    """Those that have no MathML, which `write_maths` would have taken."""
    for formula in outermost(formulas):
        _write(formula, katex.to_tex(formula), formula.closest(".katex-display") is not None)


def _pictured_tex(image: Element) -> str:
    """From its description, or from the address of the service that draws it."""
    description = image.attr("alt") or ""
    if description and image.matches(_FORMULA_IMAGES):
        return description
    drawn = _DRAWN_BY_A_SERVICE.search(image.attr("data-src") or image.attr("src") or "")
    if not drawn:
        return ""
    tex = unquote(drawn["query"]) if drawn["query"] else unquote_plus(drawn["parameter"])
    return _SERVICE_SETTINGS.sub("", tex.replace("&space;", " ").replace("&plus;", "+"))


def _source_of(drawing: Element) -> str:
    """MathJax output without MathML. A formula that cannot be recovered still leaves its place."""
    for name in ("data-latex", "aria-label"):
        if holder := drawing if drawing.attr(name) else drawing.select_one(f"[{name}]"):
            return holder.attr(name) or ""
    return katex.UNREADABLE


def _tex(math: Element) -> str:
    for element in math.iter_elements():
        if ":" in element.tag:  # HTML keeps a namespace's prefix as part of the name
            name = element.tag.rpartition(":")[2]
            element.tag = name if re.fullmatch("[a-z-]+", name) else "mrow"
    for annotation in math.iter_elements("annotation"):
        if "tex" in (annotation.attr("encoding") or "").lower().replace("text", ""):
            return annotation.text
    return math.attr("alttext") or to_tex(math)


def _write(element: Element, tex: str, display: bool) -> None:
    # A TeX comment would swallow the rest once the lines are joined.
    tex = " ".join(re.sub(r"(?<!\\)%.*\n", "", tex).split())
    if styled := _STYLE_WRAPPER.fullmatch(tex):
        tex = styled[1].strip()
    if element.parent is not None:
        text = (f"$${tex}$$" if display else f"${tex}$") if tex else ""
        substitute(element, text, "div" if display else "span")
