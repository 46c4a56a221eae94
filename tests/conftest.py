import gc
import json

import pytest
from support import FakeClock, Origin, connect
from support.origin import ToOrigin

from parkour_mcp.app import Seams


def pytest_collection_finish():
    """Or every full garbage collection would search all the modules and tests again."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def origin():
    with Origin() as server:
        yield server


@pytest.fixture
def clock():
    return FakeClock()


@pytest.fixture(scope="session")
def _shared_workers():
    yield (workers := [])
    for worker in workers:
        worker.stop()


@pytest.fixture
def idle_workers(request, _shared_workers):
    """A test that changes the environment, or reads a worker's stderr, starts its own."""
    return None if {"monkeypatch", "capfd"} & {*request.fixturenames} else _shared_workers


@pytest.fixture
def start(origin, clock, tmp_path, idle_workers):
    """`async with start(KAGI_API_KEY="k") as parkour`: upper-case names are settings."""

    def new_server(deadline=60, **options):
        env = {name: options.pop(name) for name in list(options) if name.isupper()}
        seams = Seams(ToOrigin(origin), clock=clock, deadline=deadline, idle_workers=idle_workers)
        return connect(tmp_path, env, seams, **options)

    return new_server


@pytest.fixture
async def parkour(start):
    """A server with default settings, whose every request goes to `origin`."""
    async with start() as server:
        yield server


@pytest.fixture
def shelf(parkour):
    """`await shelf("score", "10.1/x 8")`. A query that is no string is sent as JSON."""

    def call(action, query="", **arguments):
        query = query if isinstance(query, str) else json.dumps(query)
        return parkour.call("research_shelf", action=action, query=query, **arguments)

    return call
