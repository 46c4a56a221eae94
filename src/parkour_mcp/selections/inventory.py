"""A document's links, or its figures and tables, listed by section."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from parkour_mcp.document import Document, Region, Role, Span, places
from parkour_mcp.envelope import Front, NextCall, Safe, echo, say
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.net.urls import is_web
from parkour_mcp.selections.found import Listing
from parkour_mcp.selections.misses import missed
from parkour_mcp.selections.view import View
from parkour_mcp.selections.windows import Window, root_named

_LABEL = 200


class _Item(NamedTuple):
    at: int
    line: str


@dataclass(frozen=True)
class _Inventory:
    window: int = 0
    under: str | None = None

    def _list(self, view: View, show: Safe, items: Iterable[_Item]) -> tuple[Listing, int]:
        """Also how many there are."""
        span, front = Span(0, len(view.document.text) + 1), Front()
        if self.under:
            root, front = root_named(view, self.under)
            if root is None:
                return missed(view, [self.under]), 0
            span = root.whole
        listed = [item for item in items if span.start <= item.at < span.end]
        window = Window.of(len(listed), self.window)
        again: NextCall = view.outline(show=show, under=echo(self.under) if self.under else None)
        lines = list(_by_section(view, window.cut(listed)))
        return Listing(front + window.front(again), lines), len(listed)


class Links(_Inventory):
    def take(self, view: View) -> Listing:
        listing, total = self._list(view, say("links"), _links(view.document))
        return Listing(Front(total_links=total) + listing.front, listing.lines)


class Figures(_Inventory):
    def take(self, view: View) -> Listing:
        document = view.document
        names = {region: name for name, region in places.captioned(document).items()}
        items = sorted([*_figures(document, names), *_tables(document, names)])
        listing, total = self._list(view, say("figures"), items)
        way = say("add its section=… to {}; picture=true shows it", view.fetch()) if total else None
        return Listing(Front(total_figures=total) + listing.front + Front(hint=way), listing.lines)


def _links(document: Document) -> Iterator[_Item]:
    """A link that a section repeats is listed once."""
    seen: set[tuple[int, str, str]] = set()
    for _, start, _, label, target in document.regions.of(Role.LINK):
        section = document.section_at(start)
        key = (section.number if section else -1, label, target)
        if key not in seen:
            seen.add(key)
            yield _Item(start, f"- [{one_line(label, _LABEL)}]({one_line(target)})")


def _figures(document: Document, names: Mapping[Region, str]) -> Iterator[_Item]:
    for number, figure in enumerate(document.regions.of(Role.FIGURE), 1):
        caption = one_line(figure.label, _LABEL) or "(no caption)"
        name = names.get(figure, f"figure={number}")
        address = one_line(figure.target) if is_web(figure.target) else ""
        yield _Item(figure.start, f'- {caption} (section="{name}") {address}'.rstrip())


def _tables(document: Document, names: Mapping[Region, str]) -> Iterator[_Item]:
    for number, table in enumerate(document.regions.of(Role.TABLE), 1):
        rows = document.text.count("\n", *table.span) - document.format.is_markdown
        caption = one_line(table.label or f"Table: {_first_row(document, table)}", _LABEL)
        name = names.get(table, f"table={number}")
        yield _Item(table.start, f'- {caption} (section="{name}") {rows} row{"s" * (rows != 1)}')


def _first_row(document: Document, table: Region) -> str:
    """The header or, where that is empty, the first row with any text."""
    lines = document.text[table.start : min(table.end, table.start + 2000)].split("\n")
    return next((line.strip(" |>") for line in lines if line.strip(" |>-:")), "")


def _by_section(view: View, items: Iterable[_Item]) -> Iterator[str]:
    last = ""
    for at, line in items:
        place = view.place(Span(at, at), view.document.section_at(at))
        if place != last:
            yield f"--- {place or 'outside any section'} ---"
        last = place
        yield line
