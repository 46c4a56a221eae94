from support import Response
from support.scenario import Scenario

URL = "https://example.org/guide"
PAGE = {URL: Response("<title>Guide</title><h1>Guide</h1><h2>Tides</h2><p>They turn twice.</p>")}

SCENARIOS = [
    Scenario("read", "web_fetch_incisive", {"url": URL}, PAGE, "They turn twice"),
    Scenario("outline", "web_fetch_sections", {"url": URL}, PAGE, "Tides"),
    Scenario("search", "web_fetch_incisive", {"url": URL, "search": "turn"}, PAGE, "twice"),
]
