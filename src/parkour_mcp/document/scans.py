"""A scanned page is left out of its document until OCR has read it."""

from __future__ import annotations

from dataclasses import replace

from parkour_mcp.document.model import Document
from parkour_mcp.document.regions import Region, Regions, Role, Span

SCAN = "scan"


def unread_scans(document: Document, within: Span | None = None) -> list[Region]:
    if not document.pages:
        return []
    return [each for each in document.regions.of(Role.LEFT_OUT, within) if each.label == SCAN]


def page_of(scan: Region) -> int:
    return int(scan.target.removeprefix("page="))


def with_scan_read(document: Document, page: int, text: str) -> Document:
    scan = next(each for each in unread_scans(document) if page_of(each) == page)
    others = Regions(each for each in document.regions if each != scan)
    filled = replace(document, regions=others).with_inserted(text, scan.start)
    read = Region(Role.RECOGNISED, scan.start, scan.start + len(text), target=scan.target)
    return replace(filled, regions=Regions([*filled.regions, read]))
