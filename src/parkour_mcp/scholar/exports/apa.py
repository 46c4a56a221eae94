"""APA, 7th edition, as plain text."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from string import ascii_lowercase

from parkour_mcp.scholar.dates import MONTHS
from parkour_mcp.scholar.exports.common import address
from parkour_mcp.scholar.exports.styling import (
    IN_A_BOOK,
    described,
    edition,
    flagged,
    initials,
    initials_first,
    labelled_pages,
    listed,
    pages,
    sentences,
)
from parkour_mcp.scholar.identifiers import doi_url
from parkour_mcp.scholar.shelf.entry import Entry
from parkour_mcp.scholar.text import folded
from parkour_mcp.scholar.work import Author, Work, WorkKind

_MOST_AUTHORS = 20
_MEDIA = {WorkKind.SOFTWARE: "Computer software", WorkKind.DATASET: "Data set"}


def references(entries: Sequence[Entry]) -> list[str]:
    """In alphabetical order. Works of the same authors and year are lettered."""
    ordered = sorted(((described(each), each) for each in entries), key=_order)
    lines = []
    for _, group in groupby(ordered, key=lambda pair: _order(pair)[:2]):
        alike = list(group)
        for at, (work, entry) in enumerate(alike):
            letter = _letters(at) if len(alike) > 1 else ""
            lines.append(flagged(_reference(work, entry, letter), entry))
    return lines


def _order(pair: tuple[Work, Entry]) -> tuple[list[str], int, str]:
    work = pair[0]
    people = [_filed(_inverted(person)) for person in _leaders(work)]
    return people or [_filed(work.title)], work.year or 0, _filed(work.title)


def _filed(text: str) -> str:
    """A surname comes before the longer ones that start with it, and an article is skipped."""
    first, _, rest = folded(text).partition(" ")
    kept = rest if rest and first in ("a", "an", "the") else folded(text)
    return "".join(char for char in kept if char.isalnum() or char == ",")


def _letters(at: int) -> str:
    rounds, letter = divmod(at, len(ascii_lowercase))
    return (_letters(rounds - 1) if rounds else "") + ascii_lowercase[letter]


def _leaders(work: Work) -> tuple[Author, ...]:
    return work.authors or (() if work.kind in IN_A_BOOK else work.editors)


def _reference(work: Work, entry: Entry, letter: str) -> str:
    people = _series([_inverted(person) for person in _leaders(work)])
    people += f" {_role(work)}" if people and not work.authors else ""
    when, title = f"({_date(work, letter)})", _title(work)
    opening = (people, when, title) if people else (title, when)
    link = doi_url(work.doi) if work.doi else address(work)
    if link and (day := entry.accessed) and not work.doi:
        link = f"Retrieved {MONTHS[day.month]} {day.day}, {day.year}, from {link}"
    return listed(" ", sentences(*opening, *_source(work, people)), link)


def _inverted(person: Author) -> str:
    return person.name or listed(", ", person.surname, initials(person), person.suffix)


def _series(names: list[str], serial_comma: bool = True) -> str:
    if len(names) > _MOST_AUTHORS:
        return ", ".join(names[: _MOST_AUTHORS - 1]) + f", . . . {names[-1]}"
    last = ", & " if serial_comma or len(names) > 2 else " & "
    return listed(last, ", ".join(names[:-1]), *names[-1:])


def _role(work: Work) -> str:
    return "(Eds.)" if len(work.editors) > 1 else "(Ed.)"


def _date(work: Work, letter: str) -> str:
    if not work.year:
        return listed("-", "n.d.", letter)
    day = listed(" ", MONTHS[work.month or 0], work.day) if work.kind is WorkKind.WEBPAGE else ""
    return listed(", ", f"{work.year}{letter}", day)


def _title(work: Work) -> str:
    detail = {
        WorkKind.BOOK: listed(", ", edition(work), work.volume and f"Vol. {work.volume}"),
        WorkKind.REPORT: work.number and f"{work.venue or 'Report'} No. {work.number}",
        WorkKind.PREPRINT: work.arxiv and f"arXiv:{work.arxiv}",
    }.get(work.kind, work.kind in _MEDIA and work.version and f"Version {work.version}")
    is_thesis = work.kind is WorkKind.THESIS
    medium = listed(", ", "Thesis", work.publisher) if is_thesis else _MEDIA.get(work.kind)
    return listed(" ", work.title, detail and f"({detail})", medium and f"[{medium}]")


def _source(work: Work, people: str) -> tuple[str, ...]:
    if work.kind is WorkKind.ARTICLE:
        volume = listed("", work.volume, work.issue and f"({work.issue})")
        return (listed(", ", work.venue, volume, pages(work)),)
    if work.kind in IN_A_BOOK and work.venue:
        names = _series([initials_first(person) for person in work.editors], serial_comma=False)
        where = listed(", ", edition(work), work.volume and f"Vol. {work.volume}")
        where = listed(", ", where, labelled_pages(work))
        book = listed(" ", names and f"{names} {_role(work)},", work.venue, where and f"({where})")
        return f"In {book}", work.publisher
    if work.kind is WorkKind.THESIS:
        return ()
    in_series = work.kind in (WorkKind.BOOK, WorkKind.REPORT)
    issuer = work.publisher if in_series else work.venue or work.publisher
    return (issuer,) if issuer != people else ()
