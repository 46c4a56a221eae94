"""One entry of somebody's bibliography."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from parkour_mcp.envelope.fence import one_line
from parkour_mcp.scholar.identifiers import Identifier, Scheme, parse_identifier

_GLUE = r"(?i)\b(doi|pmid|pmcid|arxiv|rfc)(?:: ?| )(?=[0-9]|pmc|[a-z-]{2,12}/)"
_NEXT = r"(?i)[,;|](?=[\"']?(?:10\.[0-9]{4}|[0-9]{4}\.[0-9]{4}|doi|arxiv|pm[ic]|rfc|https?:|$))"
_RESOLVER = r"(?i)(doi(?:\.org/|:)10\..*)"


@dataclass(frozen=True)
class Reference:
    label: str
    """How the report names it: its key, or the text that was given."""
    identifier: Identifier | None = None
    title: str = ""
    malformed: str = ""
    """What stands in its DOI field and is no DOI."""
    unreadable: str = ""
    """Why the entry could not be parsed."""
    line: str = ""
    """Of a reference in prose, its text without the identifiers."""
    shares_line: bool = False
    """Whether that text is about other works too."""
    key: str = ""
    """The citation key that its owner gave it."""
    authors: tuple[str, ...] = ()
    year: str = ""


def reference(label: str, title: str, doi: str, others: Iterable[str]) -> Reference:
    """`others` are fields that may hold an identifier, the likeliest first."""
    found = (each for text in others for each in identifiers_in(text[:2000], prose=True))
    identifier = parse_identifier(doi) or next(iter(identifiers_in(doi[:2000])), None)
    # Reference managers fill an empty field with `N/A` and the like.
    if identifier is None and re.search(r"[0-9].*[0-9]", doi[:400]):
        return Reference(one_line(label, 80), None, one_line(title), one_line(doi, 200))
    return Reference(one_line(label, 80), identifier or next(found, None), one_line(title))


def described(found: Reference, key: str, authors: Iterable[str], date: str) -> Reference:
    names = (one_line(name, 100) for name in authors)
    people = tuple(name for name in names if name.lower() not in ("", "others", "et al."))
    year = re.search("[0-9]{4}", date)
    return replace(found, key=key, authors=people, year=year[0] if year else "")


def words_in(text: str) -> list[str]:
    """A list's items. A DOI may itself hold commas and semicolons."""
    words: list[str] = []
    for word in re.sub(_GLUE, r"\1:", text).split():
        for part in re.split(_NEXT, word):
            words += [part] if "10." in part or "://" in part else re.split("[,;|]", part)
    return [word for word in words if word]


def identifiers_in(text: str, prose: bool = False) -> list[Identifier]:
    """In `prose`, a number such as 2020.1234 is not taken for an arXiv id."""
    found = []
    numbers_count = not prose or "arxiv" in text.lower()
    for word in words_in(text):
        word = word.lstrip("([<{\"'")
        identifier = parse_identifier(word) or parse_identifier(word.rstrip(".,;)]>}\"'"))
        if identifier is None and (start := re.search(_RESOLVER, word) or _in_publisher_url(word)):
            identifier = parse_identifier(start[1])
        if identifier and (numbers_count or identifier.scheme is not Scheme.ARXIV):
            found.append(identifier)
    return list(dict.fromkeys(found))


def _in_publisher_url(word: str) -> re.Match[str] | None:
    """Only where the DOI's end is certain: a wrong guess would pass for an invented citation."""
    return re.search(r"/doi/(?:(?:abs|full|e?pdf)/)?(10\.[0-9]{4,9}/[^/?#]+)(?:[?#]|$)", word[:500])
