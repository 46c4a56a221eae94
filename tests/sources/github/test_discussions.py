import json
import re

import pytest
from support import Response
from support import github as gh
from support.github import GRAPHQL, WEB, connection, said

URL = f"{WEB}/discussions/4"


@pytest.fixture
async def member(start):
    async with start(GITHUB_TOKEN=gh.TOKEN) as server:
        yield server


def names(answer):
    return re.findall(r"(?m)^#+ (\w+) —", answer.body)


def by_cursor(origin, replies):
    origin.handle(GRAPHQL, lambda request: replies[json.loads(request.body)["variables"]["after"]])


async def test_the_chosen_answer_follows_the_question(member, origin):
    chosen = said(3, "Chart datum.", isAnswer=True, upvoteCount=7)
    later = connection([said(2, "Depends.", replies=connection([chosen])), None])
    first = gh.discussion(connection([said(1, "Me too.")], "c1"), answer=chosen)
    by_cursor(origin, {None: Response(first), "c1": Response(gh.discussion(later))})
    answer = await member.read(URL)
    assert names(answer) == ["description", "dc_2", "dc_3", "dc_1"]
    assert answer.front["accepted_answer"] == "dc_3"
    assert "dc_3 — olu (score 7, chosen answer, reply to dc_2)" in answer.body
    assert names(await member.read(f"{URL}#discussioncomment-3")) == ["dc_3"]


async def test_what_is_not_loaded_has_a_call_and_the_answer_is_there_anyway(member, origin):
    post = said(1, "Me too.", replies=connection([said(2, "And me.")], "r1", 60))
    first = gh.discussion(connection([post], "c1", 5), answer=said(9, "Chart datum."))
    rest = {"data": {"node": post | {"replies": connection([said(3, "Also.")])}}}
    by_cursor(origin, {None: Response(first), "c1": Response(status=500), "r1": Response(rest)})
    answer = await member.read(URL)
    assert names(answer) == ["description", "dc_9", "dc_1", "dc_2"]
    assert f"[4 further comments not loaded: {URL}?after=c1]" in answer.body
    assert "63 comments not loaded" in answer.said("note") and "500" in answer.said("info")
    assert names(await member.follow(answer, "note")) == ["dc_1", "dc_3"]


@pytest.mark.parametrize(
    ("data", "kind", "cause"),
    [
        ({"repository": {"discussion": None}}, "NOT_FOUND", "not found"),
        ({"repository": None}, "FORBIDDEN", "did not run"),
        (None, "RATE_LIMITED", "rate-limiting"),
        ({"repository": {"thread": {}}}, "NOT_FOUND", "unexpected shape"),
    ],
)
async def test_errors_arrive_with_status_200(member, origin, data, kind, cause):
    origin.serve(GRAPHQL, {"data": data, "errors": [{"type": kind, "message": "No."}]})
    assert cause in (await member.read(URL)).said("error")


async def test_without_a_token_nothing_is_asked(parkour, origin):
    answer = await parkour.read("https://github.com/orgs/community/discussions/4")
    assert "GITHUB_TOKEN" in answer.said("hint") and not origin.requests
