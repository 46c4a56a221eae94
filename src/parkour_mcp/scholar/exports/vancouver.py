"""Vancouver, as the National Library of Medicine defines it, in plain text."""

from __future__ import annotations

import re
from collections.abc import Sequence

from parkour_mcp.scholar.dates import MONTHS
from parkour_mcp.scholar.exports.common import address, page_range
from parkour_mcp.scholar.exports.styling import (
    IN_A_BOOK,
    described,
    edition,
    flagged,
    initials,
    listed,
    sentences,
)
from parkour_mcp.scholar.identifiers import shown_doi
from parkour_mcp.scholar.shelf.entry import Entry
from parkour_mcp.scholar.work import Author, Work, WorkKind

_MOST_AUTHORS = 6
_MEDIA = {
    WorkKind.PREPRINT: "preprint",
    WorkKind.THESIS: "dissertation",
    WorkKind.SOFTWARE: "software",
    WorkKind.DATASET: "dataset",
    WorkKind.WEBPAGE: "Internet",
}


def references(entries: Sequence[Entry]) -> list[str]:
    return [f"{at}. {flagged(_reference(each), each)}" for at, each in enumerate(entries, 1)]


def _reference(entry: Entry) -> str:
    work = described(entry)
    people = _series(work.authors) or ("" if work.kind in IN_A_BOOK else _editors(work))
    title = f"{work.title} [{_MEDIA[work.kind]}]" if work.kind in _MEDIA else work.title
    url = work.url and f"Available from: {address(work)}"
    link = f"doi:{shown_doi(work.doi)}" if work.doi else url
    return listed(" ", sentences(people, title, *_source(work, entry)), link)


def _source(work: Work, entry: Entry) -> tuple[str, ...]:
    when = _date(work.year, work.month, work.day)
    if work.kind is WorkKind.ARTICLE:
        volume = listed("", work.volume, work.issue and f"({work.issue})")
        return work.venue, listed(":", listed(";", when, volume), _pages(work))
    is_bound = work.kind in (*IN_A_BOOK, WorkKind.BOOK, WorkKind.REPORT, WorkKind.THESIS)
    issuer = work.publisher if is_bound else work.venue or work.publisher
    day = entry.accessed
    cited = day and f"[cited {_date(day.year, day.month, day.day)}]"
    issued = listed(" ", work.year if is_bound else when, cited)
    imprint = listed("; ", listed(": ", work.place, issuer), issued)
    if work.kind in IN_A_BOOK:
        book = sentences(_editors(work), work.venue)
        return book and f"In: {book}", edition(work), imprint, work.pages and f"p. {_pages(work)}"
    number = work.number and f"{work.venue or 'Report'} No.: {work.number}"
    return edition(work), work.version and f"Version {work.version}", imprint, number


def _series(people: Sequence[Author]) -> str:
    names = [_name(person) for person in people[:_MOST_AUTHORS]]
    return ", ".join([*names, "et al"] if len(people) > _MOST_AUTHORS else names)


def _name(person: Author) -> str:
    letters = re.sub(r"[. -]", "", initials(person))
    return person.name or listed(" ", person.surname, letters, person.suffix.rstrip("."))


def _editors(work: Work) -> str:
    role = "editors" if len(work.editors) > 1 else "editor"
    return f"{_series(work.editors)}, {role}" if work.editors else ""


def _date(year: int | None, month: int | None, day: int | None) -> str:
    return listed(" ", year, MONTHS[month or 0][:3], day)


def _pages(work: Work) -> str:
    """`637-41`"""
    first, last = page_range(work)
    is_alike = first.isdigit() and len(first) == len(last)
    shared = next((at for at, digit in enumerate(last) if not is_alike or digit != first[at]), 0)
    return listed("-", first, last[shared:])
