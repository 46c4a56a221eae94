from support import Response
from support.forums import ALGOLIA, FIREBASE, hn, hn_story, live
from support.scenario import Scenario

SITE = "https://news.ycombinator.com"
NULL = Response("null", content_type="application/json")
ROUTES = {
    f"{ALGOLIA}/items/1": Response(hn_story(hn(2))),
    f"{ALGOLIA}/search*": Response({"hits": [{"objectID": "1", "title": "Tide tables"}]}),
    f"{FIREBASE}/item/1.json": Response(live(1, kids=[2])),
    f"{FIREBASE}/item/2.json": Response(live(2, 1)),
    f"{FIREBASE}/topstories.json": Response([1]),
    f"{FIREBASE}/user/ann.json": Response({"id": "ann", "about": "I watch the sea."}),
}
EMPTY = dict.fromkeys(ROUTES, NULL) | {
    f"{ALGOLIA}/items/1": Response({}, 404),
    f"{ALGOLIA}/search*": Response({"hits": []}),
    f"{FIREBASE}/topstories.json": Response([]),
}

SCENARIOS = [
    Scenario(name, "web_fetch_incisive", {"url": url}, ROUTES, shows, empty=EMPTY)
    for name, url, shows in [
        ("thread", f"{SITE}/item?id=1", "Twice a day"),
        ("live", f"{SITE}/item?id=1&live=0", "Twice a day"),
        ("front-page", f"{SITE}/", "Tide tables"),
        ("user", f"{SITE}/user?id=ann", "I watch the sea"),
        ("search", "https://hn.algolia.com/?q=sea", "Tide tables"),
    ]
]
