"""ISBNs, however people spell them."""

from __future__ import annotations

import re

_LABEL = r"(?:urn:)?isbn(?:[- ]?1[03]\b)?"
IN_TEXT = rf"(?i)(?<!\S){_LABEL}:? ?((?:97[89][- ‐-―]?)?(?:[0-9][- ‐-―]?){{9}}[0-9x])\b"
"""With its label, which lets spaces stand between its digits."""
_LONGEST = 40


def normalise_isbn(text: str) -> str:
    """The thirteen digits, or "" if it is no ISBN or its check digit is wrong."""
    digits = isbn_digits(text)
    if len(digits) == 10:
        values = (10 if char == "X" else int(char) for char in digits)
        is_sound = sum(weight * value for weight, value in enumerate(values, 1)) % 11 == 0
        return _completed("978" + digits[:9]) if is_sound else ""
    return digits if digits and digits == _completed(digits[:12]) else ""


def isbn_digits(text: str) -> str:
    """Of a text that has an ISBN's shape, whatever its check digit."""
    bare = re.sub(rf"(?i)^\s*{_LABEL}:?|[\s‐-―-]|[.,;]$", "", text[: _LONGEST + 1]).upper()
    is_shaped = len(text) <= _LONGEST and re.fullmatch("97[89][0-9]{10}|[0-9]{9}[0-9X]", bare)
    return bare if is_shaped else ""


def _completed(twelve: str) -> str:
    total = sum(int(char) * (3 if at % 2 else 1) for at, char in enumerate(twelve))
    return f"{twelve}{-total % 10}"
