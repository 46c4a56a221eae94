"""Whether time and memory grow linearly: each kind of input at one size, and at ten times that."""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import median

from benchmarks.harness import Site, peak_memory, print_table, started
from benchmarks.walk import walk

_PROSE = "Rivers carry <em>silt</em> to the <a href='#s1'>delta</a>, where it settles. " * 6
_TARGET = "<h2>Estuary</h2><p>The estuary is brackish.</p>"


def _page(site: Site, kind: str, size: int, html: str) -> tuple[str, str]:
    return site.add(f"/{kind}{size}", f"<h1>Rivers</h1>{html}{_TARGET}".encode()), "Estuary"


def _prose(site: Site, size: int) -> tuple[str, str]:
    sections = (
        f"<h2 id=s{n}>Part {n}</h2>" + f"<p>{n}. {_PROSE}</p>" * 11 for n in range(size // 5)
    )
    return _page(site, "prose", size, "".join(sections))


def _table(site: Site, size: int) -> tuple[str, str]:
    rows = "".join(f"<tr><td>{n}<td colspan=2>gauge {n}<td>{n % 97} cm" for n in range(size))
    return _page(site, "table", size, f"<table><tr><th>No<th>Site<th>Kind<th>Level{rows}</table>")


def _headings(site: Site, size: int) -> tuple[str, str]:
    return _page(
        site, "headings", size, "".join(f"<h2>Part {n}</h2><p>Silt.</p>" for n in range(size))
    )


def _links(site: Site, size: int) -> tuple[str, str]:
    items = "".join(f"<li><a href='/gauge/{n}'>Gauge {n}</a>" for n in range(size))
    return _page(site, "links", size, f"<ul>{items}</ul>")


def _thread(site: Site, size: int) -> tuple[str, str]:
    """A Hacker News story in which every comment has up to four replies."""
    items = [
        {"id": size + n, "type": "comment", "author": f"user{n}", "text": _PROSE, "children": []}
        for n in range(size + 1)
    ]
    for number, item in enumerate(items[1:]):
        items[number // 4]["children"].append(item)
    items[0] |= {"type": "story", "title": "Estuary"}
    site.add(f"/api/v1/items/{size}", json.dumps(items[0]).encode(), "application/json")
    return f"https://news.ycombinator.com/item?id={size}", "Estuary"


_KINDS: dict[str, tuple[Callable[[Site, int], tuple[str, str]], int]] = {
    "page, kB": (_prose, 1_500),
    "table, rows": (_table, 1_000),
    "headings": (_headings, 5_000),
    "links": (_links, 5_000),
    "thread, comments": (_thread, 500),
}


async def run(site: Site, command: list[str], rounds: int) -> None:
    rows: list[list[object]] = [
        ["", "size", "ms", "+MiB", "size", "ms", "+MiB", "time ×", "memory ×"]
    ]
    for kind, (make, size) in _KINDS.items():
        small, large = [
            await _measure(site, command, *make(site, n), rounds) for n in (size, 10 * size)
        ]
        growth = [after / max(before, 1) for before, after in zip(small, large, strict=True)]
        rows.append([kind, size, *small, 10 * size, *large, *growth])
    print_table("Growth of a walk (linear is at most 10 ×)", rows)


async def _measure(
    site: Site, command: list[str], url: str, heading: str, rounds: int
) -> list[float]:
    if not url.startswith(site.base):
        command = [sys.executable, "-P", str(Path(__file__).with_name("replayed.py")), site.base]
    times = []
    for _ in range(rounds):
        async with started(command, site) as server:
            steps = await walk(server, url, heading)
        if steps is None:
            raise SystemExit(f"wrong answers for {url}")
        times.append(1000 * sum(steps))
    async with started(command, site) as server:
        with peak_memory() as idle:
            pass
        with peak_memory() as peak:
            await walk(server, url, heading)
    return [median(times), peak[0] - idle[0]]
