"""A stored number as Excel's format code displays it: 0.256 under `0.0%` is 25.6%."""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from parkour_mcp.convert.office.dates import as_date, is_date_code

_LONGEST_CODE = 255
_EXACT = Context(prec=1000, rounding=ROUND_HALF_UP)
_TOKEN = re.compile(r'"[^"]*"?|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|e[+-]|([ymdhse])\1*|.', re.I)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=) *(-?[0-9]+(?:\.[0-9]+)?)\]")
_COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_PLACES = ("0", "#", "?")
# Excel shows these dates in the order of the reader's country, so they are given as in ISO 8601.
_LOCAL_DATES = dict.fromkeys((14, *range(27, 32), 36, *range(50, 59)), "yyyy-mm-dd")
BUILT_IN = _LOCAL_DATES | {
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    9: "0%",
    10: "0.00%",
    11: "0.00E+00",
    12: "# ?/?",
    13: "# ??/??",
    15: "d-mmm-yy",
    16: "d-mmm",
    17: "mmm-yy",
    18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM",
    22: "yyyy-mm-dd h:mm",
    45: "mm:ss",
    46: "[h]:mm:ss",
    47: "mm:ss.0",
    **dict.fromkeys((20, 32, 34), "h:mm"),
    **dict.fromkeys((21, 33, 35), "h:mm:ss"),
    **dict.fromkeys((5, 6, 37, 38, 41, 42), "#,##0;(#,##0)"),
    **dict.fromkeys((7, 8, 39, 40, 43, 44), "#,##0.00;(#,##0.00)"),
    48: "##0.0E+0",
}


class _Clause(NamedTuple):
    """One of the parts that semicolons divide a code into."""

    tokens: list[str]
    """A code such as `0` or `mm`, or a quotation mark and then literal text."""
    condition: tuple[str, float] | None
    is_date: bool


def displayed(stored: str, code: str, from_1904: bool = False) -> str:
    try:
        number = float(stored)
    except ValueError:
        return stored
    if not math.isfinite(number):
        return stored
    if code in ("", "General"):  # most cells
        return _general(number)
    clauses = _clauses(code)
    clause, shows_sign = _clause_for(number, clauses)
    shows_sign |= clause.tokens == clauses[0].tokens  # `0;[Red]0` shows it by colour alone
    if clause.is_date:
        return as_date(number, clause.tokens, from_1904) or _general(number)
    text = " ".join(_as_number(abs(number), clause.tokens).split())
    return f"-{text}" if number < 0 and shows_sign and re.search("[1-9]", text) else text


@lru_cache(maxsize=1024)
def _clauses(code: str) -> list[_Clause]:
    parts: list[list[str]] = [[]]
    for found in _TOKEN.finditer(code if 0 < len(code) <= _LONGEST_CODE else "General"):
        if found[0] == ";":
            parts.append([])
        else:
            parts[-1].append(found[0])
    for_numbers = [part for part in parts[:3] if "@" not in part] or [["General"]]
    return list(map(_clause, for_numbers))


def _clause(written: list[str]) -> _Clause:
    found = next(filter(None, map(_CONDITION.fullmatch, written)), None)
    tokens = [token for token in map(_token, written) if token != '"']
    return _Clause(tokens, (found[1], float(found[2])) if found else None, is_date_code(tokens))


def _token(written: str) -> str:
    if currency := re.fullmatch(r"\[\$([^-]*).*\]", written):
        return '"' + currency[1]
    if re.fullmatch(r"(?ia)\[[hms]+\]|general|am/pm|a/p|e[+-]|[ymdhse]+|[0-9#?.,%/]", written):
        return written.lower()
    literals = {'"': written.strip('"'), "\\": written[1:], "_": "", "*": "", "[": ""}
    return '"' + literals.get(written[0], written)


def _clause_for(number: float, clauses: list[_Clause]) -> tuple[_Clause, bool]:
    """Also whether a minus sign is added: a clause for negative numbers has its own."""
    usual = ((">" if len(clauses) > 2 else ">=", 0.0), ("<", 0.0))
    for clause, default in zip(clauses, usual, strict=False):
        if clause is clauses[-1] and not clause.condition:
            break
        sign, bound = clause.condition or default
        if _COMPARISONS[sign](number, bound):
            return clause, not (sign in ("<", "<=") and bound <= 0)
    if clauses[-1].condition:
        return _clauses("")[0], True
    return clauses[-1], len(clauses) != 2 or clauses[0].condition is not None


def _general(number: float) -> str:
    """Excel keeps 15 digits, and shows as many of them as the column has room for."""
    text = f"{number or 0:.15g}"
    return f"{Decimal(text):f}" if 1e-9 <= abs(number) < 1e-4 else text.upper()


def _as_number(number: float, tokens: list[str]) -> str:
    if "general" in tokens or not any(token in _PLACES for token in tokens):
        return "".join(_general(number) if each == "general" else _text(each) for each in tokens)
    exact = Decimal(f"{number:.15g}").scaleb(2 * tokens.count("%"))
    if "/" in tokens and (fraction := _fraction(exact, tokens)):
        return fraction
    for mark in {"e+", "e-"}.intersection(tokens):
        return _scientific(exact, tokens[: tokens.index(mark)], tokens[tokens.index(mark) :])
    return _fixed(exact, tokens)


def _fixed(number: Decimal, tokens: list[str]) -> str:
    whole, decimals = _around_the_point(tokens)
    shape = "".join(token for token in tokens if token in (*_PLACES, ",", "."))
    thousands = sum(map(len, re.findall(r"(?<=[0#?]),+(?=\.|$)", shape)))  # `0,,` is millions
    rounded = _rounded(number.scaleb(-3 * thousands), _count_places(decimals))
    digits, _, fraction = f"{rounded:f}".partition(".")
    text = _whole(digits.lstrip("0"), whole, is_grouped=bool(re.search("[0#?],[0#?]", shape)))
    if "." not in tokens:
        return text
    left = list(fraction.rstrip("0"))
    after = "".join(
        (left.pop(0) if left else token.strip("#?")) if token in _PLACES else _text(token)
        for token in decimals
    )
    return f"{text}.{after}"


def _whole(digits: str, tokens: list[str], is_grouped: bool = False) -> str:
    """Places are filled from the right, and the first takes all the digits that are left."""
    places = [index for index, token in enumerate(tokens) if token in _PLACES]
    if "0" in tokens:
        digits = digits.zfill(_count_places(tokens[tokens.index("0") :]))
    pieces = list(map(_text, tokens))
    if not places:
        return "".join(pieces) + digits
    for index in places[:0:-1]:
        digits, pieces[index] = (digits, "") if is_grouped else (digits[:-1], digits[-1:])
    pieces[places[0]] = re.sub(r"\B(?=(?:...)+$)", ",", digits) if is_grouped else digits
    return "".join(pieces)


def _scientific(number: Decimal, mantissa: list[str], power: list[str]) -> str:
    whole, decimals = map(_count_places, _around_the_point(mantissa))
    step = max(1, whole)
    exponent = number.adjusted() // step * step if number else 0
    if _rounded(number.scaleb(-exponent), decimals) >= 10**step:
        exponent += step
    sign = "-" if exponent < 0 else "+" if power[0] == "e+" else ""
    digits = _whole(str(abs(exponent)), power[1:])
    return f"{_fixed(number.scaleb(-exponent), mantissa)}E{sign}{digits}"


def _fraction(number: Decimal, tokens: list[str]) -> str:
    shape = "".join(token if token in "0123456789#?/" else " " for token in tokens)
    found = re.search(r"([0#?]+ +)?[0#?]+/([0-9#?]*)", shape)
    if not found:
        return ""
    whole = int(number) if found[1] else 0
    if re.fullmatch("[1-9][0-9]*", found[2]):
        below = int(found[2])
        above = int(_rounded((number - whole) * below, 0))
    else:
        nearest = Fraction(number - whole).limit_denominator(max(9, 10 ** len(found[2]) - 1))
        above, below = nearest.as_integer_ratio()
    if found[1] and above in (0, below):
        text = str(whole + above // below)
    else:
        text = f"{whole or ''} {above}/{below}".strip()
    before, after = tokens[: found.start()], tokens[found.end() :]
    return "".join([*map(_text, before), text, *map(_text, after)])


def _around_the_point(tokens: list[str]) -> tuple[list[str], list[str]]:
    point = tokens.index(".") if "." in tokens else len(tokens)
    return tokens[:point], tokens[point + 1 :]


def _count_places(tokens: list[str]) -> int:
    return sum(token in _PLACES for token in tokens)


def _rounded(number: Decimal, decimals: int) -> Decimal:
    return number.quantize(Decimal(1).scaleb(-decimals), context=_EXACT)


def _text(token: str) -> str:
    return "" if token == "," else token.removeprefix('"')
