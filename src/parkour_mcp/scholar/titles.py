"""Whether two spellings are one title."""

from __future__ import annotations

import re
import unicodedata
from difflib import SequenceMatcher

from parkour_mcp.scholar.tex import untexed
from parkour_mcp.scholar.text import folded

_SLIP = 2  # letters in a row


def same_title(first: str, second: str) -> bool:
    """Case, accents, punctuation, TeX, typing slips and a dropped subtitle make no difference.

    Another word or number does: `in mice` is not `in rats`, nor `Part I` `Part II`.
    """
    one, other = _spelled_out(first), _spelled_out(second)
    ones, others = _forms(one), _forms(other)
    if ones[0] in others or others[0] in ones:
        return True
    edits = SequenceMatcher(None, ones[0], others[0], autojunk=False).get_opcodes()
    slips = [max(b - a, d - c) for kind, a, b, c, d in edits if kind != "equal"]
    few = max(slips) <= _SLIP and sum(slips) <= (len(ones[0]) + len(others[0])) / 24
    return few and _numbers(one) == _numbers(other)


def _spelled_out(title: str) -> str:
    text = folded(untexed(title[:400])).replace("&", " and ")
    text = re.sub(r"^(?:retracted|withdrawn)(?: article| chapter)?:|^rfc ?[0-9]+:", "", text)
    text = re.sub("[α-ω]", lambda found: unicodedata.name(found[0]).split()[-1].lower(), text)
    return re.sub(r"\b(?:the|an?) ", "", text)


def _forms(text: str) -> list[str]:
    """The letters and digits of the whole, then of each part that a subtitle could follow."""
    ends = [len(text), *(found.start() for found in re.finditer(r"[:?.] | [-–(]|—", text))]
    return [re.sub(r"[\W_]", "", text[:end]) for end in ends]


def _numbers(text: str) -> list[str]:
    return re.findall(r"[0-9]|\b[ivx]+\b", text)
