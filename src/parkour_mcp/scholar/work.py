"""A Work is anything citable. All of its text is outside text."""

from __future__ import annotations

import re
from dataclasses import dataclass, fields
from enum import Enum

from parkour_mcp.envelope.fence import one_line
from parkour_mcp.scholar.dates import iso_date
from parkour_mcp.scholar.identifiers import (
    ARXIV_DOI,
    Identifier,
    Scheme,
    normalise_doi,
    parse_identifier,
    split_arxiv,
)

WEB = "web"
"""The source of a work that is described by its own page."""
PASTED = "bibtex"
"""The source of a work that no registry has, and that its owner's BibTeX describes."""
BY_ISBN = "openlibrary"
_SUFFIX = r"[JS]r\.?|II|III|IV|[23][nr]d"
_GROUP = (
    r"(?i)\b(?:collaborations?|consortium|committee|team|group|project|association|society"
    r"|institute|university|organi[sz]ation|foundation|council|laboratory|network|initiative"
    r"|investigators|contributors|developers|community|agency|inc|ltd|llc|gmbh)\b"
)
_CAPITAL_PARTICLES = ("Van", "Von", "De", "Del", "Della", "Der", "Den", "Dos", "La", "St.")


class WorkKind(Enum):
    ARTICLE = "article"
    PREPRINT = "preprint"
    CONFERENCE_PAPER = "conference-paper"
    BOOK = "book"
    CHAPTER = "chapter"
    REPORT = "report"
    """RFCs and Internet-Drafts too."""
    THESIS = "thesis"
    SOFTWARE = "software"
    DATASET = "dataset"
    WEBPAGE = "webpage"
    """Any document that goes by its address alone, a local file too."""
    OTHER = "other"


@dataclass(frozen=True)
class Author:
    """A person, or with `name` an organisation. Use `Author.parse` for a name in one string."""

    family: str = ""
    given: str = ""
    particle: str = ""
    """`van der`. Lower-case words that open `family` are moved here."""
    suffix: str = ""
    """`Jr.`"""
    name: str = ""
    """A corporate name or an alias, which is never split."""
    orcid: str = ""
    """Bare or as a URL; kept bare."""
    affiliations: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        _tidy(self)
        orcid = re.search(r"(?:[0-9]{4}-){3}[0-9]{3}[0-9X]", self.orcid.upper())
        _set(self, orcid=orcid[0] if orcid else "")
        if not self.family:
            _set(self, family=self.given, given="")
        words = self.family.split()
        lead = next((at for at, word in enumerate(words) if not word.islower()), 0)
        if lead and not self.particle:
            _set(self, particle=" ".join(words[:lead]), family=" ".join(words[lead:]))

    @classmethod
    def parse(cls, text: str, orcid: str = "", affiliations: tuple[str, ...] = ()) -> Author:
        """`Ludwig van Beethoven`, `King, Jr., Martin`, `Curie, M.` or `The ATLAS Collaboration`."""
        text = one_line(text, 300)
        if re.search(_GROUP, text):
            return cls(name=text, affiliations=affiliations)
        parts = [part.strip() for part in text.split(",") if part.strip()] or [""]
        suffix = next((part for part in parts[1:] if re.fullmatch(_SUFFIX, part)), "")
        family, *rest = [parts[0], *(part for part in parts[1:] if part != suffix)]
        if not rest:
            words = family.split()
            if len(words) > 2 and re.fullmatch(_SUFFIX, words[-1]):
                suffix = words.pop()
            at = _surname_start(words)
            family, rest = " ".join(words[at:]), words[:at]
        return cls(family, " ".join(rest), suffix=suffix, orcid=orcid, affiliations=affiliations)

    @property
    def surname(self) -> str:
        """`van Beethoven`, or the organisation."""
        return self.name or f"{self.particle} {self.family}".strip()

    @property
    def inverted(self) -> str:
        """`van Beethoven, Ludwig` or `King, Martin, Jr.`"""
        parts = (part.replace(",", "") for part in (self.surname, self.given, self.suffix))
        return self.name or ", ".join(parts).rstrip(", ")

    def __str__(self) -> str:
        return self.name or " ".join(filter(None, (self.given, self.surname, self.suffix)))


class Change(Enum):
    """What a notice does to a work, gravest first."""

    RETRACTION = "retraction"
    WITHDRAWAL = "withdrawal"
    PARTIAL_RETRACTION = "partial retraction"
    CONCERN = "expression of concern"
    CORRECTION = "correction"
    REINSTATEMENT = "reinstatement"


@dataclass(frozen=True)
class Notice:
    change: Change
    date: str = ""
    """`2010-02-06`, `2010-02` or `2010`."""
    doi: str = ""
    """The notice's own."""
    source: str = ""
    """Who says so, as one lower-case word: `publisher`, `retraction-watch`, `pubmed`."""

    def __post_init__(self) -> None:
        _tidy(self)
        day = re.match(r"[0-9]{4}(?:-[0-9]{2}){0,2}", self.date)
        _set(self, doi=normalise_doi(self.doi), date=day[0] if day else "")


@dataclass(frozen=True)
class Work:
    """Give identifiers in any spelling: they are normalised, and dropped if they are invalid.

    Text is plain (`scholar.text.plain` strips markup); TeX between dollars is kept. An RFC is
    `Work(title, WorkKind.REPORT, venue="RFC", number="9110", publisher="RFC Editor", ...)`.
    """

    title: str
    kind: WorkKind = WorkKind.ARTICLE
    authors: tuple[Author, ...] = ()
    editors: tuple[Author, ...] = ()
    year: int | None = None
    month: int | None = None
    day: int | None = None
    venue: str = ""
    """The journal, proceedings, book, preprint server or report series."""
    volume: str = ""
    issue: str = ""
    pages: str = ""
    """`637-641` or an article number."""
    publisher: str = ""
    """Of a report or a thesis, the institution."""
    number: str = ""
    """Of a report in its series."""
    version: str = ""
    edition: str = ""
    place: str = ""
    """Of publication."""
    isbn: str = ""
    abstract: str = ""
    """Shown, never stored. May hold paragraphs."""
    url: str = ""
    doi: str = ""
    other_dois: tuple[str, ...] = ()
    """The same work's other versions, such as a preprint's journal article. They merge with it."""
    arxiv: str = ""
    category: str = ""
    """arXiv's primary one."""
    pmid: str = ""
    pmcid: str = ""
    notices: tuple[Notice, ...] = ()
    """Those that the source itself knows of. Crossref's are added by the check."""
    retracts_another: bool = False
    """Whether this is itself the notice of a retraction, which stands. Never stored."""
    caveat: str = ""
    """What else `verify` should say of it, such as an RFC's successor. Never stored."""
    source: str = ""
    """Where the record came from, as one word: `arxiv`, `doi`, `pubmed`, `ietf`, `github`."""

    def __post_init__(self) -> None:
        _tidy(self)
        doi = normalise_doi(self.doi)
        others = dict.fromkeys(map(normalise_doi, self.other_dois))
        own = (each.removeprefix(ARXIV_DOI) for each in (doi, *others) if ARXIV_DOI in each)
        paper = next(filter(None, map(split_arxiv, (self.arxiv, *own))), ("", ""))
        schemes = "https?|file" if self.kind is WorkKind.WEBPAGE else "https?"
        year = self.year if self.year and 0 < self.year < 10_000 else None
        month = self.month if year and self.month and 0 < self.month <= 12 else None
        _set(
            self,
            doi=doi,
            other_dois=tuple(each for each in others if each and each != doi),
            arxiv=paper[0],
            pmid=_value(Scheme.PMID, "PMID:" + self.pmid),
            pmcid=_value(Scheme.PMCID, "PMC" + self.pmcid.upper().removeprefix("PMC")),
            url=self.url if re.fullmatch(rf"(?:{schemes})://\S+", self.url) else "",
            authors=tuple(author for author in self.authors if author.surname),
            editors=tuple(editor for editor in self.editors if editor.surname),
            notices=tuple(self.notices),
            year=year,
            month=month,
            day=self.day if month and self.day and 0 < self.day <= 31 else None,
        )

    @property
    def dois(self) -> tuple[str, ...]:
        return (self.doi, *self.other_dois) if self.doi else self.other_dois

    @property
    def identifiers(self) -> list[Identifier]:
        """Every identifier, the work's own DOI first."""
        spelled = (*self.dois, self.arxiv, f"PMID:{self.pmid}", self.pmcid)
        return list(dict.fromkeys(filter(None, map(parse_identifier, spelled))))

    @property
    def date(self) -> str:
        return iso_date(self.year, self.month, self.day)

    @property
    def doubts(self) -> list[Notice]:
        """Notices that fall short of a retraction, but that a reader must be told of."""
        return [n for n in self.notices if n.change in (Change.PARTIAL_RETRACTION, Change.CONCERN)]

    @property
    def retraction(self) -> Notice | None:
        """The notice that retracts or withdraws it, if there is one."""
        fatal = (n for n in self.notices if n.change in (Change.RETRACTION, Change.WITHDRAWAL))
        return min(fatal, key=lambda notice: notice.date or "unknown", default=None)


def _surname_start(words: list[str]) -> int:
    """At the first particle, else at the last word."""
    for at, word in enumerate(words[:-1]):
        is_lower = word.islower() and word.isalpha() and not words[-1].islower()
        if is_lower or (at and word in _CAPITAL_PARTICLES):
            return at
    return max(len(words) - 1, 0)


def _value(scheme: Scheme, text: str) -> str:
    found = parse_identifier(text)
    return found.value if found and found.scheme is scheme else ""


def _tidy(record: Author | Notice | Work) -> None:
    for field in fields(record):
        value = getattr(record, field.name)
        if value and isinstance(value, str) and field.name != "abstract":
            _set(record, **{field.name: one_line(value, 2000)})


def _set(record: object, **values: object) -> None:
    for name, value in values.items():
        object.__setattr__(record, name, value)
