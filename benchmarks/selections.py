"""Whether each selection's time grows linearly, on a page that is already in the cache."""

import re
from collections.abc import Awaitable, Callable
from statistics import median

from benchmarks.harness import OUTLINE, READ, Server, Site, print_table, started

_SIZE = 1_000
_Use = Callable[[Server, str], Awaitable[float]]


def _page(size: int) -> bytes:
    part = (
        "<h2>Gauge {n}</h2><p>Gauge {n} stands where <a href='/river/{n}'>river {n}</a> meets the"
        " delta, and silt settles there.</p>"
        "<figure><img src='/{n}.png'><figcaption>Gauge {n} in flood</figcaption></figure>"
        "<table><tr><th>Day<th>Level<tr><td>Monday<td>{n} cm</table>"
    )
    parts = "".join(part.format(n=n) for n in range(size))
    return f"<title>Rivers</title><main><h1>Rivers</h1>{parts}</main>".encode()


def _once(tool: str, expected: str, **arguments: object) -> _Use:
    async def use(server: Server, url: str) -> float:
        answer = await server.call(tool, **{"url": url} | arguments)
        if expected not in answer.text:
            raise SystemExit(f"wrong answer for {arguments}:\n{answer.text[:500]}")
        return answer.seconds

    return use


def _to_the_end(**arguments: object) -> _Use:
    async def use(server: Server, url: str) -> float:
        seconds, offset = 0.0, None
        while True:
            answer = await server.call(READ, url=url, offset=offset, **arguments)
            seconds += answer.seconds
            if not (more := re.search(r"(?m)^next_offset: (\d+)", answer.text)):
                return seconds
            offset = int(more[1])

    return use


async def _draft(server: Server, url: str) -> float:
    claims = (f'It says that "river {n} meets the delta" ([it]({url})).' for n in range(5))
    answer = await server.call("check_draft", text="\n\n".join(claims))
    if "problems: 0" not in answer.text:
        raise SystemExit(f"wrong answer for a draft:\n{answer.text[:500]}")
    return answer.seconds


_USES: dict[str, _Use] = {
    "outline": _once(OUTLINE, "Gauge 7", slice=0),
    "links": _once(OUTLINE, "river 7", show="links"),
    "figures": _once(OUTLINE, "in flood", show="figures"),
    "section": _once(READ, "river 700", section="Gauge 700"),
    "search": _once(READ, "river 700", search=["where is gauge 700", "river 700 delta"]),
    "search of all read": _once(READ, "river 700", url=None, scope="read", search="river 700"),
    "slices": _once(READ, "slice 5", slices=[5, 500]),
    "quote, close": _once(READ, "quote: close", quote="Gauge 700 stood where river 700 meets the"),
    "whole, to its end": _to_the_end(),
    "section, to its end": _to_the_end(section="Rivers", auto_expand=True),
    "find, to its end": _to_the_end(find="monday"),
    "draft with five quotations": _draft,
}


async def run(site: Site, command: list[str], rounds: int) -> None:
    times: dict[str, list[float]] = {name: [] for name in _USES}
    for size in (_SIZE, 10 * _SIZE):
        url = site.add(f"/gauges{size}", _page(size))
        async with started(command, site) as server:
            await server.call(READ, url=url, search="silt")
            for name, use in _USES.items():
                times[name].append(median([1000 * await use(server, url) for _ in range(rounds)]))
    rows = [[name, small, large, large / small] for name, (small, large) in times.items()]
    print_table("Growth of a selection", [["sections", _SIZE, 10 * _SIZE, "time ×"], *rows])
