"""OpenAlex's record of a work."""

from __future__ import annotations

import re

from pydantic import AliasPath, Field

from parkour_mcp.net.response import Model
from parkour_mcp.net.urls import is_web
from parkour_mcp.scholar.copies import OpenCopy, TextVersion
from parkour_mcp.scholar.hits import Listed
from parkour_mcp.scholar.identifiers import normalise_doi, pmc_url
from parkour_mcp.scholar.text import plain
from parkour_mcp.scholar.work import Author, Change, Notice, Work, WorkKind

_KINDS = {
    "preprint": WorkKind.PREPRINT,
    "book": WorkKind.BOOK,
    "book-chapter": WorkKind.CHAPTER,
    "report": WorkKind.REPORT,
    "standard": WorkKind.REPORT,
    "dissertation": WorkKind.THESIS,
    "dataset": WorkKind.DATASET,
    "software": WorkKind.SOFTWARE,
    "other": WorkKind.OTHER,
}
_VERSIONS = {
    "publishedVersion": TextVersion.PUBLISHED,
    "acceptedVersion": TextVersion.ACCEPTED,
    "submittedVersion": TextVersion.SUBMITTED,
}
_IN_PMC = (
    r"(?i)https?://(?:(?:www\.|pmc\.)?ncbi\.nlm\.nih\.gov(?:/pmc)?|europepmc\.org)"
    r"/articles/(?:pmc)?([0-9]{1,9})"
)
_NOTICE_TYPES = ("retraction", "erratum")
_RETRACTED_TITLE = r"(?i)retracted(?: article| chapter)?:"
# "Retraction of the clot …" is a subject.
_NOTICE_TITLE = (
    r"(?i)(?:(?:notice|statement) of retraction|(?:editorial |partial )?retraction"
    r"(?: notice| note| statement|\s*[:—–]|$| (?:of|to|for):? [“\"‘']))"
)


class Location(Model):
    is_oa: bool = False
    pdf_url: str = ""
    landing_page_url: str = ""
    version: str = ""
    venue: str = Field(default="", validation_alias=AliasPath("source", "display_name"))
    venue_type: str = Field(default="", validation_alias=AliasPath("source", "type"))
    raw_source_name: str = ""

    @property
    def pmcid(self) -> str:
        found = re.match(_IN_PMC, self.landing_page_url)
        return f"PMC{found[1]}" if found else ""

    def addresses(self, landing_page: str) -> list[str]:
        if self.pmcid:
            return [pmc_url(self.pmcid)]
        page = landing_page if normalise_doi(self.landing_page_url) else self.landing_page_url
        return [url for url in (self.pdf_url, page) if is_web(url) and not normalise_doi(url)]


class _Ids(Model):
    pmid: str = ""
    pmcid: str = ""


class Access(Model):
    """Where the legal open copies are, and whether the work is retracted."""

    is_retracted: bool
    best_oa_location: Location | None = None
    locations: tuple[Location, ...] = ()
    ids: _Ids = Field(default_factory=_Ids)
    type: str = ""

    def retracts(self, title: str) -> bool:
        """Whether the flag is meant of the work with this title."""
        return self.is_retracted and not _is_notice(self.type, title)

    @property
    def pmid(self) -> str:
        return _last_part(self.ids.pmid)

    def copies(self, landing_page: str) -> list[OpenCopy]:
        """A DOI's own URL would lead back to the record, so `landing_page` stands in for it."""
        best = [self.best_oa_location] if self.best_oa_location else []
        places = [*best, *(each for each in self.locations if each.is_oa)]
        # PMC's API gives real sections and tables, while its PDFs are behind a bot check.
        found = [
            OpenCopy(url, _VERSIONS.get(place.version, TextVersion.UNSTATED))
            for place in sorted(places, key=lambda each: not each.pmcid)
            for url in place.addresses(landing_page)
        ]
        if pmcid := Work("", pmcid=_last_part(self.ids.pmcid)).pmcid:
            found.append(OpenCopy(pmc_url(pmcid), TextVersion.UNSTATED))
        return found


class _Person(Model):
    display_name: str = ""
    orcid: str = ""


class _Authorship(Model):
    author: _Person = Field(default_factory=_Person)
    raw_author_name: str = ""

    def named(self) -> Author:
        """As the work prints the name. The profile that it was matched to may be another's."""
        name = plain(self.raw_author_name or self.author.display_name)
        return Author.parse(name, self.author.orcid)


class _Biblio(Model):
    volume: str = ""
    issue: str = ""
    first_page: str = ""
    last_page: str = ""


class _Openness(Model):
    is_oa: bool | None = None


class OpenAlexWork(Model):
    """Every field here is asked for by its name."""

    id: str
    is_retracted: bool
    doi: str = ""
    title: str = ""
    type: str = ""
    publication_year: int | None = None
    authorships: tuple[_Authorship, ...] = ()
    primary_location: Location = Field(default_factory=Location)
    biblio: _Biblio = Field(default_factory=_Biblio)
    ids: _Ids = Field(default_factory=_Ids)
    open_access: _Openness = Field(default_factory=_Openness)
    cited_by_count: int | None = None
    abstract_inverted_index: dict[str, list[int]] = Field(default_factory=dict)

    @property
    def key(self) -> str:
        """`W2117847125`"""
        return _last_part(self.id)

    def listed(self) -> Listed:
        return Listed(self._work(), self.cited_by_count, self.open_access.is_oa)

    def _work(self) -> Work:
        place, biblio = self.primary_location, self.biblio
        title = plain(self.title)
        is_retracted = self.is_retracted and not _is_notice(self.type, title)
        return Work(
            title,
            self._kind(),
            tuple(each.named() for each in self.authorships),
            year=self.publication_year,
            venue=plain(place.venue or place.raw_source_name),
            volume=biblio.volume,
            issue=biblio.issue,
            pages="-".join(dict.fromkeys(filter(None, (biblio.first_page, biblio.last_page)))),
            abstract=self._abstract(),
            url=place.landing_page_url or self.id,
            doi=self.doi,
            arxiv=place.landing_page_url,
            pmid=_last_part(self.ids.pmid),
            pmcid=_last_part(self.ids.pmcid),
            notices=(Notice(Change.RETRACTION, source="openalex"),) if is_retracted else (),
            source="openalex",
        )

    def _kind(self) -> WorkKind:
        in_proceedings = self.primary_location.venue_type == "conference"
        paper = WorkKind.CONFERENCE_PAPER if in_proceedings else WorkKind.ARTICLE
        return _KINDS.get(self.type, paper)

    def _abstract(self) -> str:
        index = self.abstract_inverted_index
        placed = sorted((at, word) for word, positions in index.items() for at in positions)
        return plain(" ".join(word for _, word in placed))


def _is_notice(kind: str, title: str) -> bool:
    """OpenAlex flags the notice of a retraction as it does the retracted work."""
    if re.match(_RETRACTED_TITLE, title):
        return False
    return kind in _NOTICE_TYPES or bool(re.match(_NOTICE_TITLE, title))


def _last_part(url: str) -> str:
    """OpenAlex gives each id as a URL."""
    return url.rstrip("/").rpartition("/")[2]
