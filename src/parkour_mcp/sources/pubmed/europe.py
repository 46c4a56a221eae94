"""Europe PMC's copy of a PubMed record."""

from __future__ import annotations

from pydantic import AliasPath, ConfigDict, Field
from pydantic.alias_generators import to_camel

from parkour_mcp.net.response import Model
from parkour_mcp.scholar.text import paragraphs, plain
from parkour_mcp.scholar.work import Author, Work
from parkour_mcp.sources.pubmed.record import (
    EUROPE,
    Record,
    bare_title,
    notices,
    pubmed_url,
    whole_pages,
)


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


class Comment(Shape):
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
    comments: tuple[Comment, ...] = Field(
        default=(), validation_alias=AliasPath("commentCorrectionList", "commentCorrection")
    )

    def record(self) -> Record:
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
            url=pubmed_url(self.pmid),
            doi=self.doi,
            pmid=self.pmid,
            pmcid=self.pmcid,
            notices=notices(((each.type, each.reference) for each in self.comments), self.types),
            source="pubmed",
        )
        return Record(work, (("Type", "; ".join(self.types)),), api=EUROPE.name)


class Results(Shape):
    results: tuple[Result, ...] = Field(validation_alias=AliasPath("resultList", "result"))
