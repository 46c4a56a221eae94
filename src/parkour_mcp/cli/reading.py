"""`read`, `sections` and `call`: the tools' answers, printed."""

from __future__ import annotations

import argparse
import sys
from typing import TYPE_CHECKING, Any

from parkour_mcp.envelope import FETCH, OUTLINE

if TYPE_CHECKING:
    Commands = argparse._SubParsersAction[argparse.ArgumentParser]


def register(commands: Commands) -> None:
    read = _page_command(commands, "read", FETCH, "read a URL or a local file")
    read.add_argument("--section", action="append", help="heading, anchor or number; repeatable")
    read.add_argument("--auto-expand", action="store_true", help="include subsections")
    read.add_argument("--search", help="words or a question")
    read.add_argument("--slices", type=int, nargs="+", metavar="N", help="slices by number")
    read.add_argument("--quote", help="a sentence to check against the source")
    read.add_argument("--max-tokens", type=int, metavar="N", help="budget (default 5000)")
    read.add_argument("--offset", type=int, metavar="N", help="continue a cut answer")
    read.add_argument("--actions", metavar="JSON", help="browser steps to run before reading")
    read.add_argument("--max-elements", type=int, metavar="N", help="elements listed (default 25)")

    outline = _page_command(commands, "sections", OUTLINE, "outline a URL or a local file")
    outline.add_argument("--slice", type=int, metavar="N", help="window of 100; -1 is the last")
    outline.add_argument("--depth", type=int, metavar="N", help="levels to list")
    outline.add_argument("--under", metavar="SECTION", help="list only this section's subtree")

    call = commands.add_parser("call", help="call any tool")
    call.add_argument("tool", metavar="TOOL")
    call.add_argument("pairs", nargs="*", type=_pair, metavar="name=value", help="lists as JSON")
    call.set_defaults(run=lambda given: _print(given.profile, given.tool, dict(given.pairs)))


def _page_command(
    commands: Commands, name: str, tool: str, purpose: str
) -> argparse.ArgumentParser:
    parser = commands.add_parser(name, help=purpose, argument_default=argparse.SUPPRESS)
    parser.add_argument("url", metavar="URL", help="a web address, a DOI or a file's path")
    parser.add_argument("--full-page", action="store_true", help="keep navigation and footers")
    parser.add_argument("--requires-js", action="store_true", help="render in a browser first")
    parser.add_argument("--refresh", action="store_true", help="with --offset, run actions again")

    def run(options: argparse.Namespace) -> int:
        own = {action.dest for action in parser._actions}
        return _print(options.profile, tool, {k: v for k, v in vars(options).items() if k in own})

    parser.set_defaults(run=run)
    return parser


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not of the form name=value")
    return name, value


def _print(profile: str, tool: str, arguments: dict[str, Any]) -> int:
    import asyncio

    from parkour_mcp.app import App
    from parkour_mcp.settings import Settings

    async def call() -> int:
        async with App(Settings.from_environment(), profile=profile, local_files=True) as app:
            answer = await app.toolbox.call(tool, arguments)
        print(answer.text, file=sys.stderr if answer.is_error else sys.stdout, flush=True)
        return int(answer.is_error)

    return asyncio.run(call())
