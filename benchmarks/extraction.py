"""How well the default reading of a page matches its labelled main text, as bags of words.

The folder holds gzipped pages and `truth.json.gz`, a list of `{file, type, text}`.
"""

import gzip
import json
import re
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean

from benchmarks.harness import READ, Site, print_table, started
from parkour_mcp.document.words import LINK_TARGET


def _bag(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w+", LINK_TARGET.sub(" ", text).lower()))


def _score(returned: str, labelled: str) -> tuple[float, float, float]:
    ours, theirs = _bag(returned), _bag(labelled)
    common = (ours & theirs).total()
    sizes = max(1, ours.total()), max(1, theirs.total())
    return common / sizes[0], common / sizes[1], 2 * common / sum(sizes)


async def run(site: Site, servers: dict[str, list[str]], folder: Path) -> None:
    pages = json.loads(gzip.decompress((folder / "truth.json.gz").read_bytes()))
    for name, command in servers.items():
        readings: dict[str, list[tuple[str, str]]] = defaultdict(list)
        async with started(command, site) as server:
            for number, page in enumerate(pages):
                url = site.add(f"/{number}", gzip.decompress((folder / page["file"]).read_bytes()))
                answer = await server.call(READ, url=url, max_tokens=100_000)
                for group in (page["type"], "(all)"):
                    readings[group].append((answer.body, page["text"]))
        rows: list[list[object]] = [["", "pages", "precision", "recall", "F1", "size"]]
        for group, pairs in sorted(readings.items()):
            means = map(fmean, zip(*(_score(*pair) for pair in pairs), strict=True))
            size = sum(len(ours) for ours, _ in pairs) / sum(len(theirs) for _, theirs in pairs)
            rows.append([group, len(pairs), *(f"{mean:.3f}" for mean in means), f"{size:.2f}"])
        print_table(f"Extraction: {name}", rows)
