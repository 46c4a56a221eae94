import json

import pytest

STORY = "The ferry runs again from Monday, now that the landing stage has been rebuilt. " * 4
SHELL = '<title>Ferry</title><div id="root"></div>'


def linked(**thing):
    return f'<script type="application/ld+json">{json.dumps(thing)}</script>'


STATE = json.dumps({"i18n": {"text": "Accept our terms. " * 20}, "post": {"body": STORY}})
CARRIERS = {
    "JSON-LD": linked(articleBody=STORY),
    "graph": linked(**{"@graph": [{"articleBody": f"&lt;p&gt;{STORY}&lt;/p&gt;"}]}),
    "JSON script": f'<script type="application/json">{STATE}</script>',
    "assignment": f"<script>window.__INITIAL_STATE__ = {STATE}; go()</script>",
    "parsed string": f"<script>__S__=JSON.parse({json.dumps(STATE)})</script>",
}


@pytest.mark.parametrize("carrier", CARRIERS.values(), ids=CARRIERS)
async def test_text_that_is_only_in_data_is_read(parkour, origin, carrier):
    answer = await parkour.read(origin.serve("/", SHELL + carrier))
    assert answer.body == f"# Ferry\n\n{STORY.strip()}"
    assert "embedded" in answer.said("note") and "warning" not in answer.front


async def test_text_that_the_page_shows_is_not_repeated(parkour, origin):
    answer = await parkour.read(origin.serve("/", f"<p>{STORY}</p>{linked(articleBody=STORY)}"))
    assert answer.body == STORY.strip() and "note" not in answer.front


async def test_markup_in_data_passes_the_same_checks_as_the_page(parkour, origin):
    body = f'<p>{STORY}<a href="/map">Map</a>\ud800</p><p hidden>Unseen</p>'
    answer = await parkour.read(origin.serve("/", SHELL + linked(articleBody=body)))
    assert "/map)" in answer.body and "Unseen" not in answer.body


@pytest.mark.parametrize("data", ["{", '{"a":' * 5000, '{"body": 5}', "9" * 5000])
async def test_broken_data_leaves_a_shell(parkour, origin, data):
    scripts = f'<script type="application/json">{data}</script><script>__AB__={data}</script>'
    answer = await parkour.read(origin.serve("/", SHELL + scripts))
    assert "JavaScript" in answer.said("warning")
