"""What the eye would see at some places of a document, as data for whoever draws it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import parse_qsl, unquote

from parkour_mcp.convert.pictures import WHOLE_PAGE, Box
from parkour_mcp.document import Document, Format, Region, Role, Span, places
from parkour_mcp.document.indexed import Indexed
from parkour_mcp.document.regions import MEMBER, PANELS
from parkour_mcp.net.browser import Shot
from parkour_mcp.net.urls import is_web


@dataclass(frozen=True)
class OnPage:
    number: int
    box: Box = WHOLE_PAGE


@dataclass(frozen=True)
class AtAddress:
    url: str


@dataclass(frozen=True)
class InMember:
    """An image inside the document's own zip file."""

    path: str


@dataclass(frozen=True)
class InArchive:
    """An image in the archive of which the document is a member."""

    path: str


Sight = OnPage | AtAddress | InMember | InArchive | Shot


def sights(indexed: Indexed, names: Sequence[str], offset: int = 0) -> list[Sight]:
    """For these sections or, with none, for the place where the reading starts."""
    document = indexed.document
    if not names:
        return list(_in_span(document, Span(offset, offset + 1), is_named=bool(offset)))
    return list(dict.fromkeys(sight for name in names for sight in _named(indexed, name)))


def _named(indexed: Indexed, name: str) -> Iterator[Sight]:
    document = indexed.document
    if region := places.figure_or_table(document, name):
        yield from _of_region(document, region)
    elif pages := places.page_numbers(document, name):
        yield from map(OnPage, pages)
    elif span := indexed.span_of(name):
        yield from _in_span(document, span)


def _in_span(document: Document, span: Span, is_named: bool = True) -> Iterator[Sight]:
    if document.format is Format.PDF:
        yield from map(OnPage, (is_named and document.pages_of(span)) or [1])
    elif document.format is Format.HTML:
        section = document.section_at(span.start) if is_named else None
        yield Shot(section.anchor, section.heading.title) if section else Shot()
    elif document.original and document.original.is_svg:
        yield Shot()
    else:
        for figure in document.regions.of(Role.FIGURE, span if is_named else None):
            yield from _of_region(document, figure)


def _of_region(document: Document, region: Region) -> Iterator[Sight]:
    target = region.target
    if document.format is Format.IMAGE:
        yield AtAddress(target)
    elif is_web(target.partition(PANELS)[0]):
        yield from map(AtAddress, filter(is_web, target.split(PANELS)))
    elif target.startswith(MEMBER):
        yield InMember(target.removeprefix(MEMBER))
    elif document.format is Format.PDF:
        yield _on_page(target, document.page_at(region.start) or 1)
    elif target and ":" not in target:
        yield from (InArchive(unquote(path)) for path in target.split(PANELS))
    elif document.format is Format.HTML:
        words = region.label or document.text[region.start : region.end].partition("\n")[0]
        yield Shot(words=words, is_figure=True)


def _on_page(target: str, otherwise: int) -> OnPage:
    fields = dict(parse_qsl(target))
    page = int(fields.get("page", otherwise))
    if "box" not in fields:
        return OnPage(page)
    left, top, right, bottom = map(float, fields["box"].split(","))
    return OnPage(page, (left, top, right, bottom))
