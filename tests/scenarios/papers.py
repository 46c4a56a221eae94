from support import Response
from support.scenario import Scenario
from support.scholar import DOI, OPENALEX_WORKS, TITLE, indexed, indexed_list

ROUTES = {
    OPENALEX_WORKS: indexed_list(indexed()),
    f"{OPENALEX_WORKS}/doi:{DOI}": Response(indexed()),
}
NONE = {OPENALEX_WORKS: indexed_list()}
KEY = {"OPENALEX_API_KEY": "SECRET-openalex"}

SCENARIOS = [
    Scenario(action, "papers", {"action": action, "query": query}, ROUTES, TITLE, KEY, NONE)
    for action, query in (("search", "tides"), ("cited_by", DOI), ("references", DOI))
]
