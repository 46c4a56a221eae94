"""An image's true address, and whether one without a description is worth a marker."""

from __future__ import annotations

import re

from turbohtml import Element

from parkour_mcp.convert.html.objects import FORMULA, become_marker
from parkour_mcp.convert.html.tree import (
    element_after,
    element_before,
    has_text,
    parent_of,
    pixels,
    text_after,
    text_before,
)

WORTH_SHOWING = "data-parkour-shown"
"""On an image that has no description."""

# Pages that load images lazily keep a placeholder in `src`.
_ADDRESSES = (
    *("data-src", "data-lazy-src", "data-original", "data-lazy", "data-actualsrc", "data-echo"),
    *("data-url", "data-srcset", "data-lazy-srcset", "src", "srcset"),
)
_PLACEHOLDER = re.compile(r"^data:|(?:spacer|blank|pixel|placeholder|transparent|1x1)\W", re.I)
_ORNAMENT = re.compile(r"icon|logo|avatar|badge|emoji|thumb|bullet|arrow", re.IGNORECASE)
_FORMULA = re.compile(r"(?<![a-z])(?:eq|eqn|equations?|formulas?|math|latex)(?![a-z-])", re.I)
_BEACON = 2  # pixels
_SMALL = 100


def prepare(image: Element) -> None:
    image.attrs["src"] = address = _address(image)
    if (image.attr("alt") or "").strip():
        _leave_noscript(image)
    elif not address or _PLACEHOLDER.search(address):
        return
    elif title := (image.attr("title") or "").strip():
        image.attrs["alt"] = title
    elif _FORMULA.search(f"{image.attr('class') or ''} {address}"):
        become_marker(image, FORMULA, "", address)
    elif _is_worth_showing(image, address):
        image.attrs[WORTH_SHOWING] = ""


def is_shown(image: Element) -> bool:
    return bool((image.attr("alt") or "").strip()) or WORTH_SHOWING in image.attrs


def is_in_a_sentence(image: Element) -> bool:
    return bool(text_before(image).strip() and text_after(image).strip())


def _leave_noscript(image: Element) -> None:
    """Unless it is the twin of an image that a script would load."""
    holder = parent_of(image)
    if holder is not None and holder.tag == "noscript" and not has_text(holder):
        beside = filter(None, (element_before(holder), element_after(holder)))
        if not any(each.tag == "img" or each.select_one("img") for each in beside):
            holder.tag = "span"


def _address(image: Element) -> str:
    holders = [image]
    if (after := element_after(image)) is not None and after.tag == "noscript":
        holders += after.select("img")[:1]
    if (source := image.previous_sibling) is not None and image.matches("picture > *"):
        holders += [each for each in (source, source.previous_sibling) if isinstance(each, Element)]
    found = list(filter(None, (_stated(each, name) for each in holders for name in _ADDRESSES)))
    return next(
        (each for each in found if not _PLACEHOLDER.search(each)), found[0] if found else ""
    )


def _stated(image: Element, name: str) -> str:
    value = (image.attr(name) or "").strip()
    if value and name.endswith("srcset") and not value.startswith("data:"):
        return next(iter(value.rsplit(", ", 1)[-1].split()), "")  # the last is the largest
    return value if "." in value or "/" in value or name == "src" else ""


def _is_worth_showing(image: Element, address: str) -> bool:
    sizes = [size for side in ("width", "height") if (size := pixels(image, side)) is not None]
    if min(sizes, default=_SMALL) <= _BEACON or image.matches("[role=presentation],[aria-hidden]"):
        return False
    if _ORNAMENT.search(f"{image.attr('class') or ''} {address.rpartition('/')[2]}"):
        return False
    if image.closest("figure") or is_in_a_sentence(image):
        return True
    return max(sizes, default=_SMALL) >= _SMALL and not image.closest("a")
