"""Presentation MathML as TeX. Symbols stay as the Unicode that they are."""

from __future__ import annotations

import re

from turbohtml import Element

from parkour_mcp.convert.html.tree import child_elements, words
from parkour_mcp.convert.notation import grouped, matrix

_MAX_DEPTH = 100
_TEMPLATES = {
    "mfrac": r"\frac{{{0}}}{{{1}}}",
    "mroot": r"\sqrt[{1}]{{{0}}}",
    "msup": "{base}^{{{1}}}",
    "msub": "{base}_{{{1}}}",
    "msubsup": "{base}_{{{1}}}^{{{2}}}",
    "munder": r"\underset{{{1}}}{{{0}}}",
    "mover": r"\overset{{{1}}}{{{0}}}",
    "munderover": "{base}_{{{1}}}^{{{2}}}",
}
_ACCENTS = {
    **dict.fromkeys("^ˆ", "hat"),
    **dict.fromkeys("¯‾―", "overline"),
    **dict.fromkeys("~˜", "tilde"),
    **dict.fromkeys("→\u20d7", "vec"),
    "˙": "dot",
    "¨": "ddot",
}
_VARIANTS = {
    "bold": "mathbf",
    "double-struck": "mathbb",
    "script": "mathcal",
    "fraktur": "mathfrak",
}
_SILENT = ("annotation", "annotation-xml", "mphantom", "none", "mprescripts")


def to_tex(element: Element, depth: int = 0) -> str:
    tag = element.tag
    if tag in _SILENT:
        return ""
    children = child_elements(element)
    if not children or depth > _MAX_DEPTH:
        return _token(element)
    parts = [to_tex(child, depth + 1) for child in children]
    if tag in _TEMPLATES and len(parts) >= (3 if tag in ("msubsup", "munderover") else 2):
        if tag == "mover" and parts[1] in _ACCENTS:
            return rf"\{_ACCENTS[parts[1]]}{{{parts[0]}}}"
        if tag == "mfrac" and re.fullmatch(r"0[a-z]*", element.attr("linethickness") or ""):
            return rf"{{{parts[0]} \atop {parts[1]}}}"
        return _TEMPLATES[tag].format(*parts, base=grouped(parts[0]))
    return _container(element, children, parts)


def _container(element: Element, children: list[Element], parts: list[str]) -> str:
    match element.tag:
        case "msqrt":
            return rf"\sqrt{{{''.join(parts)}}}"
        case "mtable":
            return matrix(parts)
        case "mtr" | "mlabeledtr":
            return " & ".join(parts)
        case "mfenced":
            inner = (element.attr("separators", ",") or "")[:1].join(parts)
            return f"{element.attr('open', '(')}{inner}{element.attr('close', ')')}"
        case "mmultiscripts":
            tags = [child.tag for child in children]
            split = tags.index("mprescripts") if "mprescripts" in tags else len(parts)
            before = _scripts(parts[split + 1 :])
            return (before and "{}" + before) + grouped(parts[0]) + _scripts(parts[1:split])
        case "semantics" | "maction":
            return parts[0]
    text = ""
    for part in parts:  # two numbers side by side must not read as one
        text += " " + part if text[-1:].isdigit() and part[:1].isdigit() else part
    return text


def _scripts(parts: list[str]) -> str:
    return "".join(f"{'_^'[index % 2]}{{{part}}}" for index, part in enumerate(parts) if part)


def _token(element: Element) -> str:
    text = re.sub(r"[{}%#&$]", r"\\\g<0>", re.sub("[\u2061-\u2064]", "", words(element)))
    if element.tag == "mspace":
        return r"\ "
    if element.tag in ("mtext", "ms") and text:
        return rf"\text{{{text}}}"
    if variant := _VARIANTS.get(element.attr("mathvariant") or ""):
        return rf"\{variant}{{{text}}}"
    return rf"\mathrm{{{text}}}" if element.tag == "mi" and len(text) > 1 else text
