import random
import re

import pytest
from support import Response
from support import github as gh
from support.github import API, SHA, WEB

from parkour_mcp.sources.github.joblog import StepRun, split_log

JOB = f"{WEB}/actions/runs/5/job/9"
STEPS = [
    gh.job_step(1, "Set up job", 0, 1),
    gh.job_step(2, "Prepare", 1, 1),
    gh.job_step(3, "Test", 1, 9, "failure"),
    gh.job_step(4, "Publish", 9, 9, "skipped"),
    gh.job_step(7, "Stop containers", 9, 9),
    gh.job_step(8, "Post Prepare", 9, 9),
    gh.job_step(9, "Complete job", 9, 9),
]


def log(*output):
    return gh.job_log(
        (0, "Current runner version: '2.330.0'"),
        (1, "Complete job name: test"),
        (1, "##[group]Run ./prepare"),
        (1, "##[endgroup]"),
        (1, "##[start-action display=Inner;id=x]"),
        (1, "##[group]Run inner step"),
        (1, "##[end-action id=x;outcome=success]"),
        (1, "##[group]Run pytest"),
        (1, "\x1b[36;1mpytest\x1b[0m"),
        *((5, line) for line in output),
        (9, "\x1b[31mE   assert 1.5 == 2\x1b[0m\n  a line without a stamp"),
        (9, "##[error]Process completed with exit code 1."),
        (9, "Stop and remove container: db"),
        (9, "Post job cleanup."),
        (9, "Cleaning up orphan processes"),
    )


@pytest.fixture
async def member(start):
    async with start(GITHUB_TOKEN=gh.TOKEN) as server:
        yield server


@pytest.mark.parametrize("path", ["pull/8", f"commit/{SHA}", "pull/8/checks"])
async def test_checks_are_listed_failures_first_with_their_calls(parkour, origin, path):
    runs = [gh.check(1, "lint"), gh.check(2, "docs", None), gh.check(9, "test", "timed_out")]
    status = {"context": "ci/pilot", "state": "error", "target_url": "https://ci.example/7"}
    routes = gh.pull_routes() | gh.check_routes(runs, [status]) | gh.job_routes(STEPS, "")
    gh.serve(origin, routes | {f"{API}/commits/{SHA}": gh.commit()})
    answer = await parkour.read(f"{WEB}/{path}")
    assert re.findall(r"(?m)^- \w+: (\S+) http", answer.body) == [
        "test",
        "ci/pilot",
        "docs",
        "lint",
    ]
    assert answer.front["checks"] == "2 failed, 1 unfinished, 1 passed"
    assert [call[1]["url"] for call in answer.calls("hint")] == [JOB, "https://ci.example/7"]
    assert "step-3: Test (failure)" in (await parkour.follow(answer)).body


async def test_checks_that_fail_to_load_are_not_taken_for_none(parkour, origin):
    gh.serve(origin, gh.pull_routes() | {f"{API}/commits/{SHA}/check-runs": Response(status=500)})
    for path in ("pull/8", "pull/8/checks"):
        answer = await parkour.read(f"{WEB}/{path}")
        assert "checks were not loaded" in answer.said("warning") and "note" not in answer.front


async def test_another_apps_check_shows_its_report_and_an_actions_check_its_job(parkour, origin):
    report = {"title": "2 problems", "summary": "# Coverage fell", "annotations_count": 1}
    gh.serve(origin, gh.job_routes(STEPS, ""))
    origin.serve(f"{API}/check-runs/9", gh.check(9, "cover", "failure", output=report))
    body = (await parkour.read(f"{WEB}/pull/8/checks?check_run_id=9")).body
    assert "> # Coverage fell" in body and "failure (src/gauge.py:2)\n\n> Level is unset." in body
    origin.serve(f"{API}/check-runs/9", gh.check(9, "test", app={"slug": "github-actions"}))
    assert "step-3" in (await parkour.read(f"{WEB}/runs/9", refresh=True)).body


async def test_a_run_lists_its_jobs(parkour, origin):
    run = gh.check(5, "CI", "failure", path=".github/workflows/ci.yml", head_sha=SHA)
    jobs = [gh.check(1, "lint"), gh.check(9, "test", "failure", steps=STEPS)]
    origin.serve(f"{API}/actions/runs/5*", run)
    origin.serve(f"{API}/actions/runs/5/jobs", {"jobs": jobs})
    origin.serve(f"{API}/actions/runs/5/attempts/1/jobs", {"jobs": []})
    origin.serve(f"{API}/actions/workflows/ci.yml/runs?branch=main", {"workflow_runs": [run]})
    listed = await parkour.read(f"{WEB}/actions/workflows/ci.yml?query=branch%3Amain")
    answer = await parkour.follow(listed)
    assert f"- failure: test (at Test) {JOB}\n- success: lint" in answer.body
    assert answer.calls() == [("web_fetch_incisive", {"url": JOB})]
    first = await parkour.read(f"{WEB}/actions/runs/5/attempts/1")
    assert first.calls("note")[0][1]["url"] == f"{WEB}/blob/{SHA}/.github/workflows/ci.yml"


async def test_a_log_has_a_clean_section_for_each_step(member, origin):
    gh.serve(origin, gh.job_routes(STEPS, log()))
    outputs = {
        1: "Current runner version: '2.330.0'\nComplete job name: test",
        2: "Run ./prepare\nRun inner step",
        3: "Run pytest\npytest\nE   assert 1.5 == 2\n  a line without a stamp\n"
        "##[error]Process completed with exit code 1.",
        7: "Stop and remove container: db",
        8: "Post job cleanup.",
        9: "Cleaning up orphan processes",
    }
    for number, output in outputs.items():
        assert (await member.read(f"{JOB}#step:{number}:1")).body.endswith(f"```\n{output}\n```")
    assert "assert 1.5" in (await member.read(JOB, section="Test")).body
    tokens = {request.url: request.headers["Authorization"] for request in origin.requests}
    assert tokens[gh.LOG_HOST] is None and tokens[f"{API}/actions/jobs/9/logs"]


async def test_the_first_answer_shows_a_failure_at_the_end_of_a_long_log(member, origin):
    output = [f"ok {n}" for n in range(100_000)]
    output[500] = "--- FAIL: TestNeap (0.01s)"
    gh.serve(origin, gh.job_routes(STEPS, log(*output)))
    answer = await member.read(JOB, max_tokens=1000)
    assert "ok 499\n--- FAIL: TestNeap (0.01s)\nok 501" in answer.body
    assert "ok 99999\nE   assert 1.5 == 2" in answer.body and "exit code 1." in answer.body
    more = await member.follow(answer, "see_also")
    assert "ok 99000\n" in more.body and "ok 90000\n" not in more.body
    first = await member.read(JOB)
    assert "ok 7\n" not in first.body and "ok 7\n" in (await member.follow(first)).body


@pytest.mark.parametrize(
    ("token", "reply", "more", "why"),
    [
        ("", None, {}, "GITHUB_TOKEN"),
        (gh.TOKEN, gh.failure(410, "Gone"), {}, "expired"),
        (gh.TOKEN, gh.failure(403, "Must have admin rights"), {}, "lacks a permission"),
        (gh.TOKEN, gh.failure(404, ""), {"status": "queued", "conclusion": None}, "not finished"),
        (gh.TOKEN, Response(headers={"Content-Length": 51 << 20}), {}, "50 MiB"),
    ],
)
async def test_without_its_log_a_job_gives_steps_and_annotations(
    start, origin, token, reply, more, why
):
    gh.serve(origin, gh.job_routes(STEPS, "", **more) | {f"{API}/actions/jobs/9/logs": reply})
    async with start(GITHUB_TOKEN=token) as parkour:
        answer = await parkour.read(JOB)
    assert why in answer.said("warning")
    assert "step-3: Test (failure)" in answer.body and "Level is unset" in answer.body


def test_steps_without_times_are_found_by_their_first_lines():
    steps = [StepRun(name, name, "", "", "", False) for name in ("Set up", "Prepare", "Test")]
    (failure,) = split_log(log().encode(), steps, True).failures
    assert failure[0].name == "Test" and failure[1].startswith("Run pytest")


def test_no_line_is_lost_or_moved_whatever_the_steps_say():
    rng = random.Random(1)
    openings = ["", "##[group]Run ", "##[error]", "Post job cleanup", "```", "\x1b[", "\x1b]8;"]
    for _ in range(300):
        count = rng.randrange(30)
        lines = [(rng.randrange(5), f"{rng.choice(openings)}é<{n}>") for n in range(count)]
        times = ["", *(f"2026-03-01T09:30:0{second}" for second in range(6))]
        steps = [
            StepRun(f"s{n}", rng.choice(["A", "Post A"]), "", *rng.choices(times, k=2), n == 1)
            for n in range(rng.randrange(5))
        ]
        split = split_log(gh.job_log(*sorted(lines)).encode(), steps, True)
        assert re.findall("<[0-9]+>", split.steps.text) == re.findall(
            "<[0-9]+>", str(sorted(lines))
        )
