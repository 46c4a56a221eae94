import pytest
from support import Response
from support import github as gh
from support.github import API, RAW, SEARCH, TOKEN, WEB


@pytest.mark.parametrize(
    ("action", "query", "ref", "request_url"),
    [
        ("repo", " harbour/tides/ ", None, API),
        ("repo", f"{WEB}.git", None, API),
        ("issue", "harbour/tides #7", None, f"{API}/issues/7"),
        ("issue", "github.com/harbour/tides/issues/7", None, f"{API}/issues/7"),
        ("pull_request", "harbour/tides/pull/8", None, f"{API}/pulls/8"),
        ("file", "harbour/tides@v1/src/a.py", None, f"{RAW}/v1/src/a.py"),
        ("tree", WEB, "v1", f"{API}/contents?ref=v1"),
        ("commit", "harbour/tides", "abc", f"{API}/commits/abc"),
        ("commit", "harbour/tides", None, f"{API}/commits?per_page=10&page=1"),
        ("compare", "harbour/tides", "a...b", f"{API}/compare/a...b"),
        ("releases", "harbour/tides", "latest", f"{API}/releases/latest"),
        ("releases", "harbour/tides@releases-2", None, f"{API}/releases/tags/releases-2"),
        ("releases", WEB, None, f"{API}/releases?per_page=10&page=1"),
    ],
)
async def test_a_query_is_understood_in_its_usual_spellings(
    parkour, origin, action, query, ref, request_url
):
    await parkour.call("github", action=action, query=query, ref=ref)
    assert origin.urls[0] == request_url


@pytest.mark.parametrize(
    ("action", "query", "form"),
    [
        ("repo", "tides", "owner/repo"),
        ("repo", "harbour/..", "owner/repo"),
        ("issue", "harbour/tides", "owner/repo#123"),
        ("compare", "harbour/tides", "base...head"),
        ("file", "https://example.org/a.py", "owner/repo/path"),
        ("file", "harbour/tides/../../user", "owner/repo/path"),
        ("search_repos", " ", "qualifiers"),
    ],
)
async def test_a_query_that_cannot_be_read_is_shown_its_form(parkour, origin, action, query, form):
    answer = await parkour.call("github", action=action, query=query)
    assert answer.is_error and form in answer.said("hint") and not origin.requests


async def test_a_search_leads_to_its_first_hit_and_its_next_page(parkour, origin):
    merged = gh.issue(8, state="closed", pull_request={"merged_at": "2026-03-05T00:00:00Z"})
    gh.serve(origin, gh.pull_routes() | {f"{SEARCH}/issues": gh.hits(merged, gh.issue(), total=9)})
    answer = await parkour.call("github", action="search_issues", query='"a&b" c#', limit=2)
    assert origin.requests[0].query == {"q": '"a&b" c#', "per_page": "2", "page": "1"}
    assert "- harbour/tides#8 Gauge drifts in the cold (pull request merged, mara" in answer.body
    assert answer.front["total_results"] == 9
    assert "Why this number" in (await parkour.follow(answer)).body
    assert (await parkour.follow(answer, index=1)).front["showing"] == "3-4"


async def test_limits_are_clamped_and_the_last_reachable_page_is_the_last(parkour, origin):
    many = gh.hits(*[gh.repository()] * 100, total=5000, incomplete_results=True)
    origin.serve(f"{SEARCH}/repositories?per_page=100", many)
    last = await parkour.call("github", action="search_repos", query="x", limit=900, page=10)
    assert "more results" not in last.text and "timed out" in last.said("warning")
    beyond = await parkour.call("github", action="search_repos", query="x", limit=100, page=11)
    assert "first 1000" in beyond.said("error")


async def test_a_refused_search_shows_the_reason_and_not_only_validation_failed(parkour, origin):
    errors = [{"message": "The listed users cannot be searched", "code": "invalid"}]
    origin.serve(f"{SEARCH}/issues", {"message": "Validation Failed", "errors": errors}, 422)
    answer = await parkour.call("github", action="search_issues", query="user:nobody")
    assert answer.is_error and answer.body == "The listed users cannot be searched"


async def test_a_token_that_must_name_a_kind_searches_issues(parkour, origin):
    def strict(request):
        if "is:issue" in request.query["q"]:
            return Response(gh.hits(gh.issue()))
        return gh.failure(422, "Query must include 'is:issue' or 'is:pull-request'")

    origin.handle(f"{SEARCH}/issues", strict)
    answer = await parkour.call("github", action="search_issues", query="cold")
    assert "drifts" in answer.body and "is:pr" in answer.said("info")


async def test_code_search_asks_for_a_token_without_a_request(parkour, origin):
    answer = await parkour.call("github", action="search_code", query="ebb repo:harbour/tides")
    assert "GITHUB_TOKEN" in answer.said("hint") and not origin.requests
    assert answer.calls("see_also")[0][1] == {"url": f"{WEB}/find/HEAD"}


async def test_code_search_shows_fragments_and_leads_to_the_file(start, origin):
    gh.serve(
        origin,
        {f"{SEARCH}/code": gh.hits(gh.code_hit()), f"{RAW}/HEAD/src/gauge.py": gh.text("x = 1")},
    )
    async with start(GITHUB_TOKEN=TOKEN) as parkour:
        answer = await parkour.call("github", action="search_code", query="ebb")
        assert answer.body == "- harbour/tides/src/gauge.py\n```\ndef ebb(level): pass\n```"
        assert "x = 1" in (await parkour.follow(answer)).body
    assert "text-match" in origin.requests[0].headers["Accept"]


async def test_a_list_url_goes_on_to_its_next_page(parkour, origin):
    origin.serve(f"{SEARCH}/issues", gh.hits(gh.issue(), total=60))
    await parkour.follow(await parkour.read(f"{WEB}/pulls"), index=1)
    first, second = (each.query for each in origin.requests)
    assert first["sort"] == "created" and second == first | {"page": "2"}


async def test_a_milestone_lists_its_open_then_its_closed_issues(parkour, origin):
    origin.serve(f"{API}/issues?milestone=3&state=open", [gh.issue(milestone={"title": "Spring"})])
    origin.serve(f"{API}/issues?milestone=3&state=closed", [gh.issue(title="Done with")])
    answer = await parkour.read(f"{WEB}/milestone/3")
    assert "Milestone Spring" in answer.body and "Done with" in (await parkour.follow(answer)).body


async def test_a_cut_list_is_continued_before_any_other_hint(parkour, origin):
    origin.serve(f"{SEARCH}/issues", gh.hits(*[gh.issue()] * 25, total=60))
    cut = await parkour.read(f"{WEB}/pulls", max_tokens=400)
    assert [("offset" in arguments) for _, arguments in cut.calls("hint")] == [True, False, False]
