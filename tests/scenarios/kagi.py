from support import Response
from support.scenario import Scenario

URL = "https://kagi.com/api/v1/search"
HIT = {"url": "https://sea.example/tides", "title": "On tides", "snippet": "They turn twice."}

SCENARIOS = [
    Scenario(
        "search",
        "kagi_search",
        {"query": "tides"},
        {URL: Response({"meta": {"trace": "abc"}, "data": {"search": [HIT]}})},
        "They turn twice",
        env={"KAGI_API_KEY": "SECRET"},
        empty={URL: Response({"meta": {}, "data": None})},
    )
]
