"""Tesseract, if the user has installed it."""

from __future__ import annotations

import asyncio
import contextlib
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass

from parkour_mcp.envelope import Safe, echo, say
from parkour_mcp.errors import NotConfigured, Unreadable
from parkour_mcp.settings import Settings

SETTING = "PARKOUR_OCR"
_ORIENTATION = "osd"  # listed among the languages; with it, a page may lie on its side
_MOST_LANGUAGES = 3  # each one slows every page
_INHERITED = ("PATH", "SYSTEMROOT", "TESSDATA_PREFIX", "LD_LIBRARY_PATH")
# Desktop clients start a server without the user's PATH, and the Windows installer sets none.
_FOLDERS = {
    "darwin": ["/opt/homebrew/bin", "/usr/local/bin"],
    "win32": [r"C:\Program Files\Tesseract-OCR"],
}
_INSTALL = {
    "darwin": say("brew install tesseract"),
    "win32": say("winget install UB-Mannheim.TesseractOCR"),
}


def how_to_install() -> Safe:
    return _INSTALL.get(sys.platform, say("apt-get install tesseract-ocr"))


@dataclass(frozen=True)
class Tesseract:
    path: str
    env: dict[str, str]
    installed: list[str]
    """The languages that it has data for."""
    languages: list[str]
    """Those that pages are read in."""
    turns_pages: bool

    @classmethod
    async def find(cls, settings: Settings) -> Tesseract:
        """Raises NotConfigured, with what the user can do."""
        chosen = (settings.text(SETTING) or "").replace(",", " ").replace("+", " ").split()
        if [each.lower() for each in chosen] == ["off"]:
            raise NotConfigured(say("OCR is switched off"), say("the user can unset PARKOUR_OCR"))
        folders = [settings.text("PATH") or "", *_FOLDERS.get(sys.platform, [])]
        if not (path := shutil.which("tesseract", path=os.pathsep.join(filter(None, folders)))):
            advice = say("the user can install it: {}", how_to_install())
            raise NotConfigured(say("OCR needs Tesseract, which is not installed"), advice)
        env = {name: settings.env[name] for name in _INHERITED if name in settings.env}
        env["OMP_THREAD_LIMIT"] = "1"  # pages run side by side, which is quicker
        _, *listed = (await _run([path, "--list-langs"], env)).splitlines() or [""]
        installed = [each for each in listed if each != _ORIENTATION]
        languages = chosen or (installed if 0 < len(installed) <= _MOST_LANGUAGES else ["eng"])
        if missing := [each for each in languages if each not in installed]:
            cause = say("Tesseract has no data for the language {}", echo(missing[0]))
            raise NotConfigured(cause, say("the user can install it, or change PARKOUR_OCR"))
        return cls(path, env, installed, languages, _ORIENTATION in listed)

    async def read(self, image: bytes) -> str:
        layout = ["--psm", "1" if self.turns_pages else "3", "-c", "preserve_interword_spaces=1"]
        command = [self.path, "stdin", "stdout", "-l", "+".join(self.languages), *layout]
        return (await _run(command, self.env, image)).replace("\r\n", "\n").strip()


async def _run(command: list[str], env: dict[str, str], given: bytes = b"") -> str:
    failed = Unreadable(say("Tesseract failed"), say("the user can run parkour-mcp doctor"))
    try:
        process = await asyncio.create_subprocess_exec(
            *command,
            env=env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
    except OSError:
        raise failed from None
    try:
        output, _ = await process.communicate(given)
    except asyncio.CancelledError:
        with contextlib.suppress(ProcessLookupError):
            process.kill()
        await process.communicate()
        raise
    if process.returncode:
        raise failed
    return output.decode("utf-8", "replace")
