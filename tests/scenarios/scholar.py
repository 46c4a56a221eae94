from support import Response
from support.scenario import Scenario
from support.scholar import (
    ARXIV_API,
    BOOK,
    BOOKS,
    CROSSREF,
    DOI,
    ISBN,
    PREPRINT,
    TITLE,
    entry,
    feed,
    registered,
)

ARXIV = {ARXIV_API: feed(entry())}
NO_PAPERS = {ARXIV_API: feed()}
HTML = f"https://arxiv.org/html/{PREPRINT}v2"
FULL_TEXT = ARXIV | {HTML: Response("<h1>Tides</h1><h2>Method</h2><p>We waded in.</p>")}
NO_DOI = dict.fromkeys([f"https://doi.org/{DOI}", CROSSREF + DOI], Response("Not found", 404))
PAGE = "https://journal.example/tides"
PUBLISHED = registered() | {PAGE: Response(f'<meta name="citation_doi" content="{DOI}"><p>Ebb on')}
BLOG = {PAGE: Response(f"<h1>{TITLE}</h1><p>They turn twice a day.</p>")}
LIBRARY, NO_BOOK = {BOOKS: Response(BOOK)}, {BOOKS: Response({})}
FETCH, SHELF = "web_fetch_incisive", "research_shelf"


def arxiv(action, query):
    return Scenario(
        action, "arxiv", {"action": action, "query": query}, ARXIV, TITLE, {}, NO_PAPERS
    )


def shelf(action, name, query, routes, empty):
    arguments = {"action": action, "query": query}
    return Scenario(f"{action}-{name}", SHELF, arguments, routes, TITLE, empty=empty)


SCENARIOS = [
    arxiv("search", "ti:tides"),
    arxiv("paper", PREPRINT),
    arxiv("category", "physics.ao-ph"),
    Scenario("html", FETCH, {"url": HTML}, FULL_TEXT, "We waded in"),
    Scenario("part", FETCH, {"url": f"arXiv:{PREPRINT}", "section": "Method"}, FULL_TEXT, "waded"),
    Scenario("doi", FETCH, {"url": DOI}, registered(), TITLE, empty=NO_DOI),
    Scenario("publisher", FETCH, {"url": PAGE}, PUBLISHED, "1 tracked"),
    shelf("add", "doi", DOI, registered(), NO_DOI),
    shelf("add", "arxiv", PREPRINT, ARXIV, NO_PAPERS),
    Scenario(
        "add-isbn", SHELF, {"action": "add", "query": ISBN}, LIBRARY, "The Sea", empty=NO_BOOK
    ),
    shelf("add", "page", PAGE, BLOG, None),
    Scenario("keep", SHELF, {"action": "keep", "query": f"{PAGE} They turn"}, BLOG, "kept: q:"),
    shelf("verify", "doi", DOI, registered(), NO_DOI),
    shelf("verify", "arxiv", PREPRINT, ARXIV, NO_PAPERS),
]
