"""A loopback site, a server process behind a real MCP client, and its memory."""

import os
import tempfile
import threading
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import mcp
import psutil

READ, OUTLINE = "web_fetch_incisive", "web_fetch_sections"
HTML = "text/html; charset=utf-8"


class Site(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.base = f"http://127.0.0.1:{self.server_port}"
        self.pages: dict[str, tuple[bytes, dict[str, str]]] = {}
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def handle_error(self, *_: object) -> None:
        """Servers are stopped with their connections open."""

    def add(self, path: str, body: bytes, kind: str = HTML, **headers: str) -> str:
        self.pages[path] = (body, {"Content-Type": kind, **headers})
        return self.base + path


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Site

    def log_message(self, *_: object) -> None:
        pass

    def do_GET(self) -> None:
        page = self.server.pages.get(self.path.partition("?")[0])
        body, headers = page or (b"", {})
        self.send_response(200 if page else 404)
        for name, value in {**headers, "Content-Length": str(len(body))}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)


@dataclass
class Timed:
    seconds: float
    body: str
    failed: bool
    text: str


@dataclass
class Server:
    client: mcp.Client
    start_up: float

    async def call(self, tool: str, **arguments: object) -> Timed:
        began = time.perf_counter()
        result = await self.client.call_tool(tool, arguments)
        seconds = time.perf_counter() - began
        text = result.content[0].text
        body = "\n".join(line[2:] for line in text.split("\n") if line.startswith("│"))
        return Timed(seconds, body, bool(result.is_error) or text.startswith("Error"), text)


@asynccontextmanager
async def started(command: Sequence[str], site: Site) -> AsyncIterator[Server]:
    """A new server with an empty home, warmed by one tiny page. Its proxy is a dead end."""
    with tempfile.TemporaryDirectory() as home, open(os.devnull, "w", encoding="utf-8") as silence:
        env = {"HOME": home, "MCP_ALLOW_PRIVATE_IPS": "1", "NO_PROXY": "127.0.0.1"}
        env |= dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY"), site.base)
        launch = mcp.StdioServerParameters(command=command[0], args=list(command[1:]), env=env)
        began = time.perf_counter()
        async with mcp.Client(mcp.stdio_client(launch, errlog=silence), mode="legacy") as client:
            await client.list_tools()
            server = Server(client, time.perf_counter() - began)
            tiny = site.add("/tiny", b"<h1>Tiny</h1><p>A single short paragraph.</p>")
            await server.call(READ, url=tiny, search="paragraph")
            yield server


@contextmanager
def peak_memory() -> Iterator[list[float]]:
    """The highest sum, in MiB, of the resident memory of all child processes, every 5 ms.

    Sampling sees a worker that exits before the end, which a last look at the peaks would miss.
    """
    peak, done = [0.0], threading.Event()

    def sample() -> None:
        while True:
            total = 0
            for child in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    total += child.memory_info().rss
            peak[0] = max(peak[0], total / 2**20)
            if done.wait(0.005):
                return

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        yield peak
    finally:
        done.set()
        sampler.join()


def print_table(title: str, rows: Sequence[Sequence[object]]) -> None:
    cells = [
        [f"{cell:,.1f}" if isinstance(cell, float) else str(cell) for cell in row] for row in rows
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    print(f"\n{title}")
    for first, *rest in cells:
        numbers = (cell.rjust(width) for cell, width in zip(rest, widths[1:], strict=True))
        print(first.ljust(widths[0]), *numbers, sep="  ", flush=True)
