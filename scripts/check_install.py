"""Install Parkour afresh outside the checkout, start the server, and read a page through it.

Usage: python scripts/check_install.py [wheel|git]
Dependencies are resolved anew, so this also notices when a new release of one breaks us.
"""

import asyncio
import functools
import os
import subprocess
import sys
import tempfile
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import mcp

ROOT = Path(__file__).resolve().parent.parent
FILES = {
    "page.html": ("<h1>Tides</h1><p>Intro.</p><h2>Neap</h2><p>A small range.</p>", "Neap"),
    "gauge.py": ("def read():\n    return 'A small range.'\n", "read"),
}


def install(kind: str, scratch: Path) -> Path:
    subprocess.run([sys.executable, "-m", "venv", scratch / "venv"], check=True)
    scripts = scratch / "venv" / ("Scripts" if os.name == "nt" else "bin")
    pip = [scripts / "python", "-m", "pip", "--quiet", "--disable-pip-version-check"]
    if kind == "git":
        target = f"git+{ROOT.as_uri()}"
    else:
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", scratch, ROOT], check=True)
        target = f"{next(scratch.glob('*.whl'))}[grammars]"
    subprocess.run([*pip, "install", target], check=True, cwd=scratch)
    return scripts / "parkour-mcp"


async def read_through(command: Path, scratch: Path) -> None:
    handler = functools.partial(SimpleHTTPRequestHandler, directory=scratch)
    env = {"MCP_ALLOW_PRIVATE_IPS": "1", "HOME": str(scratch)}
    launch = mcp.StdioServerParameters(command=str(command), env=env, cwd=scratch)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        async with mcp.Client(launch) as client:
            for name, (text, section) in FILES.items():
                (scratch / name).write_text(text, "utf-8")
                url = f"http://127.0.0.1:{site.server_port}/{name}"
                result = await client.call_tool(
                    "web_fetch_incisive", {"url": url, "section": section}
                )
                if "A small range." not in result.content[0].text:
                    sys.exit(f"The installed server did not read {name}:\n{result.content[0].text}")
        site.shutdown()


def main() -> None:
    kind = sys.argv[1] if len(sys.argv) > 1 else "wheel"
    if kind not in ("wheel", "git"):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(read_through(install(kind, Path(folder)), Path(folder)))
    print(f"Installed from the {kind} source, the server starts and reads pages.")


main()
