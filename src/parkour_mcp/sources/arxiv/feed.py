"""Reading arXiv's Atom feeds, and DataCite's copy of a paper's record."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pydantic import Field

from parkour_mcp.envelope import say
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.errors import BadInput, BadReply, UnexpectedShape
from parkour_mcp.net.response import Model
from parkour_mcp.net.service import Service
from parkour_mcp.scholar.identifiers import ARXIV_DOI, arxiv_url, split_arxiv
from parkour_mcp.scholar.work import Author, Work, WorkKind

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

DATACITE = Service(say("DataCite"), interval=0.6, wants_contact=True)


@dataclass(frozen=True)
class ArxivPaper:
    work: Work
    version: str = ""
    """`v2`"""
    updated: str = ""
    categories: tuple[str, ...] = ()
    comment: str = ""
    journal: str = ""
    from_datacite: bool = False
    examined: bool = False
    """Whether a mention of a withdrawal has been followed up."""

    @property
    def name(self) -> str:
        return self.work.arxiv + self.version


@dataclass(frozen=True)
class ArxivFeed:
    total: int
    papers: list[ArxivPaper]


def read_feed(body: bytes) -> ArxivFeed:
    from parkour_mcp.convert.xmltree import parse_xml  # not needed at start-up

    unexpected = BadReply(say("arXiv answered with something other than a feed"), say("try later"))
    root = parse_xml(body)
    if root.tag != "feed":
        raise unexpected
    entries = root.findall("entry")
    if entries and "/api/errors" in _text(entries[0], "id"):
        hint = say("check the id or the query; operators are AND, OR and ANDNOT")
        raise BadInput(say("arXiv refused the request"), hint, detail=_text(entries[0], "summary"))
    papers = list(filter(None, map(_paper, entries)))
    if entries and not papers:  # or a changed feed would pass for "no such paper"
        raise unexpected
    total = re.match(r"[0-9]{1,9}", _text(root, "totalResults"))
    return ArxivFeed(int(total[0]) if total else len(papers), papers)


def _paper(entry: Element) -> ArxivPaper | None:
    named = split_arxiv(_text(entry, "id"))
    if named is None:
        return None
    terms = (*entry.findall("primary_category"), *entry.findall("category"))
    categories = tuple(dict.fromkeys(filter(None, (term.get("term") for term in terms))))
    authors = (
        Author.parse(_text(author, "name"), affiliations=_texts(author, "affiliation"))
        for author in entry.findall("author")
    )
    work = _preprint(
        named[0],
        _text(entry, "title"),
        tuple(authors),
        _text(entry, "published"),
        _text(entry, "summary"),
        category=categories[0] if categories else "",
        # Any further DOIs are those of errata.
        journal_doi=next(iter(_text(entry, "doi").split()), ""),
    )
    comment, journal = _text(entry, "comment"), _text(entry, "journal_ref")
    return ArxivPaper(work, named[1], _text(entry, "updated")[:10], categories, comment, journal)


def _preprint(
    name: str,
    title: str,
    authors: tuple[Author, ...],
    date: str,
    abstract: str,
    category: str,
    journal_doi: str,
) -> Work:
    year, month, day, *_ = (*map(int, re.findall("[0-9]+", date[:10])), None, None, None)
    return Work(
        title,
        WorkKind.PREPRINT,
        tuple(author for author in authors if author.surname != ":"),
        year=year,
        month=month,
        day=day,
        venue="arXiv",
        abstract=abstract,
        url=arxiv_url(name),
        doi=ARXIV_DOI + name,
        other_dois=(journal_doi,),
        category=category,
        source="arxiv",
    )


def _texts(element: Element, name: str) -> tuple[str, ...]:
    return tuple(one_line(child.text or "") for child in element.findall(name))


def _text(element: Element, name: str) -> str:
    return next(iter(_texts(element, name)), "")


class _DataCiteItem(Model):
    """DataCite's lists hold small objects whose keys do not clash."""

    name: str = ""
    title: str = ""
    subject: str = ""
    subject_scheme: str = Field("", alias="subjectScheme")
    date: str = ""
    date_type: str = Field("", alias="dateType")
    description: str = ""
    description_type: str = Field("", alias="descriptionType")
    relation: str = Field("", alias="relationType")
    related: str = Field("", alias="relatedIdentifier")


class _Attributes(Model):
    titles: list[_DataCiteItem] = Field(min_length=1)
    creators: list[_DataCiteItem] = Field([])
    subjects: list[_DataCiteItem] = Field([])
    dates: list[_DataCiteItem] = Field([])
    descriptions: list[_DataCiteItem] = Field([])
    relations: list[_DataCiteItem] = Field([], alias="relatedIdentifiers")
    year: str = Field("", alias="publicationYear")
    version: str = ""


class _Data(Model):
    id: str = ""
    attributes: _Attributes


class DataCiteRecord(Model):
    data: _Data

    def paper(self, name: str, version: str) -> ArxivPaper:
        record = self.data.attributes
        submitted = sorted(each.date for each in record.dates if each.date_type == "Submitted")
        texts = {each.description_type: one_line(each.description) for each in record.descriptions}
        subjects = (each.subject for each in record.subjects if each.subject_scheme == "arXiv")
        categories = tuple(subject.rpartition("(")[2].rstrip(")") for subject in subjects)
        versions = (each.related for each in record.relations if each.relation == "IsVersionOf")
        work = _preprint(
            name,
            record.titles[0].title,
            tuple(Author.parse(creator.name) for creator in record.creators),
            submitted[0] if submitted else record.year,
            texts.get("Abstract", ""),
            categories[0] if categories else "",
            next(versions, ""),
        )
        latest = f"v{record.version}" if re.fullmatch("[0-9]{1,3}", record.version) else ""
        comment = texts.get("Other", "")
        return ArxivPaper(work, version or latest, "", categories, comment, from_datacite=True)


class DataCiteList(Model):
    data: list[_Data]

    def papers(self) -> list[ArxivPaper]:
        named = ((split_arxiv(each.id.lower().removeprefix(ARXIV_DOI)), each) for each in self.data)
        papers = [DataCiteRecord(data=each).paper(name[0], "") for name, each in named if name]
        if self.data and not any(paper.work.title for paper in papers):
            raise UnexpectedShape(DATACITE.name, "No record has an arXiv id and a title.")
        return papers
