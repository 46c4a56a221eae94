"""Office's equations as TeX. Symbols stay as the Unicode that they are."""

from __future__ import annotations

import re
from collections import defaultdict
from xml.etree.ElementTree import Element

from parkour_mcp.convert.notation import grouped, matrix
from parkour_mcp.convert.office.package import NOTHING, child

# Each is filled with the element's children, by their names; `base` is `e`, braced if need be.
_TEMPLATES = {
    "f": r"\frac{{{num}}}{{{den}}}",
    "sSup": "{base}^{{{sup}}}",
    "sSub": "{base}_{{{sub}}}",
    "sSubSup": "{base}_{{{sub}}}^{{{sup}}}",
    "sPre": "{{}}_{{{sub}}}^{{{sup}}}{base}",
    "limLow": r"\underset{{{lim}}}{{{e}}}",
    "limUpp": r"\overset{{{lim}}}{{{e}}}",
    "func": "{fName} {e}",
    "borderBox": r"\boxed{{{e}}}",
}
_ACCENTS = {"\u0302": "hat", "\u0303": "tilde", "\u0307": "dot", "\u0308": "ddot", "\u20d7": "vec"}
_ACCENTS |= dict.fromkeys("\u0304\u0305¯", "overline")
_SPECIAL = re.compile(r"[{}%#$]")


def equation(element: Element) -> str:
    """An `oMath` within a line, or an `oMathPara` on lines of its own."""
    if element.tag == "oMathPara":
        return "".join(f"\n$${_tex(each)}$$\n" for each in element.iter("oMath"))
    return f"${tex}$" if (tex := _tex(element)) else ""


def _tex(element: Element) -> str:
    tag = element.tag
    if tag == "t":
        return _escaped(element.text or "")
    if tag.endswith("Pr") or tag in ("del", "moveFrom"):
        return ""
    parts = [(each.tag, _tex(each)) for each in element if not each.tag.endswith("Pr")]
    named, texts = defaultdict(str, parts), [text for _, text in parts]
    inner = named["e"]

    def setting(name: str, default: str = "") -> str:
        found = child(element, f"{tag}Pr", name)
        return default if found is NOTHING else _escaped(found.get("val", ""))

    match tag:
        case "f" if setting("type") == "noBar":
            return rf"{{{named['num']} \atop {named['den']}}}"
        case _ if tag in _TEMPLATES:
            named["base"] = grouped(inner)
            return _TEMPLATES[tag].format_map(named)
        case "rad":
            return rf"\sqrt[{named['deg']}]{{{inner}}}" if named["deg"] else rf"\sqrt{{{inner}}}"
        case "d":
            between = setting("sepChr", "|")[:1]
            return setting("begChr", "(") + between.join(texts) + setting("endChr", ")")
        case "nary":
            limits = (("_", named["sub"]), ("^", named["sup"]))
            written = "".join(f"{mark}{{{limit}}}" for mark, limit in limits if limit)
            return f"{setting('chr', '∫')}{written} {inner}"
        case "acc":
            mark = setting("chr", "\u0302")
            command = _ACCENTS.get(mark) or f"overset{{{mark}}}"
            return rf"\{command}{{{inner}}}"
        case "bar":
            return rf"\{'over' if setting('pos') == 'top' else 'under'}line{{{inner}}}"
        case "m" | "eqArr":
            return matrix(texts)
        case "mr":
            return " & ".join(texts)
    return "".join(texts)


def _escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)
