from support import Response
from support.s2 import API, HASH, HIT, PAPER, PERSON, SNIPPET
from support.scenario import Scenario

ENV = {"S2_ACCEPT_TOS": "1", "S2_API_KEY": "SECRET"}
NOTHING = Response({"total": 0, "offset": 0})
ABSENT = Response({"error": "Paper not found"}, 404)
PAPER_URL = f"{API}/paper/{HASH}"
PAPERS = {f"{API}/author/77/papers": Response({"data": [HIT]})}


def scenario(action, query, url, reply, shows, empty=NOTHING):
    arguments, routes = {"action": action, "query": query}, PAPERS | {url: Response(reply)}
    return Scenario(action, "semantic_scholar", arguments, routes, shows, ENV, {url: empty})


def page(name, path, shows):
    routes = PAPERS | {PAPER_URL: Response(PAPER), f"{API}/author/77": Response(PERSON)}
    url = f"https://www.semanticscholar.org/{path}"
    return Scenario(name, "web_fetch_incisive", {"url": url}, routes, shows, ENV)


SCENARIOS = [
    scenario("search", "tides", f"{API}/paper/search", {"total": 1, "data": [HIT]}, "On tides"),
    scenario("paper", HASH, PAPER_URL, PAPER, "turn twice", ABSENT),
    scenario("references", HASH, f"{PAPER_URL}/references", {"data": [{"citedPaper": HIT}]}, "On"),
    scenario("citations", HASH, f"{PAPER_URL}/citations", {"data": [{"citingPaper": HIT}]}, "On"),
    scenario("author_search", "marsh", f"{API}/author/search", {"data": [PERSON]}, "id 77"),
    scenario("author", "77", f"{API}/author/77", PERSON, "On tides", ABSENT),
    scenario("snippets", "moon", f"{API}/snippet/search", {"data": [SNIPPET]}, "moon pulls"),
    page("paper-url", f"paper/On-tides/{HASH}", "turn twice"),
    page("author-url", "author/Ada-Marsh/77", "On tides"),
]
