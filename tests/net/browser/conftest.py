"""A real Chromium, which may dial 127.0.0.1 and nothing else, and never asks real DNS."""

import asyncio
import os
from ipaddress import ip_address

import psutil
import pytest
from support import FakeClock, Origin, connect

from parkour_mcp.app import Seams
from parkour_mcp.net.browser.engines import Engine, installed
from parkour_mcp.net.guard import Guard
from parkour_mcp.settings import Settings

ALLOWED, REFUSED = ip_address("127.0.0.1"), ip_address("127.0.0.2")


class Names:
    """Stands in for DNS. Each look-up of a name takes its next address, or else its last."""

    def __init__(self):
        self.addresses = {"site.test": [ALLOWED], "inside.test": [REFUSED]}
        self.asked = []

    async def __call__(self, host):
        self.asked.append(host)
        if host not in self.addresses:
            raise OSError("unknown host")
        answers = self.addresses[host]
        return [answers.pop(0) if len(answers) > 1 else answers[0]]


@pytest.fixture
def chromium():
    found = installed(Settings.from_environment()).get(Engine.CHROMIUM)
    if found is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("these tests need Chrome, Edge or Chromium: run `playwright install chromium`")
    return found


@pytest.fixture
def names():
    return Names()


def server(home, names, env, **seams):
    listed = Guard.configured(Settings(env, home, home)).listed
    guard = Guard(allows=lambda address: address == ALLOWED, resolver=names, listed=listed)
    needed = ("PATH", "PLAYWRIGHT_", "PROGRAMFILES", "LOCALAPPDATA", "XDG_CACHE_HOME")
    inherited = {name: value for name, value in os.environ.items() if name.startswith(needed)}
    variables = inherited | {"PLAYWRIGHT_BROWSER": "chromium"} | env
    return connect(home, variables, Seams(guard=guard, **seams))


@pytest.fixture
def start(clock, names, tmp_path, idle_workers):
    def new_server(deadline=60, **env):
        return server(
            tmp_path, names, env, clock=clock, deadline=deadline, idle_workers=idle_workers
        )

    return new_server


@pytest.fixture(scope="module")
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="module")
async def _warm(anyio_backend, tmp_path_factory):
    async with server(tmp_path_factory.mktemp("warm"), Names(), {}, clock=FakeClock()) as parkour:
        yield parkour


@pytest.fixture
async def _fresh(anyio_backend, start):
    async with start() as parkour:
        yield parkour


@pytest.fixture
def parkour(chromium, request):
    """A file's tests share a browser, but for those that watch it or change its surroundings."""
    is_particular = {"browsers", "clock", "monkeypatch", "names"} & {*request.fixturenames}
    return request.getfixturevalue("_fresh" if is_particular else "_warm")


@pytest.fixture
def inside():
    """A server on the address that the guard refuses."""
    try:
        server = Origin(str(REFUSED))
    except OSError:
        pytest.skip("this system's loopback has no 127.0.0.2")
    with server:
        yield server


@pytest.fixture
def browsers():
    """Lists the browser and driver processes that this test has started."""

    def is_browser(process):
        try:
            command = " ".join(process.cmdline())
        except psutil.Error:
            return False
        return any(mark in command for mark in ("run-driver", "--user-data-dir", "--type="))

    return lambda: list(filter(is_browser, psutil.Process().children(recursive=True)))


@pytest.fixture
def survivors():
    """Waits for processes to end, and gives those that did not."""

    def is_alive(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    async def wait(processes):
        assert processes
        for _ in range(400):
            if not any(map(is_alive, processes)):
                break
            await asyncio.sleep(0.05)
        return list(filter(is_alive, processes))

    return wait
