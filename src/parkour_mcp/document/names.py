"""Finding sections and definitions by what a person calls them."""

from __future__ import annotations

import difflib
import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cached_property
from urllib.parse import unquote

from parkour_mcp.document.definitions import names_in
from parkour_mcp.document.formats import Format
from parkour_mcp.document.model import Document
from parkour_mcp.document.regions import Role, Span
from parkour_mcp.document.sections import Section

_ORDINAL = re.compile(r"@([0-9]{1,9})")
_OUTLINE_LINE = re.compile(r".*\(#([^\s()]+)\)(?: ~.*)?")
_NTH = re.compile(r"(.+?)\s*[(\[]([0-9]{1,4})[)\]]")
_NUMBERING = re.compile(
    r"(?:(?:section|chapter|appendix|annex|part|slide|§)\s*([0-9]+|[A-Z]\b)|([0-9]+|[A-Z](?=[.)])))"
    r"((?:\.[0-9]+)*)[.):]?(?:\s+|$)",
    re.IGNORECASE,
)
_GENERICS = re.compile(r"<[^<>]*>|\[[^\[\]]*\]")
_QUALIFIER = re.compile(r"[^._(]* \((?! )([^(),]*)\)")  # `Install (Linux)`, but no signature
_SUFFIXED = re.compile(r"\w(?:\+\+|#)(?!\w)")
_ARROW = r"\s*>\s*"
_ANY_CASE = "\n"  # ends the keys that are in lower case; no name has it
_MAX_NAME = 500
_MAX_ANCESTORS = 8
# What the forgiving tiers overlook although it tells headings apart: a version, an operator, and
# a year or status code in front.
_TELLING = tuple(
    re.compile(pattern)
    for pattern in (
        r"(?<=[^\d.])\d+(?:\.\d+)+",
        r"(?<=operator)(?:\(\)|[^\w\s(]+)|(?<!\S)[=!<>+*%&|^~?]+(?!\S)",
        r"^\d{3,}\b",
    )
)


def _exact(text: str) -> str:
    return " ".join(text.casefold().split())


def _as_written(name: str) -> str:
    """Without the marks that people put around a name in code."""
    return " ".join(name.split()).strip("`").removesuffix("()")


def _folded(text: str) -> str:
    """Letters and digits alone, so that a slug equals its heading."""
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    return re.sub(r"[\W_]+", "", decomposed)


def _number(text: str) -> str:
    found = _NUMBERING.match(text)
    return ((found[1] or found[2]) + found[3]).upper() if found else ""


def _unnumbered(text: str) -> str:
    found = _NUMBERING.match(text)
    return text[found.end() :] if found else text


def _unsigned(text: str) -> str:
    """`23.1 Array.of ( ...items )` without its number and its parameters."""
    return _GENERICS.sub("", _unnumbered(text)).partition("(")[0].strip()


def _qualified_name(text: str) -> str:
    words = _unsigned(text).split()
    return words[-1].lstrip("@*&").rstrip(":") if words else ""


def _short_name(text: str) -> str:
    return re.split(r"\.|::", _qualified_name(text))[-1]


def _word_starts(text: str) -> set[str]:
    return {word[:3] for word in re.findall(r"[^\W_]+", text)}


def _is_definition(section: Section) -> bool:
    heading = section.heading
    return heading.end is not None or bool(re.search(r"[(_]|\w\.\w", _unnumbered(heading.title)))


def defines(section: Section, name: str) -> bool:
    """Whether the section is the definition of a function, class or the like of that name."""
    title = section.heading.title
    if name not in title or not _is_definition(section):
        return False
    return name in (_qualified_name(title), _short_name(title))


def _contradicts(name: str, title: str) -> bool:
    for pattern in _TELLING:
        ours, theirs = (pattern.findall(_exact(text)) for text in (name, title))
        if ours and theirs and ours[0] not in theirs:
            return True
    asked, given = _qualifiers(name), _qualifiers(title)
    if given and not asked <= given:
        return True
    return any(suffixed not in title.casefold() for suffixed in _SUFFIXED.findall(name.casefold()))


def _qualifiers(title: str) -> set[str]:
    found = _QUALIFIER.match(_exact(_unnumbered(title)))
    return set(re.findall(r"\w+", found[1])) if found else set()


def _agreeing(name: str, sections: list[Section]) -> list[Section]:
    """Another edition's section number is forgiven, unless only numbers part the candidates."""
    sections = [each for each in sections if not _contradicts(name, each.heading.title)]
    if len(sections) > 1 and (number := _number(name)):
        return [each for each in sections if _number(each.heading.title) in (number, "")]
    return sections


_Key = Callable[[Section], str]
# From strict to forgiving: how a section is keyed, and how the wanted name is.
_TIERS: tuple[tuple[_Key, Callable[[str], str]], ...] = (
    (lambda s: _exact(s.heading.title), _exact),
    (lambda s: _number(s.heading.title), lambda n: "" if _unnumbered(n) else _number(n)),
    (lambda s: s.anchor, str),
    (lambda s: _exact(_unnumbered(s.heading.title)), _exact),
    (lambda s: _qualified_name(s.heading.title) if _is_definition(s) else "", str),
    (lambda s: _folded(s.heading.title), _folded),
    (lambda s: _folded(_unnumbered(s.heading.title)), lambda n: _folded(_unnumbered(n))),
    (lambda s: _folded(_unsigned(s.heading.title)), lambda n: _folded(_unsigned(n))),
    (lambda s: _folded(s.anchor), _folded),
    (
        lambda s: _short_name(s.heading.title).casefold() if _is_definition(s) else "",
        lambda n: _unsigned(n).casefold(),
    ),
)
_BY_ANCHOR = 2
_STRICT = _TIERS[:4]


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
        if sections := self._by_title(name, _STRICT) or self._by_signature(name):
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
        around = self._by_path(place, _ARROW) or self._by_title(place, _TIERS) if place else []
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
        return next((box.span for box in boxes if _exact(box.label) == _exact(title)), None)

    def nearest(self, name: str, most: int = 6) -> list[Section]:
        wanted = _exact(_unnumbered(name.rpartition(">")[2].lstrip("# ")[:100]))
        words = _word_starts(wanted)
        matcher = difflib.SequenceMatcher(None, b=wanted, autojunk=False)

        def likeness(section: Section) -> float:
            title = _exact(_unnumbered(section.heading.title))[:100]
            shared = len(words & _word_starts(title)) / max(1, len(words))
            matcher.set_seq1(title)
            close = shared or (matcher.real_quick_ratio() > 0.6 and matcher.quick_ratio() > 0.6)
            return (matcher.ratio() if close else 0) + shared**2 / 2 + (wanted in title) / 2

        scored = [(likeness(section), section) for section in self._document.sections]
        scored.sort(key=lambda pair: -pair[0])
        return [section for score, section in scored[:most] if score >= 0.6]

    def _by_anchor(self, anchor: str) -> list[Section] | Span | int | None:
        document = self._document
        for spelling in (anchor, unquote(anchor), f"user-content-{anchor}"):
            if sections := self._table(_BY_ANCHOR).get(spelling):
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

    def _by_title(
        self, name: str, tiers: Iterable[tuple[_Key, Callable[[str], str]]]
    ) -> list[Section]:
        for index, (_, keyed) in enumerate(tiers):
            key = keyed(name)
            if key and (sections := _agreeing(name, self._table(index).get(key, []))):
                return sorted(sections, key=lambda each: each.heading.title != name)
        return []

    def _loosely(self, name: str) -> list[Section]:
        if (nth := _NTH.fullmatch(name)) and int(nth[2]) > 0:
            repeats = self._by_title(nth[1], _TIERS)
            if len(repeats) > 1 and (sections := repeats[int(nth[2]) - 1 :][:1]):
                return sections
        if not _unnumbered(name):  # a number that no heading has must not match by its digits
            return self._by_title(name, _STRICT) or self._mentioning(name, shortest=3)
        return self._by_title(name, _TIERS) or self._by_path(name, r"\.|::|#")

    def _by_path(self, name: str, separator: str) -> list[Section]:
        *outer, last = re.split(separator, name)
        if not outer:
            return []
        candidates = [self._document.sections[number] for number in self._every_meaning(last)]
        meanings: tuple[Callable[[str], set[int]], ...] = (
            lambda part: {each.number for each in self._by_title(part, _TIERS)},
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
        tables = ((self._table(index), keyed(name)) for index, (_, keyed) in enumerate(_TIERS))
        found = (_agreeing(name, table.get(key, [])) for table, key in tables if key)
        return {section.number: None for sections in found for section in sections}

    def _lies_under(self, section: Section, ancestors: list[set[int]]) -> bool:
        lineage = self._document.lineage(section)
        next(lineage)
        return all(any(each.number in wanted for each in lineage) for wanted in ancestors[::-1])

    def _table(self, index: int) -> dict[str, list[Section]]:
        if index not in self._tables:
            table: dict[str, list[Section]] = {}
            for section in self._document.sections:
                table.setdefault(_TIERS[index][0](section), []).append(section)
            self._tables[index] = table
        return self._tables[index]
