"""Which browsers this machine has, and which one to use. Nothing here starts one."""

from __future__ import annotations

import importlib.metadata
import importlib.util
import json
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from parkour_mcp.envelope import Front, Safe, echo, say
from parkour_mcp.errors import NotConfigured
from parkour_mcp.settings import Settings


class Engine(Enum):
    """In order of preference."""

    WEBKIT = "webkit"
    FIREFOX = "firefox"
    CHROMIUM = "chromium"


@dataclass(frozen=True)
class Installation:
    engine: Engine
    path: Path
    """Playwright's folder for it, or the program itself."""
    is_playwrights: bool = True


_ALIASES = {"safari": Engine.WEBKIT, "gecko": Engine.FIREFOX} | {
    brand + channel: Engine.CHROMIUM
    for brand in ("chrome", "google-chrome", "msedge", "edge", "microsoft-edge")
    for channel in ("", "-stable", "-beta", "-dev", "-canary")
}
_PROGRAMS = (
    *("google-chrome", "google-chrome-stable", "microsoft-edge", "microsoft-edge-stable"),
    *("chromium", "chromium-browser", "chrome", "msedge"),
)
_MAC_APPS = ("Google Chrome", "Microsoft Edge", "Chromium")
_WINDOWS_ROOTS = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
_WINDOWS_PROGRAMS = (
    "Google/Chrome/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
    "Chromium/Application/chrome.exe",
)


def installed(settings: Settings) -> dict[Engine, Installation]:
    """The engines that could be launched, in order of preference."""
    found = {
        engine: Installation(engine, folder)
        for engine in Engine
        if (folder := next(_downloads(engine, settings), None))
    }
    if Engine.CHROMIUM not in found and (program := next(_system_chromiums(settings), None)):
        found[Engine.CHROMIUM] = Installation(Engine.CHROMIUM, program, is_playwrights=False)
    return found


def choose(settings: Settings) -> tuple[Engine, Front]:
    """The engine to use, installed or not, and what to say about the choice."""
    given = settings.text("PLAYWRIGHT_BROWSER") or "auto"
    name = given.lower()
    if engine := next((each for each in Engine if each.value == name), None):
        return engine, Front()
    if engine := _ALIASES.get(name):
        return engine, Front(info=say("PLAYWRIGHT_BROWSER={} means {}", echo(given), engine))
    unknown = say("PLAYWRIGHT_BROWSER={} names no known browser, so it counts as auto", echo(given))
    front = Front(note=None if name == "auto" else unknown)
    return next(iter(installed(settings)), Engine.CHROMIUM), front


def install_command(engine: Engine) -> Safe:
    version = echo(importlib.metadata.version("playwright"))
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    own = say("{} -m playwright install {}", echo(python), engine)
    return say("`uvx playwright@{} install {}` or `{}`", version, engine, own)


def not_installed(engine: Engine) -> NotConfigured:
    revision = echo(_revisions(engine.value)[0])
    return NotConfigured(
        say("the browser {} (Playwright revision {}) is not installed", engine, revision),
        say("the user can run {}, or set MCP_AUTO_INSTALL_BROWSER=1", install_command(engine)),
    )


def _downloads(engine: Engine, settings: Settings) -> Iterator[Path]:
    """Builds that another Playwright version downloaded do not count: ours cannot drive them."""
    root = _downloads_folder(settings)
    builds = ["chromium-headless-shell"] if engine is Engine.CHROMIUM else []
    for build in (*builds, engine.value):
        usual, *special = _revisions(build)
        stem = build.replace("-", "_")
        for pattern in (f"{stem}-{usual}", *(f"{stem}_*_special-{each}" for each in special)):
            yield from (mark.parent for mark in root.glob(f"{pattern}/INSTALLATION_COMPLETE"))


def _revisions(build: str) -> list[str]:
    """The usual revision, then those for particular systems."""
    listed = json.loads((_driver() / "browsers.json").read_bytes())["browsers"]
    entry = next(each for each in listed if each["name"] == build)
    return [entry["revision"], *entry.get("revisionOverrides", {}).values()]


def _driver() -> Path:
    package = importlib.util.find_spec("playwright")
    if not (package and package.origin):
        raise NotConfigured(say("Playwright is missing"), say("the user should reinstall Parkour"))
    return Path(package.origin).parent / "driver" / "package"


def _downloads_folder(settings: Settings) -> Path:
    """Where Playwright looks."""
    env = settings.env
    if chosen := env.get("PLAYWRIGHT_BROWSERS_PATH"):
        return _driver() / ".local-browsers" if chosen == "0" else Path(chosen)
    caches = {
        "darwin": Path.home() / "Library" / "Caches",
        "win32": env.get("LOCALAPPDATA") or Path.home() / "AppData" / "Local",
    }
    cache = caches.get(sys.platform) or env.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(cache) / "ms-playwright"


def _system_chromiums(settings: Settings) -> Iterator[Path]:
    env = settings.env
    on_path = (shutil.which(name, path=env.get("PATH")) for name in _PROGRAMS)
    yield from map(Path, filter(None, on_path))
    on_mac = [
        root / "Applications" / f"{app}.app" / "Contents" / "MacOS" / app
        for app in _MAC_APPS
        for root in (Path("/"), Path.home())
    ]
    on_windows = [
        Path(env[root], program)
        for program in _WINDOWS_PROGRAMS
        for root in _WINDOWS_ROOTS
        if root in env
    ]
    yield from filter(Path.is_file, [*on_mac, *on_windows])
