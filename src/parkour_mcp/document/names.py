"""Finding sections and definitions by what a person calls them."""

from __future__ import annotations

import difflib
import re
from collections.abc import Callable, Iterable
from functools import cached_property
from urllib.parse import unquote

from parkour_mcp.document.definitions import names_in
from parkour_mcp.document.formats import Format
from parkour_mcp.document.model import Document
from parkour_mcp.document.regions import Role, Span
from parkour_mcp.document.sections import Section
from parkour_mcp.document.titles import BY_ANCHOR, STRICT, TIERS, Tier, agreeing, exact, unnumbered

_ORDINAL = re.compile(r"@([0-9]{1,9})")
_OUTLINE_LINE = re.compile(r".*\(#([^\s()]+)\)(?: ~.*)?")
_NTH = re.compile(r"(.+?)\s*[(\[]([0-9]{1,4})[)\]]")
_ARROW = r"\s*>\s*"
_ANY_CASE = "\n"  # ends the keys that are in lower case; no name has it
_MAX_NAME = 500
_MAX_ANCESTORS = 8
_COMPARED = 100  # characters of a title, when the nearest are sought
_ALIKE = 0.6


def _as_written(name: str) -> str:
    """Without the marks that people put around a name in code."""
    return " ".join(name.split()).strip("`").removesuffix("()")


def _word_starts(text: str) -> set[str]:
    return {word[:3] for word in re.findall(r"[^\W_]+", text)}


class Names:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._tables: dict[int, dict[str, list[Section]]] = {}

    def find(self, name: str) -> list[Section] | Span | int | None:
        """The sections that a name means, else a definition or a box, else an anchor's offset."""
        name = name.strip()[:_MAX_NAME]
        if ordinal := _ORDINAL.fullmatch(name):
            return self._document.sections[int(ordinal[1]) :][:1] or None
        if line := _OUTLINE_LINE.fullmatch(name):
            name = "#" + line[1]
        bare = name.lstrip("#").strip()
        by_id = name.startswith("#") or self._document.format is Format.THREAD
        if by_id and (found := self._by_anchor(bare)) is not None:
            return found
        if sections := self._by_title(name, STRICT) or self._by_signature(name):
            return sections
        found, defined = self._by_anchor(bare), self.definitions(name)
        if defined and (found is None or isinstance(found, int)):
            return defined[0]
        if found is not None:
            return found
        return self._by_path(bare, _ARROW) or self._loosely(unquote(bare)) or self._box(name)

    def definitions(self, name: str) -> list[Span]:
        """All those of this name that have no heading. `Section > name` takes one section's."""
        name = _as_written(name)
        # Letter case tells options apart, but nobody minds it in a word.
        if spans := self._terms.get(name) or self._terms.get(name.casefold() + _ANY_CASE):
            return spans
        place, _, term = name.rpartition(" > ")
        around = self._by_path(place, _ARROW) or self._by_title(place, TIERS) if place else []
        return [
            span
            for span in self._terms.get(term, [])
            if any(each.whole.start <= span.start < each.whole.end for each in around)
        ]

    @cached_property
    def _terms(self) -> dict[str, list[Span]]:
        table: dict[str, list[Span]] = {}
        for definition in self._document.definitions:
            names = {name for term in definition.terms for name in names_in(term) if name}
            words = {name.casefold() + _ANY_CASE for name in names if name[0].isalnum()}
            for name in names | words:
                table.setdefault(name, []).append(definition.span)
        return table

    def _by_signature(self, name: str) -> list[Section]:
        """An option among its spellings, or the end of a qualified name such as `Path.glob`."""
        name = _as_written(name)
        closed = (each for each in self._document.sections if each.heading.end is not None)
        if name.startswith("-"):
            return [each for each in closed if name in names_in(each.heading.title)]
        return [each for each in closed if "." in name and each.anchor.endswith(f".{name}")]

    def _box(self, title: str) -> Span | None:
        boxes = self._document.regions.of(Role.NOTE) if re.search(r"[^\W\d]{3}", title) else ()
        return next((box.span for box in boxes if exact(box.label) == exact(title)), None)

    def nearest(self, name: str, most: int = 6) -> list[Section]:
        wanted = exact(unnumbered(name.rpartition(">")[2].lstrip("# ")[:_COMPARED]))
        words = _word_starts(wanted)
        matcher = difflib.SequenceMatcher(None, b=wanted, autojunk=False)

        def likeness(section: Section) -> float:
            title = exact(unnumbered(section.heading.title))[:_COMPARED]
            shared = len(words & _word_starts(title)) / max(1, len(words))
            matcher.set_seq1(title)
            close = shared or (
                matcher.real_quick_ratio() > _ALIKE and matcher.quick_ratio() > _ALIKE
            )
            return (matcher.ratio() if close else 0) + shared**2 / 2 + (wanted in title) / 2

        scored = [(likeness(section), section) for section in self._document.sections]
        scored.sort(key=lambda pair: -pair[0])
        return [section for score, section in scored[:most] if score >= _ALIKE]

    def _by_anchor(self, anchor: str) -> list[Section] | Span | int | None:
        document = self._document
        for spelling in (anchor, unquote(anchor), f"user-content-{anchor}"):
            if sections := self._table(BY_ANCHOR).get(spelling):
                return sections
            if (offset := document.anchors.get(spelling)) is not None:
                return self._opened_at(offset)
        return None

    def _opened_at(self, offset: int) -> list[Section] | Span | int:
        """The section or definition whose opening holds an anchor."""
        document = self._document
        section = document.section_at(offset)
        if section and document.text.find("\n", section.own.start, offset) < 0:
            return [section]
        for definition in document.definitions:
            if definition.start <= offset < definition.meaning:
                return definition.span
        return offset

    def _by_title(self, name: str, tiers: Iterable[Tier]) -> list[Section]:
        for index, (_, keyed) in enumerate(tiers):
            key = keyed(name)
            if key and (sections := agreeing(name, self._table(index).get(key, []))):
                return sorted(sections, key=lambda each: each.heading.title != name)
        return []

    def _loosely(self, name: str) -> list[Section]:
        if (nth := _NTH.fullmatch(name)) and int(nth[2]) > 0:
            repeats = self._by_title(nth[1], TIERS)
            if len(repeats) > 1 and (sections := repeats[int(nth[2]) - 1 :][:1]):
                return sections
        if not unnumbered(name):  # a number that no heading has must not match by its digits
            return self._by_title(name, STRICT) or self._mentioning(name, shortest=3)
        return self._by_title(name, TIERS) or self._by_path(name, r"\.|::|#")

    def _by_path(self, name: str, separator: str) -> list[Section]:
        *outer, last = re.split(separator, name)
        if not outer:
            return []
        candidates = [self._document.sections[number] for number in self._every_meaning(last)]
        meanings: tuple[Callable[[str], set[int]], ...] = (
            lambda part: {each.number for each in self._by_title(part, TIERS)},
            lambda part: set(self._every_meaning(part)),
            lambda part: {each.number for each in self._mentioning(part)},
        )
        for meaning in meanings if candidates else ():
            ancestors = [meaning(part) for part in outer[-_MAX_ANCESTORS:]]
            if found := [each for each in candidates if self._lies_under(each, ancestors)]:
                return found
        return []

    def _mentioning(self, word: str, shortest: int = 1) -> list[Section]:
        """`404` is in `Error 404`, `1.2.0` in `v1.2.0 (May)` and `Result` in `Enum Result`."""
        if len(word) < shortest:
            return []
        whole = re.compile(rf"(?<![\w.])v?{re.escape(word)}(?!\w|\.\d)")
        sections = self._document.sections
        return [s for s in sections if word in s.heading.title and whole.search(s.heading.title)]

    def _every_meaning(self, name: str) -> dict[int, None]:
        """Section numbers from all tiers, the stricter first."""
        tables = ((self._table(index), keyed(name)) for index, (_, keyed) in enumerate(TIERS))
        found = (agreeing(name, table.get(key, [])) for table, key in tables if key)
        return {section.number: None for sections in found for section in sections}

    def _lies_under(self, section: Section, ancestors: list[set[int]]) -> bool:
        lineage = self._document.lineage(section)
        next(lineage)
        return all(any(each.number in wanted for each in lineage) for wanted in ancestors[::-1])

    def _table(self, index: int) -> dict[str, list[Section]]:
        if index not in self._tables:
            table: dict[str, list[Section]] = {}
            for section in self._document.sections:
                table.setdefault(TIERS[index][0](section), []).append(section)
            self._tables[index] = table
        return self._tables[index]
