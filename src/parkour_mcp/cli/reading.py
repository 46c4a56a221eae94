"""`read`, `sections` and `call`: the tools' answers, printed."""

from __future__ import annotations

import argparse
import asyncio
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from parkour_mcp.app import App
from parkour_mcp.cli import pictures
from parkour_mcp.cli.flags import add_flags, flag_values
from parkour_mcp.envelope import FETCH, OUTLINE
from parkour_mcp.settings import Settings
from parkour_mcp.tools.fetch.arguments import OutlineArguments, ReadArguments
from parkour_mcp.toolspec import Arguments

if TYPE_CHECKING:
    Commands = argparse._SubParsersAction[argparse.ArgumentParser]

_URL = "a web address, a DOI or a file's path"


def register(commands: Commands) -> None:
    read = commands.add_parser(
        "read",
        help="read URLs or local files",
        epilog="Repeat --section or --search to give a list.",
    )
    read.add_argument("url", nargs="+", metavar="URL", help=_URL)
    add_flags(read, ReadArguments, "url", "picture")
    pictures.add_flag(read)
    read.set_defaults(run=partial(_run, FETCH, ReadArguments))

    outline = commands.add_parser(
        "sections",
        help="outline a URL or a local file",
        epilog="A long outline goes on with --slice, where a long read takes --offset.",
    )
    outline.add_argument("url", metavar="URL", help=_URL)
    add_flags(outline, OutlineArguments, "url")
    outline.set_defaults(run=partial(_run, OUTLINE, OutlineArguments))

    call = commands.add_parser("call", help="call any tool")
    call.add_argument("tool", metavar="TOOL")
    call.add_argument("pairs", nargs="*", type=_pair, metavar="name=value", help="lists as JSON")
    call.set_defaults(run=lambda given: _print(given.profile, given.tool, dict(given.pairs)))


def _run(tool: str, arguments: type[Arguments], options: argparse.Namespace) -> int:
    given = flag_values(options, arguments)
    if file := given.get("picture"):
        given["picture"] = True
    return _print(options.profile, tool, given, file if isinstance(file, Path) else None)


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not of the form name=value")
    return name, value


def _print(profile: str, tool: str, arguments: dict[str, Any], file: Path | None = None) -> int:
    async def call() -> int:
        async with App(Settings.from_environment(), profile=profile, local_files=True) as app:
            answer = await app.toolbox.call(tool, arguments)
        print(answer.text, file=sys.stderr if answer.is_error else sys.stdout, flush=True)
        return int(not pictures.write(answer.pictures, file) or answer.is_error)

    return asyncio.run(call())
