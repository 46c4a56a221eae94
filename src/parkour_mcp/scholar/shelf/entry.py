"""A work on a shelf, with what the user has said about it."""

from __future__ import annotations

import itertools
import re
import string
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime

from parkour_mcp.scholar.identifiers import parse_identifier, shown_doi
from parkour_mcp.scholar.isbn import normalise_isbn
from parkour_mcp.scholar.shelf.quotations import KeptQuotation, together
from parkour_mcp.scholar.text import folded
from parkour_mcp.scholar.versions import merge
from parkour_mcp.scholar.work import BY_ISBN, PASTED, Work, WorkKind

_OF_BOOKS = (PASTED, BY_ISBN)  # other books keep the names that version 1 gave them
_LETTERS = {"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i", "þ": "th", "ð": "d"}


@dataclass(frozen=True)
class Entry:
    work: Work
    added: datetime
    key: str = ""
    """Its citation key. It is given once, so that a manuscript's citations keep working."""
    score: int | None = None
    confirmed: bool = False
    notes: str = ""
    verdict: str = ""
    """What `verify` found wrong with its identifier or its title."""
    bibtex: str = ""
    """The entry that came with an imported record, kept as it was."""
    accessed: date | None = None
    """When a web page was last seen."""
    quotations: tuple[KeptQuotation, ...] = ()

    def joined(self, newer: Entry) -> Entry:
        """One entry for two records of a work. Nothing that the user wrote is lost."""
        notes = [self.notes, newer.notes]
        if newer.notes in self.notes or self.notes in newer.notes:
            notes = [max(notes, key=len)]
        work = merge(self.work, newer.work)
        # A verdict is on a title, and lapses when the registry's takes its place.
        verdicts = (each.verdict for each in (newer, self) if each.work.title == work.title)
        return Entry(
            work,
            min(self.added, newer.added),
            # A key that was made before anything was known of the authors is made again.
            self.key if self.work.authors or not newer.work.authors else newer.key,
            self.score if newer.score is None else newer.score,
            self.confirmed or newer.confirmed,
            "\n".join(notes),
            next(filter(None, verdicts), ""),
            newer.bibtex or self.bibtex,
            max(filter(None, (self.accessed, newer.accessed)), default=None),
            together(self.quotations, newer.quotations),
        )


def label(work: Work) -> str:
    """How the shelf's actions name it: its DOI, else another identifier, its URL or its ISBN."""
    named = shown_doi(work.doi or str(next(iter(work.identifiers), "")))
    return named or _own_url(work) or _isbn(work).upper()


def names(work: Work) -> list[str]:
    """Two records that share one of these are one work."""
    if known := [str(identifier).lower() for identifier in work.identifiers]:
        return known
    if url := _own_url(work):
        return [page_name(url) if work.kind is WorkKind.WEBPAGE else name_of(url)]
    return [_isbn(work) or _description(work)]


def name_of(typed: str) -> str:
    if identifier := parse_identifier(typed):
        return str(identifier).lower()
    isbn = normalise_isbn(typed)
    return f"isbn:{isbn}" if isbn else page_name(typed).lower()


def page_name(url: str) -> str:
    """Two pages may differ in the case of their paths alone."""
    host, slash, path = re.sub(r"(?i)^https?://(?:www\.)?", "", url).partition("/")
    return f"{host.lower()}{slash}{path}".rstrip("/")


def _own_url(work: Work) -> str:
    """A pasted entry's URL may be that of its whole conference."""
    is_given = work.source in _OF_BOOKS and work.kind is not WorkKind.WEBPAGE
    return "" if is_given else work.url


def _isbn(work: Work) -> str:
    """A chapter has its book's."""
    counts = work.kind is WorkKind.BOOK and work.source in _OF_BOOKS
    isbn = normalise_isbn(work.isbn) if counts else ""
    return isbn and f"isbn:{isbn}"


def _description(work: Work) -> str:
    """Many works are called `Introduction`."""
    people = (person.surname for person in work.authors)
    more = (*people, str(work.year), work.venue, work.volume, work.pages, work.edition)
    return "title:" + folded("|".join((work.title, *(more if work.source == PASTED else ()))))


def is_key(text: str) -> bool:
    """Whether BibTeX, RIS and Pandoc can all carry it."""
    return bool(re.fullmatch(r"\w[\w:./+-]{0,79}", text))


def citation_keys(entry: Entry, shelved: int) -> Iterator[str]:
    """Keys in order of preference: its own, `smith2020`, `smith2020a` and so on."""
    if is_key(entry.key):
        yield entry.key
    work = entry.work
    words = [person.surname for person in (work.authors or work.editors)[:1]] + work.title.split()
    spelled = (folded(word).translate(str.maketrans(_LETTERS)) for word in words)
    stems = (re.sub("[^a-z]", "", word.removeprefix("the ")) for word in spelled)
    stem = next((each for each in stems if each not in ("", "a", "an", "the")), "work")
    stem = f"{stem[:24]}{work.year or ''}"
    yield stem
    yield from (stem + letter for letter in string.ascii_lowercase)
    yield from (f"{stem}-{number}" for number in itertools.count(shelved))
