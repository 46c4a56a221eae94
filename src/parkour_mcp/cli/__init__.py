"""The command-line door to the toolbox. With no subcommand it serves MCP."""

from __future__ import annotations

import argparse
import io
import sys
from collections.abc import Sequence

from parkour_mcp import __version__, trace
from parkour_mcp.cli.loading import loading


def build_parser() -> argparse.ArgumentParser:
    with loading():
        from parkour_mcp.cli import check, config, doctor, reading, serving, shelf

    parser = argparse.ArgumentParser(
        prog="parkour-mcp",
        description="Exact, navigable web reading. With no command, serves MCP on stdio.",
    )
    parser.add_argument("--version", action="version", version=__version__)
    serving.register(parser)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for module in (reading, check, shelf, config, doctor):
        module.register(commands)  # adds its subcommands, and sets `run`
    return parser


def main(argv: Sequence[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # the fence is not in any legacy code page
            stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    trace.start()
    options = build_parser().parse_args(argv)
    try:
        sys.exit(options.run(options))
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        sys.stdout = None  # or the interpreter tries to flush it again on the way out
        sys.exit(141)
