"""Small replies in the shapes of Semantic Scholar's Graph API."""

API = "https://api.semanticscholar.org/graph/v1"
HASH = "0123456789abcdef" * 2 + "01234567"
PERSON = {"authorId": "77", "name": "Ada Marsh", "affiliations": [], "homepage": None, "hIndex": 0}
HIT = {
    "paperId": HASH,
    "title": "On tides",
    "authors": [{"authorId": None, "name": "Ada Marsh"}],
    "year": 2020,
    "venue": "Sea Letters",
    "citationCount": 12,
    "externalIds": {"DOI": "10.1000/Tides", "CorpusId": 5},
}
PAPER = HIT | {
    "abstract": "They turn twice.",
    "publicationDate": "2020-03-04",
    "journal": {"name": "Sea Letters", "volume": "3", "pages": "\n 14 - 15\n"},
    "openAccessPdf": {"url": "", "status": None},
}
SNIPPET = {
    "score": 0.5,
    "snippet": {"text": "The moon pulls.", "snippetKind": "body", "section": None},
    "paper": {"corpusId": "5", "title": "On tides", "authors": ["Ada Marsh"]},
}
