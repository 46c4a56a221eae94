import asyncio
import os
import time

import psutil
import pytest

from parkour_mcp.convert.workers import Workers
from parkour_mcp.errors import Unreadable

# A job is weighed by its arguments, and this one waits until it is stopped.
LARGE_AND_ENDLESS = (exec, "import time; time.sleep(100) #" + " " * (5 << 20))


@pytest.fixture
async def workers():
    pool = Workers()
    yield pool
    await pool.close()


async def test_a_parser_that_crashes_or_hangs_costs_one_call(workers):
    with pytest.raises(Unreadable, match="crashed"):
        await workers.run(os._exit, 1)
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(workers.run(time.sleep, 60), 0.2)
    assert await workers.run(len, "abc") == 3


async def test_small_work_passes_large_work_and_closing_ends_both(workers):
    before = set(psutil.Process().children())
    large = [asyncio.create_task(workers.run(*LARGE_AND_ENDLESS)) for _ in range(8)]
    await asyncio.sleep(0)
    assert await workers.run(len, "abc") == 3 and not any(each.done() for each in large)
    await workers.close()
    assert set(psutil.Process().children()) <= before
    outcomes = await asyncio.gather(*large, return_exceptions=True)
    assert all(isinstance(each, Unreadable) for each in outcomes)
