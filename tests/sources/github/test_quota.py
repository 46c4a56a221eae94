import pytest
from support import Response
from support import github as gh
from support.github import API, RAW, SEARCH, TOKEN, WEB

TAGS = [{"name": "v1", "commit": {"sha": gh.SHA}}]


def left(clock, remaining, seconds=1800):
    return {
        "x-ratelimit-remaining": remaining,
        "x-ratelimit-reset": int(clock.now().timestamp()) + seconds,
    }


async def test_the_token_goes_to_the_api_and_the_raw_host_alone(start, origin, tmp_path):
    (tmp_path / "config").mkdir()
    (tmp_path / "config" / "github_token").write_text(f"{TOKEN}\n", "utf-8")
    asset = f"{WEB}/releases/download/v1/notes.txt"
    origin.serve(asset, status=302, headers={"Location": "https://objects.example/1"})
    routes = {API: gh.repository(), f"{RAW}/main/README.md": gh.text("Hello there")}
    gh.serve(origin, routes | {"https://objects.example/1": gh.text("Some notes")})
    async with start() as parkour:
        await parkour.read(WEB)
        assert "Some notes" in (await parkour.read(asset)).body
    sent = {(each.headers["Host"], each.headers["Authorization"]) for each in origin.requests}
    assert sent == {
        ("api.github.com", f"Bearer {TOKEN}"),
        ("raw.githubusercontent.com", f"Bearer {TOKEN}"),
        ("api.deps.dev", None),
        ("github.com", None),
        ("objects.example", None),
    }


async def test_a_placeholder_is_no_token(start, origin):
    gh.serve(origin, {f"{API}/tags": TAGS})
    async with start(GITHUB_TOKEN="${user_config.github_token}") as parkour:
        await parkour.read(f"{WEB}/tags")
    (request,) = origin.requests
    assert "Authorization" not in request.headers
    assert request.headers["X-GitHub-Api-Version"] == "2022-11-28"


async def test_a_rejected_token_is_named_even_when_the_raw_host_only_says_404(start, origin):
    origin.handle(f"{API}/*", gh.failure(401, f"Bad credentials {TOKEN}"))
    async with start(GITHUB_TOKEN=TOKEN) as parkour:
        answer = await parkour.read(f"{WEB}/blob/main/a.py")
    assert "rejected the token" in answer.said("error") and TOKEN not in answer.text


async def test_a_token_in_a_raw_url_is_used_and_not_repeated(parkour, origin):
    origin.handle(f"{RAW}/main/a.txt?token=SECRET", gh.text("A line of text.\n" * 400))
    answer = await parkour.read(f"{RAW}/main/a.txt?token=SECRET", max_tokens=300)
    rest = await parkour.follow(answer)
    assert "A line" in rest.body and "SECRET" not in answer.text + rest.text


async def test_a_second_look_is_a_conditional_request(parkour, origin, clock):
    def tags(request):
        unchanged = request.headers["If-None-Match"] == 'W/"one"'
        return Response(status=304) if unchanged else Response(TAGS, headers={"ETag": 'W/"one"'})

    origin.handle(f"{API}/tags", tags)
    await parkour.read(f"{WEB}/tags")
    assert "v1" in (await parkour.read(f"{WEB}/tags", refresh=True)).body
    clock.seconds += 700
    assert "v1" in (await parkour.read(f"{WEB}/tags")).body
    assert [each.headers["If-None-Match"] for each in origin.requests] == [
        None,
        'W/"one"',
        'W/"one"',
    ]


async def test_the_warning_comes_before_the_quota_ends_and_goes_with_its_reset(
    parkour, origin, clock
):
    origin.serve(f"{API}/tags", TAGS, headers=left(clock, 40))
    origin.serve(f"{API}/branches", TAGS, headers=left(clock, 9, seconds=300))
    assert "warning" not in (await parkour.read(f"{WEB}/tags")).front
    warning = (await parkour.read(f"{WEB}/branches")).said("warning")
    assert "9 requests left for the next 5 min" in warning and "GITHUB_TOKEN" in warning
    clock.seconds += 301
    assert "warning" not in (await parkour.read(f"{WEB}/branches")).front


@pytest.mark.parametrize("status", [403, 429])
async def test_a_used_up_quota_says_when_it_ends_and_closes_only_its_bucket(
    parkour, origin, clock, status
):
    origin.serve(f"{API}/*", {"message": "API rate limit exceeded"}, status, left(clock, 0))
    gh.serve(
        origin, {f"{RAW}/HEAD/README.md": gh.text("Hello there"), f"{SEARCH}/issues": gh.hits()}
    )
    hint = (await parkour.read(f"{WEB}/issues/7")).said("hint")
    assert "1800 s" in hint and "GITHUB_TOKEN" in hint and "github_token" in hint
    clock.seconds += 800
    assert "1000 s" in (await parkour.read(f"{WEB}/tags")).said("hint")
    readme = await parkour.read(WEB)
    assert "Hello there" in readme.body and "only the README" in readme.said("warning")
    missing = await parkour.read(f"{WEB}/blob/main/gone.py")
    assert "not found" in missing.said("error") and "not checked" in missing.said("note")
    assert len(gh.api_requests(origin)) == 1
    assert not (await parkour.call("github", action="search_issues", query="x")).is_error


async def test_after_the_last_request_no_refusal_is_waited_for(parkour, origin, clock):
    origin.serve(f"{API}/tags", TAGS, headers=left(clock, 0))
    assert "v1" in (await parkour.read(f"{WEB}/tags")).body
    assert "rate-limiting" in (await parkour.read(f"{WEB}/branches")).said("error")
    assert len(origin.requests) == 1


@pytest.mark.parametrize(
    ("reply", "cause", "hint"),
    [
        (gh.failure(403, "Slow down", Retry_After="90"), "rate-limiting", "90 s"),
        (gh.failure(403, "You have exceeded a secondary rate limit"), "rate-limiting", "60 s"),
        (gh.failure(403, "Resource not accessible by integration"), "403", "refused"),
        (gh.failure(404, "Not Found"), "not found", "private"),
        (gh.failure(409, "Git Repository is empty."), "empty", "no commits"),
        (gh.failure(410, "This issue was deleted"), "deleted", "elsewhere"),
        (gh.failure(451, "Repository access blocked"), "legal", "another"),
    ],
)
async def test_a_refusal_is_named(parkour, origin, reply, cause, hint):
    origin.fallback = reply
    answer = await parkour.read(f"{WEB}/issues/7")
    assert cause in answer.said("error") and hint in answer.said("hint")
    assert origin.urls == [f"{API}/issues/7"]  # the web page is no fallback


async def test_a_page_that_no_api_serves_says_so_without_a_request(parkour, origin):
    for path in ("actions/caches", "discussions/new", "archive/main.zip", "pull/8/conflicts"):
        answer = await parkour.outline(f"{WEB}/{path}")
        assert answer.is_error and "harbour/tides" in str(answer.calls("hint"))
    advisory = await parkour.read("https://github.com/advisories/GHSA-2222-3333-4444")
    assert "no API" in advisory.said("error") and advisory.calls("see_also")[0][0] == "packages"
    assert not origin.requests
