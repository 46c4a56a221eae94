"""The server on each kind of standard stream that a client may give it."""

import json
import os
import select
import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest
from support import Answer

pytestmark = pytest.mark.skipif(
    os.name != "posix", reason="the streams are made as POSIX makes them"
)

COMMAND = [sys.executable, "-m", "parkour_mcp"]
PARAGRAPH = "Søby 潮 " * 100
LONG_PAGE = "<h1>Tides</h1>" + f"<p>{PARAGRAPH}</p>" * 1000


def message(method, params, number=None):
    fields = {"jsonrpc": "2.0", "method": method, "params": params}
    fields |= {} if number is None else {"id": number}
    return json.dumps(fields, ensure_ascii=False).encode() + b"\n"


CLIENT = {"name": "test", "version": "1"}
HELLO = message(
    "initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": CLIENT}, 0
) + message("notifications/initialized", {})


class Wire:
    def __init__(self, process, requests, replies):
        self.process, self.requests, self.replies = process, requests, replies

    def send(self, data):
        self.requests.write(data)
        self.requests.flush()

    def receive(self):
        return json.loads(self.replies.readline())

    def read_whole(self, url):
        arguments = {"url": url, "max_tokens": 1_000_000}
        self.send(message("tools/call", {"name": "web_fetch_incisive", "arguments": arguments}, 1))


@pytest.fixture
def env(tmp_path):
    legacy_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    return legacy_locale | {"HOME": str(tmp_path), "MCP_ALLOW_PRIVATE_IPS": "1"}


def socket_pair():
    return [end.detach() for end in socket.socketpair()]


@pytest.fixture
def wire(request, env):
    kind = getattr(request, "param", "pipes")
    pair = socket_pair if kind == "sockets" else os.pipe
    (stdin, requests), (replies, stdout) = pair(), pair()
    stderr = stdout if kind == "shared with the log" else None
    with ExitStack() as stack:
        process = subprocess.Popen(COMMAND, stdin=stdin, stdout=stdout, stderr=stderr, env=env)
        stack.enter_context(process)
        stack.callback(process.kill)
        os.close(stdin)
        os.close(stdout)
        ends = (stack.enter_context(os.fdopen(*end)) for end in ((requests, "wb"), (replies, "rb")))
        wire = Wire(process, *ends)
        wire.send(HELLO)
        assert wire.receive()["result"]["serverInfo"]["name"] == "parkour-mcp"
        yield wire


@pytest.mark.parametrize("wire", ["pipes", "sockets", "shared with the log"], indirect=True)
def test_a_session_survives_awkward_messages_and_ends_with_its_input(wire, origin):
    longer_than_the_pipe = "潮" * 100_000
    wire.send(message("ping", {}, longer_than_the_pipe))
    assert wire.receive()["id"] == longer_than_the_pipe

    wire.send(b"".join(message("ping", {}, n).replace(b"\n", b"\r\n") for n in range(1, 201)))
    assert sorted(wire.receive()["id"] for _ in range(200)) == list(range(1, 201))

    wire.read_whole(origin.serve("/", LONG_PAGE))
    (content,) = wire.receive()["result"]["content"]
    assert Answer(content["text"]).body.count(PARAGRAPH.strip()) == 1000

    wire.send(message("ping", {}, "a?").replace(b"?", b"\xff"))
    assert wire.receive()["id"] == "a\ufffd"

    wire.requests.close()
    assert wire.process.wait(60) == 0


def test_a_signal_ends_a_server_whose_client_has_stopped_reading(wire, origin):
    wire.read_whole(origin.serve("/", LONG_PAGE))
    assert select.select([wire.replies], [], [], 60)[0]
    wire.process.terminate()
    assert wire.process.wait(60) == 0


@pytest.mark.parametrize("kind", ["file", "pipe"])
def test_the_last_request_needs_no_line_end(env, tmp_path, kind):
    path = tmp_path / "requests"
    path.write_bytes(HELLO.partition(b"\n")[0])
    with path.open("rb") as file:
        given = {"stdin": file} if kind == "file" else {"input": file.read()}
        done = subprocess.run(COMMAND, capture_output=True, env=env, timeout=60, **given)
    assert json.loads(done.stdout)["result"]["serverInfo"]["name"] == "parkour-mcp"
