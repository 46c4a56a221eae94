"""Places that are named by a number: lines, pages, figures and tables."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import islice
from urllib.parse import unquote

from parkour_mcp.document.formats import Format
from parkour_mcp.document.model import Document
from parkour_mcp.document.regions import Region, Role, Span

_LINES = re.compile(r"#?L([0-9]{1,9})(?:C[0-9]+)?(?:-L?([0-9]{1,9})(?:C[0-9]+)?)?")
_PAGES = re.compile(r"#?page[= ]([0-9]{1,9})(?:-([0-9]{1,9}))?(?:&.*)?", re.IGNORECASE)
_NTH = re.compile(r"#?(figure|table)=([1-9][0-9]{0,8})", re.IGNORECASE)
_CAPTION = re.compile(r"[*\s]*(fig|tab)(?:ure|le|\.)?\s*([A-Z]?\d+(?:[.-]\d+)*|[IVX]+\b)", re.I)
_CAPTION_REACH = 1500


def numbered_range(document: Document, name: str) -> tuple[bool, Span | None]:
    """Whether the name has the form of a range in this document, and that range if it exists."""
    if document.locate and (span := document.locate(document, unquote(name.removeprefix("#")))):
        return True, span
    if document.pages and (pages := _PAGES.fullmatch(name)):
        return True, _range(pages, document.page_start, document)
    if document.format is not Format.HTML and (lines := _LINES.fullmatch(name)):
        return True, _range(lines, document.ruler.line_start, document)
    return False, None


def page_numbers(document: Document, name: str) -> range:
    """Of `page=2` or `page=2-4`. Unlike a span, this tells pages that have no text apart."""
    found = _PAGES.fullmatch(name)
    first, last = _bounds(found) if found else (1, 0)
    return range(first, min(last, len(document.pages)) + 1)


def figure_or_table(document: Document, name: str) -> Region | None:
    """`table=2` is the second table; `Table 2` is the one whose caption says so."""
    if nth := _NTH.fullmatch(name.strip()):
        return next(islice(document.regions.of(Role[nth[1].upper()]), int(nth[2]) - 1, None), None)
    if not (wanted := _CAPTION.fullmatch(name.strip(" .:"))):
        return None
    return captioned(document).get(_plain_name(wanted))


def captioned(document: Document) -> dict[str, Region]:
    """The figures and tables that their captions name, as `Figure 2` or `Table A1`."""
    found: dict[str, Region] = {}
    for region in (*document.regions.of(Role.FIGURE), *document.regions.of(Role.TABLE)):
        if caption := _CAPTION.match(region.label):
            found.setdefault(_plain_name(caption), region)
    return found


def names_a_figure(name: str) -> bool:
    return bool(_NTH.fullmatch(name.strip()) or _CAPTION.fullmatch(name.strip(" .:")))


def names_pages(name: str) -> bool:
    return bool(_PAGES.fullmatch(name))


def with_caption(document: Document, region: Region) -> Span:
    """The region's whole lines, and the line of a caption that stands next to it."""
    text, (start, end) = document.text, region.span
    opening = region.label[:20]
    if opening and text.find(opening, start, end) < 0:
        before = text.rfind(opening, max(0, start - _CAPTION_REACH), start)
        after = text.find(opening, end, end + _CAPTION_REACH)
        start, end = (before, end) if before >= 0 else (start, max(end, after))
    line_end = text.find("\n", end)
    return Span(text.rfind("\n", 0, start) + 1, len(text) if line_end < 0 else line_end)


def _plain_name(caption: re.Match[str]) -> str:
    return f"{'Figure' if caption[1].lower() == 'fig' else 'Table'} {caption[2].upper()}"


def _bounds(found: re.Match[str]) -> list[int]:
    return sorted((max(1, int(found[1])), max(1, int(found[2] or found[1]))))


def _range(found: re.Match[str], start_of: Callable[[int], int], document: Document) -> Span | None:
    first, last = _bounds(found)
    span = Span(start_of(first), start_of(last + 1))
    return span if span.start < len(document.text) else None
