"""Numbered paragraphs that are no headings, so that `section="4.2(b)"` finds one."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from parkour_mcp.convert.office.docx.numbering import Marker
from parkour_mcp.document import Document, Span

_KIND = re.compile(r"^\s*(?:(?:sub-?)?(?:clause|section|article|para(?:graph)?|rule)\b|§)", re.I)
_TYPED_NUMBER = re.compile(r"\**([0-9]{1,3}(?:\.[0-9]{1,3}){1,8})\.?\** (?![0-9a-z%])")
_MOST_PARTS = 20

_Key = tuple[str, ...]


def typed_marker(text: str) -> Marker | None:
    """Of a clause that was numbered by hand."""
    found = _TYPED_NUMBER.match(text)
    return Marker(found[1], found[1], "typed", 0, 0) if found else None


@dataclass(frozen=True)
class _Locator:
    spans: Mapping[_Key, Span]

    def __call__(self, _: Document, name: str) -> Span | None:
        return self.spans.get(_key(name))


class _Open(NamedTuple):
    key: _Key
    marker: Marker
    start: int


class Clauses:
    """A clause goes on to the next one that is not part of it, or to a heading."""

    def __init__(self) -> None:
        self._spans: dict[_Key, Span] = {}
        self._short_names: dict[_Key, _Key] = {}
        self._of_headings: set[_Key] = set()
        self._heading_number: _Key = ()
        self._open: list[_Open] = []

    def start(self, marker: Marker, at: int) -> None:
        if not (own := _key(marker.citation)):
            return
        key = (*self._holder(marker, own), *own)[:_MOST_PARTS]
        while self._open and self._open[-1].key != key[:-1][: len(self._open[-1].key)]:
            self._close(at)
        self._open.append(_Open(key, marker, at))
        self._short_names.setdefault(_key(marker.text), key)

    def heading(self, title: str, at: int) -> None:
        """What a heading is called or numbered leads to the heading."""
        while self._open:
            self._close(at)
        first_word = _key(_KIND.sub("", title).strip().partition(" ")[0])
        self._heading_number = first_word if "".join(first_word).isdigit() else ()
        self._of_headings |= {_key(title), first_word}

    def locator(self, end: int) -> _Locator:
        self.heading("", end)
        spans = {short: self._spans[key] for short, key in self._short_names.items()} | self._spans
        return _Locator({key: span for key, span in spans.items() if key not in self._of_headings})

    def _holder(self, marker: Marker, own: _Key) -> _Key:
        """Authors often make `(a)` a list of its own, which the file does not tie to its clause."""
        if len(_key(marker.text)) > 1:
            return ()
        is_lettered = not own[0].isdigit()
        for key, other, _ in reversed(self._open):
            is_under = marker.indent > other.indent or (is_lettered and key[-1].isdigit())
            if other.series != marker.series and is_under:
                return key
        return self._heading_number if is_lettered else ()

    def _close(self, at: int) -> None:
        key, _, start = self._open.pop()
        self._spans.setdefault(key, Span(start, at))


def _key(name: str) -> _Key:
    """`Clause 4.2(b)` and `4.2 b.` are the same. `@2` is no number of the document's."""
    return tuple(re.findall(r"[\w@]+", _KIND.sub("", name).casefold()))
