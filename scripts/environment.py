"""Make .venv if it is missing or out of date, then run a module in it.

Usage: python scripts/environment.py [--dev] MODULE [ARGUMENT ...]
Set-up output goes to stderr, because stdout may be an MCP client's wire.
"""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def step(*command: object) -> None:
    words = [str(word) for word in command]
    if subprocess.call(words, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        sys.exit(f"Set-up failed at: {' '.join(words)}")


def install(dev: bool) -> None:
    target = ".[dev]" if dev else "."
    if uv := shutil.which("uv"):
        if not PYTHON.exists():
            step(uv, "venv", "--quiet", VENV)
        step(uv, "pip", "install", "--quiet", "--python", PYTHON, "--editable", target)
        return
    if sys.version_info < (3, 11):  # noqa: UP036 - this script runs before any version check
        sys.exit("Parkour needs Python 3.11 or later, or uv.")
    if not PYTHON.exists():
        step(sys.executable, "-m", "venv", VENV)
    elif not list(PYTHON.parent.glob("pip*")):  # uv made this environment
        step(PYTHON, "-m", "ensurepip")
    quiet = ("--quiet", "--disable-pip-version-check")
    step(PYTHON, "-m", "pip", "install", *quiet, "--editable", target)


def main() -> None:
    dev = sys.argv[1] == "--dev"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = VENV / ("installed-dev" if dev else "installed")
    if not (PYTHON.exists() and stamp.exists() and stamp.read_text("ascii") == wanted):
        print("Installing Parkour into .venv ...", file=sys.stderr)
        install(dev)
        for done in {stamp, VENV / "installed"}:
            done.write_text(wanted, "ascii")
    command = [str(PYTHON), "-P", "-m", *sys.argv[1 + dev :]]
    if os.name == "nt":  # exec there returns to the caller at once
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


main()
