"""Excel's dates and times, which are stored as days since 1900 or 1904."""

from __future__ import annotations

import re
from datetime import datetime, timedelta

_CODE = re.compile(r"\[?[ymdhs]+\]?")
_MONTHS = "January February March April May June July August September October November December"
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_SECONDS = {"h": 3600, "m": 60, "s": 1}
_DAY = 86_400
_LAST_DAY = 2_957_003  # the end of the year 9999, counted from 1904
_FALSE_LEAP_DAY = 60  # Excel takes 1900 for a leap year


def is_date_code(tokens: list[str]) -> bool:
    return any(map(_CODE.fullmatch, tokens))


def days_since_1900(moment: datetime) -> float:
    return (moment.replace(tzinfo=None) - _epoch(_FALSE_LEAP_DAY, False)) / timedelta(days=1)


def as_date(days: float, tokens: list[str], from_1904: bool) -> str:
    """Empty for a number that is no date. Months and days have their English names."""
    is_duration = any(token.startswith("[") for token in tokens)
    if abs(days) > _LAST_DAY or (days < 0 and not is_duration):
        return ""
    decimals = min(3, tokens.count("0"))
    seconds, part = divmod(round(abs(days) * _DAY * 10**decimals), 10**decimals)
    moment = _epoch(days, from_1904) + timedelta(seconds=seconds)
    codes = [index for index, token in enumerate(tokens) if _CODE.fullmatch(token)]
    units = "".join(tokens[index].lstrip("[")[0] for index in codes)
    # `m` is the month, except after hours or before seconds.
    minutes = {codes[found.start()] for found in re.finditer("(?<=h)m|m(?=s)", units)}
    has_noon = "am/pm" in tokens or "a/p" in tokens
    fraction = iter(f"{part:0{decimals}}")
    pieces = ["-" if days < 0 else ""]
    for index, token in enumerate(tokens):
        if token.startswith("["):
            pieces.append(f"{seconds // _SECONDS[token[1]]:0{len(token) - 2}}")
        elif token == "0":
            pieces.append(next(fraction, "0"))
        else:
            pieces.append(_piece(token, moment, index in minutes, has_noon))
    return " ".join("".join(pieces).split())


def _epoch(days: float, from_1904: bool) -> datetime:
    if from_1904:
        return datetime(1904, 1, 1)
    return datetime(1899, 12, 31 if days < _FALSE_LEAP_DAY else 30)


def _piece(token: str, moment: datetime, is_minute: bool, has_noon: bool) -> str:
    width = min(len(token), 2)
    match token[0]:
        case "a":
            return ("AM" if moment.hour < 12 else "PM")[: len(token) // 2]
        case "y" if len(token) <= 2:
            return f"{moment.year % 100:02}"
        case "y" | "e":
            return str(moment.year)
        case "m" | "d" if len(token) > 2:
            is_month = token[0] == "m"
            name = (
                _MONTHS.split()[moment.month - 1] if is_month else _DAYS.split()[moment.weekday()]
            )
            return {3: name[:3], 5: name[0]}.get(len(token), name)
        case "m":
            return f"{moment.minute if is_minute else moment.month:0{width}}"
        case "d":
            return f"{moment.day:0{width}}"
        case "h":
            return f"{(moment.hour % 12 or 12) if has_noon else moment.hour:0{width}}"
        case "s":
            return f"{moment.second:0{width}}"
    return token.removeprefix('"')
