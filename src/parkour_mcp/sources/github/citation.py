"""A repository's CITATION.cff as a Work. Real files break the schema, so any field may be amiss."""

from __future__ import annotations

import re

from parkour_mcp.scholar.identifiers import Scheme, normalise_doi, parse_identifier
from parkour_mcp.scholar.work import Author, Work, WorkKind
from parkour_mcp.sources.common.untrusted_yaml import Fields, mapping, mappings, text

_KINDS = {
    "article": WorkKind.ARTICLE,
    "magazine-article": WorkKind.ARTICLE,
    "book": WorkKind.BOOK,
    "edited-work": WorkKind.BOOK,
    "conference": WorkKind.CONFERENCE_PAPER,
    "conference-paper": WorkKind.CONFERENCE_PAPER,
    "proceedings": WorkKind.CONFERENCE_PAPER,
    "report": WorkKind.REPORT,
    "thesis": WorkKind.THESIS,
    "software": WorkKind.SOFTWARE,
    "data": WorkKind.DATASET,
    "database": WorkKind.DATASET,
    "dataset": WorkKind.DATASET,
}


def cited_work(file: Fields, repository_url: str) -> Work | None:
    """The preferred citation, else the software. The one never borrows from the other."""
    preferred = mapping(file.get("preferred-citation"))
    if text(preferred.get("title")):
        return _work(preferred, text(preferred.get("type")), "")
    if text(file.get("title")):
        return _work(file, text(file.get("type")) or "software", repository_url)
    return None


def _work(record: Fields, type_name: str, repository_url: str) -> Work:
    def first(*names: str) -> str:
        values = (record.get(name) for name in names)
        return next(filter(None, (text(mapping(v).get("name")) or text(v) for v in values)), "")

    kind = _KINDS.get("software" if type_name.startswith("software") else type_name, WorkKind.OTHER)
    listed = [text(each.get("value")) for each in mappings(record.get("identifiers"))]
    url = first("url")
    given = [first("doi"), *listed, url]
    if kind in (WorkKind.SOFTWARE, WorkKind.DATASET):  # an arXiv paper about it is another work
        given = [each for each in given if not _arxiv(each)]
        url = "" if parse_identifier(url) else url  # or that would be its name on the shelf
    year, month, day = _date(record)
    return Work(
        first("title"),
        kind,
        authors=_people(record.get("authors") or record.get("author")),
        editors=_people(record.get("editors")),
        year=year,
        month=month,
        day=day,
        venue=first("journal", "collection-title", "conference"),
        volume=first("volume"),
        issue=first("issue"),
        pages="-".join(filter(None, (first("start"), first("end")))),
        publisher=first("publisher", "institution"),
        version=first("version"),
        isbn=first("isbn"),
        url=url or first("repository-code") or repository_url,
        doi=next(filter(None, map(normalise_doi, given)), ""),
        arxiv=next(filter(None, map(_arxiv, given)), ""),
        pmcid=first("pmcid"),
        source="github",
    )


def _arxiv(spelled: str) -> str:
    found = parse_identifier(spelled)
    return found.value if found and found.scheme is Scheme.ARXIV else ""


def _date(record: Fields) -> tuple[int | None, int | None, int | None]:
    given = text(record.get("date-published")) or text(record.get("date-released"))
    found = re.match(r"([0-9]{4})(?:-([0-9]{1,2})(?:-([0-9]{1,2}))?)?", given)
    year, month, day = map(_number, found.groups() if found else (None, None, None))
    stated = _number(record.get("year"))
    if stated and stated != year:
        return stated, _number(record.get("month")), None
    return year, month or _number(record.get("month")), day


def _number(value: object) -> int | None:
    return int(text(value)) if re.fullmatch("[0-9]{1,4}", text(value)) else None


def _people(listed: object) -> tuple[Author, ...]:
    return tuple(map(_person, mappings(listed)))


def _person(entry: Fields) -> Author:
    family, given = text(entry.get("family-names")), text(entry.get("given-names"))
    orcid = text(entry.get("orcid"))
    if not (family or given):
        return Author(name=text(entry.get("name")) or text(entry.get("alias")), orcid=orcid)
    particle, suffix = text(entry.get("name-particle")), text(entry.get("name-suffix"))
    return Author(family, given, particle, suffix, orcid=orcid)
