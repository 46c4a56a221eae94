"""Comparing the authors that a reference names with those of a record."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from parkour_mcp.envelope.fence import one_line
from parkour_mcp.scholar.references import Reference
from parkour_mcp.scholar.references.names import CAPITAL
from parkour_mcp.scholar.text import folded
from parkour_mcp.scholar.work import Author

_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "a", "œ": "o", "þ": "th"}
    | dict.fromkeys("'’", "")
)
_PARTICLE = r"v[ao]n|de[lnr]?|della|d[aiu]|d[ao]s|l[ae]|te[nr]|[js]r|iii?"
_MOST_COMPARED = 100  # of a reference's names


class _Name(NamedTuple):
    family: frozenset[str]
    """Its words, and all of them as one."""
    given: tuple[str, ...]


def name_words(text: str) -> list[str]:
    """With `Mueller` and `Müller` alike."""
    letters = folded(text).translate(_PLAIN_LETTERS)
    return re.findall(r"[^\W\d_]+", re.sub("(?<=[aou])e", "", letters))


def shares_an_author(reference: Reference, people: Sequence[Author]) -> bool:
    """True too if that cannot be told."""
    places = _places(reference, people)
    return not places or any(place is not None for place in places.values())


def author_difference(reference: Reference, people: Sequence[Author]) -> str:
    """Initials, `et al.`, accents and particles are none, and nor is a list that stops early."""
    places = _places(reference, people)
    if strangers := [name for (_, name), place in places.items() if place is None]:
        return f"not among its authors: {one_line('; '.join(strangers), 120)}"
    matched = {name: place for name, place in places.items() if place is not None}
    if not matched:
        return ""
    misnamed = [
        name for (_, name), at in matched.items() if _given_differ(_cited(name), _known(people[at]))
    ]
    if len(misnamed) > 1 or len(misnamed) == len(matched):  # one may be a nickname
        return f"other first names than its authors': {one_line('; '.join(misnamed), 120)}"
    persons = [at for at, person in enumerate(people) if person.family]
    if next(iter(matched.values())) != persons[0] and len(matched) == len(reference.authors):
        return f"its first author is {people[persons[0]]}"
    cited, last = set(matched.values()), max(matched.values())
    skipped = [str(people[at]) for at in persons if at < last and at not in cited]
    if skipped and not reference.has_more_authors:
        return f"authors left out: {one_line('; '.join(skipped), 120)}"
    return ""


def _places(reference: Reference, people: Sequence[Author]) -> dict[tuple[int, str], int | None]:
    """For each cited person, by number and name, a place among the record's people."""
    known = {at: _known(person) for at, person in enumerate(people)}
    # A collaboration's record does not list its members, and `王` cannot be compared with `Wang`.
    if not any(person.family for person in people):
        return {}
    is_latin = all(any(map(str.isascii, name.family)) for name in known.values())
    places: dict[tuple[int, str], int | None] = {}
    for number, text in enumerate(reference.authors[:_MOST_COMPARED]):
        name = _cited(text)
        is_comparable = is_latin == any(map(str.isascii, name.family))
        alike = [at for at, other in known.items() if _may_be_one(name, other)]
        taken = set(places.values())
        best = min(
            alike, key=lambda at: (at in taken, _given_differ(name, known[at])), default=None
        )
        if best is not None or (is_comparable and name.family):
            places[number, text] = best
    return places


def _cited(text: str) -> _Name:
    text = re.sub(r" [0-9]{4}$", "", text)  # DBLP numbers namesakes
    with_initials_last = re.fullmatch(
        rf"([^,]*[a-z][^,]*?) ((?:{CAPITAL}[-. ]{{0,2}}){{1,4}})", text
    )
    if with_initials_last and with_initials_last[2].isupper():
        text = ", ".join(with_initials_last.groups())
    person = Author.parse(text)
    return _known(person) if person.family else _Name(frozenset(), ())


def _known(person: Author) -> _Name:
    words = name_words(person.surname)
    family = {*(word for word in words if not re.fullmatch(_PARTICLE, word)), "".join(words)}
    is_initials = person.given.isupper() and len(person.given) <= 3
    given = name_words(" ".join(person.given) if is_initials else person.given)
    return _Name(frozenset(family - {""}), tuple(given))


def _may_be_one(cited: _Name, known: _Name) -> bool:
    """Either side may have taken a part of the family name for a given name, or swapped them."""
    if not cited.family.isdisjoint(known.family):
        return True
    if any(len(word) > 2 and word in known.family for word in cited.given):
        return any(word.startswith(part) for word in cited.family for part in known.given)
    initials = {word[0] for word in known.family}
    return not cited.family.isdisjoint(known.given) and any(w[0] in initials for w in cited.given)


def _given_differ(cited: _Name, known: _Name) -> bool:
    if not (cited.given and known.given) or cited.family.isdisjoint(known.family):
        return False
    pairs = ((one, other) for one in cited.given for other in known.given)
    return not any(one.startswith(other[:3]) or other.startswith(one[:3]) for one, other in pairs)
