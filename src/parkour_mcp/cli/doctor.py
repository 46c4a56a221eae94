"""`doctor`: what this installation can do, and what is wrong with it."""

from __future__ import annotations

import argparse
import asyncio
from typing import TYPE_CHECKING

from parkour_mcp.app import App
from parkour_mcp.cli.checks import report
from parkour_mcp.settings import Settings

if TYPE_CHECKING:
    from parkour_mcp.cli.reading import Commands


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "doctor",
        help="report keys, browsers, grammars, proxy, private sites and shelf",
        epilog="Exits with 1 if it finds a problem.",
    )
    parser.add_argument(
        "--online", action="store_true", help="also make one small request to each free service"
    )
    parser.set_defaults(run=_run)


def _run(options: argparse.Namespace) -> int:
    return asyncio.run(report(App(Settings.from_environment()), options.online))
