"""Running the MCP server."""

from __future__ import annotations

import argparse
import gc


def register(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--profile",
        choices=("desktop", "code"),
        default="desktop",
        help="tool names: snake_case for desktop (default), PascalCase for code",
    )
    parser.set_defaults(run=_serve)


def _serve(options: argparse.Namespace) -> int:
    gc.disable()  # importing makes many objects and no garbage
    import asyncio

    from parkour_mcp import server
    from parkour_mcp.app import App
    from parkour_mcp.settings import Settings

    app = App(Settings.from_environment(), profile=options.profile)
    gc.freeze()
    gc.enable()
    asyncio.run(server.serve_stdio(app))
    return 0
