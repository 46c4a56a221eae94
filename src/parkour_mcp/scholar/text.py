"""Titles and abstracts as registries send them: with JATS or HTML tags, and entities."""

from __future__ import annotations

import html
import re
import unicodedata

from parkour_mcp.envelope.fence import one_line

_MAX_MARKUP = 50_000
_SCRIPTS = {
    "sup": ("^", dict(zip("0123456789+-−=()ni", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿⁱ", strict=True))),
    "sub": ("_", dict(zip("0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎", strict=True))),
}
_SCRIPT = r"<(?:jats:)?(sup|sub)>([^<>]*)</(?:jats:)?\1>"
_MATHML_SCRIPT = r"<(?:mml:)?m(sup|sub)>\s*<([\w:]+)[^<>]*>([^<>]*)</\2>\s*<([\w:]+)[^<>]*>([^<>]*)"
_INLINE = r"i|b|u|em|strong|italic|bold|sc|scp|tt|span|font|monospace|underline"
# Known names only, so that `a<b and c>d` stays.
_TAG = (
    rf"(?i)</?(?:(?:jats|mml|ns\d):[\w-]+|{_INLINE}|a|p|br|div|su[bp]|h\d|title|sec|math|m[a-z]+"
    r"""|(?:inline|disp)-formula|tex-math|ext-link)(?:\s+[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'))*\s*/?>"""
)


def plain(markup: str) -> str:
    """One line without tags. Scripts survive: `10<sup>5</sup>` is `10⁵`, never `105`."""
    text = markup[:_MAX_MARKUP]
    if "&lt;" in text:  # some publishers escape their tags
        text = re.sub(rf"&lt;(/?(?:{_INLINE}|su[bp]))&gt;", r"<\1>", text)
    if "<" in text:
        text = re.sub(rf"</?(?:jats:)?(?:{_INLINE})>", "", text)
        text = re.sub(_MATHML_SCRIPT, r"\3<\1>\5</\1>", text)
        text = re.sub(_SCRIPT, _script, text)
        text = re.sub(r"<(?:jats:)?su([bp])>", lambda tag: "^" if tag[1] == "p" else "_", text)
        text = re.sub(_TAG, "", re.sub(r"<br\s?/?>", " ", text))
    # Only entities with their semicolon: `R&D&notes` is text.
    return one_line(re.sub(r"&(?:amp;)?(#?\w{1,30};)", lambda m: html.unescape("&" + m[1]), text))


def paragraphs(markup: str) -> str:
    """An abstract, with its paragraphs apart and without the heading `Abstract`."""
    blocks = map(plain, re.split(r"</(?:jats:)?(?:p|title)>|\n\s*\n", markup[:_MAX_MARKUP]))
    return "\n\n".join(block for block in blocks if block and block.lower() != "abstract")


def folded(text: str) -> str:
    """Lower-case and without accents, for comparing."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(char for char in letters if not unicodedata.combining(char))


def _script(found: re.Match[str]) -> str:
    sign, small = _SCRIPTS[found[1]]
    text = found[2].strip()
    if all(char in small for char in text):
        return "".join(small[char] for char in text)
    return f"{sign}{text}" if len(text) == 1 else f"{sign}({text})"
