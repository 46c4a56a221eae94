"""A BibTeX entry as its owner wrote it, for a work that no registry has."""

from __future__ import annotations

import re
from datetime import date, datetime
from functools import partial

from parkour_mcp.envelope.fence import visible
from parkour_mcp.scholar.dates import loose_date
from parkour_mcp.scholar.references.bibtex import BETWEEN_NAMES, first_field
from parkour_mcp.scholar.references.reference import BibtexEntry, Reference
from parkour_mcp.scholar.shelf.entry import Entry
from parkour_mcp.scholar.shelf.record import MAX_NOTES
from parkour_mcp.scholar.tex import untexed
from parkour_mcp.scholar.work import PASTED, Author, Work, WorkKind

_KINDS = {
    WorkKind.ARTICLE: "article",
    WorkKind.CONFERENCE_PAPER: "inproceedings conference",
    WorkKind.BOOK: "book mvbook booklet collection proceedings reference",
    WorkKind.CHAPTER: "incollection inbook inreference",
    WorkKind.REPORT: "techreport report manual standard",
    WorkKind.THESIS: "phdthesis mastersthesis thesis",
    WorkKind.SOFTWARE: "software",
    WorkKind.DATASET: "dataset",
    WorkKind.WEBPAGE: "online electronic www webpage",
}
_ACCESSED = r"(?i)\b(?:accessed|retrieved|visited)\b(?: on)?:? ?(.{8,20})"


def as_given(reference: Reference, now: datetime) -> Entry | None:
    """None unless it is BibTeX with a title."""
    given = reference.bibtex
    if given is None or not reference.title:
        return None

    said = partial(first_field, given.fields)
    kind = _kind(given, reference.url)
    year, month, day = loose_date(f"{said('year')} {said('month')} {said('day')}")
    if not year:
        year, month, day = loose_date(said("date"))
    is_in_a_journal = kind is WorkKind.ARTICLE
    series = said("type", "series") if kind is WorkKind.REPORT else said("series")
    medium = "" if "://" in said("howpublished") else said("howpublished")
    work = Work(
        reference.title,
        kind,
        _people(given.fields.get("author", "")),
        _people(given.fields.get("editor", "")),
        year,
        month,
        day,
        venue=said("journal", "journaltitle", "booktitle") or series or medium,
        volume=said("volume"),
        issue=said("number", "issue") if is_in_a_journal else "",
        pages=re.sub(" ?(?:-+|–) ?", "-", said("pages")),
        publisher=said("publisher", "institution", "school", "organization"),
        number="" if is_in_a_journal else said("number"),
        version=said("version"),
        edition=said("edition"),
        place=said("address", "location"),
        isbn=said("isbn"),
        url=reference.url,
        source=PASTED,
    )
    noted = re.search(_ACCESSED, said("note"))
    return Entry(
        work,
        now,
        reference.key,
        notes=visible(said("annote", "annotation")),
        bibtex=visible(given.text[:MAX_NOTES]),
        accessed=_day(said("urldate", "lastaccessed") or (noted[1] if noted else "")),
    )


def _kind(given: BibtexEntry, url: str) -> WorkKind:
    known = (kind for kind, names in _KINDS.items() if given.kind in names.split())
    kind = next(known, WorkKind.WEBPAGE if given.kind == "misc" else WorkKind.OTHER)
    return WorkKind.OTHER if kind is WorkKind.WEBPAGE and not url else kind


def _people(field: str) -> tuple[Author, ...]:
    """A name in braces is an organisation's."""
    names = (name.strip() for name in re.split(BETWEEN_NAMES, field))
    return tuple(
        Author(name=untexed(name)) if _is_braced(name) else Author.parse(untexed(name))
        for name in names
        if name != "others"
    )


def _is_braced(name: str) -> bool:
    return bool(re.fullmatch(r"\{(?:[^{}]|\{[^{}]*\})*\}", name))


def _day(text: str) -> date | None:
    """`01/02/2024` may be either of two days, and so is neither."""
    year, month, day = loose_date(text)
    is_plain = re.match(r"\s*[0-9]{4}", text) or re.search("[A-Za-z]{3}", text)
    try:
        return date(year, month, day) if is_plain and year and month and day else None
    except ValueError:
        return None
