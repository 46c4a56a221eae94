from support import Response
from support.deps_dev import API, TIDE, advisory, graph, package, project, release
from support.scenario import Scenario

GHSA = "GHSA-aaaa-bbbb-cccc"
ADVISORY = f"{API}/advisories/{GHSA}"
VERSION = f"{TIDE}/versions/1.0.0"
GRAPH = f"{VERSION}:dependencies"
PROJECT = f"{API}/projects/github.com/sea/tide"
FLAWED = release("1.0.0", isDefault=True, isDeprecated=True, deprecatedReason="use ebb instead")
ROUTES = {
    TIDE: Response(package(FLAWED)),
    VERSION: Response(FLAWED | {"advisoryKeys": [{"id": GHSA}]}),
    GRAPH: Response(graph((0, 1, "^2"), (1, 2, "*"))),
    ADVISORY: Response(advisory(GHSA)),
    PROJECT: Response(project()),
}
ABSENT = Response("not found", 404)


def scenario(action, query, shows, empty, **options):
    arguments = {"action": action, "query": query}
    return Scenario(action, "packages", arguments, ROUTES, shows, empty=empty, **options)


SCENARIOS = [
    scenario("package", "npm/tide", "use ebb", {TIDE: Response(package())}),
    scenario("version", "npm/tide@1.0.0", "Flood", {VERSION: ABSENT}),
    scenario(
        "dependencies", "npm/tide@1.0.0", "orbit", {GRAPH: Response({"nodes": [release("1.0.0")]})}
    ),
    scenario(
        "project",
        "github.com/sea/tide",
        "not fuzzed",
        {PROJECT: Response(project(scorecard=None))},
        may_lack=("scorecard",),
    ),
    scenario("advisory", GHSA, "CVE-2025-1", {ADVISORY: ABSENT}),
    Scenario("url", "web_fetch_incisive", {"url": "https://deps.dev/npm/tide"}, ROUTES, "MIT"),
]
