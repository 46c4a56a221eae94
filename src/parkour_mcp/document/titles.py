"""The forms in which a heading's title may be asked for, from the exact one to the loosest."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable

from parkour_mcp.document.sections import Section

_NUMBERING = re.compile(
    r"(?:(?:section|chapter|appendix|annex|part|slide|§)\s*([0-9]+|[A-Z]\b)|([0-9]+|[A-Z](?=[.)])))"
    r"((?:\.[0-9]+)*)[.):]?(?:\s+|$)",
    re.IGNORECASE,
)
_GENERICS = re.compile(r"<[^<>]*>|\[[^\[\]]*\]")
_QUALIFIER = re.compile(r"[^._(]* \((?! )([^(),]*)\)")  # `Install (Linux)`, but no signature
_SUFFIXED = re.compile(r"\w(?:\+\+|#)(?!\w)")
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


def exact(text: str) -> str:
    return " ".join(text.casefold().split())


def folded(text: str) -> str:
    """Letters and digits alone, so that a slug equals its heading."""
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    return re.sub(r"[\W_]+", "", decomposed)


def _number(text: str) -> str:
    found = _NUMBERING.match(text)
    return ((found[1] or found[2]) + found[3]).upper() if found else ""


def unnumbered(text: str) -> str:
    found = _NUMBERING.match(text)
    return text[found.end() :] if found else text


def _unsigned(text: str) -> str:
    """`23.1 Array.of ( ...items )` without its number and its parameters."""
    return _GENERICS.sub("", unnumbered(text)).partition("(")[0].strip()


def _qualified_name(text: str) -> str:
    words = _unsigned(text).split()
    return words[-1].lstrip("@*&").rstrip(":") if words else ""


def _short_name(text: str) -> str:
    return re.split(r"\.|::", _qualified_name(text))[-1]


def _is_definition(section: Section) -> bool:
    heading = section.heading
    return heading.end is not None or bool(re.search(r"[(_]|\w\.\w", unnumbered(heading.title)))


def defines(section: Section, name: str) -> bool:
    """Whether the section is the definition of a function, class or the like of that name."""
    title = section.heading.title
    if name not in title or not _is_definition(section):
        return False
    return name in (_qualified_name(title), _short_name(title))


def _contradicts(name: str, title: str) -> bool:
    for pattern in _TELLING:
        ours, theirs = (pattern.findall(exact(text)) for text in (name, title))
        if ours and theirs and ours[0] not in theirs:
            return True
    asked, given = _qualifiers(name), _qualifiers(title)
    if given and not asked <= given:
        return True
    return any(suffixed not in title.casefold() for suffixed in _SUFFIXED.findall(name.casefold()))


def _qualifiers(title: str) -> set[str]:
    found = _QUALIFIER.match(exact(unnumbered(title)))
    return set(re.findall(r"\w+", found[1])) if found else set()


def agreeing(name: str, sections: list[Section]) -> list[Section]:
    """Another edition's section number is forgiven, unless only numbers part the candidates."""
    sections = [each for each in sections if not _contradicts(name, each.heading.title)]
    if len(sections) > 1 and (number := _number(name)):
        return [each for each in sections if _number(each.heading.title) in (number, "")]
    return sections


Tier = tuple[Callable[[Section], str], Callable[[str], str]]
"""How a section is keyed, and how the wanted name is."""

TIERS: tuple[Tier, ...] = (
    (lambda s: exact(s.heading.title), exact),
    (lambda s: _number(s.heading.title), lambda n: "" if unnumbered(n) else _number(n)),
    (lambda s: s.anchor, str),
    (lambda s: exact(unnumbered(s.heading.title)), exact),
    (lambda s: _qualified_name(s.heading.title) if _is_definition(s) else "", str),
    (lambda s: folded(s.heading.title), folded),
    (lambda s: folded(unnumbered(s.heading.title)), lambda n: folded(unnumbered(n))),
    (lambda s: folded(_unsigned(s.heading.title)), lambda n: folded(_unsigned(n))),
    (lambda s: folded(s.anchor), folded),
    (
        lambda s: _short_name(s.heading.title).casefold() if _is_definition(s) else "",
        lambda n: _unsigned(n).casefold(),
    ),
)
BY_ANCHOR = 2
STRICT = TIERS[:4]
