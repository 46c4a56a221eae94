"""The browser's proxy, spoken to directly."""

import asyncio
from contextlib import asynccontextmanager, suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parkour_mcp.net.browser import proxy as proxy_module
from parkour_mcp.net.browser.dial import basic
from parkour_mcp.net.browser.proxy import USER, Proxy
from parkour_mcp.net.guard import Guard
from parkour_mcp.settings import Settings


@pytest.fixture
def new_proxy(names, tmp_path):
    guard = Guard(allows=lambda address: address == ip_address("127.0.0.1"), resolver=names)
    return lambda **env: Proxy(guard, Settings(env, tmp_path, tmp_path))


async def exchange(proxy, line, rest=b"", password=None):
    reader, writer = await asyncio.open_connection("127.0.0.1", urlsplit(proxy.url).port)
    login = basic(USER, proxy.password if password is None else password)
    writer.write(line.encode() + b"\r\nProxy-Authorization: " + login + b"\r\n\r\n" + rest)
    try:
        return await reader.read()
    finally:
        writer.close()


@asynccontextmanager
async def scripted(*turns):
    """A server that sends each reply after what it expects. Yields its address and what it got."""
    heard = []

    async def talk(reader, writer):
        with suppress(EOFError):
            for expected, reply in turns:
                heard.append(await reader.readexactly(len(expected)))
                writer.write(reply)
        writer.close()

    async with await asyncio.start_server(talk, "127.0.0.1", 0) as server:
        yield f"127.0.0.1:{server.sockets[0].getsockname()[1]}", heard


async def test_it_serves_no_one_without_its_password(new_proxy, origin):
    request = f"GET {origin.serve('/', 'open')} HTTP/1.1\r\nHost: {urlsplit(origin.base).netloc}"
    async with new_proxy() as proxy:
        assert (await exchange(proxy, request, password="guess")).startswith(b"HTTP/1.1 407")
        assert not origin.requests
        assert (await exchange(proxy, request)).endswith(b"open")


async def test_a_tunnel_goes_to_the_checked_address(new_proxy, names):
    async with scripted((b"ping", b"pong")) as (address, _), new_proxy() as proxy:
        target = address.replace("127.0.0.1", "site.test")
        assert (await exchange(proxy, f"CONNECT {target} HTTP/1.1", b"ping")).endswith(b"pong")
    assert names.asked == ["site.test"]


CONNECT = (
    b"CONNECT far.test:443 HTTP/1.1\r\nHost: far.test:443\r\n"
    b"Proxy-Authorization: Basic bWU6cHc=\r\n\r\n"
)
HANDSHAKES = {
    "http": [(CONNECT, b"HTTP/1.1 200 OK\r\n\r\n")],
    "socks5": [
        (b"\x05\x01\x02", b"\x05\x02"),
        (b"\x01\x02me\x02pw", b"\x01\x00"),
        (b"\x05\x01\x00\x03\x08far.test\x01\xbb", b"\x05\x00\x00\x01" + bytes(6)),
    ],
}


@pytest.mark.parametrize("scheme", HANDSHAKES)
async def test_a_tunnel_passes_through_the_users_proxy(new_proxy, scheme):
    turns = [*HANDSHAKES[scheme], (b"ping", b"pong")]
    async with (
        scripted(*turns) as (address, heard),
        new_proxy(ALL_PROXY=f"{scheme}://me:pw@{address}") as proxy,
    ):
        reply = await exchange(proxy, "CONNECT far.test:443 HTTP/1.1", b"ping")
    assert reply == b"HTTP/1.1 200 OK\r\n\r\npong" and heard == [asked for asked, _ in turns]


async def test_a_proxy_that_says_no_is_named(new_proxy):
    async with (
        scripted((CONNECT, b"HTTP/1.1 403 No\r\n\r\n")) as (address, _),
        new_proxy(HTTPS_PROXY=f"me:pw@{address}") as proxy,
    ):
        assert await exchange(proxy, "CONNECT far.test:443 HTTP/1.1") == b""
    assert "the proxy would not connect" in str(proxy.failures["far.test"].cause)


async def test_downloads_are_bounded(new_proxy, origin, monkeypatch):
    monkeypatch.setattr(proxy_module, "MAX_DOWNLOAD", 1 << 20)
    url = origin.serve("/", lambda: iter(lambda: b"x" * 9999, None))
    async with new_proxy() as proxy:
        reply = await exchange(proxy, f"GET {url} HTTP/1.1\r\nHost: {urlsplit(url).netloc}")
    assert len(reply) < 2 << 20 and "limit" in str(proxy.failures["127.0.0.1"].cause)


WORDS = [
    "GET ",
    "CONNECT ",
    "http://",
    "a.test",
    ":",
    "99999",
    "[",
    "@",
    "/",
    " HTTP/1.1",
    "é",
    "\0",
]


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(st.lists(st.sampled_from(WORDS), max_size=8).map("".join))
def test_a_malformed_request_only_closes_its_connection(line):
    async def unknown(_):
        raise OSError

    async def attempt():
        faults = []
        asyncio.get_running_loop().set_exception_handler(lambda _, fault: faults.append(fault))
        guard = Guard(allows=lambda _: False, resolver=unknown)
        async with Proxy(guard, Settings({}, None, None)) as proxy:
            return await exchange(proxy, line), faults

    assert asyncio.run(attempt()) == (b"", [])
