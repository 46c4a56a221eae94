"""Europe PMC's search, which gives its copies of PubMed's records."""

from __future__ import annotations

from typing import TypeVar

from pydantic import AliasPath, ConfigDict, Field
from pydantic.alias_generators import to_camel

from parkour_mcp.errors import UnexpectedShape
from parkour_mcp.net.client import Client
from parkour_mcp.net.response import Model
from parkour_mcp.scholar.identifiers import Identifier, Scheme
from parkour_mcp.scholar.text import paragraphs, plain
from parkour_mcp.scholar.work import Author, Work
from parkour_mcp.sources.pubmed.record import (
    EUROPE,
    PubMedRecord,
    bare_title,
    notices,
    pubmed_url,
    whole_pages,
)

EUROPE_API = "https://www.ebi.ac.uk/europepmc/webservices/rest"
QUERIES = {
    Scheme.DOI: 'DOI:"{}"',
    Scheme.PMID: "EXT_ID:{} AND SRC:MED",
    Scheme.PMCID: "PMCID:{}",
}


class Shape(Model):
    model_config = ConfigDict(alias_generator=to_camel)


class Person(Shape):
    first_name: str = ""
    last_name: str = ""
    collective_name: str = ""


class Issue(Shape):
    title: str = Field(default="", validation_alias=AliasPath("journal", "title"))
    volume: str = ""
    issue: str = ""


class CommentCorrection(Shape):
    type: str = ""
    reference: str = ""


class Result(Shape):
    pmid: str = ""
    pmcid: str = ""
    doi: str = ""
    title: str = ""
    abstract_text: str = ""
    pub_year: int | None = None
    page_info: str = ""
    journal_info: Issue = Field(default_factory=Issue)
    authors: tuple[Person, ...] = Field(
        default=(), validation_alias=AliasPath("authorList", "author")
    )
    types: tuple[str, ...] = Field(default=(), validation_alias=AliasPath("pubTypeList", "pubType"))
    comments: tuple[CommentCorrection, ...] = Field(
        default=(), validation_alias=AliasPath("commentCorrectionList", "commentCorrection")
    )

    def record(self) -> PubMedRecord:
        abstract = self.abstract_text.replace("<h4>", "\n\n").replace("</h4>", ": ")
        work = Work(
            bare_title(plain(self.title)),
            authors=tuple(
                Author(p.last_name, p.first_name, name=p.collective_name) for p in self.authors
            ),
            year=self.pub_year,
            venue=self.journal_info.title,
            volume=self.journal_info.volume,
            issue=self.journal_info.issue,
            pages=whole_pages(self.page_info),
            abstract=paragraphs(abstract),
            url=pubmed_url(self.pmid) if self.pmid else "",
            doi=self.doi,
            pmid=self.pmid,
            pmcid=self.pmcid,
            notices=notices(((each.type, each.reference) for each in self.comments), self.types),
            source="pubmed",
        )
        return PubMedRecord(work, (("Type", "; ".join(self.types)),), api=EUROPE.name)


class Results(Shape):
    hit_count: int = 0
    results: tuple[Result, ...] = Field(validation_alias=AliasPath("resultList", "result"))


R = TypeVar("R", bound=Results)


async def search(http: Client, query: str, size: int, shape: type[R]) -> R:
    params = {"query": query, "format": "json", "resultType": "core", "pageSize": str(size)}
    found = (await http.get(f"{EUROPE_API}/search", service=EUROPE, params=params)).json(shape)
    if found.hit_count and not any(each.title for each in found.results):
        raise UnexpectedShape(EUROPE.name, "It counts hits, but lists none with a title.")
    return found


def query_for(paper: Identifier) -> str:
    return QUERIES[paper.scheme].format(paper.value.replace('"', ""))
