"""Measures Parkour over real MCP stdio, against a server on loopback.

With no option it runs the benchmarks that need no data: start-up, growth and rendering.
"""

import argparse
import asyncio
import shlex
import sys
from pathlib import Path

from benchmarks import extraction, growth, render, selections, shelf, site_search, walk
from benchmarks.harness import Site


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("--documents", type=Path, help="walk each file here (.gz is unpacked)")
    parser.add_argument("--peer", type=shlex.split, help="another server's command, to compare")
    parser.add_argument("--wcxb", type=Path, help="score extraction on the pages in this folder")
    parser.add_argument("--manual", type=Path, help="ask the Python manual, whose HTML is here")
    parser.add_argument("--rounds", type=int, default=3, help="medians are over this many runs")
    parser.add_argument("--skip", nargs="+", default=[], choices=("walk", "growth", "render"))
    return parser.parse_args()


async def main() -> None:
    options = parse_arguments()
    servers = {"parkour": [sys.executable, "-m", "parkour_mcp"]}
    if options.peer:
        servers["peer"] = options.peer
    with Site() as site:
        if "walk" not in options.skip:
            await walk.run(site, servers, options.documents, options.rounds)
        if options.wcxb:
            await extraction.run(site, servers, options.wcxb)
        if options.manual:
            await site_search.run(site, servers["parkour"], options.manual, options.rounds)
        if "growth" not in options.skip:
            await growth.run(site, servers["parkour"], options.rounds)
            await selections.run(site, servers["parkour"], options.rounds)
            await shelf.run(site, servers["parkour"])
        if "render" not in options.skip:
            await render.run(site, servers["parkour"])


asyncio.run(main())
