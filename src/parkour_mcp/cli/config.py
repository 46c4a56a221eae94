"""`config`: the snippet that adds this installation to a client."""

from __future__ import annotations

import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from parkour_mcp.cli.reading import Commands

_NAME = "parkour"


def register(commands: Commands) -> None:
    parser = commands.add_parser("config", help="print the snippet that adds Parkour to a client")
    parser.add_argument("client", choices=("claude-code", "claude-desktop", "cursor", "vscode"))
    parser.set_defaults(run=_print)


def _print(options: argparse.Namespace) -> int:
    """The snippet goes to stdout, and what to do with it to stderr."""
    command, *arguments = _launcher()
    if options.client == "claude-code":
        words = ["claude", "mcp", "add", "--scope", "user", _NAME, "--", command, *arguments]
        join = subprocess.list2cmdline if os.name == "nt" else shlex.join
        print("Run this:", file=sys.stderr, flush=True)
        print(join([*words, "--profile", "code"]))
        return 0
    server = {"command": command, "args": arguments}
    if options.client == "vscode":
        snippet = {"servers": {_NAME: {"type": "stdio", **server}}}
    else:
        snippet = {"mcpServers": {_NAME: server}}
    print(f"Merge this into {_config_file(options.client)}:", file=sys.stderr, flush=True)
    print(json.dumps(snippet, indent=2))
    return 0


def _launcher() -> list[str]:
    """Absolute, because desktop clients do not start servers with the shell's PATH."""
    script = shutil.which("parkour-mcp", path=sysconfig.get_path("scripts"))
    return [script] if script else [sys.executable, "-P", "-m", "parkour_mcp"]


def _config_file(client: str) -> Path:
    if client == "vscode":
        return Path(".vscode", "mcp.json")
    if client == "cursor":
        return Path.home() / ".cursor" / "mcp.json"
    from platformdirs import user_config_path

    folder = _store_build_folder() or user_config_path("Claude", appauthor=False, roaming=True)
    return folder / "claude_desktop_config.json"


def _store_build_folder() -> Path | None:
    """Windows gives a Store app an AppData folder of its own, which is the one that it reads."""
    local = os.environ.get("LOCALAPPDATA")
    package = next(Path(local, "Packages").glob("Claude_*"), None) if local else None
    return package / "LocalCache" / "Roaming" / "Claude" if package else None
