"""ESummary's short form of a PubMed record: the citation and its notices, with no abstract."""

from __future__ import annotations

import re

from parkour_mcp.envelope import say
from parkour_mcp.net.response import Model
from parkour_mcp.scholar.dates import loose_date
from parkour_mcp.scholar.text import plain
from parkour_mcp.scholar.work import Author, Work, WorkKind
from parkour_mcp.sources.pubmed.record import (
    PubMedRecord,
    bare_title,
    notices,
    pubmed_url,
    whole_pages,
)

_PERSON = re.compile(r"(.+?) ([^\W\d]{1,4})(?: (Jr|Sr|\d(?:st|nd|rd|th)))?")
_SHORT = say("only PubMed's summary loaded, which has no abstract; refresh=true tries again")


class Name(Model):
    name: str = ""
    authtype: str = "Author"

    def author(self) -> Author:
        """A person is written `Wakefield AJ`."""
        found = _PERSON.fullmatch(self.name[:300]) if self.authtype == "Author" else None
        if not (found and found[2].isupper()):
            return Author(name=self.name)
        return Author(found[1], " ".join(f"{each}." for each in found[2]), suffix=found[3] or "")


class ArticleId(Model):
    idtype: str = ""
    value: str = ""


class RelatedNotice(Model):
    reftype: str = ""
    refsource: str = ""


class Summary(Model):
    title: str = ""
    authors: tuple[Name, ...] = ()
    source: str = ""
    fulljournalname: str = ""
    pubdate: str = ""
    volume: str = ""
    issue: str = ""
    pages: str = ""
    pubtype: tuple[str, ...] = ()
    articleids: tuple[ArticleId, ...] = ()
    references: tuple[RelatedNotice, ...] = ()

    def record(self, pmid: str) -> PubMedRecord:
        ids = {each.idtype: each.value for each in self.articleids}
        year, month, day = loose_date(self.pubdate)
        work = Work(
            bare_title(plain(self.title)),
            WorkKind.PREPRINT if "Preprint" in self.pubtype else WorkKind.ARTICLE,
            tuple(each.author() for each in self.authors if each.name),
            year=year,
            month=month,
            day=day,
            venue=self.fulljournalname or self.source,
            volume=self.volume,
            issue=self.issue,
            pages=whole_pages(self.pages),
            url=pubmed_url(pmid),
            doi=ids.get("doi", ""),
            pmid=pmid,
            pmcid=ids.get("pmc", ""),
            notices=notices(((e.reftype, e.refsource) for e in self.references), self.pubtype),
            source="pubmed",
        )
        return PubMedRecord(work, (("Type", "; ".join(self.pubtype)),), warning=_SHORT)


class Summaries(Model):
    result: dict[str, Summary | list[str]]
    """By PMID, beside the list `uids`."""

    def record(self, pmid: str) -> PubMedRecord | None:
        """An error stands in a summary's place, and has no title."""
        found = self.result.get(pmid)
        return found.record(pmid) if isinstance(found, Summary) and found.title else None
