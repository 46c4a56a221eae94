import asyncio
import json
import sys
import threading

import mcp
import pytest
from support import Answer, Parkour, Response

from parkour_mcp.app import App
from parkour_mcp.errors import NotConfigured
from parkour_mcp.settings import Settings

PAGE = "<h1>Tides</h1><p>Intro.</p><h2>Neap</h2>" + "<p>The range is small this week.</p>" * 200


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_walk_over_stdio_in_both_protocol_generations(origin, tmp_path, mode):
    env = {"MCP_ALLOW_PRIVATE_IPS": "1", "HOME": str(tmp_path), "LC_ALL": "C", "PYTHONUTF8": "0"}
    command = mcp.StdioServerParameters(command=sys.executable, args=["-m", "parkour_mcp"], env=env)
    url = origin.serve("/", PAGE)
    async with mcp.Client(command, mode=mode) as client:
        parkour = Parkour(client)
        assert "- Neap (#neap)" in (await parkour.outline(url)).body
        section = await parkour.read(url, section="neap", max_tokens=400)
        assert "small" in (await parkour.follow(section)).body
        hit = await parkour.read(url, search="range")
        assert "small" in (await parkour.read(url, slices=hit.front["matched_slices"])).body
        assert "web_fetch_sections" in client.instructions


@pytest.mark.parametrize(
    ("profile", "name", "words"),
    [
        ("desktop", "web_fetch_incisive", "PERMISSIONS_ERROR"),
        ("code", "WebFetchIncisive", "summary drops"),
    ],
)
async def test_a_profile_sets_names_descriptions_and_hints(start, origin, profile, name, words):
    async with start(profile=profile) as parkour:
        tools = {tool.name: tool for tool in (await parkour.client.list_tools()).tools}
        answer = await parkour.call(name, url=origin.serve("/", PAGE), max_tokens=300)
    assert words in tools[name].description and "user's device" in tools[name].description
    assert answer.calls()[0][0] == name


@pytest.mark.parametrize("profile", ["desktop", "code"])
async def test_the_tool_list_is_small_and_complete(start, profile):
    async with start(profile=profile, S2_ACCEPT_TOS="1") as parkour:
        tools = (await parkour.client.list_tools()).tools
    listed = [tool.model_dump(by_alias=True, exclude_none=True) for tool in tools]
    assert len(json.dumps({"tools": listed}, separators=(",", ":"), ensure_ascii=False)) <= 16_000
    for tool in tools:
        assert len(tool.description.encode()) <= 2048
        assert tool.annotations.read_only_hint is not None
        assert all(each["description"] for each in tool.input_schema["properties"].values())


async def test_a_tool_that_is_off_is_never_named(start, origin):
    async with start(only=["WebFetchIncisive"]) as parkour:
        (tool,) = (await parkour.client.list_tools()).tools
        answer = await parkour.read(origin.serve("/", PAGE), search="zeppelin")
        assert (await parkour.outline(origin.base)).is_error
        assert "sections" not in answer.text + tool.description + parkour.client.instructions


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"url": "a.org", "secton": "x"}, "unknown argument secton; did you mean section?"),
        ({}, "url is required"),
        ({"url": "a.org", "max_tokens": 0}, "max_tokens must be greater than or equal to 1"),
        ({"url": "a.org", "slices": "two"}, "slices must be a valid integer"),
    ],
)
async def test_bad_arguments_are_named(parkour, arguments, error):
    assert (await parkour.call("web_fetch_incisive", **arguments)).said("error").startswith(error)


async def test_stringified_arguments_are_repaired_but_text_stays_text(parkour, origin):
    url = origin.serve("/", "<h1>T</h1><p>a</p><h2>[1]</h2><p>One.</p><h2>null</h2><p>None.</p>")
    assert (await parkour.read(url, slices="[1, 2]", refresh="false")).front["slices"] == [1, 2]
    assert "One." in (await parkour.read(url, section="[1]")).body
    assert "None." in (await parkour.read(url, section="null")).body


async def test_a_long_call_reports_progress(parkour, origin):
    reported, steps = threading.Event(), []

    async def progress(_progress, _total, message):
        steps.append(message)
        reported.set()

    url = origin.handle("/", lambda _: reported.wait(30) and Response(PAGE))
    result = await parkour.client.call_tool(
        "web_fetch_sections", {"url": url}, progress_callback=progress
    )
    assert "Neap" in Answer(result.content[0].text).body and steps[0] == "fetching from 127.0.0.1"


async def test_cancelling_a_call_drops_its_connection(parkour, origin):
    started, dropped = threading.Event(), threading.Event()

    def drip():
        try:
            while not origin.closing.wait(0.01):
                started.set()
                yield b" "
        finally:
            dropped.set()

    call = asyncio.create_task(parkour.read(origin.serve("/", drip)))
    await asyncio.to_thread(started.wait, 30)
    call.cancel()
    assert await asyncio.to_thread(dropped.wait, 30)


async def test_a_choice_is_taken_in_any_case(parkour):
    assert not (await parkour.call("research_shelf", action=" List")).is_error


async def test_a_client_that_asks_for_resource_templates_gets_none(parkour):
    assert (await parkour.client.list_resource_templates()).resource_templates == []


def test_asking_for_a_tool_that_needs_an_opt_in_names_it(tmp_path):
    with pytest.raises(NotConfigured) as raised:
        App(Settings({}, tmp_path, tmp_path), only=["SemanticScholar"])
    assert "S2_ACCEPT_TOS" in str(raised.value.hint)


async def test_an_empty_string_for_an_optional_argument_is_no_argument(parkour, origin):
    url = origin.serve("/", PAGE)
    for tool in (await parkour.client.list_tools()).tools[:2]:
        empty = dict.fromkeys(tool.input_schema["properties"], "") | {"url": url}
        usual = await parkour.call(tool.name, url=url)
        assert (await parkour.call(tool.name, **empty)).text == usual.text
