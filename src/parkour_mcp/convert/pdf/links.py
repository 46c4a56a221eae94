"""Links to the web. They lie over the page, and the words under one are its text."""

from __future__ import annotations

import ctypes
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

import pypdfium2.raw as pdfium

from parkour_mcp.convert.pdf.model import BREAK, Line
from parkour_mcp.convert.pdf.rect import Rect
from parkour_mcp.convert.pdf.strings import narrow_string
from parkour_mcp.document import Region, Role

_MOST_LINKS = 1000  # on a page
_LONGEST_ADDRESS = 2000
_MOST_INSERTED = 24  # characters between two words, such as the marks of a power
_FOLLOWABLE = re.compile(r"(?:https?|ftp)://|mailto:", re.IGNORECASE)


class Hotspot(NamedTuple):
    box: Rect
    address: str


def read_links(page: Any) -> list[Hotspot]:
    found: list[Hotspot] = []
    position, link = ctypes.c_int(), pdfium.FPDF_LINK()
    while len(found) < _MOST_LINKS and pdfium.FPDFLink_Enumerate(page, position, link):
        address = narrow_string(
            pdfium.FPDFAction_GetURIPath, page.pdf, pdfium.FPDFLink_GetAction(link)
        )
        if _FOLLOWABLE.match(address) and len(address) < _LONGEST_ADDRESS:
            address = quote(address, safe="%/:?#@!$&'*+,;=")
            found += (Hotspot(box, address) for box in _boxes(link))
    return found


def _boxes(link: Any) -> Iterator[Rect]:
    """A link that runs over several lines may have one for each."""
    quad, rect = pdfium.FS_QUADPOINTSF(), pdfium.FS_RECTF()
    count = min(pdfium.FPDFLink_CountQuadPoints(link), _MOST_LINKS)
    for index in range(count):
        pdfium.FPDFLink_GetQuadPoints(link, index, quad)
        xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        yield Rect(min(xs), -max(ys), max(xs), -min(ys))
    if count < 1 and pdfium.FPDFLink_GetAnnotRect(link, rect):
        left, right = sorted((rect.left, rect.right))
        low, high = sorted((rect.top, rect.bottom))
        yield Rect(left, -high, right, -low)


class Linked(NamedTuple):
    start: int
    end: int
    address: str


def links_in(text: str, lines: Sequence[Line]) -> list[Linked]:
    """Where the linked words of these lines are in the text that was made of them."""
    words = [word for line in lines for word in line.words]
    found: list[Linked] = []
    at, last = 0, ""
    for word in words if any(word.link for word in words) else ():
        letters = word.text.rstrip(f"-{BREAK}")
        start = text.find(letters, at, at + len(letters) + _MOST_INSERTED)
        if start < 0 or not letters:
            continue
        at = start + len(letters)
        if word.link and word.link == last:
            found[-1] = found[-1]._replace(end=at)
        elif word.link:
            found.append(Linked(start, at, word.link))
        last = word.link
    return found


def with_links(text: str, lines: Sequence[Line]) -> tuple[str, list[Region]]:
    """As Markdown, but for an address that is printed in full."""
    written, regions, at = "", [], 0
    for start, end, address in links_in(text, lines):
        label = text[start:end]
        is_bare = _bare(label) == _bare(address)
        link = label if is_bare else "[{}]({})".format(re.sub(r"([\[\]])", r"\\\1", label), address)
        written += text[at:start]
        regions.append(Region(Role.LINK, len(written), len(written) + len(link), label, address))
        written, at = written + link, end
    return written + text[at:], regions


def _bare(address: str) -> str:
    return _FOLLOWABLE.sub("", unquote(address), 1).strip("/.,;()<>")
