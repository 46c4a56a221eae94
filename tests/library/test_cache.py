import asyncio

import pytest
from support import Response

from parkour_mcp.library.cache import TwoQueues

PAGE = "<h1>Tides</h1><p>They turn twice a day.</p>"


async def test_every_follow_up_call_is_served_without_a_request(parkour, origin):
    url = origin.serve("/", PAGE)
    calls = [{}, {"section": "Tides"}, {"search": "turn"}, {"slices": 0}, {"full_page": True}]
    answers = await asyncio.gather(*(parkour.read(url, **arguments) for arguments in calls * 3))
    assert all("twice" in answer.body for answer in answers)
    assert len(origin.requests) == 1


async def test_age_is_given_after_a_minute_and_refresh_reloads(parkour, origin, clock):
    url = origin.serve("/", PAGE)
    assert "cached" not in (await parkour.read(url)).front
    origin.serve("/", "<p>Changed.</p>")
    clock.seconds += 180
    assert (await parkour.read(url)).said("cached").startswith("3 min")
    assert (await parkour.read(url, refresh=True)).body == "Changed."


@pytest.mark.parametrize(
    ("given", "sent"), [("ETag", "If-None-Match"), ("Last-Modified", "If-Modified-Since")]
)
async def test_a_stale_copy_is_revalidated(parkour, origin, clock, given, sent):
    url = origin.serve("/", PAGE, headers={given: "v1"})
    await parkour.read(url)
    origin.serve("/", status=304)
    clock.seconds += 3600
    answer = await parkour.read(url)
    assert "twice" in answer.body and "cached" not in answer.front
    assert origin.requests[1].headers[sent] == "v1"


async def test_a_continuation_keeps_to_the_copy_that_it_started_on(parkour, origin, clock):
    url = origin.serve("/", PAGE * 200)
    first = await parkour.read(url, max_tokens=300)
    clock.seconds += 3600
    assert "twice" in (await parkour.follow(first)).body and len(origin.requests) == 1


async def test_a_stale_copy_serves_through_an_outage_and_says_so(parkour, origin, clock):
    url = origin.serve("/", PAGE)
    await parkour.read(url)
    origin.handle("/", Response(status=500))
    clock.seconds += 3600
    answer = await parkour.read(url)
    assert "twice" in answer.body and "500" in answer.said("warning")


def test_one_off_reads_do_not_evict_a_page_in_use():
    cache = TwoQueues(len, capacity=100)
    cache.put("in use", "x" * 40)
    cache.get("in use")
    for number in range(50):
        cache.put(number, "x" * 20)
    assert cache.get("in use")
    assert [number for number in range(50) if cache.get(number)] == [47, 48, 49]


def test_an_entry_larger_than_the_cache_stays_until_the_next():
    cache = TwoQueues(len, capacity=100)
    cache.put("huge", "x" * 500)
    assert cache.get("huge")
    cache.put("small", "x")
    assert cache.get("huge") is None


def test_what_an_entry_builds_after_it_was_stored_counts():
    cache = TwoQueues(len, capacity=100)
    cache.put("old", [0] * 40)
    cache.put("growing", growing := [0] * 40)
    growing += [0] * 40
    assert cache.get("growing") and cache.get("old") is None
