"""Recognising a forum, its lists, and its refusals."""

import pytest
from support.wikis import FORUM, ROUTE_HEADER, latest, post, results, serve_topic

from parkour_mcp.sources.base import Ask
from parkour_mcp.sources.discourse.addresses import split

GENERATOR = '<meta name="generator" content="Discourse 3.4.0"><p>An old copy.</p>'


@pytest.mark.parametrize(
    ("path", "folder", "topic", "number"),
    [
        ("/t/slug/12", "", 12, 1),
        ("/t/slug/12/3/", "", 12, 3),
        ("/t/12", "", 12, 1),
        ("/t/12/3", "", 12, 3),
        ("/t/2026-plans/12", "", 12, 1),
        ("/n/slug/12/3", "", 12, 3),
        ("/talk/en/t/%E6%BD%AE/12/last", "/talk/en", 12, 1),
        ("/t/slug", "", None, 1),
        ("/t/12.json", "", None, 1),
        ("/t/slug/12.rss", "", None, 1),
    ],
)
def test_a_url_names_a_topic_and_a_post(path, folder, topic, number):
    address = split(Ask(FORUM + path))
    assert (address.root, address.topic, address.post) == (FORUM + folder, topic, number)


async def test_a_forum_is_remembered_with_its_subfolder_alone(parkour, origin):
    url = serve_topic(origin, [post(1)], f"{FORUM}/talk")
    assert "Words of post 1" in (await parkour.read(url)).body
    origin.requests.clear()
    assert (await parkour.read(f"{FORUM}/talk/t/12", refresh=True)).front["api"] == "Discourse"
    assert origin.urls == [f"{FORUM}/talk/t/12.json?include_raw=true"]
    for shop in (f"{FORUM}/t/shoes/12", f"{FORUM}.evil.example/talk/t/shoes/12"):
        assert "Shoes." in (await parkour.read(origin.serve(shop, "<p>Shoes.</p>"))).body


async def test_the_generator_tag_stands_in_for_the_header(parkour, origin):
    url = serve_topic(origin, [post(1)])
    assert "Words of post 1" in (await parkour.read(origin.serve(url, GENERATOR))).body


async def test_a_static_copy_of_a_forum_is_read_as_a_page(parkour, origin):
    answer = await parkour.read(origin.serve(f"{FORUM}/t/old/12", GENERATOR))
    assert "An old copy." in answer.body and "plain page" in answer.said("warning")
    archived = origin.serve(f"https://archive.example/2020/{FORUM}/t/old/12", GENERATOR)
    assert "warning" not in (await parkour.read(archived)).front


async def test_a_short_link_lands_on_its_post(parkour, origin):
    url = serve_topic(origin, [post(1), post(2)])
    short = origin.serve(f"{FORUM}/p/9002", status=302, headers={"Location": f"{url}/2"})
    body = (await parkour.call("discourse", action="topic", query=short)).body
    assert "Words of post 2" in body and "Words of post 1" not in body


@pytest.mark.parametrize(
    "arguments",
    [
        {"query": "forum.example/talk/t/tide-tables/12"},
        {"query": f"{FORUM}/talk/t/12.json"},
        {"query": "12", "base_url": f"{FORUM}/talk/"},
    ],
)
async def test_the_tool_needs_no_earlier_visit(parkour, origin, arguments):
    serve_topic(origin, [post(1)], f"{FORUM}/talk")
    answer = await parkour.call("discourse", action="topic", **arguments)
    assert "Words of post 1" in answer.body and len(origin.requests) == 1


async def test_a_mistaken_call_does_not_claim_a_shop(parkour, origin):
    origin.serve(f"{FORUM}/t/shoes/*", "<p>Shoes.</p>")
    await parkour.call("discourse", action="topic", query=f"{FORUM}/t/shoes/12")
    assert "warning" not in (await parkour.read(f"{FORUM}/t/shoes/13")).front


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"action": "topic", "query": "tide tables"}, "not the URL of a topic"),
        ({"action": "topic", "query": f"{FORUM}/latest"}, "not the URL of a topic"),
        ({"action": "search", "query": "tides"}, "needs base_url"),
        ({"action": "search", "base_url": FORUM}, "needs query"),
        ({"action": "latest", "query": "unused"}, "needs base_url"),
    ],
)
async def test_bad_arguments_are_named(parkour, origin, arguments, cause):
    assert cause in (await parkour.call("discourse", **arguments)).said("error")
    assert not origin.requests


async def test_search_joins_posts_to_topics_and_pages_on(parkour, origin):
    origin.serve(f"{FORUM}/search.json?q=neap %23sea", results(more=True))
    answer = await parkour.call("discourse", action="search", query="neap #sea", base_url=FORUM)
    assert f"1. Tide tables\n   {FORUM}/t/12/3\n   post 3 by ann · solved" in answer.body
    assert "Tide tables" in (await parkour.follow(answer)).body
    assert origin.requests[-1].query == {"q": "neap #sea", "page": "2"}


async def test_latest_leads_to_the_rest_of_its_page_and_then_the_next(parkour, origin):
    origin.serve(f"{FORUM}/latest.json", latest(30, more=True))
    answer = await parkour.call("discourse", action="latest", base_url=f"{FORUM}/t/a/1", limit=-1)
    assert answer.body.count("Tide topic") == 1
    page = await parkour.follow(answer)
    assert page.body.count("Tide topic") == 30
    await parkour.follow(page, "see_also")
    assert origin.urls[-1] == f"{FORUM}/latest.json?page=1"


@pytest.mark.parametrize("path", ["/c/sea/tides/5", "/tag/moon", "/top", "/c/sea/5/l/top"])
async def test_a_list_url_is_read_through_its_json(parkour, origin, path):
    origin.serve(f"{FORUM}{path}.json?period=weekly", latest())
    url = origin.serve(f"{FORUM}{path}?period=weekly", "<p>Shell.</p>", headers=ROUTE_HEADER)
    assert f"Tide topic 2\n   {FORUM}/t/2" in (await parkour.read(url)).body


@pytest.mark.parametrize(
    ("reply", "status", "cause"),
    [
        ({"grouped_search_result": {"error": "Busy."}}, 200, "did not run the search"),
        ({"errors": ["Broken."]}, 200, "reported an error"),
        ({}, 200, "unexpected shape"),
        ({"errors": ["Too short."]}, 400, "refused the request"),
        ({"errors": ["Anmelden."], "error_type": "not_logged_in"}, 403, "logged in"),
        ({"errors": ["No."], "error_type": "not_found"}, 404, "missing, deleted or private"),
        ("<p>Firewall.</p>", 403, "HTTP 403"),
    ],
)
async def test_a_refusal_is_not_an_empty_result(parkour, origin, reply, status, cause):
    origin.serve(f"{FORUM}/search.json", reply, status)
    answer = await parkour.call("discourse", action="search", query="neap", base_url=FORUM)
    assert cause in answer.said("error")


async def test_the_wait_in_a_json_rate_limit_is_obeyed(parkour, origin):
    limited = {"errors": ["Wait."], "error_type": "rate_limit", "extras": {"wait_seconds": 44}}
    origin.serve(f"{FORUM}/latest.json", limited, 429)
    for _ in range(2):
        answer = await parkour.call("discourse", action="latest", base_url=FORUM)
        assert "44 s" in answer.said("hint")
    assert len(origin.requests) == 1


async def test_a_private_forum_says_so_instead_of_showing_its_login_page(parkour, origin):
    login = origin.serve(f"{FORUM}/login", "<p>Welcome.</p>", headers=ROUTE_HEADER)
    url = origin.serve(f"{FORUM}/t/a/12", status=302, headers={"Location": login})
    assert "logged in" in (await parkour.read(url)).said("error")
    origin.serve(f"{FORUM}/t/12.json", {"errors": ["No."], "error_type": "not_logged_in"}, 403)
    assert "logged in" in (await parkour.read(url)).said("error")
