"""Replies in the shapes of arXiv, Crossref, doi.org and OpenAlex, about invented papers."""

from xml.sax.saxutils import escape

from support.origin import Response

ARXIV_API = "https://export.arxiv.org/api/query"
CROSSREF = "https://api.crossref.org/works/"
OPENALEX_WORKS = "https://api.openalex.org/works"
DOI = "10.1234/tides.1"
TITLE = "Tides of the North Sea"
PREPRINT = "2401.01234"
BOOKS = "https://openlibrary.org/api/books.json"
ISBN = "9780306406157"
BOOK = {
    f"ISBN:{ISBN}": {
        "title": "The Sea",
        "subtitle": "a history",
        "authors": [{"name": "Rachel Carson"}],
        "publishers": [{"name": "Tide Press"}],
        "publish_places": [{"name": "New York"}],
        "publish_date": "July 1951",
    }
}


def entry(name=PREPRINT + "v2", title=TITLE, more="", authors=("Ada van der Meer",)):
    people = "".join(
        f"<author><name>{escape(author)}</name>"
        "<arxiv:affiliation>Harbour Institute</arxiv:affiliation></author>"
        for author in authors
    )
    return (
        f"<entry><id>http://arxiv.org/abs/{name}</id><title>{escape(title)}</title>"
        "<published>2024-01-03T10:00:00Z</published><updated>2024-02-05T10:00:00Z</updated>"
        "<summary>  They turn\n twice a day.</summary>"
        '<category term="math.DS"/><category term="physics.ao-ph"/>'
        f'<arxiv:primary_category term="physics.ao-ph"/>{people}{more}</entry>'
    )


def feed(*entries, total=None, status=200):
    body = (
        '<?xml version="1.0" encoding="UTF-8"?><feed xmlns="http://www.w3.org/2005/Atom"'
        ' xmlns:arxiv="http://arxiv.org/schemas/atom"'
        ' xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/">'
        f"<opensearch:totalResults>{total or len(entries)}</opensearch:totalResults>"
        f"{''.join(entries)}</feed>"
    )
    return Response(body, status, content_type="application/atom+xml")


def record(doi=DOI, title=TITLE, **fields):
    """Crossref's, with `_` for `-` in the names of `fields`."""
    return {
        "DOI": doi,
        "type": "journal-article",
        "title": [title],
        "author": [{"given": "Ada", "family": "van der Meer"}],
        "issued": {"date-parts": [[2025, 3, 9]]},
        "container-title": ["Coastal Letters"],
        "volume": "12",
        "issue": "3",
        "page": "45-67",
        "resource": {"primary": {"URL": "https://journal.example/tides"}},
    } | {name.replace("_", "-"): value for name, value in fields.items()}


def update(kind, doi="10.1234/notice", date=(2026, 2, 6)):
    return {"DOI": doi, "type": kind, "source": "publisher", "updated": {"date-parts": [date]}}


def registered(doi=DOI, title=TITLE, **fields):
    """The routes of a DOI that Crossref has registered."""
    location = f"https://api.crossref.org/v1/works/{doi}/transform"
    return {
        f"https://doi.org/{doi}": Response(status=302, headers={"Location": location}),
        CROSSREF + doi: Response({"message": record(doi, title, **fields)}),
        location: Response(record(doi, title, **fields), content_type=None),
    }


def indexed(number=1, **fields):
    """OpenAlex's record of a work."""
    return {
        "id": f"https://openalex.org/W100{number}",
        "doi": f"https://doi.org/10.1234/tides.{number}",
        "title": TITLE if number == 1 else f"Tides, part {number}",
        "type": "article",
        "publication_year": 2025,
        "authorships": [{"author": {"id": None, "display_name": "Ada van der Meer"}}],
        "primary_location": {"source": {"display_name": "Coastal Letters"}},
        "is_retracted": False,
    } | fields


def indexed_list(*works, total=None, headers=None):
    body = {"meta": {"count": total or len(works)}, "results": list(works)}
    return Response(body, headers=headers or {})


def indexes(crossref=(), arxiv=(), europe=(), openalex=()):
    """The routes of the four searches by title, each with these hits whatever is asked."""
    return {
        CROSSREF.rstrip("/"): Response({"message": {"items": list(crossref)}}),
        ARXIV_API: feed(*arxiv),
        "https://www.ebi.ac.uk/europepmc/webservices/rest/search": Response(
            {"hitCount": len(europe), "resultList": {"result": list(europe)}}
        ),
        "https://api.openalex.org/works": Response(
            {"meta": {"count": len(openalex)}, "results": list(openalex)}
        ),
    }
