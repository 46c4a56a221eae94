"""A small script-built page in the browser: the first render, then warm ones."""

from statistics import median

from benchmarks.harness import READ, Site, print_table, started

_PAGE = b"<div id=app></div><script>app.innerHTML = '<h1>Built</h1><p>By a script.</p>'</script>"
_WARM_RUNS = 7


async def run(site: Site, command: list[str]) -> None:
    url = site.add("/app", _PAGE)
    async with started(command, site) as server:
        calls = [
            await server.call(READ, url=f"{url}?{n}", requires_js=True)
            for n in range(1 + _WARM_RUNS)
        ]
    if not all("By a script." in call.body for call in calls):
        print("\nRendering failed; `parkour-mcp doctor` says which browsers there are.")
        return
    cold, *warm = (1000 * call.seconds for call in calls)
    print_table(
        "Rendering", [["first, ms", cold], [f"warm (median of {_WARM_RUNS}), ms", median(warm)]]
    )
