"""What a page says that it is, in Highwire's `citation_` tags, PRISM's and Dublin Core's."""

from __future__ import annotations

import re
from collections.abc import Mapping
from urllib.parse import quote, unquote, urlsplit

from parkour_mcp.document import Document
from parkour_mcp.net.urls import host_of, resolve
from parkour_mcp.scholar.dates import loose_date
from parkour_mcp.scholar.identifiers import ARXIV_DOI, normalise_doi, split_arxiv
from parkour_mcp.scholar.text import plain
from parkour_mcp.scholar.versions import is_preprint_doi
from parkour_mcp.scholar.work import WEB, Author, Work, WorkKind

_DOI = (
    *("citation_doi", "bepress_citation_doi", "prism.doi"),
    *("dc.identifier.doi", "dc.identifier", "dcterms.identifier", "prism.url"),
)
_DATE = (
    *("citation_publication_date", "citation_date", "prism.publicationdate", "prism.coverdate"),
    *("dc.date.issued", "dcterms.issued", "dc.date"),
)
_STAFF = r"(?i)\b(?:staff|news|editors?|editorial|press|desk|department|office|blog)\b|:"
_DEGREES = r", (?:Ph\.?D\.?|MD|MPH|MSc|MBA|RN|RD|CPA|CFA)(?!\w)"
_TRACKING = r"utm_\w+=|fbclid=|gclid="
_VENUES = {
    "citation_conference_title": WorkKind.CONFERENCE_PAPER,
    "citation_inbook_title": WorkKind.CHAPTER,
    "citation_journal_title": WorkKind.ARTICLE,
    "prism.publicationname": WorkKind.ARTICLE,
}


def declared_paper(url: str, page: Document, doi: str = "") -> Work | None:
    """`doi` is the one that the page is already known to have."""
    meta = page.meta
    doi = doi or _doi(url, meta)
    if not doi:
        return None

    def said(*names: str) -> str:
        return next(filter(None, map(meta.get, names)), "")

    venue = next((name for name in _VENUES if name in meta), "")
    year = re.search(r"[12][0-9]{3}", said(*_DATE))
    authors = said("citation_author", "dc.creator", "dcterms.creator").splitlines()
    first = said("citation_firstpage", "prism.startingpage")
    last = said("citation_lastpage", "prism.endingpage")
    return Work(
        plain(said("citation_title", "dc.title", "dcterms.title")) or page.title,
        WorkKind.PREPRINT if is_preprint_doi(doi) else _VENUES.get(venue, WorkKind.OTHER),
        tuple(map(Author.parse, authors)),
        year=int(year[0]) if year else None,
        venue=said(venue),
        volume=said("citation_volume", "prism.volume"),
        issue=said("citation_issue", "prism.number"),
        pages="-".join(dict.fromkeys(filter(None, (first, last)))),
        publisher=said("citation_publisher", "dc.publisher", "dcterms.publisher"),
        doi=doi,
        source="page",
    )


def web_page(url: str, page: Document) -> Work:
    """Any document, as a work that goes by its address."""
    site = plain(page.meta.get("og:site_name", "")) or host_of(url).removeprefix("www.")
    stated = page.date or next(filter(None, map(page.meta.get, _DATE)), "")
    year, month, day = loose_date(stated.partition("T")[0] if "-" in stated else stated)
    file_name = unquote(urlsplit(url).path.rstrip("/").rpartition("/")[2])
    return Work(
        _without_site(page.title, site) or file_name or site,
        WorkKind.WEBPAGE,
        tuple(author for names in page.authors for author in _authors(names, site)),
        year=year,
        month=month,
        day=day,
        venue=site,
        url=quote(_without_tracking(url), safe="%/:?#[]@!$&'()*+,;=~", errors="replace"),
        source=WEB,
    )


def _authors(names: str, site: str) -> list[Author]:
    """One tag often names several people, or the site itself."""
    names = re.sub(rf"^[Bb]y:? |{_DEGREES}", "", names)
    if names.casefold() == site.casefold() or re.search(_STAFF, names) or Author.parse(names).name:
        return [Author(name=names)]
    parts = re.split(r",? (?:and|&) |; ?", names)
    listed = (each for part in parts for each in _apart(part))
    return [Author.parse(each) for each in listed]


def _apart(names: str) -> list[str]:
    """`Ada Meer, Bo Lund` are two, and `van der Meer, Ada` is one."""
    parts = [part.strip() for part in names.split(",")]
    are_whole = all(" " in part and not part.endswith(".") for part in parts)
    return parts if are_whole else [names]


def _without_site(title: str, site: str) -> str:
    return re.sub(rf"(?i) [-|–—·] {re.escape(site)}$", "", title)


def _without_tracking(url: str) -> str:
    address, _, query = url.partition("?")
    kept = "&".join(part for part in query.split("&") if not re.match(_TRACKING, part))
    return f"{address}?{kept}" if kept else address


def declared_pdf(url: str, page: Document) -> str | None:
    stated = page.meta.get("citation_pdf_url") or page.meta.get("bepress_citation_pdf_url")
    found = resolve(url, stated) if stated else None
    return found if found != url else None


def _doi(url: str, meta: Mapping[str, str]) -> str:
    """Dublin Core's identifier is often repeated, with an ISSN or a URL before the DOI."""
    stated = (line for name in _DOI for line in meta.get(name, "").splitlines())
    if doi := next(filter(None, map(normalise_doi, stated)), ""):
        return doi
    is_arxiv = "citation_arxiv_id" in meta and host_of(url).endswith("arxiv.org")
    paper = split_arxiv(meta["citation_arxiv_id"]) if is_arxiv else None
    return ARXIV_DOI + paper[0] if paper else ""
