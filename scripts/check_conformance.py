"""Run the official MCP conformance suite against the server over HTTP. It needs Node.js 22."""

import os
import shutil
import subprocess
import sys

SUITE = "@modelcontextprotocol/conformance@0.1.16"
# The others call the suite's own sample tools and resources, or try a capability that Parkour does
# not declare: prompts, logging, completion, subscriptions.
SCENARIOS = (
    "server-initialize",
    "ping",
    "tools-list",
    "tools-call-simple-text",
    "tools-call-error",
    "resources-list",
    "server-sse-multiple-streams",
    "dns-rebinding-protection",
)


def passes(scenario: str, url: str) -> bool:
    npx = shutil.which("npx") or sys.exit("This needs Node.js.")
    return not subprocess.call(
        [npx, "--yes", SUITE, "server", "--url", url, "--scenario", scenario]
    )


def main() -> None:
    command = [sys.executable, "-m", "parkour_mcp", "--transport", "http", "--port", "0"]
    env = os.environ | {"PARKOUR_SHELF": ":memory:"}
    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, encoding="utf-8") as server:
        try:
            url = server.stderr.readline().split()[-1]
            failed = [scenario for scenario in SCENARIOS if not passes(scenario, url)]
        finally:
            server.terminate()
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")
    print(f"All {len(SCENARIOS)} scenarios pass.")


main()
