"""How all converters write what Markdown has no marks for, so that every format reads alike."""

from __future__ import annotations

import re
from collections.abc import Iterable
from urllib.parse import quote

NOT_A_POWER = r"st|nd|rd|th|[®™℠©*†‡°,$€£¥%]+|TM"
"""A pattern for what is raised only by custom."""

LEFT, ABOVE = "←", "↑"
"""Stand in a merged cell whose text is too long to repeat."""

LONGEST_REPEATED = 60
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_UNSAFE_IN_URL = re.compile(r"[\s()<>]")


def scripted(mark: str, text: str, runs_on: bool) -> str:
    """Raised by `^` or lowered by `_`, in braces wherever it would be unclear where it ends."""
    if mark == "_" and text.isascii() and text.isdigit():
        return text.translate(_SUBSCRIPTS)
    return mark + (f"{{{text}}}" if runs_on else grouped(text))


def grouped(tex: str) -> str:
    return tex if len(tex) == 1 or tex.isdigit() else f"{{{tex}}}"


def matrix(rows: Iterable[str]) -> str:
    return r"\begin{matrix}" + r" \\ ".join(rows) + r"\end{matrix}"


def repeated(text: str, arrow: str) -> str:
    """What the further cells of a merged one hold."""
    return text if len(text) <= LONGEST_REPEATED else arrow


def joined_header(names: Iterable[str]) -> str:
    """Markdown has one header row, so a group's name joins that of each column under it."""
    return " / ".join(dict.fromkeys(filter(None, names)))


def destination(address: str) -> str:
    """As it can stand in a link's brackets."""
    return _UNSAFE_IN_URL.sub(lambda found: quote(found[0], safe=""), address.strip())
