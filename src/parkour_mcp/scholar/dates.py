"""Dates as catalogues write them."""

from __future__ import annotations

import re

MONTHS = (
    *("", "January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
"""By their numbers. The standard library's names follow the locale."""

_MONTHS = tuple(name[:3].lower() for name in MONTHS[1:])
_YEAR = r"\b[12][0-9]{3}\b"


def loose_date(text: str) -> tuple[int | None, int | None, int | None]:
    """Year, month and day of `1 April 1990`, `1998 Feb 28`, `2017-06-01` or `2000 Nov-Dec`."""
    text = text[:100].lower()
    year = re.search(_YEAR, text)
    if not year:
        return None, None, None
    numbers = [int(number) for number in re.findall(r"\b[0-9]{1,2}\b", text)]
    if named := re.search(rf"\b(?:{'|'.join(_MONTHS)})", text):
        numbers.insert(0, _MONTHS.index(named[0]) + 1)
    month, day = [*numbers, None, None][:2]
    return int(year[0]), month, day


def iso_date(*parts: int | None) -> str:
    """`2012-03-21`, `2012-03`, `2012` or "", from a year, a month and a day."""
    return "-".join(f"{part:02}" for part in parts if part)
