"""Neighbours that touch in the markup, but that a browser shows apart: `3` `1` is not `31`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from turbohtml import Element, Node, Text

from parkour_mcp.convert.html.looks import Look, looks_of
from parkour_mcp.convert.html.nesting import outermost
from parkour_mcp.convert.html.tree import INLINE, is_inline, text_after, text_before

_CURRENCY = "[$€£¥₹₩₽₺₪]"
_AMOUNT = r"\d{1,3}(?P<thousands>[.,]\d{3})*|\d+"
_PRICE_BEFORE = re.compile(rf"(?P<sign>{_CURRENCY}\s?)?(?<![\d.,])(?P<amount>{_AMOUNT})\Z")
_CENTS = re.compile(rf"\d\d(?P<sign>\s?{_CURRENCY})?")
_POWER_OR_FOOTNOTE = re.compile(r"10\^1\d|[\d.,]{8,}\^.*")  # $10¹², $2,000,000¹⁴
_SIGNED_PRICE = re.compile(rf"{_CURRENCY}[\d,]+\Z")
_PRICE = 12  # characters
_SIGN_AFTER = re.compile(rf"\s?{_CURRENCY}(?!\d)")
# Each is matched against the last character of one text and the first of the next.
_TOUCH = re.compile(rf"[\w)%:!?](?:\w|{_CURRENCY}|\()|[.,][A-Z]")
_SELDOM_ONE_WORD = re.compile(rf"[a-z\d%)](?:[A-Z]|{_CURRENCY})|[a-z\d]\d")
_CODE = "pre,code"
_NAMED_PARTS = frozenset(("span", "a", "b", "strong", "small", "time", "data"))
_SCRIPTS = ("sup", "sub")


def mark_cents(candidates: Iterable[Element]) -> None:
    """Two digits that are set apart from an amount: `$4⁹⁵` is $4.95."""
    for element in candidates:
        cents = _CENTS.fullmatch(element.text.strip())
        price = cents and _PRICE_BEFORE.search(text_before(element))
        if not (cents and price) or element.select_one("a") or element.closest(_CODE):
            continue
        if element.tag == "sup" and _POWER_OR_FOOTNOTE.fullmatch(f"{price['amount']}^{cents[0]}"):
            continue
        has_sign = price["sign"] or cents["sign"] or _SIGN_AFTER.match(text_after(element))
        if has_sign or (element.tag != "sup" and element.closest("[class*=price i]")):
            element.tag = "span"
            element.text = ("," if (price["thousands"] or "").startswith(".") else ".") + cents[0]


def parts_of_prices(prices: list[Element]) -> list[Element]:
    short = (each for each in outermost(prices) if len(each.text) < _PRICE)
    return [part for price in short for part in price.iter_elements("span")]


def set_apart(looks: Mapping[Look, list[Element]], styled: Iterable[Element]) -> None:
    for container in looks[Look.SPREAD]:
        for child in container.children:
            if isinstance(child, Element):
                _space_around(child)
    for element in looks[Look.APART]:
        _space_around(element)
    for element in styled:
        if element.tag in _NAMED_PARTS and not element.closest(_CODE):
            before = element.previous_sibling
            if before is not None and _seem_apart(before, element):
                _space_between(before, element)


def _seem_apart(before: Node, element: Element) -> bool:
    """Their style sheet is not at hand, but they are named apart, and do not read as one word."""
    if isinstance(before, Text):
        ends_in_price = before.data[-1:].isdigit() and _SIGNED_PRICE.search(before.data[-_PRICE:])
        return bool(ends_in_price and _CENTS.fullmatch(element.text))
    if not isinstance(before, Element) or before.tag not in INLINE:
        return False
    if before.tag == element.tag == "a":
        return before.attr("href") != element.attr("href")
    left, right = before.text, element.text
    if not _SELDOM_ONE_WORD.fullmatch(left[-1:] + right[:1]):
        return False
    are_alike = before.attr("class") == element.attr("class")
    is_digit_by_digit = are_alike and len(left) == len(right) == 1
    return not is_digit_by_digit and Look.RAISED not in looks_of(before)


def _space_around(element: Element) -> None:
    if "-" in element.tag and element.previous_sibling is not None:  # a custom element
        element.insert_before(Text(" "))
    elif element.tag in INLINE and not _is_a_letter(element):
        _space_between(element.previous_sibling, element)
        _space_between(element, element.next_sibling)


def _is_a_letter(element: Element) -> bool:
    """A drop cap floats, and an animated title has a box for each letter."""
    text = element.text
    return len(text) == 1 and text.isalpha()


def _space_between(left: Node | None, right: Node | None) -> None:
    if left is None or right is None or not (is_inline(left) and is_inline(right)):
        return
    if isinstance(right, Element) and right.tag in _SCRIPTS:
        return
    opening = (right.text if isinstance(right, Element | Text) else "") or text_after(right)
    if _TOUCH.fullmatch(text_before(right)[-1:] + opening[:1]) and not right.closest(_CODE):
        right.insert_before(Text(" "))
