"""Reading a Work from CSL-JSON, and from Crossref's records, which are nearly that."""

from __future__ import annotations

import re
from typing import Any

from pydantic import Field

from parkour_mcp.net.response import Model
from parkour_mcp.scholar.dates import iso_date
from parkour_mcp.scholar.identifiers import normalise_doi
from parkour_mcp.scholar.text import paragraphs, plain
from parkour_mcp.scholar.work import Author, Change, Notice, Work, WorkKind

_KINDS = {
    WorkKind.ARTICLE: (
        "journal-article",
        "article-journal",
        "article-magazine",
        "article-newspaper",
    ),
    WorkKind.PREPRINT: ("posted-content",),
    WorkKind.CONFERENCE_PAPER: ("proceedings-article", "paper-conference"),
    WorkKind.BOOK: ("book", "monograph", "edited-book", "reference-book", "proceedings"),
    WorkKind.CHAPTER: ("book-chapter", "chapter", "book-section", "book-part", "reference-entry"),
    WorkKind.REPORT: ("report", "standard"),
    WorkKind.THESIS: ("dissertation", "thesis"),
    WorkKind.SOFTWARE: ("software",),
    WorkKind.DATASET: ("dataset", "database"),
}
_CHANGES = {
    Change.RETRACTION: ("retraction",),
    Change.WITHDRAWAL: ("withdrawal", "removal"),
    Change.PARTIAL_RETRACTION: ("partial_retraction",),
    Change.CONCERN: ("expression_of_concern",),
    Change.CORRECTION: ("correction", "erratum", "corrigendum", "addendum", "clarification"),
    Change.REINSTATEMENT: ("reinstatement",),
}
_RETRACTING = (Change.RETRACTION, Change.WITHDRAWAL, Change.PARTIAL_RETRACTION)
Texts = str | list[str]
"""Crossref's REST API has lists where CSL has strings."""


class _Named(Model):
    name: str = ""


class _Person(Model):
    given: str = ""
    family: str = ""
    suffix: str = ""
    dropping: str = Field("", alias="dropping-particle")
    particle: str = Field("", alias="non-dropping-particle")
    name: str = ""
    literal: str = ""
    orcid: str = Field("", alias="ORCID")
    affiliation: list[_Named | str] | str = ""

    def author(self) -> Author:
        listed = self.affiliation if isinstance(self.affiliation, list) else [self.affiliation]
        names = (plain(each if isinstance(each, str) else each.name) for each in listed)
        affiliations = tuple(filter(None, names))
        whole = plain(self.name or self.literal)
        if self.family or not whole:
            particle = f"{self.dropping} {self.particle}"
            parts = map(plain, (self.family, self.given, particle, self.suffix))
            family, given, particle, suffix = parts
            return Author(family, given, particle, suffix, "", self.orcid, affiliations)
        if self.literal and whole.count(",") == 1:  # DataCite's form of a person without a type
            return Author.parse(whole, self.orcid, affiliations)
        return Author(name=whole)


class _Date(Model):
    parts: list[list[str | None]] = Field([], alias="date-parts")

    def numbers(self) -> list[int]:
        parts = self.parts[0][:3] if self.parts else []
        return [int(part) for part in parts if part and re.fullmatch(r"[0-9]{1,4}", part)]


class _Update(Model):
    doi: str = Field("", alias="DOI")
    type: str = ""
    source: str = ""
    updated: _Date | None = None

    def notice(self) -> Notice | None:
        name = re.sub(r"[ -]", "_", self.type.lower())
        change = next((change for change, names in _CHANGES.items() if name in names), None)
        date = iso_date(*self.updated.numbers()) if self.updated else ""
        return Notice(change, date, self.doi, self.source) if change else None


class _Relation(Model):
    id: str = ""
    id_type: str = Field("", alias="id-type")


class _Address(Model):
    url: str = Field("", alias="URL")


class _Resource(Model):
    primary: _Address | None = None


class Item(Model):
    doi: str = Field("", alias="DOI")
    type: str = ""
    title: Texts = ""
    subtitle: Texts = ""
    author: list[_Person] = Field([])
    editor: list[_Person] = Field([])
    issued: _Date | None = None
    printed: _Date | None = Field(None, alias="published-print")
    approved: _Date | None = None
    container: Texts = Field("", alias="container-title")
    institution: list[_Named] | _Named = Field([])
    volume: str = ""
    issue: str = ""
    number: str = ""
    page: str = ""
    article_number: str = Field("", alias="article-number")
    publisher: str = ""
    version: Any = ""
    isbn: Texts = Field("", alias="ISBN")
    abstract: str = ""
    url: str = Field("", alias="URL")
    resource: _Resource | None = None
    pmid: str = Field("", alias="PMID")
    updated_by: list[_Update] = Field([], alias="updated-by")
    update_to: list[_Update] = Field([], alias="update-to")
    relation: dict[str, list[_Relation]] | list[Any] = Field({})

    def work(self, doi: str = "") -> Work:
        """`doi` is the one that was asked for, which may be an alias of the record's own."""
        kind = self._kind()
        year, month, day, *_ = (*self._date(), None, None, None)
        listed = self.institution if isinstance(self.institution, list) else [self.institution]
        institution = plain(listed[0].name) if listed else ""
        venues = [self.container] if isinstance(self.container, str) else self.container
        # A chapter's list names the series first, then the book.
        venue = plain(venues[-1 if kind is WorkKind.CHAPTER else 0]) if venues else ""
        issuer = institution if kind in (WorkKind.THESIS, WorkKind.REPORT) else ""
        return Work(
            self._title(),
            kind,
            tuple(person.author() for person in self.author),
            tuple(person.author() for person in self.editor if kind is not WorkKind.ARTICLE),
            year,
            month,
            day,
            venue=venue or (institution if kind is WorkKind.PREPRINT else ""),
            volume=self.volume,
            issue=self.issue or (self.number if kind is WorkKind.ARTICLE else ""),
            pages=self.page or self.article_number,
            publisher=issuer or plain(self.publisher),
            number=self.number if kind is WorkKind.REPORT else "",
            version=self.version if isinstance(self.version, str) else "",
            isbn=_first(self.isbn),
            abstract=paragraphs(self.abstract),
            url=self._landing_page(),
            doi=normalise_doi(self.doi) or doi,
            other_dois=(*self._versions(), doi),
            pmid=self.pmid,
            notices=self._notices(),
            retracts_another=self._retracts_another(),
            source="doi",
        )

    def _kind(self) -> WorkKind:
        if self.type == "book" and self.version and not self.isbn:  # DataCite's software
            return WorkKind.SOFTWARE
        known = (kind for kind, names in _KINDS.items() if self.type in names)
        return next(known, WorkKind.ARTICLE if self.container and self.volume else WorkKind.OTHER)

    def _title(self) -> str:
        title, subtitle = plain(_first(self.title)), plain(_first(self.subtitle))
        # Some journals deposit a teaser sentence as the subtitle.
        if not subtitle or subtitle.endswith(".") or subtitle.lower() in title.lower():
            return title
        return f"{title} {subtitle}" if title.endswith((":", "?", "!")) else f"{title}: {subtitle}"

    def _date(self) -> list[int]:
        """A paper is cited by its volume's year, although it may have been online before."""
        dates = (date.numbers() for date in (self.printed, self.issued, self.approved) if date)
        return next(filter(None, dates), [])

    def _landing_page(self) -> str:
        primary = self.resource.primary if self.resource else None
        urls = (primary.url if primary else "", self.url)
        return next((url for url in urls if url and not normalise_doi(url)), "")

    def _versions(self) -> list[str]:
        relations = self.relation if isinstance(self.relation, dict) else {}
        linked = (*relations.get("is-preprint-of", [])[:1], *relations.get("has-preprint", [])[:20])
        return [each.id for each in linked if each.id_type.lower() == "doi"]

    def _retracts_another(self) -> bool:
        others = (each.notice() for each in self.update_to if each.doi.lower() != self.doi.lower())
        return any(notice and notice.change in _RETRACTING for notice in others)

    def _notices(self) -> tuple[Notice, ...]:
        notices = tuple(filter(None, (update.notice() for update in self.updated_by)))
        # Publishers often mark the title and deposit no notice. A notice may be titled so too.
        marked = re.match(r"(RETRACTED|WITHDRAWN)(?: ARTICLE| CHAPTER)?:", _first(self.title))
        is_notice = any(each.doi.lower() != self.doi.lower() for each in self.update_to)
        if not marked or is_notice or Work("", notices=notices).retraction:
            return notices
        change = Change.RETRACTION if marked[1] == "RETRACTED" else Change.WITHDRAWAL
        return (*notices, Notice(change, source="publisher"))


def _first(texts: Texts) -> str:
    return texts if isinstance(texts, str) else next(iter(texts), "")
