"""Streamable HTTP, as a client of the older protocol speaks it."""

import http.client
import json
import re
import subprocess
import sys
import threading
from contextlib import ExitStack, closing

import pytest

HEADERS = {
    "Content-Type": "application/json",
    "Accept": "application/json, text/event-stream",
    "MCP-Protocol-Version": "2025-06-18",
}
HELLO = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "test", "version": "1"},
}


@pytest.fixture
def post(tmp_path, monkeypatch):
    monkeypatch.setenv("MCP_ALLOW_PRIVATE_IPS", "1")
    monkeypatch.setenv("PARKOUR_DATA_DIR", str(tmp_path))
    command = [sys.executable, "-m", "parkour_mcp", "--transport", "http", "--port", "0"]
    with ExitStack() as stack:
        server = stack.enter_context(subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
        stack.callback(server.terminate)
        port = int(re.search(r":(\d+)/mcp", server.stderr.readline())[1])

        def post(session=None, **message):
            connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
            stack.enter_context(closing(connection))
            headers = HEADERS | ({"Mcp-Session-Id": session} if session else {})
            connection.request("POST", "/mcp", json.dumps({"jsonrpc": "2.0", **message}), headers)
            return connection.getresponse()

        yield post


def test_a_cancellation_stops_its_own_clients_call_and_no_others(post, origin):
    started, dropped, released = (threading.Event() for _ in range(3))

    def endless():
        try:
            while not origin.closing.wait(0.01):
                started.set()
                yield b" "
        finally:
            dropped.set()

    def slow():
        released.wait(30)
        yield b"<p>High water at noon."

    def call(session, url):
        params = {"name": "web_fetch_incisive", "arguments": {"url": url}}
        return post(session, id=2, method="tools/call", params=params)

    ours, theirs = (
        post(id=1, method="initialize", params=HELLO).getheader("Mcp-Session-Id") for _ in range(2)
    )
    cancelled = call(ours, origin.serve("/endless", endless))
    others = [call(session, origin.serve("/slow", slow)) for session in (theirs, None)]
    assert started.wait(30)
    post(ours, method="notifications/cancelled", params={"requestId": 2})
    assert dropped.wait(30) and b"result" not in cancelled.read()
    released.set()
    assert all(b"High water at noon." in each.read() for each in others)
