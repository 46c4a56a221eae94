from support import Response
from support.scenario import Scenario
from support.wikis import API, HERON, fault, hits, parsed, siteinfo

PAGE = {API: Response(parsed())}
MISSING = {API: Response(fault("missingtitle"))}
HITS = {API: Response(hits("Grey heron", totalhits=1, suggestion="grey herons"))}
NO_HITS = {API: Response(hits(totalhits=0))}
OTHER = {
    "https://birds.example/w/api.php?meta=siteinfo": Response(siteinfo()),
    "https://birds.example/w/api.php?action=parse": Response(parsed()),
}
READ = "web_fetch_incisive"


def action(name, routes, shows, empty, **arguments):
    return Scenario(name, "mediawiki", {"action": name, **arguments}, routes, shows, empty=empty)


SCENARIOS = [
    action("page", PAGE, "spear fish", MISSING, title="Heron"),
    action("search", HITS, "Grey heron", NO_HITS, query="wading"),
    action("references", PAGE, "field guide", {API: Response(parsed(""))}, title="H", footnotes=1),
    Scenario("url", READ, {"url": HERON}, PAGE, "spear fish", empty=MISSING),
    Scenario("search-url", READ, {"url": f"{HERON}?search=x"}, HITS, "Grey heron", empty=NO_HITS),
    Scenario(
        "other-wiki",
        READ,
        {"url": "https://birds.example/wiki/Heron"},
        OTHER,
        "spear fish",
        may_lack=("query",),
    ),
]
