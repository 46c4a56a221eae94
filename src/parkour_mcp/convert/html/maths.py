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
    scripts = [s for s in body.iter_elements("script") if "math/tex" in (s.attr("type") or "")]
    if scripts:
        drop(body.select(_RENDERED_COPIES))
    for script in scripts:
        _write(script, script.text, "mode=display" in (script.attr("type") or ""))
    for math in list(body.iter_elements("math")):
        wrapper = math.closest(".katex-display") or math.closest(_WRAPPERS) or math
        display = math.attr("display") == "block" or "katex-display" in classes(wrapper)
        _write(wrapper, _tex(math), display)
    for image in body.select("img.latex[alt],img.math[alt],img.tex[alt]"):
        _write(image, image.attr("alt") or "", display=False)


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
