"""Questions to the Python manual: the first finds the index, and the others cost only pages."""

import mimetypes
from pathlib import Path
from statistics import median

import psutil

from benchmarks.harness import READ, Site, print_table, started

# Each with the page that must be in its answer.
QUESTIONS = {
    "why does my subprocess hang when I wait for it": "library/subprocess.html",
    "copy a whole directory tree": "library/shutil.html",
    "functools.lru_cache": "library/functools.html",
}


async def run(site: Site, command: list[str], manual: Path, rounds: int) -> None:
    for path in [*manual.rglob("*.html"), manual / "searchindex.js"]:
        kind = mimetypes.guess_type(path)[0] or ""
        site.add(f"/3/{path.relative_to(manual).as_posix()}", path.read_bytes(), kind)
    figures: dict[str, list[tuple[float, float]]] = {question: [] for question in QUESTIONS}
    for _ in range(rounds):
        async with started(command, site) as server:
            for question, page in QUESTIONS.items():
                before = _processor_seconds()
                url = f"{site.base}/3/index.html"
                answer = await server.call(READ, url=url, search=question, scope="site")
                if page not in answer.body:
                    raise SystemExit(f"{page} is not in the answer to {question!r}")
                figures[question].append((answer.seconds, _processor_seconds() - before))
    rows: list[list[object]] = [["in this order", "ms", "processor ms"]]
    for question, runs in figures.items():
        rows.append([question, *(1000 * median(column) for column in zip(*runs, strict=True))])
    print_table(f"Site search (median of {rounds})", rows)


def _processor_seconds() -> float:
    """Of the server and its workers, those that have ended included."""
    children = psutil.Process().children(recursive=True)
    return sum(sum(child.cpu_times()[:4]) for child in children)
