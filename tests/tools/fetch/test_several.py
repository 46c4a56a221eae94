"""Lists of URLs, everything read so far, and the refusals of senseless combinations."""

import asyncio

import pytest

from parkour_mcp.envelope.tokens import tokens

FETCH = "web_fetch_incisive"


def page(title, sentence, paragraphs=1):
    filler = "".join(f"<p>{title} note {n} says little of use.</p>" for n in range(paragraphs))
    return f"<title>{title}</title><h1>{title}</h1>{filler}<h2 id=end>End</h2><p>{sentence}</p>"


@pytest.fixture
def urls(origin):
    return [
        origin.serve("/tides", page("Tides", "The neap tide is the weakest.", 300)),
        origin.base + "/gone",
        origin.serve("/wind", page("Wind", "A squall follows the front.")),
    ]


async def test_documents_share_the_budget_and_one_that_fails_is_named(parkour, urls):
    answer = await parkour.read(urls, max_tokens=900)
    assert tokens(answer.text) <= 900 and answer.front["documents"] == 2
    assert f"[2] {urls[1]}" in answer.said("failed") and "404" in answer.said("failed")
    assert f"--- [1] {urls[0]} ---" in answer.body and "A squall follows" in answer.body
    text = answer.body
    while answer.calls("hint"):
        answer = await parkour.follow(answer)
        text += answer.body
    assert all(text.count(f"Tides note {n} says") == 1 for n in range(300))


async def test_a_search_or_a_quotation_names_its_source_among_them(parkour, urls):
    found = await parkour.read(urls, search=["what comes after a front?", "squall"])
    assert found.body.startswith(f"--- {urls[2]}") and "404" in found.said("failed")
    quoted = await parkour.read(urls, quote="The neap tide is the weakest.")
    assert quoted.front["quote"] == "exact" and f"source: {urls[0]}#end" in quoted.body


async def test_documents_are_fetched_side_by_side(parkour, origin):
    def held_until_all_have_come(_):
        while len(origin.requests) < 10 and not origin.closing.wait(0.01):
            pass
        return origin.fallback

    urls = [origin.handle(f"/{n}", held_until_all_have_come) for n in range(10)]
    answer = await asyncio.wait_for(parkour.read(urls), 30)
    assert "none of the 10" in answer.said("error") and len(answer.values("failed")) == 10


async def test_everything_read_is_searched_with_no_request(parkour, origin, urls):
    assert "holds no document" in (await parkour.call(FETCH, scope="read", find="x")).said("note")
    await parkour.read(urls)
    requests = len(origin.requests)
    answer = await parkour.call(FETCH, scope="read", search="where is the weakest tide?")
    assert answer.front["documents"] == 2 and answer.body.startswith(f"--- {urls[0]}")
    assert "neap" in answer.body and len(origin.requests) == requests


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"search": "neap", "find": "neap"}, "cannot be combined"),
        ({"search": list("abcdef")}, "at most 5"),
        ({"scope": "read", "search": "neap"}, "takes no url"),
        ({"scope": "read"}, "needs search"),
        ({"url": None, "search": "neap"}, "url is required"),
        ({"url": None, "scope": "read", "find": "neap", "refresh": True}, "loads nothing"),
        ({"url": 2, "slices": 0}, "belongs to one document"),
        ({"url": 2, "offset": 10}, "belongs to one document"),
        ({"url": 11}, "at most 10"),
    ],
)
async def test_a_refusal_gives_a_call_that_works(parkour, origin, urls, arguments, cause):
    arguments = {"url": urls[0]} | arguments
    if isinstance(count := arguments["url"], int):
        arguments["url"] = [f"{urls[0]}?copy={n}" for n in range(count)]
    refusal = await parkour.call(FETCH, **arguments)
    assert cause in refusal.said("error") and not origin.requests
    assert not (await parkour.follow(refusal)).is_error


async def test_a_continuation_on_a_page_that_has_changed_says_so(parkour, origin, urls):
    first = await parkour.read(urls[0], max_tokens=500)
    await parkour.outline(urls[0], refresh=True)
    assert "warning" not in (await parkour.follow(first)).front
    origin.serve("/tides", page("Tides", "Changed.", 200))
    await parkour.outline(urls[0], refresh=True)
    assert "has changed" in (await parkour.follow(first)).said("warning")
