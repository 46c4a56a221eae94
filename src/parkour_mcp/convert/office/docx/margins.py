"""What the body only points at: footnotes, endnotes and the comments in its margin."""

from __future__ import annotations

import re
from collections import deque
from xml.etree.ElementTree import Element

from parkour_mcp.convert.numerals import numeral
from parkour_mcp.convert.office.package import NOTHING, PackagePart, child, integer, value
from parkour_mcp.envelope.fence import one_line

_PASSAGE = 200
_MOST_OPEN = 100  # comments on one word; bounds the work on ranges that never close
_USUAL_NUMERALS = {"footnote": "decimal", "endnote": "lowerRoman"}


class Notes:
    """The notes of one kind, numbered in the order in which the text refers to them."""

    def __init__(self, main: PackagePart, kind: str, settings: Element, taken: set[str]) -> None:
        """`taken` holds the labels in use: Markdown has one set of them for both kinds."""
        self.part = next(iter(main.companions(f"{kind}s")), main.package.part(""))
        self.unwritten: deque[tuple[str, Element]] = deque()
        self._notes = {each.get("id"): each for each in (self.part.tree() if self.part else ())}
        self._numerals = value(settings, f"{kind}Pr", "numFmt") or _USUAL_NUMERALS[kind]
        self._next = integer(value(child(settings, f"{kind}Pr"), "numStart"), 1)
        self._labels: dict[str, str] = {}
        self._taken = taken

    def label(self, name: str, own_mark: str = "") -> str:
        if name not in self._labels:
            label = re.sub(r"[\s\[\]]", "", own_mark or numeral(self._next, self._numerals))[:20]
            self._next += not own_mark
            if not label or label in self._taken:
                label = f"{label}-{len(self._taken) + 1}"
            self._taken.add(label)
            self._labels[name] = label
            self.unwritten.append((label, self._notes.get(name, NOTHING)))
        return self._labels[name]


class CommentedPassages:
    """The start of the words that each comment is attached to."""

    def __init__(self) -> None:
        self._words: dict[str, str] = {}
        self._growing: set[str] = set()

    def open(self, name: str) -> None:
        if len(self._growing) < _MOST_OPEN:
            self._growing.add(name)

    def close(self, name: str) -> None:
        self._growing.discard(name)

    def add(self, text: str) -> None:
        for name in list(self._growing):
            self._words[name] = self._words.get(name, "") + text[: _PASSAGE + 1]
            if len(self._words[name]) > _PASSAGE:
                self.close(name)

    def of(self, name: str) -> str:
        return one_line(self._words.get(name, ""), _PASSAGE)
