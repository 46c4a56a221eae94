from functools import partial

import pytest
from support.deps_dev import API, TIDE, advisory, graph, package, project, release

V1 = f"{TIDE}/versions/1.0.0"


@pytest.fixture
def ask(parkour):
    return lambda action, query: parkour.call("packages", action=action, query=query)


@pytest.mark.parametrize(
    ("query", "path"),
    [
        ("npm/@sea/tide", "npm/packages/%40sea%2Ftide"),
        ("npm/@sea/tide@1.0.0+b", "npm/packages/%40sea%2Ftide/versions/1.0.0%2Bb"),
        ("npm/tide@latest", "npm/packages/tide"),
        ("maven/org.sea:tide", "maven/packages/org.sea%3Atide"),
        ("maven/org.sea:tide:1.0", "maven/packages/org.sea%3Atide/versions/1.0"),
        ("golang/sea.org/tide/v2@2.0.1", "go/packages/sea.org%2Ftide%2Fv2/versions/v2.0.1"),
        ("PyPI/tide==1.0", "pypi/packages/tide/versions/1.0"),
        ("crates/tide", "cargo/packages/tide"),
        ("gems/a?b#c@1", "rubygems/packages/a%3Fb%23c/versions/1"),
        ("nuget/Sea.Tide", "nuget/packages/Sea.Tide"),
    ],
)
async def test_names_are_sent_as_one_segment(ask, origin, query, path):
    answer = await ask("version", query)
    assert origin.urls == [f"{API}/systems/{path}"]
    assert "has no such" in answer.said("error")


@pytest.mark.parametrize(
    ("action", "query", "cause"),
    [
        ("package", "tide", "known ecosystem"),
        ("package", "cpan/tide", "known ecosystem"),
        ("package", "npm/", "names no package"),
        ("version", "npm/..@..", "names no package"),
        ("package", "maven/tide", "group:artifact"),
        ("project", "github.com.evil.example/a/b", "not a repository"),
        ("advisory", "what is this", "not an advisory id"),
    ],
)
async def test_bad_queries_are_refused_without_a_request(ask, origin, action, query, cause):
    assert cause in (await ask(action, query)).said("error")
    assert not origin.requests


@pytest.mark.parametrize(
    ("url", "asks"),
    [
        ("https://deps.dev/npm/tide", TIDE),
        ("https://deps.dev/npm/tide/1.0.0/", V1),
        ("https://deps.dev/npm/tide/1.0.0/versions", TIDE),
        ("https://deps.dev/npm/tide/1.0.0/dependencies", f"{V1}:dependencies"),
        ("https://deps.dev/npm/@sea/tide", f"{API}/systems/npm/packages/%40sea%2Ftide"),
        ("https://deps.dev/project/github/sea%2Ftide", f"{API}/projects/github.com%2Fsea%2Ftide"),
        ("https://deps.dev/advisory/osv/GO-2024-1", f"{API}/advisories/GO-2024-1"),
        ("https://deps.dev/", None),
        ("https://deps.dev/npm/tide/1.0.0/dependents", None),
        ("https://docs.deps.dev/npm/tide", None),
        ("https://deps.dev.example.org/npm/tide", None),
        ("https://notdeps.dev/npm/tide", None),
    ],
)
async def test_routing(parkour, origin, url, asks):
    await parkour.read(url)
    assert origin.urls[0] == (asks or url)


async def test_a_package_lists_the_highest_versions_and_leads_to_all(ask, parkour, origin):
    versions = sorted(f"1.{minor}.0" for minor in range(30))
    origin.serve(TIDE, package(*(release(v, isDefault=v == "1.9.0") for v in versions)))
    origin.serve(f"{TIDE}/versions/1.9.0", release("1.9.0"))
    answer = await ask("package", "npm/tide")
    assert (answer.front["default_version"], answer.front["versions"]) == ("1.9.0", 30)
    assert answer.front["advisories"] == 0 and "| 1.2.0" not in answer.body
    listed = (await parkour.follow(answer)).body.splitlines()[4:]
    assert [line.split()[1] for line in listed] == [f"1.{n}.0" for n in range(29, -1, -1)]


async def test_advisories_that_could_not_be_looked_up_are_not_counted_as_none(ask, origin):
    origin.serve(TIDE, package(release("1.0.0"), release("0.9.0", publishedAt="2026-01-01")))
    answer = await ask("package", "npm/tide")
    assert "advisories" not in answer.front and "not checked" in answer.said("warning")
    assert answer.front["default_version"] == "0.9.0" and "newest" in answer.said("note")


async def test_what_is_wrong_comes_first_and_worst_first(ask, parkour, origin):
    keys = [{"id": f"GO-2025-{number}"} for number in range(22)]
    flawed = release("1.0.0", isDeprecated=True, deprecatedReason="use ebb", advisoryKeys=keys)
    origin.serve(V1, flawed | {"projectStatus": {"status": "archived"}})
    for number, key in enumerate(keys):
        origin.serve(f"{API}/advisories/{key['id']}", advisory(key["id"], number * 5 % 100 / 10))
    answer = await ask("version", "npm/tide@1.0.0")
    order = ["use ebb", "archived", "9.5 critical", "4.0 medium", "unscored", "GO-2025-21", "MIT"]
    assert sorted(order, key=answer.body.index) == order
    assert answer.front["advisories"] == 22 and len(answer.values("warning")) == 2
    assert len(origin.requests) == 21
    assert "Id: GO-2025-20" in (await parkour.follow(answer)).body


async def test_a_version_leads_to_its_dependencies_and_its_scorecard(ask, parkour, origin):
    claim = {"relationType": "SOURCE_REPO", "relationProvenance": "UNVERIFIED_METADATA"}
    related = [claim | {"projectKey": {"id": name}} for name in ("", "github.com/sea/tide")]
    origin.serve(TIDE, package(release("1.0.0", isDefault=True)))
    origin.serve(V1, release("1.0.0", relatedProjects=related))
    origin.serve(f"{V1}:dependencies", graph((0, 1, "^2"), (1, 2, "*"), (2, 1, "*"), (9, 2, "")))
    origin.serve(f"{API}/projects/github.com/sea/tide", project())
    answer = await ask("version", "npm/tide")
    assert "github.com/sea/tide (the package's own claim" in answer.body
    follow = partial(parkour.follow, answer, "see_also")
    needs, card = await follow(0), await follow(1)
    assert (needs.front["direct_deps"], needs.front["transitive_deps"]) == (1, 1)
    assert "| moon | 2.1.0 | ^2 |" in needs.body and "| orbit | 3.0.0 | moon |" in needs.body
    assert card.front["openssf_scorecard"] == "6.5/10 (@ 2026-02-09)"
    order = ["Fuzzing | 0/10", "Maintained | 10/10", "Packaging | not scored"]
    assert sorted(order, key=card.body.index) == order


async def test_an_error_in_a_graph_is_shown(ask, origin):
    origin.serve(f"{V1}:dependencies", graph((0, 1, "^2"), error="could not find sun"))
    answer = await ask("dependencies", "npm/tide@1.0.0")
    assert "incomplete" in answer.said("warning") and "could not find sun" in answer.body


MOON = [{"name": "moon", "requirement": "^2"}]
SUN = [{"name": "sun", "requirement": "1"}]
PYPI = {"projectName": "moon", "versionSpecifier": ">=2", "extras": "x", "environmentMarker": "os"}
MAVEN = {"name": "moon", "version": "2", "scope": "test", "optional": "false"}


@pytest.mark.parametrize(
    ("system", "declared", "shows"),
    [
        ("npm", {"dependencies": {"peerDependencies": MOON, "devDependencies": SUN}}, "## Peer"),
        ("go", {"directDependencies": MOON, "indirectDependencies": SUN}, "## Indirect"),
        ("cargo", {"dependencies": [MOON[0] | {"optional": True}]}, "| moon | ^2 | optional |"),
        ("maven", {"dependencies": [MAVEN]}, "| moon | 2 | test |"),
        ("pypi", {"dependencies": [PYPI]}, "| moon[x] | >=2 | os |"),
        ("nuget", {"dependencyGroups": [{"targetFramework": "n8", "dependencies": MOON}]}, "## n8"),
        ("rubygems", {"runtimeDependencies": MOON, "devDependencies": SUN}, "| sun | 1 |"),
    ],
)
async def test_without_a_graph_the_requirements_are_given(ask, origin, system, declared, shows):
    url = f"{API}/systems/{system}/packages/a:b/versions/v1:requirements"
    origin.serve(url, {"npm": None, system: declared})
    answer = await ask("dependencies", f"{system}/a:b@v1")
    assert shows in answer.body and "declared" in answer.said("info")
    assert answer.front["direct_deps"] == 1 and "transitive_deps" not in answer.front
    assert len(origin.requests) == (1 if system in ("go", "nuget", "rubygems") else 2)


@pytest.mark.parametrize(
    "query", ["https://github.com/sea/tide/issues/3", "git@github.com:sea/tide.git"]
)
async def test_a_project_without_a_score_is_not_shown_as_zero(ask, origin, query):
    card = {"date": "2026-02-09", "overallScore": -1}
    origin.serve(f"{API}/projects/github.com/sea/tide", project(scorecard=card))
    assert (await ask("project", query)).front["openssf_scorecard"].startswith("not scored")


async def test_an_advisory_id_is_spelled_as_osv_spells_it(ask, origin):
    origin.serve(f"{API}/advisories/GHSA-aaaa-bbbb-cccc", advisory("GHSA-aaaa-bbbb-cccc", 0))
    assert "CVSS 3: unscored" in (await ask("advisory", "ghsa-AAAA-bbbb-cccc")).body


async def test_a_scorecard_leads_to_the_findings_that_it_leaves_out(ask, parkour, origin):
    reply = project()
    reply["scorecard"]["checks"][2]["details"] = ["Warn: no fuzzer found"]
    origin.serve(f"{API}/projects/github.com/sea/tide", reply)
    answer = await ask("project", "github.com/sea/tide")
    assert "no fuzzer" not in answer.body
    findings = await parkour.follow(answer, "see_also")
    assert "no fuzzer" in findings.body and "Tide tables" not in findings.body


@pytest.mark.parametrize(
    ("status", "cause"),
    [(200, "has this version, but not"), (404, "no such version"), (500, "may not know")],
)
async def test_missing_requirements_are_told_from_a_missing_version(ask, origin, status, cause):
    origin.serve(V1, release("1.0.0"), status)
    assert cause in (await ask("dependencies", "npm/tide@1.0.0")).said("error")
