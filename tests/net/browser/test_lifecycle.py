"""One warm browser, which no page can spoil and which leaves nothing behind."""

import asyncio
import json
import os
import subprocess
import sys

import psutil
from support.origin import Response

from parkour_mcp.net.browser import snapshot, tab
from parkour_mcp.net.browser.pool import IDLE_SECONDS, MAX_PAGES

FINE = "<body><script>document.write('All is well.')</script>"


def held(origin):
    """A page that never arrives."""
    return origin.handle("/held*", lambda _: origin.closing.wait() and Response()).rstrip("*")


async def arrival(origin, count=1):
    async with asyncio.timeout(50):
        while len(origin.requests) < count:
            await asyncio.sleep(0.02)


async def test_a_hostile_page_costs_one_call(parkour, origin, monkeypatch):
    for script, said, patched in [
        ("while (true);", "stopped responding", (tab, "FROZEN_SECONDS", 1)),
        ("document.write('<p>x'.repeat(999))", "over the limit", (snapshot, "_MAX_NODES", 500)),
        ("getComputedStyle = null", "scripts stop it", None),
    ]:
        with monkeypatch.context() as patch:
            if patched:
                patch.setattr(*patched)
            url = origin.serve("/bad", f"<p>Hello.</p><script>{script}</script>")
            assert said in (await parkour.read(url, requires_js=True)).said("error")
    assert "All is well." in (await parkour.read(origin.serve("/", FINE), requires_js=True)).body


async def test_a_crash_costs_one_call(parkour, origin, browsers):
    call = asyncio.create_task(parkour.read(held(origin), requires_js=True))
    await arrival(origin)
    next(each for each in browsers() if "--remote-debugging-pipe" in each.cmdline()).kill()
    assert "crashed" in (await call).said("error")
    assert "All is well." in (await parkour.read(origin.serve("/", FINE), requires_js=True)).body


async def test_it_starts_late_stays_warm_and_closes_when_idle(
    parkour, origin, clock, browsers, survivors
):
    url = origin.serve("/", FINE)
    await parkour.read(url)
    assert not browsers()
    await parkour.read(url, requires_js=True)
    first = browsers()
    await parkour.read(url, requires_js=True, refresh=True)
    assert browsers()[0] == first[0]
    clock.seconds += IDLE_SECONDS
    assert not await survivors(first)
    assert "All is well." in (await parkour.read(url, requires_js=True, refresh=True)).body


async def test_pages_are_bounded_and_cancelling_closes_the_browser(
    parkour, origin, browsers, survivors
):
    url = held(origin)
    reads = (parkour.read(f"{url}{n}", requires_js=True) for n in range(MAX_PAGES + 2))
    calls = list(map(asyncio.create_task, reads))
    await arrival(origin, MAX_PAGES)
    await asyncio.sleep(0.5)
    assert len(origin.requests) == MAX_PAGES
    running = browsers()
    for call in calls:
        call.cancel()
    await asyncio.gather(*calls, return_exceptions=True)
    assert not await survivors(running)


async def test_our_flag_keeps_off_what_playwright_turns_off(parkour, origin, browsers):
    await parkour.read(origin.serve("/", FINE), requires_js=True)
    main = next(each for each in browsers() if "--remote-debugging-pipe" in each.cmdline())
    flags = (flag.partition("=") for flag in main.cmdline())
    *_, theirs, ours = (set(on.split(",")) for name, _, on in flags if name == "--disable-features")
    assert theirs < ours


async def test_closing_the_server_closes_the_browser(chromium, start, origin, browsers, survivors):
    async with start() as parkour:
        await parkour.read(origin.serve("/", FINE), requires_js=True)
        running = browsers()
    assert not await survivors(running)


def command_line(tmp_path, *arguments):
    env = {name: value for name, value in os.environ.items() if "_proxy" not in name.lower()}
    env |= {"MCP_ALLOW_PRIVATE_IPS": "1", "PLAYWRIGHT_BROWSER": "chromium"}
    env |= {"PARKOUR_DATA_DIR": str(tmp_path)}
    command = [sys.executable, "-m", "parkour_mcp", *arguments]
    return subprocess.Popen(command, env=env, stdout=subprocess.PIPE, encoding="utf-8")


async def test_a_killed_server_leaves_no_browser(chromium, origin, tmp_path, survivors):
    with command_line(tmp_path, "read", held(origin), "--requires-js") as server:
        await arrival(origin)
        running = psutil.Process(server.pid).children(recursive=True)
        server.kill()
    assert not await survivors(running)


def test_the_command_line_runs_actions(chromium, origin, tmp_path):
    url = origin.serve("/", "<button onclick=\"this.after('Pressed.')\">Go</button>")
    steps = json.dumps([{"action": "click", "selector": "button"}])
    with command_line(tmp_path, "read", url, "--actions", steps, "--max-elements", "0") as server:
        printed = server.communicate()[0]
    assert "Pressed." in printed and "→" not in printed
