"""`shelf list`, `shelf export` and `shelf verify`: bare output, for people and for scripts."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from parkour_mcp.cli.reading import Commands

_EXIT_CODES = (
    "Exits with 1 if an entry is retracted, or if its identifier does not exist or belongs to a"
    " work with another title or other details; with 2 if the file cannot be read; with 3 if an"
    " entry cannot be parsed, or a service failed on its identifier."
)


def register(commands: Commands) -> None:
    shelf = commands.add_parser("shelf", help="list, export or verify the research shelf")
    actions = shelf.add_subparsers(dest="action", required=True, metavar="ACTION")
    shelf.set_defaults(run=_run)

    listed = actions.add_parser("list", help="print the shelf as a table")
    parts = ("active", "retracted", "all", "quotations")
    listed.add_argument("which", nargs="?", choices=parts, default="all")

    export = actions.add_parser("export", help="print the shelf as a bibliography")
    formats = ("bibtex", "ris", "json", "csl-json", "apa", "ieee", "vancouver")
    export.add_argument("format", choices=formats)
    export.add_argument("--with-retracted", action="store_true", help="include retracted works")

    verify = actions.add_parser("verify", help="check a bibliography", epilog=_EXIT_CODES)
    verify.add_argument(
        "file",
        nargs="?",
        metavar="FILE",
        help="a reference list or a manager's export; - is standard input (default: the shelf)",
    )
    verify.add_argument(
        "--strict",
        action="store_true",
        help="entries without an identifier count too: 1 if one differs or has no match,"
        " 3 if one is not checked",
    )

    for parser in (listed, export):
        parser.add_argument("--confirmed", action="store_true", help="confirmed works only")
        parser.add_argument("--since", metavar="TIME", help="added since 2026-06-01, 2h or 3d")
    for parser in (listed, export, verify):
        parser.add_argument("--shelf", metavar="NAME", help="a name, or a project's absolute path")


def _run(options: argparse.Namespace) -> int:
    import asyncio

    from parkour_mcp.app import App
    from parkour_mcp.cli.shelf_actions import run
    from parkour_mcp.settings import Settings

    return asyncio.run(run(App(Settings.from_environment()), options))
