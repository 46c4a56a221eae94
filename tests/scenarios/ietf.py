from support import Response
from support.ietf import DOCUMENTS, DRAFT, DRAFT_URL, EDITOR, GROUP, GROUP_URL, RFC, TEXT, listed
from support.scenario import Scenario

RECORD = f"{EDITOR}/rfc/rfc20.json"
ROUTES = {
    RECORD: Response(RFC),
    f"{EDITOR}/rfc/rfc20.html": Response(TEXT),
    DOCUMENTS: Response(listed("Tides over IP")),
    DRAFT_URL: Response(DRAFT),
    GROUP_URL: Response(GROUP, content_type="application/xml"),
}


def scenario(action, query, empty):
    arguments = {"action": action, "query": query}
    return Scenario(action, "ietf", arguments, ROUTES, "Tides over IP", empty=empty)


SCENARIOS = [
    scenario("rfc", "20", {RECORD: Response({"title": "Not Issued", "status": "NOT ISSUED"})}),
    scenario("search", "tides", {DOCUMENTS: Response(listed())}),
    scenario("draft", "draft-sea-tides", {DRAFT_URL: Response("<h1>Not found</h1>", 404)}),
    scenario("subseries", "BCP14", {GROUP_URL: Response("<referencegroup/>")}),
    Scenario("text", "web_fetch_sections", {"url": f"{EDITOR}/rfc/rfc20"}, ROUTES, "Ebb"),
]
