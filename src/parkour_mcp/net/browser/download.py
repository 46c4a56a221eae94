"""Downloading a missing engine, for a user who has allowed it."""

from __future__ import annotations

import asyncio
import contextlib
import os
import re
import sys
from asyncio.subprocess import DEVNULL, PIPE, STDOUT

from parkour_mcp.calls import extend_deadline, step
from parkour_mcp.envelope import say
from parkour_mcp.errors import NotConfigured
from parkour_mcp.net.browser.engines import Engine, install_command
from parkour_mcp.settings import Settings

_SECONDS = 600
_PERCENT = re.compile(rb"(\d{1,3})% of")


async def download(engine: Engine, settings: Settings) -> None:
    """Runs Playwright's own installer, whose percentage becomes the call's progress."""
    extend_deadline(_SECONDS)
    only_shell = ["--only-shell"] if engine is Engine.CHROMIUM else []
    installer = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", "playwright", "install", *only_shell, engine.value),
        stdin=DEVNULL,
        stdout=PIPE,
        stderr=STDOUT,
        # Without this the installer deletes builds that it takes to be unused.
        env={**os.environ, **settings.env, "PLAYWRIGHT_SKIP_BROWSER_GC": "1"},
        start_new_session=True,
    )
    try:
        output = await _follow(installer, engine)
    finally:
        await _stop(installer)
    if installer.returncode:
        raise NotConfigured(
            say("downloading {} failed", engine),
            say("the user can run {}", install_command(engine)),
            detail=output.decode(errors="replace"),
        )


async def _follow(installer: asyncio.subprocess.Process, engine: Engine) -> bytes:
    """The end of its output."""
    assert installer.stdout
    output, percent = b"", 0
    while True:
        with step(say("downloading {}: {}%", engine, percent)):
            chunk = await installer.stdout.read(4096)
        if not chunk:
            await installer.wait()
            return output
        output = (output + chunk)[-800:]
        percent = int([percent, *_PERCENT.findall(chunk)][-1])


async def _stop(installer: asyncio.subprocess.Process) -> None:
    """The download runs in a child of the installer, so the whole tree has to go."""
    if installer.returncode is not None:
        return
    if sys.platform == "win32":
        command = ("taskkill", "/T", "/F", "/PID", str(installer.pid))
        await (await asyncio.create_subprocess_exec(*command, stdout=DEVNULL)).wait()
    else:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(installer.pid, 9)
    await installer.communicate()
