"""Start-up, then an outline, a section and a search of each document, in a new server each time."""

import gzip
import mimetypes
import re
from collections import defaultdict
from pathlib import Path
from statistics import median

from benchmarks.harness import OUTLINE, READ, Server, Site, peak_memory, print_table, started

_REPEATS = 5


async def run(site: Site, servers: dict[str, list[str]], folder: Path | None, rounds: int) -> None:
    figures: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for _ in range(rounds):
        for name, command in servers.items():
            async with started(command, site) as server:
                figures["spawn to tools/list, ms"][name].append(1000 * server.start_up)
    for path in sorted(folder.iterdir()) if folder else ():
        url = _publish(site, path)
        async with started(servers["parkour"], site) as server:
            heading = await _middle_heading(server, url)
        for name, command in servers.items() if heading else ():
            for label, value in await _measure(site, command, url, heading, rounds):
                figures[f"{path.name.removesuffix('.gz')}: {label}"][name].append(value)
    rows: list[list[object]] = [["", *servers, *(["peer/parkour"] if "peer" in servers else [])]]
    for label, by_server in figures.items():
        medians = [median(by_server[name]) if by_server[name] else "failed" for name in servers]
        ratio = (
            ["" if "failed" in medians else medians[1] / medians[0]] if "peer" in servers else []
        )
        rows.append([label, *medians, *ratio])
    print_table(f"Walks (median of {rounds})", rows)


def _publish(site: Site, path: Path) -> str:
    body = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    name = re.sub(r"[^\w.-]", "_", path.name.removesuffix(".gz"), flags=re.ASCII)
    kind = mimetypes.guess_type(name)[0] or "text/plain"
    return site.add(
        f"/{name}", body, f"{kind}; charset=utf-8" if kind.startswith("text/") else kind
    )


async def _middle_heading(server: Server, url: str) -> str:
    outline = await server.call(OUTLINE, url=url)
    headings = re.findall(r"- (\w[\w .]*[a-z]{4}[\w ]*) \(#", outline.body)
    return headings[len(headings) // 2] if headings else ""


async def _measure(
    site: Site, command: list[str], url: str, heading: str, rounds: int
) -> list[tuple[str, float]]:
    """Nothing is reported for a server whose answers are wrong."""
    figures = []
    for _ in range(rounds):
        async with started(command, site) as server:
            if (times := await walk(server, url, heading)) is None:
                return []
            repeats = [
                (await server.call(READ, url=url, section=heading)).seconds for _ in range(_REPEATS)
            ]
        figures += [
            ("outline, ms", 1000 * times[0]),
            ("outline + section + search, ms", 1000 * sum(times)),
            ("repeat call, ms", 1000 * median(repeats)),
        ]
    # Sampling takes processor time, so memory has a run of its own.
    async with started(command, site) as server:
        with peak_memory() as peak:
            await walk(server, url, heading)
    return [*figures, ("peak memory, MiB", peak[0])]


async def walk(server: Server, url: str, heading: str) -> list[float] | None:
    word = max(re.findall(r"\w+", heading), key=len)
    outline = await server.call(OUTLINE, url=url)
    section = await server.call(READ, url=url, section=heading)
    search = await server.call(READ, url=url, search=" ".join(re.findall(r"[^\W\d]+", heading)))
    right = not outline.failed and all(
        word.lower() in each.body.lower() for each in (section, search)
    )
    return [outline.seconds, section.seconds, search.seconds] if right else None
