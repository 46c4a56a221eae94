import hashlib

import pytest
from support import Response
from support import github as gh
from support.github import API, SHA, WEB

ISSUE, PULL = f"{WEB}/issues/7", f"{WEB}/pull/8"


def endless(url, make, headers=None):
    """A list with one item on each page, and always another page."""

    def answer(request):
        page = int(request.query.get("page", 1))
        link = {"Link": f'<{url}?page={page + 1}>; rel="next"'}
        return Response([make(page)], headers=link | (headers or {}))

    return {url: answer}


def numbered(page):
    return gh.post(f"Word {page}.", id=page)


async def test_an_issue_is_a_thread_whose_links_land_on_their_comment(parkour, origin):
    following = "https://api.github.com/repositories/1/issues/7/comments?page=2"
    first = gh.paged([gh.post("So it does.", id=41, reactions={"+1": 3})], following)
    last = gh.post("Fixed by a heater.", id=42, author_association="OWNER") | {"user": None}
    head = gh.issue(state="closed", state_reason="not_planned", comments=2)
    gh.serve(
        origin, {f"{API}/issues/7": head, f"{API}/issues/7/comments": first, following: [last]}
    )
    whole = await parkour.call("github", action="issue", query="harbour/tides#7")
    assert (whole.front["type"], whole.front["state"]) == ("issue", "closed")
    assert "State: closed (not planned)\nLabels: good first issue, bug" in whole.body
    outline = await parkour.outline(ISSUE)
    assert "ic_41 — mara (2026-03-01 09:30, 3 👍)" in outline.body
    assert "ic_42 — ghost (2026-03-01 09:30, owner)" in outline.body
    for answer in (
        await parkour.read(f"{ISSUE}#issuecomment-42"),
        await parkour.read(ISSUE, section="ic_42"),
    ):
        assert "heater" in answer.body and "So it does" not in answer.body
    assert len(origin.requests) == 3


async def test_an_issue_without_comments_costs_one_request(parkour, origin):
    gh.serve(origin, {f"{API}/issues/7": gh.issue(comments=0, body=None)})
    assert "Gauge drifts" in (await parkour.read(ISSUE)).body
    assert len(origin.requests) == 1


async def test_comments_past_the_bound_are_counted_and_can_be_loaded(parkour, origin):
    gh.serve(origin, {f"{API}/issues/7": gh.issue(comments=1234)})
    gh.serve(origin, endless(f"{API}/issues/7/comments", numbered))
    answer = await parkour.read(ISSUE)
    assert "Word 10." in answer.body and "Word 11." not in answer.body
    assert "234 comments" in answer.said("note") and "1000" in answer.said("info")
    rest = await parkour.follow(answer, "note")
    assert "Word 11." in rest.body and "Word 10." not in rest.body


async def test_further_pages_do_not_use_up_the_quota(parkour, origin):
    gh.serve(origin, {f"{API}/issues/7": gh.issue(comments=900)})
    gh.serve(origin, endless(f"{API}/issues/7/comments", numbered, {"x-ratelimit-remaining": 5}))
    answer = await parkour.read(ISSUE)
    assert len(origin.requests) == 2
    assert "800 comments" in answer.said("note") and "rate limit" in answer.said("info")


async def test_a_next_page_on_another_host_is_not_fetched(parkour, origin):
    comments = gh.paged([numbered(1)], "https://elsewhere.example/2")
    gh.serve(origin, {f"{API}/issues/7": gh.issue(), f"{API}/issues/7/comments": comments})
    assert "Word 1." in (await parkour.read(ISSUE)).body
    assert origin.urls == gh.api_requests(origin)


async def test_a_list_that_fails_is_announced_and_can_be_retried(parkour, origin):
    gh.serve(origin, gh.pull_routes() | {f"{API}/pulls/8/comments": gh.failure(500, "Oh dear")})
    answer = await parkour.read(PULL)
    assert "Thanks for this" in answer.body
    assert "review comments were not loaded" in answer.said("warning")
    gh.serve(origin, gh.pull_routes())
    assert "Why this number" in (await parkour.follow(answer, "warning")).body


async def test_a_review_takes_one_call_for_each_step_and_five_requests(parkour, origin):
    gh.serve(origin, gh.pull_routes())
    outline = await parkour.outline(PULL)
    assert [line.partition(" ~")[0] for line in outline.body.split("\n")[1:]] == [
        "  - description — mara (2026-03-01 09:30)",
        "  - ic_41 — olu (2026-03-02 09:30)",
        "  - rv_50 — ines (2026-03-03 10:00, review: changes requested)",
        "    - rc_61 — ines (2026-03-03 09:30, src/gauge.py:2)",
        "      - rc_62 — mara (2026-03-04 09:30)",
        "  - Files changed (#files)",
        "    - src/gauge.py (+1 -1)",
        "    - NEWS (+1 -1)",
    ]
    diff = await parkour.read(PULL, section="src/gauge.py")
    assert gh.PATCH in diff.body and "rc_61 (line 2)" in diff.body and "Colder" not in diff.body
    thread = await parkour.read(PULL, section="rc_61")
    assert all(text in thread.body for text in ("level - 1.5", "Why this number", "the almanac"))
    assert "Thanks" not in thread.body and "hint" not in thread.front
    files = await parkour.read(f"{PULL}/files")
    assert "Colder now" in files.body and "Thanks" not in files.body and SHA in files.body
    assert len(origin.requests) == 7


async def test_links_into_a_pull_request_land_on_their_place(parkour, origin):
    gh.serve(origin, gh.pull_routes())
    places = {
        "#discussion_r62": "the almanac",
        "/files#r61": "Why this number",
        "#pullrequestreview-50": "Nearly there",
        "#pullrequestreview-51": "the almanac",
        f"/files#diff-{hashlib.sha256(b'NEWS').hexdigest()}R1": "Colder now",
    }
    for ending, text in places.items():
        answer = await parkour.read(PULL + ending)
        assert text in answer.body and "Thanks" not in answer.body, ending


async def test_a_remark_keeps_its_lines_when_outdated_or_on_a_range(parkour, origin):
    hunk = "@@ -1,40 +1,40 @@\n" + "\n".join(f" line {n}" for n in range(1, 41))
    remarks = [
        gh.remark(1, "Gone.", line=None, position=1, original_line=9, side="LEFT"),
        gh.remark(2, "These.", start_line=34, line=40, diff_hunk=hunk),
        gh.remark(3, "All.", subject_type="file", line=1),
    ]
    gh.serve(origin, gh.pull_routes() | {f"{API}/pulls/8/comments": remarks})
    body = (await parkour.read(PULL)).body
    assert "src/gauge.py:9, old side, outdated" in body
    assert "src/gauge.py:34-40" in body and "line 34" in body and "line 33" not in body
    assert "src/gauge.py, reply to rv_50)\n\n> All." in body


async def test_a_merged_pull_request_whose_fork_is_gone(parkour, origin):
    gone = {"label": "mara:cold", "repo": None}
    gh.serve(origin, gh.pull_routes(state="closed", merged_at="2026-03-05T00:00:00Z", head=gone))
    answer = await parkour.call("github", action="pull_request", query="harbour/tides#8")
    assert answer.front["state"] == "merged"
    assert "mara:cold (its repository was deleted) into harbour:main" in answer.body
    assert "Reviews: ines: changes requested" in answer.body


async def test_issues_and_pull_requests_share_their_numbers(parkour, origin):
    gh.serve(origin, gh.pull_routes())
    gh.serve(
        origin,
        {f"{API}/issues/8": gh.issue(8, pull_request={}), f"{API}/issues/7": gh.issue(comments=0)},
    )
    as_issue = await parkour.read(f"{WEB}/issues/8#issuecomment-41")
    assert as_issue.front["type"] == "pull request" and "Thanks" in as_issue.body
    assert (await parkour.read(f"{WEB}/pull/7")).front["type"] == "issue"
    assert (await parkour.read(f"{WEB}/pull/7?page=2")).front["from_page"] == 2
    assert "not found" in (await parkour.read(f"{WEB}/pull/9")).said("error")


async def test_a_transferred_issue_has_its_comments_read_at_its_new_home(parkour, origin):
    home = "https://api.github.com/repositories/2/issues/90"
    moved = gh.issue(90, html_url="https://github.com/harbour/gauges/issues/90")
    origin.serve(f"{API}/issues/7", status=301, headers={"Location": home})
    gh.serve(origin, {home: moved, f"{home}/comments": [numbered(1)]})
    answer = await parkour.read(ISSUE)
    assert "Word 1." in answer.body and "harbour/gauges/issues/90" in answer.said("note")


async def test_files_past_the_bound_can_be_loaded(parkour, origin):
    gh.serve(origin, gh.pull_routes(changed_files=450))
    gh.serve(origin, endless(f"{API}/pulls/8/files", lambda page: gh.changed(f"f{page}.py")))
    answer = await parkour.outline(PULL)
    assert "f3.py" in answer.body and "f4.py" not in answer.body
    assert "f4.py" in (await parkour.follow(answer, "warning")).body


async def test_a_file_without_a_patch_says_why(parkour, origin):
    files = [
        gh.changed("big.sql", patch=None, blob_url=f"{WEB}/blob/{SHA}/big.sql"),
        gh.changed(
            "b.png",
            patch=None,
            additions=0,
            deletions=0,
            status="renamed",
            previous_filename="a.png",
        ),
    ]
    gh.serve(origin, gh.pull_routes() | {f"{API}/pulls/8/files": files})
    body = (await parkour.read(f"{PULL}.diff")).body
    assert f"too large for the API. The whole file: {WEB}/blob/{SHA}/big.sql" in body
    assert "b.png (renamed from a.png, +0 -0)\n\n[No changed lines" in body


async def test_the_commits_of_a_pull_request_lead_to_their_diffs(parkour, origin):
    routes = {
        f"{API}/pulls/8/commits": [gh.commit()],
        f"{API}/commits/{SHA}": gh.commit(files=[gh.changed()]),
    }
    gh.serve(origin, gh.pull_routes() | routes)
    listed = await parkour.read(f"{PULL}/commits")
    assert f"- {SHA[:10]} Subtract the datum (Mara Quay, 2026-03-01)" in listed.body
    assert gh.PATCH in (await parkour.follow(listed)).body


async def test_commits_that_fail_to_load_are_not_called_none(parkour, origin):
    gh.serve(origin, gh.pull_routes(commits=150))
    origin.serve(f"{API}/pulls/8/commits", status=500)
    failed = await parkour.read(f"{PULL}/commits")
    assert "note" not in failed.front and "HTTP 500" in failed.said("warning")
    second = f"{API}/pulls/8/commits?per_page=100&page=2"
    gh.serve(origin, {f"{API}/pulls/8/commits": gh.paged([gh.commit()], second)})
    origin.serve(second, status=500)
    first = await parkour.follow(failed, "warning")
    assert "Subtract the datum" in first.body
    origin.serve(second, [gh.commit("Add the moon")])
    assert "Add the moon" in (await parkour.follow(first, "warning")).body


@pytest.mark.parametrize(
    ("action", "query"),
    [("pull_request", "harbour/tides#8"), ("pull_request", PULL), ("issue", "harbour/tides#8")],
)
async def test_the_tool_passes_its_page_on(parkour, origin, action, query):
    gh.serve(origin, gh.pull_routes(comments=101) | {f"{API}/pulls/8/reviews": []})
    origin.serve(f"{API}/issues/8", gh.issue(8, comments=101))
    origin.serve(f"{API}/issues/8/comments?page=2", [numbered(101)])
    answer = await parkour.call("github", action=action, query=query, page=2)
    assert answer.front["from_page"] == 2 and "Word 101." in answer.body
    assert "Thanks" not in answer.body
    beyond = await parkour.call("github", action=action, query=query, page=3)
    assert "Thanks" in (await parkour.follow(beyond, "note")).body


async def test_a_page_that_means_nothing_is_not_ignored_unsaid(parkour, origin):
    origin.serve(f"{API}/contents", [gh.entry("a.py")])
    answer = await parkour.call("github", action="tree", query="harbour/tides", page=2)
    assert "a.py" in answer.body and "page was ignored" in answer.said("warning")


async def test_a_date_at_the_end_of_the_calendar_is_left_out(parkour, origin):
    early = [gh.post("Long ago.", id=41) | {"created_at": "0001-01-01T00:00:00"}]
    routes = gh.pull_routes(created_at="9999-12-31T23:59:59-12:00")
    gh.serve(origin, routes | {f"{API}/issues/8/comments": early})
    assert "## ic_41 — mara\n\n> Long ago." in (await parkour.read(PULL)).body


async def test_a_long_discussion_does_not_bury_the_files(parkour, origin):
    many = [numbered(n) for n in range(100)]
    gh.serve(origin, gh.pull_routes() | {f"{API}/issues/8/comments": many})
    files = await parkour.follow(await parkour.outline(PULL), "see_also")
    assert "src/gauge.py (+1 -1)" in files.body and "ic_" not in files.body
