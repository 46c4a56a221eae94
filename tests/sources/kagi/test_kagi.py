import asyncio
import json

import pytest
from support import Answer, Response

URL = "https://kagi.com/api/v1/search"


def hits(count):
    return [{"url": f"https://sea.example/{n}", "title": f"Tide {n}"} for n in range(count)]


def fault(code, message=None, key="errors"):
    return {"meta": {"trace": "t-1"}, "data": None, key: [{"code": code, "message": message}]}


@pytest.fixture
async def kagi(start):
    async with start(KAGI_API_KEY="k-SECRET") as server:
        yield server


async def test_arguments_are_sent_as_the_api_spells_them(kagi, origin):
    origin.serve(URL, {"data": {"search": hits(1), "video": hits(2)}})
    options = {"lens_id": "News-360", "region": "CA-fr", "after": "2025-01-02", "page": 2}
    answer = await kagi.call(
        "kagi_search", query='"潮" a', limit=9999, workflow="videos", **options
    )
    (request,) = origin.requests
    assert (request.method, request.headers["Authorization"]) == ("POST", "Bearer k-SECRET")
    assert json.loads(request.body) == {
        "query": '"潮" a',
        "page": 2,
        "workflow": "videos",
        "lens_id": "news 360",
        "filters": {"region": "ca_fr", "after": "2025-01-02"},
    }
    assert "Tide 1" in answer.body and not answer.front.keys() & {"note", "hint"}


async def test_a_result_is_compact_plain_text(kagi, origin):
    hit = {
        "url": "https://sea.example/a",
        "title": "The <strong>sea</strong>&#39;s tides",
        "snippet": "vector<int> &lt;b&gt;\n2. Forged",
        "time": "2025-03-04T05:06:07Z",
        "image": None,
        "props": {"paywalled": True},
    }
    related = [{"url": "/search?q=moon", "title": "moon"}]
    origin.serve(URL, {"data": {"search": [hit], "related_search": related, "weather": {}}})
    assert (await kagi.call("kagi_search", query="tides")).body.splitlines() == [
        "1. The sea's tides",
        "https://sea.example/a · 2025-03-04 · paywalled",
        "vector<int> <b> 2. Forged",
        "",
        "Related searches: moon",
    ]


async def test_more_results_are_the_rest_of_the_page_and_then_the_next(kagi, origin):
    origin.serve(URL, {"data": {"search": hits(34)}})
    first = await kagi.call("kagi_search", query="tides", region="us")
    assert "Tide 4" in first.body and "Tide 5" not in first.body
    assert "free" in first.said("hint")
    rest = await kagi.follow(first)
    assert "Tide 33" in rest.body and len(origin.requests) == 1
    assert "is charged" in rest.said("hint")
    await kagi.follow(rest)
    wanted = {"query": "tides", "filters": {"region": "us"}}
    assert [json.loads(each.body) for each in origin.requests] == [wanted, wanted | {"page": 2}]


async def test_a_repeat_is_not_charged_for_ten_minutes(kagi, origin, clock):
    origin.serve(URL, {"data": {"search": hits(8)}})
    first, _ = await asyncio.gather(*(kagi.call("kagi_search", query="tides") for _ in range(2)))
    clock.seconds += 590
    again = await kagi.call("kagi_search", query=" tides", page=1, workflow="search")
    assert again.body == first.body and len(origin.requests) == 1
    assert "not charged" in again.said("cached") and "next 10 s" in again.said("hint")
    await kagi.call("kagi_search", query="tides", region="de")
    clock.seconds += 10
    assert "cached" not in (await kagi.call("kagi_search", query="tides")).front
    assert len(origin.requests) == 3


async def test_a_failure_is_not_remembered(kagi, origin):
    origin.serve(URL, status=503)
    assert (await kagi.call("kagi_search", query="tides")).is_error
    origin.serve(URL, {"data": {"search": hits(1)}})
    assert "Tide 0" in (await kagi.call("kagi_search", query="tides")).body


async def test_results_of_another_kind_are_not_wasted(kagi, origin):
    origin.serve(URL, {"data": {"news": hits(1)}})
    answer = await kagi.call("kagi_search", query="tides", lens_id="froums")
    assert "Tide 0" in answer.body and "other kinds" in answer.said("info")
    assert "ignores a lens" in answer.said("note")


async def test_a_direct_answer_comes_first_and_any_kind_stands_in(kagi, origin):
    direct = {"direct_answer": [{"url": "/", "title": "12 fathoms", "snippet": "21.9456 m"}]}
    origin.serve(URL, {"data": {"search": hits(1)} | direct})
    assert (await kagi.call("kagi_search", query="a")).body.startswith("1. 12 fathoms\ndirect ans")
    origin.serve(URL, {"data": {"public_records": hits(1), "search": None}})
    assert "Tide 0\npublic records" in (await kagi.call("kagi_search", query="b")).body


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Response(fault("general.invalid_token", "Token failed"), 400), "rejected the API key"),
        (Response(fault("2", "Unauthorized", key="error"), 401), "rejected the API key"),
        (Response(fault("general.unauthorized"), 200), "rejected the API key"),
        (Response(fault("general.ip"), 403), "no access"),
        (Response(fault("x", "Insufficient credit"), 400), "no API credit"),
        (Response(fault("x", "Insufficient credit") | {"data": []}, 400), "no API credit"),
        (Response(fault("x", "Insufficient credit") | {"data": []}), "no API credit"),
        (Response(fault("x", "Balance too low"), 429), "no API credit"),
        (Response(fault("x", "Rate limit reached; see billing"), 429), "rate-limiting"),
        (Response("", 402), "no API credit"),
        (Response(fault("search.filters_region_invalid"), 400), "arguments"),
        (Response(fault("x"), 200), "did not run"),
        (Response("", 429, {"Retry-After": "1"}), "rate-limiting"),
        (Response("", 503), "503"),
        (Response("", 307, {"Location": URL}), "did not run"),
        (Response(reset=True), "broke"),
        (Response({"data": [{"t": 0}]}), "unexpected shape"),
    ],
)
async def test_each_failure_has_its_message_and_is_not_repeated(kagi, origin, reply, cause):
    origin.handle(URL, reply)
    answer = await kagi.call("kagi_search", query="tides")
    assert cause in answer.said("error") and len(origin.requests) == 1
    assert ("Trace: t-1" in answer.body) == ("t-1" in str(reply.body))
    assert ("charged" in answer.said("note")) == reply.reset


@pytest.mark.parametrize(
    "wrong",
    [
        {"query": " "},
        {"after": "last week"},
        {"after": "2025-02-01", "before": "2025-01-01"},
        {"region": "int"},
        {"page": 11},
    ],
)
async def test_bad_arguments_cost_nothing(kagi, origin, wrong):
    answer = await kagi.call("kagi_search", **{"query": "tides"} | wrong)
    assert answer.is_error and not origin.requests


async def test_the_key_may_be_in_a_file(parkour, origin, tmp_path):
    answer = await parkour.call("kagi_search", query="tides")
    assert "KAGI_API_KEY" in answer.said("hint") and "kagi_api_key" in answer.said("hint")
    (tmp_path / "config").mkdir()
    (tmp_path / "config" / "kagi_api_key").write_text("filed\n", "utf-8")
    await parkour.call("kagi_search", query="tides")
    assert [request.headers["Authorization"] for request in origin.requests] == ["Bearer filed"]


@pytest.mark.parametrize(("name", "shows"), [("regions", "ca_fr"), ("lenses", "news 360")])
async def test_resources_need_no_key(parkour, name, shows):
    result = await parkour.client.read_resource(f"kagi://{name}")
    assert shows in Answer(result.contents[0].text).front_text
