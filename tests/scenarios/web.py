from support import Response
from support.files import image
from support.office import zipped
from support.scenario import Scenario

URL = "https://example.org/guide"
PAGE = {URL: Response("<title>Guide</title><h1>Guide</h1><h2>Tides</h2><p>They turn twice.</p>")}
ZIP = "https://example.org/kit.zip"
KIT = {
    ZIP: Response(
        zipped({"a/tides.md": "# Tides\n\nThey turn twice."}), content_type="application/zip"
    )
}
PNG = "https://example.org/chart.png"
CHART = {PNG: Response(image(), content_type="image/png")}
SITE = PAGE | {
    "https://example.org/llms.txt": Response("- [Knots to know](/knots): all", content_type=None),
    "https://example.org/knots": Response("<h1>Knots to know</h1><p>Tie a bowline.</p>"),
}

SCENARIOS = [
    Scenario("archive", "web_fetch_incisive", {"url": ZIP}, KIT, "a/tides.md"),
    Scenario("member", "web_fetch_incisive", {"url": ZIP, "section": "tides.md"}, KIT, "twice"),
    Scenario("read", "web_fetch_incisive", {"url": URL}, PAGE, "They turn twice"),
    Scenario("outline", "web_fetch_sections", {"url": URL}, PAGE, "Tides"),
    Scenario("search", "web_fetch_incisive", {"url": URL, "search": "turn"}, PAGE, "twice"),
    Scenario(
        "site",
        "web_fetch_incisive",
        {"url": URL, "search": "knots", "scope": "site"},
        SITE,
        "bowline",
    ),
    Scenario("find", "web_fetch_incisive", {"url": URL, "find": "TURN"}, PAGE, "twice"),
    Scenario("quote", "web_fetch_incisive", {"url": URL, "quote": "They turn"}, PAGE, "twice"),
    Scenario("list", "web_fetch_incisive", {"url": [URL, ZIP]}, PAGE | KIT, "twice"),
    Scenario("picture", "web_fetch_incisive", {"url": PNG, "picture": True}, CHART, "40 x 20"),
    Scenario("links", "web_fetch_sections", {"url": URL, "show": "links"}, PAGE, "total_links"),
    Scenario("contents", "web_fetch_sections", {"url": URL, "scope": "site"}, SITE, "Knots"),
]
