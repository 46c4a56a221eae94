import pytest
from support import github as gh
from support.github import API, RAW, TOKEN, WEB
from support.scholar import DOI, registered, update

README = (
    "# Tides\n\nSee [the guide](docs/guide.md).\n\n## Install\n\nRun make.\n\n## Use\n\nLook out."
)
FOLDER = ".github/ISSUE_TEMPLATE"
DEPS = "https://api.deps.dev/v3/projects/github.com%2Fharbour%2Ftides"


@pytest.fixture(autouse=True)
def repository(origin):
    gh.serve(origin, {API: gh.repository(), f"{RAW}/main/README.md": gh.text(README)})


def serve_templates(origin, files, repo="harbour/tides", ref="main"):
    listed = [gh.entry(f"{FOLDER}/{name}") for name in files]
    origin.serve(f"https://api.github.com/repos/{repo}/contents/{FOLDER}", listed)
    for name, body in files.items():
        origin.handle(
            f"https://raw.githubusercontent.com/{repo}/{ref}/{FOLDER}/{name}", gh.text(body)
        )


async def templates(parkour):
    return await parkour.call("github", action="issue_templates", query="harbour/tides")


async def test_a_repository_is_its_facts_and_a_readme_with_sections(parkour, origin):
    whole = await parkour.call("github", action="repo", query="harbour/tides")
    assert "About: Tide tables for small ports\nLicence: MIT\nStars: 1,200" in whole.body
    assert f"({WEB}/blob/main/docs/guide.md)" in whole.body
    assert "issue_templates" not in whole.text
    part = await parkour.read("git@github.com:harbour/tides.git#install")
    assert "Run make." in part.body and "Look out" not in part.body
    assert (await parkour.read(f"{WEB}?tab=readme-ov-file#readme")).body == whole.body
    assert gh.api_requests(origin) == [API, f"{API}/contents/{FOLDER}"]


@pytest.mark.parametrize("usual", [gh.text("", status=404), gh.text("docs/Intro.md")])
async def test_a_readme_of_another_name_comes_from_the_api(parkour, origin, usual):
    origin.handle(f"{RAW}/main/README.md", usual)
    origin.serve(f"{API}/readme", gh.entry("docs/Intro.md", body="See [b](b.md)."))
    assert f"({WEB}/blob/main/docs/b.md)" in (await parkour.read(WEB)).body


async def test_a_missing_readme_is_told_from_one_that_failed(parkour, origin):
    del origin.routes[f"{RAW}/main/README.md"]
    assert "no README" in (await parkour.read(WEB)).said("note")
    origin.serve(f"{API}/readme", status=500)
    assert "README was not loaded" in (await parkour.read(WEB, refresh=True)).said("warning")


async def test_a_renamed_repository_is_read_under_its_new_name(parkour, origin):
    home = origin.serve("https://api.github.com/repositories/1", gh.repository())
    origin.serve("https://api.github.com/repos/old/name", status=301, headers={"Location": home})
    answer = await parkour.read("https://github.com/old/name")
    assert "now harbour/tides" in answer.said("note") and "Run make." in answer.body


async def test_the_scorecard_is_given_or_not_checked(parkour, origin):
    origin.serve(DEPS, {"scorecard": {"overallScore": 7.4, "date": "2026-05-04T00:00:00Z"}})
    assert (await parkour.read(WEB)).front["openssf_scorecard"] == "7.4/10 (@ 2026-05-04)"
    origin.serve(DEPS, status=500)
    assert (await parkour.read(WEB, refresh=True)).front["openssf_scorecard"] == "not checked"


async def test_a_private_repository_is_named_to_no_third_party(start, origin):
    origin.serve(API, gh.repository(private=True))
    async with start(GITHUB_TOKEN=TOKEN) as parkour:
        assert "Status: private" in (await parkour.read(WEB)).body
    assert not any("deps.dev" in url for url in origin.urls)


async def test_no_request_is_spent_on_a_hint_when_few_are_left(parkour, origin):
    origin.serve(API, gh.repository(), headers={"x-ratelimit-remaining": 12})
    await parkour.read(WEB)
    assert gh.api_requests(origin) == [API]


async def test_templates_are_announced_and_read(parkour, origin):
    files = {
        "a-idea.md": "---\nname: Idea\nabout: Something new\nlabels: [idea]\n---\n## Why\n",
        "bug.yml": gh.FORM,
        "config.yml": "blank_issues_enabled: false\ncontact_links:\n- {name: Chat, url: 'https://chat.example'}",
    }
    serve_templates(origin, files)
    answer = await parkour.follow(await parkour.read(WEB), index=1)
    assert "## Bug report\n\nAbout: Something is wrong\nLabels: bug, triage" in answer.body
    assert "- Station (input, required)\n  Where it was measured" in answer.body
    assert "  - I searched first (required)" in answer.body
    assert (
        "without a template is not allowed" in answer.body
        and "- Chat: https://chat.example" in answer.body
    )
    assert answer.body.endswith(
        f"Labels: idea\nOpen at: {WEB}/issues/new?template=a-idea.md\n\n```markdown\n## Why\n```"
    )
    assert len(gh.api_requests(origin)) == 2


async def test_the_owners_templates_serve_a_repository_without_its_own(parkour, origin):
    serve_templates(origin, {"bug.yml": gh.FORM}, "harbour/.github", "HEAD")
    answer = await templates(parkour)
    assert "Station" in answer.body and "harbour/.github" in answer.said("info")


async def test_a_single_template_file_is_the_last_resort(parkour, origin):
    origin.handle(f"{RAW}/main/.github/issue_template.md", gh.text("Say which port."))
    assert "Say which port." in (await templates(parkour)).body


async def test_a_repository_with_issues_off_says_so(parkour, origin):
    origin.serve(API, gh.repository(has_issues=False))
    assert "takes no new issues" in (await templates(parkour)).said("note")


async def test_a_broken_or_huge_form_does_not_hide_the_others(parkour, origin):
    serve_templates(origin, {"a.yml": "name: [unclosed", "b.yml": "#" * 300_000, "c.yml": gh.FORM})
    answer = await templates(parkour)
    assert "Not valid YAML" in answer.body and "name: [unclosed" in answer.body
    assert "Station" in answer.body and "larger than" in answer.said("warning")


@pytest.mark.parametrize(
    ("reply", "note"),
    [(gh.text("- a list"), "no usable citation"), (gh.text("", status=500), "not checked")],
)
async def test_a_bad_citation_file_does_not_fail_the_repository(parkour, origin, reply, note):
    origin.handle(f"{RAW}/main/CITATION.cff", reply)
    answer = await parkour.read(WEB)
    assert "Run make." in answer.body and note in answer.said("note")


async def test_an_account_lists_its_repositories(parkour, origin):
    users = "https://api.github.com/users/harbour"
    origin.serve(users, {"login": "harbour", "type": "Organization", "name": "The Harbour"})
    origin.handle(
        f"{users}/repos", gh.paged([gh.repository(archived=True)], f"{users}/repos?page=2")
    )
    origin.serve(f"{users}/repos?page=2", [gh.repository(full_name="harbour/moon")])
    answer = await parkour.read("https://github.com/harbour")
    assert answer.front["type"] == "organization"
    assert "- harbour/tides (1,200 stars, MIT, archived): Tide tables" in answer.body
    assert "harbour/moon" in (await parkour.follow(answer)).body


async def test_a_listed_template_comes_from_the_api_when_the_raw_host_refuses(parkour, origin):
    serve_templates(origin, {"bug.yml": ""})
    origin.serve(f"{RAW}/main/{FOLDER}/bug.yml", status=429)
    origin.serve(f"{API}/contents/{FOLDER}/bug.yml", gh.entry("bug.yml", body=gh.FORM))
    assert "Station" in (await templates(parkour)).body


async def test_the_preferred_citation_goes_on_the_shelf(parkour, origin):
    paper = "{type: article, title: On Tides, doi: 10.1234/ebb}"
    cff = f"title: tides\ndoi: 10.5281/zenodo.1\npreferred-citation: {paper}"
    origin.handle(f"{RAW}/main/CITATION.cff", gh.text(cff))
    assert "Cite as: On Tides (10.1234/ebb)" in (await parkour.read(WEB)).body
    shelf = await parkour.call("research_shelf", action="list")
    assert "10.1234/ebb" in shelf.body and "zenodo" not in shelf.body


async def test_software_without_a_doi_is_shelved_once(parkour, origin):
    origin.handle(f"{RAW}/main/CITATION.cff", gh.text("title: Tide Tables\nversion: 1.10"))
    await parkour.read(WEB)
    await parkour.read(WEB, refresh=True)
    assert (await parkour.call("research_shelf", action="list")).body.count("Tide Tables") == 1


@pytest.mark.parametrize("kind", ["software", "dataset"])
async def test_the_doi_of_software_or_data_is_checked_for_retraction(parkour, origin, kind):
    origin.routes |= registered(updated_by=[update("retraction")])
    origin.handle(f"{RAW}/main/CITATION.cff", gh.text(f"title: Tides\ntype: {kind}\ndoi: {DOI}"))
    assert "RETRACTED" in (await parkour.read(WEB)).said("alert")


async def test_what_a_readme_hides_is_announced_and_can_be_had(parkour, origin):
    readme = gh.text("---\nfor: maintainers\n---\n# Tides\n\nThey turn.\n")
    gh.serve(origin, {API: gh.repository(), f"{RAW}/main/README.md": readme})
    answer = await parkour.read(WEB)
    assert "full_page" in answer.front_text and "maintainers" not in answer.body
    assert "maintainers" in (await parkour.read(WEB, full_page=True)).body
