"""Mathematics becomes TeX, once, whichever way the page renders it."""

from __future__ import annotations

import re

from turbohtml import Element

from parkour_mcp.convert.html.mathml import to_tex
from parkour_mcp.convert.html.tree import classes, drop, substitute

_WRAPPERS = ".katex-display,.katex,mjx-container,.mwe-math-element"
_RENDERED_COPIES = ".MathJax_Preview,.MathJax,.MathJax_Display,.MathJax_SVG,.MathJax_CHTML"
_STYLE_WRAPPER = re.compile(r"\{\\(?:display|text)style (.*)\}", re.DOTALL)


def write_maths(body: Element) -> None:
    found = list(body.iter_elements(("script", "math", "img")))
    scripts = [each for each in found if "math/tex" in (each.attr("type") or "")]
    if scripts:
        drop(body.select(_RENDERED_COPIES))
    for script in scripts:
        _write(script, script.text, "mode=display" in (script.attr("type") or ""))
    for element in found:
        if element.tag == "math":
            wrapper = element.closest(".katex-display") or element.closest(_WRAPPERS) or element
            display = element.attr("display") == "block" or "katex-display" in classes(wrapper)
            _write(wrapper, _tex(element), display)
        elif element.tag == "img" and element.matches(".latex[alt],.math[alt],.tex[alt]"):
            _write(element, element.attr("alt") or "", display=False)


def _tex(math: Element) -> str:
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
