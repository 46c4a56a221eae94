"""Which engine is chosen, and what happens when it is missing."""

import importlib.metadata
import io
import json
import os
import subprocess
import sys
import zipfile
from importlib.resources import files

import pytest
from support.origin import Response

from parkour_mcp.envelope import Reply
from parkour_mcp.envelope.render import render
from parkour_mcp.net.browser.engines import Engine, Installation, choose, installed
from parkour_mcp.net.browser.options import launch_options
from parkour_mcp.settings import Settings

BUILDS = json.loads((files("playwright") / "driver/package/browsers.json").read_bytes())["browsers"]
REVISIONS = {build["name"]: build["revision"] for build in BUILDS}
only_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's file layout")


@pytest.fixture
def bare(tmp_path):
    """Settings under which no browser is found."""
    return {"PLAYWRIGHT_BROWSERS_PATH": str(tmp_path / "builds"), "PATH": str(tmp_path)}


def pretend_downloaded(tmp_path, name, revision=None):
    folder = tmp_path / "builds" / f"{name}-{revision or REVISIONS[name]}"
    folder.mkdir(parents=True)
    (folder / "INSTALLATION_COMPLETE").touch()


@pytest.mark.parametrize(
    ("present", "setting", "chosen", "said"),
    [
        (["firefox"], "", "firefox", ""),
        (["chromium", "firefox"], "auto", "firefox", ""),
        (["chromium", "firefox", "webkit"], "", "webkit", ""),
        (["webkit"], " Firefox ", "firefox", ""),
        (["webkit"], "msedge-beta", "chromium", "msedge-beta means chromium"),
        ([], "safari", "webkit", "safari means webkit"),
        ([], "gecko", "firefox", "gecko means firefox"),
        (["firefox"], "lynx", "firefox", "counts as auto"),
        ([], "", "chromium", ""),
    ],
)
def test_the_choice(bare, tmp_path, present, setting, chosen, said):
    for name in present:
        pretend_downloaded(tmp_path, name)
    engine, front = choose(Settings(bare | {"PLAYWRIGHT_BROWSER": setting}, tmp_path, tmp_path))
    assert engine.value == chosen
    assert said in render(Reply(front)) if said else not front.entries


@only_linux
def test_the_systems_chromium_stands_in_only_for_a_missing_build(bare, tmp_path):
    settings = Settings(bare, tmp_path, tmp_path)
    pretend_downloaded(tmp_path, "chromium", revision="1")
    assert installed(settings) == {}
    (tmp_path / "microsoft-edge").touch(0o755)
    assert installed(settings)[Engine.CHROMIUM].path == tmp_path / "microsoft-edge"
    pretend_downloaded(tmp_path, "chromium")
    assert installed(settings)[Engine.CHROMIUM].is_playwrights


@pytest.mark.parametrize("user", [0, 1000])
def test_the_sandbox_is_on_except_for_root(monkeypatch, tmp_path, user):
    monkeypatch.setattr(os, "geteuid", lambda: user, raising=False)
    assert launch_options(Installation(Engine.CHROMIUM, tmp_path))["chromium_sandbox"] == bool(user)


async def test_a_missing_engine_is_an_error_with_its_install_command(start, origin, bare, tmp_path):
    pretend_downloaded(tmp_path, "chromium")
    host = {"PLAYWRIGHT_DOWNLOAD_HOST": origin.base}
    async with start(**bare, **host, PLAYWRIGHT_BROWSER="gecko") as parkour:
        answer = await parkour.read(origin.base, requires_js=True)
    assert f"firefox (Playwright revision {REVISIONS['firefox']})" in answer.said("error")
    version = importlib.metadata.version("playwright")
    assert f"uvx playwright@{version} install firefox" in answer.said("hint")
    assert "gecko means firefox" in answer.said("info") and not origin.requests


async def test_an_api_serves_its_urls_without_a_browser(start, bare):
    async with start(**bare, PLAYWRIGHT_BROWSER="firefox") as parkour:
        answer = await parkour.read("https://github.com/harbour/tides/issues/1", requires_js=True)
    assert "DNS look-up failed for api.github.com" in answer.said("error")


def build_that_runs(program):
    """An archive in the shape of Playwright's, whose browser is a script that starts ours."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        for system in ("linux64", "linux-arm64"):
            member = zipfile.ZipInfo(f"chrome-headless-shell-{system}/chrome-headless-shell")
            member.external_attr = 0o100755 << 16
            packed.writestr(member, f'#!/bin/sh\nexec "{program}" "$@"\n')
        packed.writestr("ffmpeg-linux", "")
    return archive.getvalue()


@only_linux
async def test_a_download_happens_when_allowed(chromium, start, origin, bare, monkeypatch):
    program = chromium.path
    if chromium.is_playwrights:
        program = next(program.glob("*/chrome-headless-shell"), None) or next(
            program.glob("*/chrome")
        )
    for name in [name for name in os.environ if "_proxy" in name.lower()]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", bare["PLAYWRIGHT_BROWSERS_PATH"])
    url = origin.serve("/page", "<body><script>document.write('Rendered.')</script>")
    allowed = {"MCP_AUTO_INSTALL_BROWSER": "1", "PLAYWRIGHT_DOWNLOAD_HOST": origin.base}
    async with start(**bare, **allowed) as parkour:
        failed = await parkour.read(url, requires_js=True)
        assert "downloading chromium failed" in failed.said("error")
        origin.fallback = Response(build_that_runs(program), content_type="application/zip")
        assert "Rendered." in (await parkour.read(url, requires_js=True)).body


def test_playwright_is_not_imported_before_it_is_needed():
    check = "import sys, parkour_mcp.app; sys.exit('playwright' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
