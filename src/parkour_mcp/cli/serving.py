"""Running the MCP server."""

from __future__ import annotations

import argparse
import asyncio
import sys

from pydantic import BaseModel

from parkour_mcp.app import App
from parkour_mcp.cli.loading import loading
from parkour_mcp.errors import ParkourError
from parkour_mcp.settings import Settings


def register(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--profile",
        choices=("desktop", "code"),
        default="desktop",
        help="tool names: snake_case for desktop (default), PascalCase for code",
    )
    parser.add_argument("--tools", type=_names, metavar="A,B", help="offer only these tools")
    parser.add_argument(
        "--transport", choices=("stdio", "http"), default="stdio", help="default: stdio"
    )
    parser.add_argument(
        "--host",
        default="127.0.0.1",
        help="for http; any address but loopback needs PARKOUR_HTTP_TOKEN (default: 127.0.0.1)",
    )
    parser.add_argument("--port", type=int, default=8000, help="for http (default: 8000)")
    parser.set_defaults(run=_serve)


def _names(text: str) -> list[str]:
    names = text.replace(",", " ").split()
    if not names:
        raise argparse.ArgumentTypeError("name at least one tool")
    return names


def _serve(options: argparse.Namespace) -> int:
    # The SDK defines some 550 models and a server uses a dozen: build each at its first use.
    BaseModel.model_config["defer_build"] = True
    try:
        app = App(Settings.from_environment(), profile=options.profile, only=options.tools)
        app.context.workers.warm_up()  # beside the SDK's import, or the first answer waits for it
        with loading():  # no other command imports the SDK
            from parkour_mcp.server import http, stdio
        if options.transport == "http":
            asyncio.run(http.serve(app, options.host, options.port))
        else:
            asyncio.run(stdio.serve(app))
    except ParkourError as error:
        print(f"parkour-mcp: {error.cause} ({error.hint})", file=sys.stderr)
        return 2
    return 0
