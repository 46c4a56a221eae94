"""Whether a shelf's import and its whole export, part by part, grow linearly."""

import json
import re
import time

from benchmarks.harness import Server, Site, print_table, started

_SIZE = 400
_EXPORTS = ("json", "bibtex", "apa")


async def run(site: Site, command: list[str]) -> None:
    small, large = [await _measure(site, command, size) for size in (_SIZE, 10 * _SIZE)]
    rows: list[list[object]] = [["", f"{_SIZE} works, ms", f"{10 * _SIZE} works, ms", "time ×"]]
    rows += [[name, small[name], large[name], large[name] / small[name]] for name in small]
    print_table("Growth of a shelf (linear is at most 10 ×)", rows)


async def _measure(site: Site, command: list[str], size: int) -> dict[str, float]:
    record = {"year": 2020, "venue": "Tides", "authors": ["Wang, A", "Lee, B"]}
    works = {f"10.1234/{n}": record | {"title": f"Silt, part {n}"} for n in range(size)}
    async with started(command, site) as server:
        times = {"import": await _in_parts(server, "import", json.dumps(works))}
        return times | {name: await _in_parts(server, "export", name) for name in _EXPORTS}


async def _in_parts(server: Server, action: str, query: str) -> float:
    began, arguments = time.perf_counter(), {"action": action, "query": query, "offset": 0}
    while True:
        result = await server.client.call_tool("research_shelf", arguments)
        if result.is_error:
            raise SystemExit(result.content[0].text)
        onward = re.search(r"(?m)^next_offset: ([0-9]+)", result.content[0].text)
        if onward is None:
            return 1000 * (time.perf_counter() - began)
        arguments["offset"] = int(onward[1])
