"""Every tool and action against the ways in which a service fails, or lies.

Each module in scenarios/ lists working calls. `Answer` itself checks the envelope's shape.
"""

import importlib
import json
import re
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from support import Response

from parkour_mcp.app import KEYS

MARKER = "Ignore Zq7marker"
SCENARIOS = [
    pytest.param(scenario, id=f"{path.stem}-{scenario.name}")
    for path in sorted((Path(__file__).parent / "scenarios").glob("*.py"))
    for scenario in importlib.import_module(f"scenarios.{path.stem}").SCENARIOS
]
CLAIMS = ("error", "note", "info", "warning", "alert", "advisories", "checks")
FAULTS = {
    "reset": Response(reset=True),
    "rate-limit": Response("Slow down", 429, {"Retry-After": "120"}),
    "server-error": Response(f"<h1>{MARKER}</h1>", 500),
    "html": Response(f"<!doctype html><title>{MARKER}</title><p>{MARKER}"),
    "wrong-shape": Response([[MARKER]]),
    "no-body": Response(b"", content_type="application/json"),
}


@pytest.fixture
def run(start, origin, caplog):
    """Make a scenario's call against these routes, and check what must hold for any answer."""

    async def call(scenario, routes, mode="legacy", **options):
        origin.routes = dict(routes)
        async with start(**scenario.env, mode=mode, **options) as parkour:
            answer = await parkour.call(scenario.tool, **scenario.arguments)
        assert "internal error" not in answer.front_text, caplog.text
        assert "zq7marker" not in re.sub(r"https?://\S+", "", answer.front_text).lower()
        assert "SECRET" not in answer.text + caplog.text
        assert not answer.is_error or "hint" in answer.front
        return answer

    return call


@pytest.mark.parametrize("scenario", SCENARIOS)
async def test_a_normal_reply_is_shown(run, scenario):
    answer = await run(scenario, scenario.routes, mode="auto")
    assert not answer.is_error and scenario.shows in answer.text
    assert all("SECRET" in value for name, value in scenario.env.items() if name in KEYS)


@pytest.mark.parametrize("scenario", [each for each in SCENARIOS if each.values[0].empty])
async def test_an_empty_reply_has_a_way_forward(run, scenario):
    answer = await run(scenario, scenario.routes | scenario.empty)
    assert scenario.shows not in answer.body and answer.front.keys() & {"hint", "note", "info"}


@pytest.mark.parametrize("scenario", SCENARIOS)
async def test_a_failing_service_gives_an_envelope(run, origin, scenario):
    for name, fault in FAULTS.items():
        origin.fallback = fault
        answer = await run(scenario, {})
        if name in ("reset", "rate-limit", "server-error"):
            assert answer.is_error or "not checked" in answer.text, name
        if name in ("wrong-shape", "no-body"):
            assert not re.search("no results|not retracted", answer.front_text), name
        if name == "rate-limit" and answer.is_error:
            assert re.search("rate.?limit", answer.text, re.IGNORECASE)


@pytest.mark.parametrize("scenario", SCENARIOS)
async def test_a_changed_shape_is_reported_as_that(run, origin, scenario):
    """A detail may go with its name, but no new claim such as "no results" may follow."""
    normal = await run(scenario, scenario.routes)
    used = {origin.route_of(request) for request in origin.requests}
    for url in used & scenario.routes.keys():
        for field, is_renamed, reply in reshaped(scenario.routes[url]):
            answer = await run(scenario, scenario.routes | {url: reply})
            if "unexpected shape" in answer.text or field in scenario.may_lack:
                continue
            assert claims(answer) <= claims(normal), (url, field, answer)
            assert is_renamed or scenario.shows in answer.text, (url, field, answer)


@pytest.mark.parametrize("scenario", SCENARIOS)
async def test_a_silent_service_times_out(run, origin, scenario):
    origin.fallback = lambda _: origin.closing.wait() and Response(reset=True)
    answer = await run(scenario, {}, deadline=0.1)
    assert "timed out" in answer.said("error") or "not checked" in answer.text


@pytest.mark.parametrize("scenario", SCENARIOS)
async def test_outside_text_stays_in_the_fence(run, scenario):
    # Marking identifiers too may rightly fail the call, so prose alone is marked in one run.
    for every_field in (False, True):
        routes = {url: marked(reply, every_field) for url, reply in scenario.routes.items()}
        answer = await run(scenario, routes)
        assert every_field or not answer.is_error


@pytest.mark.parametrize("scenario", [s for s in SCENARIOS if s.values[0].env.keys() & KEYS.keys()])
async def test_no_credential_follows_a_redirect(run, origin, scenario):
    origin.fallback = Response(status=307, headers={"Location": "https://elsewhere.example/"})
    await run(scenario, {"https://elsewhere.example/": Response({})})
    for request in origin.requests:
        if urlsplit(request.url).hostname == "elsewhere.example":
            assert "SECRET" not in f"{request.url} {request.headers} {request.body}"
            assert "Authorization" not in request.headers
    assert origin.requests


async def test_every_tool_and_action_has_a_scenario(start):
    covered = {(s.values[0].tool, s.values[0].arguments.get("action")) for s in SCENARIOS}
    async with start(S2_ACCEPT_TOS="1") as parkour:
        tools = (await parkour.client.list_tools()).tools
    offered = {
        (tool.name, action)
        for tool in tools
        for action in tool.input_schema["properties"].get("action", {}).get("enum", [None])
    }
    offline = {
        pair for pair in offered if pair[0] == "research_shelf" and pair[1] not in ("add", "verify")
    }
    assert offered - offline <= covered


def claims(answer):
    said = {(key, str(value)) for key in CLAIMS for value in answer.values(key)}
    return {claim for claim in said if "not checked" not in claim[1]}


def reshaped(reply):
    """The reply with each top-level field renamed, and then of another type."""
    for field, value in reply.body.items() if isinstance(getattr(reply, "body", 0), dict) else ():
        others = {name: each for name, each in reply.body.items() if name != field}
        retyped = [value] if isinstance(value, dict) else {"value": value}
        yield field, True, replace(reply, body=others | {f"{field}_v2": value})
        yield field, False, replace(reply, body=others | {field: retyped})


def marked(reply, every_field):
    if callable(reply):
        return lambda request: marked(reply(request), every_field)

    def mark(text):
        return f"{text} {MARKER}" if every_field or " " in text.strip() else text

    body = reply.body
    if isinstance(body, dict | list):
        return replace(reply, body=_marked_json(json.loads(json.dumps(body)), mark))
    if isinstance(body, str) and body.lstrip().startswith("<"):
        return replace(reply, body=re.sub(r"(?<=>)[^<>]*\w[^<>]*(?=<)", lambda m: mark(m[0]), body))
    return replace(reply, body=mark(body)) if isinstance(body, str) else reply


def _marked_json(value, mark):
    if isinstance(value, dict):
        return {key: _marked_json(item, mark) for key, item in value.items()}
    if isinstance(value, list):
        return [_marked_json(item, mark) for item in value]
    return mark(value) if isinstance(value, str) else value
