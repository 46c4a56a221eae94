"""What is known of an article, whichever service said it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass

from parkour_mcp.document import Document
from parkour_mcp.envelope import Safe, say
from parkour_mcp.net.service import Service
from parkour_mcp.scholar.copies import TextVersion
from parkour_mcp.scholar.dates import iso_date, loose_date
from parkour_mcp.scholar.work import Change, Notice, Work

NCBI = Service(say("NCBI E-utilities"), interval=0.35, cool_down=5, wants_contact=True)
EUROPE = Service(say("Europe PMC"), interval=0.2)

# "RetractionOf" marks the notice itself, so nothing may match on "retract" alone.
_CHANGES = {
    "retractionin": Change.RETRACTION,
    "partialretractionin": Change.PARTIAL_RETRACTION,
    "expressionofconcernin": Change.CONCERN,
    "erratumin": Change.CORRECTION,
}


@dataclass(frozen=True)
class PubMedRecord:
    work: Work
    fields: tuple[tuple[str, str], ...] = ()
    body: Document | None = None
    version: TextVersion = TextVersion.PUBLISHED
    """Of the body."""
    api: Safe = NCBI.name
    warning: Safe | None = None


def pubmed_url(pmid: str) -> str:
    return f"https://pubmed.ncbi.nlm.nih.gov/{pmid}/"


def notices(links: Iterable[tuple[str, str]], types: Iterable[str]) -> tuple[Notice, ...]:
    """`links` are each a relation and a citation: `Lancet. 2010 Feb 6;375:445. doi: 10.1016/…`."""
    found = [
        _notice(change, citation[:1000])
        for relation, citation in links
        if (change := _CHANGES.get(relation.lower().replace(" ", "")))
    ]
    is_retracted = any(each.lower() == "retracted publication" for each in types)
    if is_retracted and all(each.change is not Change.RETRACTION for each in found):
        found.append(Notice(Change.RETRACTION, source="pubmed"))
    return tuple(found)


def _notice(change: Change, citation: str) -> Notice:
    when = re.search(r"\b[12][0-9]{3}(?: [A-Z][a-z]{2}(?: [0-9]{1,2}\b)?)?", citation)
    date = iso_date(*loose_date(when[0])) if when else ""
    doi = re.search(r"doi: ?(\S+)", citation)
    return Notice(change, date, doi[1] if doi else "", "pubmed")


def bare_title(title: str) -> str:
    """MEDLINE closes every title with a full stop."""
    return title if re.search(r"\.\w\.$|\.\.$", title) else title.removesuffix(".")


def whole_pages(pages: str) -> str:
    """MEDLINE's `637-41` is `637-641`."""
    short = re.fullmatch(r"([0-9]+)-([0-9]+)", pages)
    if not short or len(short[2]) >= len(short[1]):
        return pages
    return f"{short[1]}-{short[1][: -len(short[2])]}{short[2]}"
