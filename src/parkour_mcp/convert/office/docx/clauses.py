"""Numbered paragraphs that are no headings, so that `section="4.2(b)"` finds one."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass

from parkour_mcp.document import Document, Span

_KIND = re.compile(
    r"^\s*(?:(?:sub-?)?(?:clause|section|article|para(?:graph)?|item|rule)\b|§)", re.I
)
_TYPED_NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+)+\.?(?= \D)")

_Key = tuple[str, ...]


def typed_number(text: str) -> str:
    """Of a clause that was numbered by hand."""
    found = _TYPED_NUMBER.match(text.lstrip("*").replace("** ", " ", 1))
    return found[0] if found else ""


@dataclass(frozen=True)
class _Locator:
    spans: Mapping[_Key, Span]

    def __call__(self, _: Document, name: str) -> Span | None:
        return self.spans.get(_key(name))


class Clauses:
    """A clause goes on to the next one that is not part of it, or to a heading."""

    def __init__(self) -> None:
        self._spans: dict[_Key, Span] = {}
        self._short_names: dict[_Key, _Key] = {}
        self._of_headings: set[_Key] = set()
        self._open: list[tuple[_Key, int]] = []

    def start(self, citation: str, printed: str, at: int) -> None:
        key = _key(citation)
        while self._open and self._open[-1][0] != key[:-1][: len(self._open[-1][0])]:
            self._close(at)
        if key:
            self._open.append((key, at))
            self._short_names.setdefault(_key(printed), key)

    def heading(self, title: str, at: int) -> None:
        """What a heading is called or numbered leads to the heading."""
        while self._open:
            self._close(at)
        self._of_headings |= {_key(title), _key(_KIND.sub("", title).strip().partition(" ")[0])}

    def locator(self, end: int) -> _Locator:
        self.heading("", end)
        spans = {short: self._spans[key] for short, key in self._short_names.items()} | self._spans
        return _Locator({key: span for key, span in spans.items() if key not in self._of_headings})

    def _close(self, at: int) -> None:
        key, start = self._open.pop()
        self._spans.setdefault(key, Span(start, at))


def _key(name: str) -> _Key:
    """`Clause 4.2(b)` and `4.2 b.` are the same. `@2` is no number of the document's."""
    return tuple(re.findall(r"[\w@]+", _KIND.sub("", name).casefold()))
