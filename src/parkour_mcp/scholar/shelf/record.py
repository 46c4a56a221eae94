"""An entry as JSON, in the store and in exports: parkour-mcp 2.4.0's record, with more fields."""

from __future__ import annotations

import re
from dataclasses import replace
from datetime import UTC, date, datetime
from functools import partial
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from parkour_mcp.envelope.fence import one_line, visible
from parkour_mcp.net.response import Model
from parkour_mcp.scholar.identifiers import RFC_DOI, shown_doi
from parkour_mcp.scholar.references.bibtex import first_entry, first_field
from parkour_mcp.scholar.shelf.entry import Entry
from parkour_mcp.scholar.shelf.quotations import KeptQuotation, together
from parkour_mcp.scholar.verify import Status
from parkour_mcp.scholar.versions import is_preprint_doi
from parkour_mcp.scholar.work import Author, Change, Notice, Work, WorkKind

MAX_SCORE = 10**9
MAX_NOTES = 20_000
VERDICTS = (Status.NO_SUCH.value, Status.OTHER_TITLE.value, Status.NO_MATCH.value)
"""Those that an entry keeps. A retraction is a notice on its work."""
_AS_IN_WORK = (
    *("title", "year", "month", "day", "venue", "volume", "issue", "pages", "publisher"),
    *("number", "version", "edition", "place", "isbn", "url"),
    *("arxiv", "category", "pmid", "pmcid"),
)


class _Notice(Model):
    notice_doi: str = ""
    date: str = ""
    source: str = ""
    label: str = ""

    def notice(self) -> Notice:
        known = (change for change in Change if change.value == self.label.lower())
        return Notice(next(known, Change.RETRACTION), self.date, self.notice_doi, self.source)


class _Quotation(Model):
    text: Annotated[str, AfterValidator(one_line), Field(min_length=1)]
    link: str = ""
    checked: date
    place: str = ""
    page: str = ""
    passage: str = ""
    cautions: list[str] = Field([])

    def kept(self) -> KeptQuotation:
        return KeptQuotation(
            self.text,
            one_line(self.link),
            self.checked,
            one_line(self.place),
            one_line(self.page),
            one_line(self.passage),
            tuple(map(one_line, self.cautions)),
        )


class Record(Model):
    doi: str = ""
    title: str
    type: WorkKind | None = None
    """Absent from 2.4.0's records, whose names are also less regular."""
    authors: list[str] = Field([])
    editors: list[str] = Field([])
    organisations: list[str] = Field([])
    orcids: dict[str, str] = Field({})
    year: int | None = None
    month: int | None = None
    day: int | None = None
    venue: str = ""
    volume: str = ""
    issue: str = ""
    pages: str = ""
    publisher: str = ""
    number: str = ""
    version: str = ""
    edition: str = ""
    place: str = ""
    isbn: str = ""
    url: str = ""
    alt_dois: list[str] = Field([])
    arxiv: str = ""
    category: str = ""
    pmid: str = ""
    pmcid: str = ""
    source_tool: str = ""
    key: str = ""
    added: datetime | None = None
    score: int | None = Field(None, gt=-MAX_SCORE, lt=MAX_SCORE)
    confirmed: bool = False
    notes: str = ""
    verdict: str = ""
    bibtex: str = ""
    retraction: _Notice | None = None
    notices: list[_Notice] = Field([])
    """All but `retraction`."""
    accessed: date | None = None
    quotations: list[_Quotation] = Field([])

    def entry(self, now: datetime, retracted: bool = False) -> Entry:
        notices = [each.notice() for each in (self.retraction, *self.notices) if each]
        work = Work(
            **{name: getattr(self, name) for name in _AS_IN_WORK},
            authors=tuple(map(self._person, self.authors)),
            editors=tuple(map(self._person, self.editors)),
            kind=self.type or WorkKind.OTHER,
            doi=self.doi,
            other_dois=tuple(self.alt_dois),
            notices=tuple(notices),
            source=self.source_tool,
        )
        if (retracted or self.retraction) and not work.retraction:
            work = replace(work, notices=(*work.notices, Notice(Change.RETRACTION)))
        key = self.key
        if self.type is None:
            own_key, fields = first_entry(self.bibtex)
            work, key = _with_kind(_with_fields(work, fields)), key or own_key
        added = self.added or now
        return Entry(
            work,
            (added if added.tzinfo else added.replace(tzinfo=UTC)).astimezone(UTC),
            key,
            self.score,
            self.confirmed,
            visible(self.notes),
            self.verdict if self.verdict in VERDICTS else "",
            visible(self.bibtex),
            self.accessed,
            together(tuple(each.kept() for each in self.quotations)),
        )

    def _person(self, name: str) -> Author:
        orcid = self.orcids.get(name, "")
        if self.type is None:
            return Author.parse(name, orcid)
        if name in self.organisations:
            return Author(name=name)
        family, given, suffix, *_ = (*name.split(",", 2), "", "")
        return Author(family, given, suffix=suffix, orcid=orcid)


def to_record(entry: Entry) -> dict[str, Any]:
    """2.4.0's fields are always there; ours only when they hold something."""
    work = entry.work
    people = (*work.authors, *work.editors)
    always = {
        "doi": shown_doi(work.doi),
        "title": work.title,
        "authors": [author.inverted for author in work.authors],
        "year": work.year,
        "venue": work.venue or None,
        "alt_dois": [shown_doi(doi) for doi in work.other_dois],
        "source_tool": work.source or None,
        "added": entry.added.isoformat(timespec="seconds").replace("+00:00", "Z"),
        "score": entry.score,
        "confirmed": entry.confirmed,
        "notes": entry.notes or None,
        "retraction": _notice(work.retraction) if work.retraction else None,
    }
    optional = {
        "type": work.kind.value,
        "key": entry.key,
        "verdict": entry.verdict,
        "bibtex": entry.bibtex,
        **{name: getattr(work, name) for name in _AS_IN_WORK},
        "editors": [editor.inverted for editor in work.editors],
        "organisations": [person.name for person in people if person.name],
        "orcids": {person.inverted: person.orcid for person in people if person.orcid},
        "notices": [_notice(each) for each in work.notices if each != work.retraction],
        "accessed": entry.accessed and entry.accessed.isoformat(),
        "quotations": list(map(_quotation, entry.quotations)),
    }
    return always | {name: value for name, value in optional.items() if value}


def _quotation(kept: KeptQuotation) -> dict[str, object]:
    dated = {"checked": kept.checked.isoformat(), "cautions": list(kept.cautions)}
    return {name: value for name, value in ({"id": kept.id} | vars(kept) | dated).items() if value}


def _notice(notice: Notice) -> dict[str, str | None]:
    return {
        "notice_doi": notice.doi or None,
        "date": notice.date or None,
        "source": notice.source or None,
        "label": notice.change.value.capitalize(),
    }


def _with_fields(work: Work, fields: dict[str, str]) -> Work:
    """What only the BibTeX of one of 2.4.0's records says."""
    said = partial(first_field, fields)
    return replace(
        work,
        venue=work.venue or said("journal", "booktitle"),
        volume=work.volume or said("volume"),
        issue=work.issue or (said("number") if "journal" in fields else ""),
        pages=work.pages or said("pages").replace("--", "-"),
        publisher=work.publisher or said("publisher"),
    )


def _with_kind(work: Work) -> Work:
    """The best guess for a record that does not say."""
    if work.doi.startswith(RFC_DOI):
        number = work.doi.removeprefix(RFC_DOI).lstrip("0")
        return replace(
            work, kind=WorkKind.REPORT, venue="RFC", number=number, publisher="RFC Editor"
        )
    if is_preprint_doi(work.doi) or re.match(r"(?i)(?:a|bio|med|chem)rxiv\b", work.venue):
        return replace(work, kind=WorkKind.PREPRINT)
    if re.search(r"(?i)\b(?:conference|symposium|workshop)\b", work.venue):
        return replace(work, kind=WorkKind.CONFERENCE_PAPER)
    if work.venue and work.venue.lower() not in ("github", "zenodo"):
        return replace(work, kind=WorkKind.ARTICLE)
    return replace(work, kind=WorkKind.SOFTWARE) if work.source == "github" else work
