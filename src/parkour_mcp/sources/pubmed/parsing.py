"""PubMed's XML and an article's JATS as Records. Runs in a worker."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape
from xml.etree.ElementTree import Element

from parkour_mcp.convert.xmltree import parse_xml
from parkour_mcp.envelope import say
from parkour_mcp.errors import BadReply
from parkour_mcp.scholar.copies import TextVersion
from parkour_mcp.scholar.dates import loose_date
from parkour_mcp.scholar.identifiers import pmc_url
from parkour_mcp.scholar.text import plain
from parkour_mcp.scholar.versions import is_preprint
from parkour_mcp.scholar.work import Author, Work, WorkKind
from parkour_mcp.sources.pubmed.record import (
    PubMedRecord,
    bare_title,
    notices,
    pubmed_url,
    whole_pages,
)

_SCRIPTS = ("sup", "sub")
_DEPOSITS = ("NIHMS", "EMS")


def read_citations(body: bytes) -> list[PubMedRecord]:
    """An unknown PMID is simply absent."""
    root = parse_xml(body)
    if root.tag != "PubmedArticleSet":
        raise _unexpected(root)
    cited = ((each, each.find("MedlineCitation")) for each in root.iterfind("PubmedArticle"))
    books = ((each, each.find("BookDocument")) for each in root.iterfind("PubmedBookArticle"))
    entries = [*cited, *books]
    records = [_citation(entry, main) for entry, main in entries if main is not None]
    if entries and not records:  # or a changed format would pass for "no such PMID"
        raise _unexpected(root)
    return records


def read_article(body: bytes, pmcid: str) -> PubMedRecord | None:
    """None if the service has no such article. The body is absent where it is not open."""
    from parkour_mcp.convert import jats  # loads the HTML converter

    root = parse_xml(body)
    article = root if root.tag == "article" else root.find("article")
    if article is None and root.tag == "pmc-articleset":
        return None
    meta = None if article is None else article.find("front/article-meta")
    if article is None or meta is None:
        raise _unexpected(root)
    url = pmc_url(pmcid)
    dates = [_date(each, ("year", "month", "day")) for each in meta.iterfind("pub-date")]
    year, month, day = max(dates, key=lambda date: sum(map(bool, date)), default=(None,) * 3)
    work = Work(
        _text(meta, "title-group/article-title"),
        authors=tuple(map(_contributor, meta.iterfind("*/contrib[@contrib-type='author']"))),
        year=year,
        month=month,
        day=day,
        venue=_text(article, "front/journal-meta//journal-title"),
        volume=_text(meta, "volume"),
        issue=_text(meta, "issue"),
        pages="-".join(_texts(meta, "fpage", "lpage")) or _text(meta, "elocation-id"),
        abstract=jats.abstract(article, url),
        url=url,
        doi=_text(meta, "article-id[@pub-id-type='doi']"),
        pmid=_text(meta, "article-id[@pub-id-type='pmid']"),
        pmcid=pmcid,
        source="pubmed",
    )
    licence = meta.find("permissions/license")
    terms = "" if licence is None else licence.get("href") or _text(licence, "license_ref")
    text = jats.full_text(article, url) if article.find("body/*") is not None else None
    return PubMedRecord(work, (("Licence", terms),), text, _version(meta, work))


def _version(meta: Element, work: Work) -> TextVersion:
    """PMC holds preprints, and the manuscripts that funders have authors deposit."""
    if is_preprint(work):
        return TextVersion.SUBMITTED
    is_marked = _text(meta, "*/custom-meta[meta-name='pmc-prop-manuscript']/meta-value") == "yes"
    is_deposited = any(each.startswith(_DEPOSITS) for each in _texts(meta, "article-id"))
    return TextVersion.ACCEPTED if is_marked or is_deposited else TextVersion.PUBLISHED


def _citation(entry: Element, main: Element) -> PubMedRecord:
    """Paths are exact, because a search of the whole entry also finds the ids of cited papers."""
    article = main.find("Article")
    article = main if article is None else article
    pmid, title = _text(main, "PMID"), _text(article, "ArticleTitle")
    types = _texts(article, "PublicationTypeList/PublicationType", "PublicationType")
    kind = WorkKind.PREPRINT if "Preprint" in types else WorkKind.ARTICLE
    if main.tag == "BookDocument":
        kind = WorkKind.CHAPTER if title else WorkKind.BOOK
    year, month, day = _published(article)
    lists = [*article.iterfind("AuthorList"), *article.iterfind("Book/AuthorList")]
    links = main.iterfind("CommentsCorrectionsList/CommentsCorrections")
    ids = "*/ArticleIdList/ArticleId[@IdType='{}']"
    work = Work(
        bare_title(title or _text(article, "VernacularTitle", "Book/BookTitle")),
        kind,
        _people(each for each in lists if each.get("Type") != "editors"),
        _people(each for each in lists if each.get("Type") == "editors"),
        year,
        month,
        day,
        venue=_text(article, "Journal/Title", "Book/BookTitle")
        if kind is not WorkKind.BOOK
        else "",
        volume=_text(article, "Journal/JournalIssue/Volume"),
        issue=_text(article, "Journal/JournalIssue/Issue"),
        pages=whole_pages(_text(article, "Pagination/MedlinePgn")),
        publisher=_text(article, "Book/Publisher/PublisherName"),
        abstract="\n\n".join(map(_paragraph, article.iterfind("Abstract/AbstractText"))),
        url=pubmed_url(pmid),
        doi=_text(entry, ids.format("doi")) or _text(article, "ELocationID[@EIdType='doi']"),
        pmid=pmid,
        pmcid=_text(entry, ids.format("pmc")),
        notices=notices(((e.get("RefType", ""), _text(e, "RefSource")) for e in links), types),
        source="pubmed",
    )
    fields = (
        ("Type", "; ".join(each for each in types if not each.startswith("Research Support"))),
        ("MeSH", "; ".join(_texts(main, "MeshHeadingList/MeshHeading/DescriptorName"))),
    )
    return PubMedRecord(work, fields)


def _published(article: Element) -> tuple[int | None, int | None, int | None]:
    paths = ("Journal/JournalIssue/PubDate", "ContributionDate", "Book/PubDate")
    dates = (each for path in paths for each in article.iterfind(path))
    return _date(next(dates, article), ("Year", "Month", "Day", "MedlineDate"))


def _date(date: Element, parts: tuple[str, ...]) -> tuple[int | None, int | None, int | None]:
    return loose_date(" ".join(_texts(date, *parts)))


def _people(lists: Iterable[Element]) -> tuple[Author, ...]:
    return tuple(
        Author(
            _text(each, "LastName"),
            _text(each, "ForeName", "Initials"),
            suffix=_text(each, "Suffix"),
            name=_text(each, "CollectiveName"),
            orcid=_text(each, "Identifier[@Source='ORCID']"),
            affiliations=tuple(_texts(each, "AffiliationInfo/Affiliation")),
        )
        for people in lists
        for each in people.iterfind("Author")
        if each.get("ValidYN") != "N"  # a misspelling that an erratum has put right
    )


def _contributor(contributor: Element) -> Author:
    if (group := contributor.find("collab")) is not None:  # its members may be listed inside it
        return Author(name=(group.text or "").strip() or _plain(group))
    return Author(
        _text(contributor, ".//surname"),
        _text(contributor, ".//given-names"),
        suffix=_text(contributor, ".//suffix"),
        orcid=_text(contributor, "contrib-id[@contrib-id-type='orcid']"),
    )


def _paragraph(part: Element) -> str:
    label = part.get("Label", "UNLABELLED")
    return _plain(part) if label == "UNLABELLED" else f"**{label}:** {_plain(part)}"


def _text(parent: Element, *paths: str) -> str:
    """At the first of these paths that has any."""
    found = (_plain(each) for path in paths for each in parent.iterfind(path))
    return next(filter(None, found), "")


def _texts(parent: Element, *paths: str) -> list[str]:
    return [text for path in paths for each in parent.iterfind(path) if (text := _plain(each))]


def _plain(element: Element) -> str:
    return plain(_markup(element))


def _markup(element: Element) -> str:
    """Only raised and lowered text keeps its tags, MathML's too: 10⁵ must not become 105."""
    parts = [_markup(child) + escape(child.tail or "") for child in element]
    if element.tag[1:] in _SCRIPTS and len(parts) == 2:
        return f"{parts[0].strip()}<{element.tag[1:]}>{parts[1]}</{element.tag[1:]}>"
    if element.tag == "mfrac" and len(parts) == 2:
        return f"({parts[0].strip()})/({parts[1].strip()})"
    inner = escape(element.text or "") + "".join(parts)
    is_script = element.tag in _SCRIPTS and inner not in ("®", "™")
    return f"<{element.tag}>{inner}</{element.tag}>" if is_script else inner


def _unexpected(root: Element) -> BadReply:
    """NCBI and Europe PMC both send errors with status 200."""
    said = _text(root, ".//ERROR", ".//errMsg")[:400]
    return BadReply(say("the answer is not a PubMed record"), say("try again later"), detail=said)
