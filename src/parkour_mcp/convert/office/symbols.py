"""Fonts that draw other characters than those typed: `m` in Symbol is μ."""

from __future__ import annotations

import re

from parkour_mcp.convert.office.package import Omission, Package

_PRIVATE = 0xF000  # a symbol font's characters are also stored this much higher
_IN_PRIVATE_USE = re.compile("[\uf020-\uf0ff]")
_UNKNOWN = "\ufffd"


def _from(first: int, drawn: str) -> dict[int, str]:
    return dict(enumerate(drawn, first))


_FONTS = {
    "symbol": _from(0x20, " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_")
    | _from(0x60, "‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼")
    | _from(0xA0, "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓")
    | _from(0xE0, "◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪ ⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭"),
    "wingdings": _from(0x20, " ✏✂✁👓🔔📖🕯☎✆✉✉")
    | _from(0x41, "✌👌👍👎☜☞☝☟✋☺😐☹💣☠⚐⚑✈☼💧❄")
    | _from(0x6C, "●❍■□□❑❒⬧⧫◆❖⬥⌧")
    | _from(0x80, "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿")
    | _from(0x9E, "·•▪○○○◉◎○▪☐▲✦★✶✴✹✵")
    | _from(0xD5, "⌫⌦⮘➢")
    | _from(0xDF, "←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⬄⇳")
    | _from(0xFB, "✗✓☒☑"),
    "wingdings 2": _from(0x4F, "✗✓☒☑☒☒⊗⊗") | _from(0x97, "●●") | {0x20: " ", 0xA3: "☐"},
    "wingdings 3": _from(0x70, "▲▼△▽◀▶◁▷") | {0x20: " "},
    "webdings": {0x20: " ", 0x61: "✓", 0x63: "☐", 0x72: "✗"},
}


def is_symbol_font(font: str) -> bool:
    return font.lower() in _FONTS


def box_or_tick(bullet: str, font: str) -> str:
    """Of all bullets, only these say something about their item."""
    code = ord(bullet[:1] or " ")
    drawn = _FONTS.get(font.lower(), {}).get(code % _PRIVATE, chr(code))
    return drawn if drawn in "☐☑☒✓✔✗" else ""


def as_drawn(package: Package, text: str, font: str) -> str:
    """Outside a symbol font, its private characters are most often Symbol's."""
    drawn = _FONTS.get(font.lower())
    if drawn is None:
        return _IN_PRIVATE_USE.sub(lambda found: as_drawn(package, found[0], "symbol"), text)
    codes = (ord(char) - _PRIVATE if _IN_PRIVATE_USE.match(char) else ord(char) for char in text)
    text = "".join(drawn.get(code, _UNKNOWN) if code <= 0xFF else chr(code) for code in codes)
    if _UNKNOWN in text:
        package.omitted.append(Omission.SYMBOL)
    return text
