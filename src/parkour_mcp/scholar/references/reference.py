"""One entry of somebody's bibliography."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from parkour_mcp.envelope.fence import one_line
from parkour_mcp.scholar.identifiers import Identifier, Scheme, parse_identifier
from parkour_mcp.scholar.text import plain

URL = r"""https?://(?:[^\s<>()\[\]"“”`]|\([^\s<>()]{0,200}\))+(?<![.,;:!?'’*_|])"""
"""In running text: a bracket or a stop that follows it is not a part of it."""
_GLUE = r"(?i)\b(doi|pmid|pmcid|arxiv|rfc)(?:: ?| )(?=[0-9]|pmc|[a-z-]{2,12}/)"
_NEXT = r"(?i)[,;|](?=[\"']?(?:10\.[0-9]{4}|[0-9]{4}\.[0-9]{4}|doi|arxiv|pm[ic]|rfc|https?:|$))"
_RESOLVER = r"(?i)(doi(?:\.org/|:)10\..*)"
_AND_OTHERS = r"(?i)(?:,? |^)(?:and others|others|et\.? al\.?|\.\.\.|…)$"
_LONGEST_FIELD = 2000
_LONGEST_NAME = 100


class BibtexEntry(NamedTuple):
    kind: str
    fields: Mapping[str, str]
    """Still in TeX."""
    text: str


@dataclass(frozen=True)
class Reference:
    label: str
    """How the report names it: its key, or the text that was given."""
    identifier: Identifier | None = None
    title: str = ""
    """Of a reference in prose, this is a guess, as are its authors, year and venue."""
    malformed: str = ""
    """What stands in its DOI field and is no DOI."""
    unreadable: str = ""
    """Why the entry could not be parsed."""
    line: str = ""
    """Of a reference in prose, its text without the identifiers."""
    shares_line: bool = False
    """Whether that text is about other works too."""
    is_sentence: bool = False
    """Whether that text only mentions the work, and so does not claim to be its title."""
    broken_words: tuple[str, ...] = ()
    """Those that were joined at the end of a line, and may have lost a hyphen."""
    key: str = ""
    """The citation key that its owner gave it."""
    authors: tuple[str, ...] = ()
    has_more_authors: bool = False
    """Whether it says `et al.`"""
    year: str = ""
    venue: str = ""
    url: str = ""
    is_paper: bool = False
    """Whether it claims a journal or a conference, which the registries mostly cover."""
    is_searchable: bool = False
    """Whether its words may be sent to the registries, if it has no identifier."""
    bibtex: BibtexEntry | None = field(default=None, compare=False)


def reference(
    label: str,
    *,
    key: str = "",
    title: str,
    doi: str,
    others: Sequence[str],
    authors: Iterable[str],
    date: str,
    venue: str,
    is_paper: bool,
) -> Reference:
    """From a record's fields. `others` may hold an identifier or a URL, the likeliest first."""
    doi, *others = (text[:_LONGEST_FIELD] for text in (doi, *others))
    identifier = parse_identifier(doi) or next(iter(identifiers_in(doi)), None)
    # Reference managers fill an empty field with `N/A` and the like.
    is_malformed = identifier is None and len(re.findall("[0-9]", doi)) > 1
    elsewhere = (each for text in others for each in identifiers_in(text, prose=True))
    names = [plain(name[:_LONGEST_NAME]) for name in authors]
    people = tuple(filter(None, (re.sub(_AND_OTHERS, "", name) for name in names)))
    year = re.search("[0-9]{4}", date)
    title = plain(title)
    return Reference(
        one_line(label, 80),
        None if is_malformed else identifier or next(elsewhere, None),
        title,
        malformed=one_line(doi, 200) if is_malformed else "",
        key=key,
        authors=people,
        has_more_authors=any(re.search(_AND_OTHERS, name) for name in names),
        year=year[0] if year else "",
        venue=plain(venue[:_LONGEST_FIELD]),
        url=next(filter(None, map(first_url, others)), ""),
        is_paper=is_paper,
        is_searchable=bool(title),
    )


def first_url(text: str) -> str:
    found = re.search(URL, text)
    return found[0] if found else ""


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
    for word in words_in(text) if re.search("[0-9]", text) else ():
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
