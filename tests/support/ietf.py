"""Small replies in the shapes of the RFC Editor, the Datatracker and BibXML."""

EDITOR = "https://www.rfc-editor.org"
TRACKER = "https://datatracker.ietf.org"
DOCUMENTS = f"{TRACKER}/api/v1/doc/document/"
RELATIONS = f"{TRACKER}/api/v1/doc/relateddocument/"
DRAFT_URL = f"{TRACKER}/doc/draft-sea-tides/doc.json"
GROUP_URL = "https://bib.ietf.org/public/rfc/bibxml9/reference.BCP.0014.xml"

RFC = {
    "doc_id": "RFC20",
    "title": "Tides over IP",
    "authors": ["A. Marsh, Ed.", "Internet Architecture Board"],
    "pub_date": "1 April 1990",
    "status": "EXPERIMENTAL",
    "abstract": "They turn\r\ntwice.",
    "format": ["TEXT", "HTML"],
    "see_also": [],
    "obsoleted_by": [],
    "draft": None,
    "doi": "10.17487/RFC20",
    "errata_url": None,
}
TEXT = "<title>Tides over IP</title><h1>Tides over IP</h1><h2 id=section-1>1. Ebb</h2><p>It falls."
DRAFT = {
    "name": "draft-sea-tides",
    "rev": "03",
    "title": "Tides over IP",
    "abstract": "They turn twice.",
    "state": "Active",
    "group": None,
    "authors": [{"name": "Ada Marsh", "email": "ada@sea.example", "affiliation": None}],
    "rev_history": [{"name": "draft-sea-tides", "rev": "03", "published": "2025-03-04T05:06:07"}],
}
GROUP = """<?xml version="1.0"?><referencegroup anchor="BCP14"><reference anchor="RFC0020">
<front><title>Tides over IP</title><author initials="A." surname="Marsh"/>
<author><organization>Sea Council</organization></author><date month="April" year="1990"/></front>
<seriesInfo name="BCP" value="14"/><seriesInfo name="RFC" value="20"/>
</reference></referencegroup>"""


def listed(*titles, total=None):
    level = "/api/v1/name/stdlevelname/ps/"
    objects = [
        {"name": f"rfc{number}", "title": title, "std_level": level, "pages": 9}
        for number, title in enumerate(titles, 1)
    ]
    return {"meta": {"total_count": total or len(objects)}, "objects": objects}
