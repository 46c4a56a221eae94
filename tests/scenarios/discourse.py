from support import Response
from support.scenario import Scenario
from support.wikis import FORUM, ROUTE_HEADER, latest, post, results, topic

URL = f"{FORUM}/t/tide-tables/12"
JSON = f"{FORUM}/t/12.json"
PAGE = Response("<p>For crawlers.</p>", headers=ROUTE_HEADER)
TOPIC = {URL: PAGE, JSON: Response(topic([post(1), post(2, "")], tags=["sea and sky"]))}
MISSING = {JSON: Response({"errors": ["Not here."], "error_type": "not_found"}, 404)}
SEARCH = {f"{FORUM}/search.json": Response(results())}
NO_HITS = {f"{FORUM}/search.json": Response({"posts": [], "grouped_search_result": {}})}
LATEST = {f"{FORUM}/latest": PAGE, f"{FORUM}/latest.json": Response(latest())}
NO_TOPICS = {f"{FORUM}/latest.json": Response(latest(0))}
READ = "web_fetch_incisive"


def action(name, routes, shows, empty, **arguments):
    return Scenario(name, "discourse", {"action": name, **arguments}, routes, shows, empty=empty)


SCENARIOS = [
    action("topic", TOPIC, "Words of post 1", MISSING, query=URL),
    action("search", SEARCH, "neap & spring", NO_HITS, query="neap", base_url=FORUM),
    action("latest", LATEST, "Tide topic 2", NO_TOPICS, base_url=FORUM),
    Scenario("topic-url", READ, {"url": URL}, TOPIC, "Words of post 1", empty=MISSING),
    Scenario("list-url", READ, {"url": f"{FORUM}/latest"}, LATEST, "Tide topic", empty=NO_TOPICS),
]
