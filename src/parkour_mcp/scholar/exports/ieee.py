"""IEEE's reference style, as plain text."""

from __future__ import annotations

from collections.abc import Sequence

from parkour_mcp.scholar.dates import MONTHS
from parkour_mcp.scholar.exports.common import address
from parkour_mcp.scholar.exports.styling import (
    IN_A_BOOK,
    STOPS,
    described,
    edition,
    flagged,
    initials_first,
    labelled_pages,
    listed,
    sentences,
)
from parkour_mcp.scholar.identifiers import shown_doi
from parkour_mcp.scholar.shelf.entry import Entry
from parkour_mcp.scholar.work import Author, Work, WorkKind

_MOST_AUTHORS = 6
_WHOLE_WORKS = (WorkKind.BOOK, WorkKind.SOFTWARE)  # whose titles are not in quotation marks


def references(entries: Sequence[Entry]) -> list[str]:
    return [f"[{at}] {flagged(_reference(each), each)}" for at, each in enumerate(entries, 1)]


def _reference(entry: Entry) -> str:
    work = described(entry)
    people = _series(work.authors) or ("" if work.kind in IN_A_BOOK else _editors(work))
    doi = work.doi and f"doi: {shown_doi(work.doi)}"
    if work.kind in _WHOLE_WORKS:
        title = listed(", ", people, work.title, edition(work), _version(work))
        cited = sentences(title, listed(", ", _imprint(work), work.year, doi))
    else:
        details = listed(", ", *_details(work), doi)
        stop = "" if work.title.endswith(STOPS) else "," if details else "."
        cited = listed(" ", people and f"{people},", f"“{work.title}{stop}”", sentences(details))
    if work.doi or not work.url:
        return cited
    day = entry.accessed
    accessed = day and f"Accessed: {_month(day.month)} {day.day}, {day.year}."
    return listed(" ", cited, accessed, f"[Online]. Available: {address(work)}")


def _details(work: Work) -> tuple[object, ...]:
    when = listed(" ", _month(work.month), work.year)
    volume = work.volume and f"vol. {work.volume}"
    if work.kind in IN_A_BOOK:
        book = (work.venue and f"in {work.venue}", volume, _editors(work), edition(work))
        return *book, _imprint(work), work.year, labelled_pages(work)
    match work.kind:
        case WorkKind.ARTICLE:
            issue = work.issue and f"no. {work.issue}"
            return work.venue, volume, issue, labelled_pages(work), when
        case WorkKind.PREPRINT if work.arxiv:
            return work.year, f"arXiv:{work.arxiv}"
        case WorkKind.REPORT:
            number = work.number and f"{work.venue or 'Rep.'} {work.number}"
            return work.publisher, work.place, number, when
        case WorkKind.THESIS:
            return "Thesis", work.publisher, work.place, work.year
        case WorkKind.WEBPAGE if work.day:
            return work.venue, f"{_month(work.month)} {work.day}", work.year
    return work.venue or work.publisher, _version(work), when


def _series(people: Sequence[Author]) -> str:
    names = [initials_first(person) for person in people[: _MOST_AUTHORS + 1]]
    if len(names) > _MOST_AUTHORS:
        return f"{names[0]} et al."
    return listed(", and " if len(names) > 2 else " and ", ", ".join(names[:-1]), *names[-1:])


def _editors(work: Work) -> str:
    role = "Eds." if len(work.editors) > 1 else "Ed."
    return f"{_series(work.editors)}, {role}" if work.editors else ""


def _imprint(work: Work) -> str:
    return listed(": ", work.place, work.publisher)


def _version(work: Work) -> str:
    return work.version and f"version {work.version}"


def _month(month: int | None) -> str:
    name = MONTHS[month or 0]
    return f"{name[:3]}." if len(name) > 3 else name
