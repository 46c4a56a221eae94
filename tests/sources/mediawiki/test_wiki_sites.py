"""Which URLs and arguments reach which wiki's API, and what its refusals become."""

import asyncio

import pytest
from support import Response
from support.wikis import API, HERON, fault, hits, parsed, siteinfo

EN = "https://en.wikipedia.org"
BIRDS = "https://birds.example"
ROUTES = [
    (f"{EN}/wiki/C++", API, {"page": "C++", "redirects": "1", "parser": "parsoid"}),
    (f"{EN}/wiki/AC/DC", API, {"page": "AC/DC"}),
    (f"{EN}/wiki/100%2525_sure%3F", API, {"page": "100%25 sure?"}),
    ("http://en.m.wikipedia.org/wiki/Heron", API, {"page": "Heron"}),
    ("https://www.wikipedia.org/wiki/Heron", API, {"page": "Heron"}),
    (f"{EN}/w/index.php?title=Grey_heron", API, {"page": "Grey heron"}),
    (f"{EN}/w/index.php?title=H&oldid=5", API, {"oldid": "5", "page": None}),
    (f"{EN}/wiki/Special:PermanentLink/5", API, {"oldid": "5", "page": None}),
    (f"{EN}/?curid=9", API, {"pageid": "9", "page": None}),
    (f"{HERON}?redirect=no", API, {"page": "Heron", "redirects": None}),
    ("https://ja.wikipedia.org/wiki/%E9%B7%BA", "https://ja.wikipedia.org", {"page": "鷺"}),
    (
        "https://zh.wikipedia.org/zh-hant/鹭",
        "https://zh.wikipedia.org",
        {"page": "鹭", "variant": "zh-hant", "parser": None},
    ),
    ("https://commons.m.wikimedia.org/wiki/Ardea", "https://commons.wikimedia.org", {}),
    ("https://m.mediawiki.org/wiki/API", "https://www.mediawiki.org", {}),
]
NOT_ARTICLES = [
    f"{EN}/wiki/Special:Random",
    f"{EN}/wiki/Category:Herons",
    f"{EN}/w/index.php?title=Heron&action=history",
    f"{EN}/w/index.php?diff=6&oldid=5",
    f"{EN}/w/index.php?search=heron&ns6=1",
    f"{EN}/static/logo",
    "https://upload.wikimedia.org/wikipedia/a",
    "https://en.wikipedia.org.evil.example/w/Heron",
    "https://example.org/docs/project/wiki/Heron",
]


@pytest.mark.parametrize(("url", "wiki", "params"), ROUTES)
async def test_an_article_url_goes_to_its_api(parkour, origin, url, wiki, params):
    origin.serve(wiki if wiki == API else f"{wiki}/w/api.php", parsed())
    assert (await parkour.read(url)).front["api"] == "MediaWiki"
    (request,) = origin.requests
    assert {name: request.query.get(name) for name in params} == params


async def test_other_urls_are_plain_pages(parkour, origin):
    for url in NOT_ARTICLES:
        origin.serve(url, "<p>Plain.</p>")
        assert "Plain." in (await parkour.read(url)).body
    assert origin.urls == NOT_ARTICLES


@pytest.mark.parametrize(
    ("wiki", "host"),
    [
        ("DE", "de.wikipedia.org"),
        ("zh-min-nan", "zh-min-nan.wikipedia.org"),
        ("simple", "simple.wikipedia.org"),
        ("meta", "meta.wikimedia.org"),
        ("wikidata", "www.wikidata.org"),
        ("wiktionary", "en.wiktionary.org"),
        ("fr.wikiquote", "fr.wikiquote.org"),
        ("https://nl.m.wikipedia.org/wiki/X", "nl.wikipedia.org"),
    ],
)
async def test_wiki_names_a_site(parkour, origin, wiki, host):
    origin.serve(f"https://{host}/w/api.php?page=Who? 5%25/x", parsed())
    answer = await parkour.call("mediawiki", action="page", title="Who? 5%/x#Diet", wiki=wiki)
    assert answer.front["site"] == host and "spear" in answer.body and "wade" not in answer.body


async def test_a_url_in_title_overrides_wiki(parkour, origin):
    origin.serve(API, parsed())
    answer = await parkour.call("mediawiki", action="page", title=HERON[8:], wiki="de")
    assert answer.front["source"] == HERON


@pytest.mark.parametrize("folder", ["/w", "", "/wiki"])
async def test_an_unknown_wiki_is_probed_once(parkour, origin, folder):
    origin.serve(f"{BIRDS}{folder}/api.php?meta=siteinfo", siteinfo())
    origin.serve(f"{BIRDS}{folder}/api.php?action=parse", parsed())
    for answer in await asyncio.gather(*(parkour.read(f"{BIRDS}/wiki/{t}") for t in "AB")):
        assert answer.front["generator"] == "MediaWiki 1.43.1"
    await parkour.call("mediawiki", action="page", title="C", wiki="birds.example")
    probes = [url for url in origin.urls if "siteinfo" in url]
    assert len(probes) == len(set(probes)) and len(origin.urls) == len(probes) + 3


async def test_each_language_of_a_farm_has_its_own_api(parkour, origin):
    for folder in ("", "/de"):
        origin.serve(f"{BIRDS}{folder}/api.php?meta=siteinfo", siteinfo(f"{folder}/wiki/$1"))
        origin.serve(f"{BIRDS}{folder}/api.php?action=parse", parsed(f"In {folder}."))
    for folder in ("", "/de"):
        assert f"In {folder}." in (await parkour.read(f"{BIRDS}{folder}/wiki/A")).body


@pytest.mark.parametrize("status", [200, 404, 429, 500])
async def test_a_site_that_is_no_wiki_is_a_plain_page(parkour, origin, status):
    origin.serve(f"{BIRDS}/*", "<p>No API.</p>", status)
    origin.serve(f"{BIRDS}/wiki/P*", "<p>A handbook.</p>")
    first = await parkour.read(f"{BIRDS}/wiki/P1")
    assert "A handbook." in first.body and not first.front.keys() & {"api", "warning"}
    origin.requests.clear()
    await parkour.read(f"{BIRDS}/wiki/P2")
    assert origin.urls == [f"{BIRDS}/wiki/P2"]


def skin(api):
    config = '<script>RLCONF={"wgPageName":"Heron"}</script>'
    return f'<link rel="EditURI" href="{api}?action=rsd">{config}<p>In its skin.</p>'


@pytest.mark.parametrize("path", ["/title/", "/wiki/", "/", "/mw/index.php/"])
async def test_a_wiki_is_known_by_its_pages(parkour, origin, path):
    url = origin.serve(f"{BIRDS}{path}Heron", skin("//birds.example/mw/api.php"))
    origin.serve(f"{BIRDS}/mw/api.php", parsed())
    assert "spear" in (await parkour.read(url)).body
    origin.requests.clear()
    assert "spear" in (await parkour.read(f"{BIRDS}{path}Egret")).body
    assert [request.query["page"] for request in origin.requests] == ["Egret"]


async def test_a_file_among_the_articles_is_still_read(parkour, origin):
    url = origin.serve(f"{BIRDS}/Heron", skin("/api.php"))
    origin.serve(f"{BIRDS}/api.php", fault("missingtitle"))
    await parkour.read(url)
    file = origin.serve(f"{BIRDS}/images/a.txt", "A file.", content_type="text/plain")
    assert "A file." in (await parkour.read(file)).body


@pytest.mark.parametrize("api", [API, f"{BIRDS}/web/2020/{API}"])
async def test_a_copy_of_a_wiki_page_is_not_the_wiki(parkour, origin, api):
    url = origin.serve(f"{BIRDS}/copy/Heron", skin(api))
    assert "In its skin." in (await parkour.read(url)).body and origin.urls == [url]


async def test_the_tool_finds_an_api_from_the_front_page(parkour, origin):
    arguments = {"action": "search", "query": "heron", "wiki": "birds.example"}
    assert "no MediaWiki API" in (await parkour.call("mediawiki", **arguments)).said("error")
    origin.serve(f"{BIRDS}/", skin("/mw/api.php"))
    origin.serve(f"{BIRDS}/mw/api.php", hits("Grey heron"))
    body = (await parkour.call("mediawiki", **arguments)).body
    assert f"{BIRDS}/mw/index.php?title=Grey_heron" in body


async def test_a_redirect_lands_on_its_section_in_one_request(parkour, origin):
    origin.serve(
        API, parsed(redirects=[{"from": "Heron food", "to": "Heron", "tofragment": "Diet"}])
    )
    answer = await parkour.read(f"{EN}/wiki/Heron_food")
    assert f"redirects to {HERON}" in answer.said("info")
    assert "spear" in answer.body and "wade" not in answer.body
    assert "redirects" not in (await parkour.read(HERON)).said("info")
    assert len(origin.requests) == 1


async def test_an_old_revision_says_so_and_keeps_its_own_notes(parkour, origin):
    origin.serve(API, parsed("<p>Rewritten.</p>"))
    origin.serve(f"{API}?oldid=5", parsed())
    old = await parkour.read(f"{HERON}?oldid=5")
    assert HERON in old.said("note") and "Rewritten." in (await parkour.read(HERON)).body
    assert "field guide" in (await parkour.follow(old, "see_also")).body


async def test_a_missing_page_leads_to_a_search(parkour, origin):
    origin.serve(f"{API}?action=parse", fault("missingtitle"))
    origin.serve(f"{API}?list=search", hits("Grey heron", following=20))
    for title in ("Gray heron", "鷺" * 80):
        answer = await parkour.call("mediawiki", action="page", title=title)
        assert "no page with that title" in answer.said("error")
        found = await parkour.follow(answer)
        assert "Grey heron" in found.body and title.startswith(
            origin.requests[-1].query["srsearch"]
        )


@pytest.mark.parametrize(
    ("reply", "warns"),
    [(fault("readapidenied"), True), (fault("pagecannotexist"), False), (parsed(""), False)],
)
async def test_the_plain_page_serves_when_the_api_does_not(parkour, origin, reply, warns):
    origin.serve(API, reply)
    answer = await parkour.read(origin.serve(HERON, "<p>In its skin.</p>"))
    assert "In its skin." in answer.body and ("warning" in answer.front) == warns


async def test_a_rate_limit_with_status_200_is_obeyed(parkour, origin):
    origin.serve(API, fault("ratelimited"), headers={"Retry-After": "40"})
    for wiki in ("en", "de"):
        answer = await parkour.call("mediawiki", action="search", query="heron", wiki=wiki)
        assert "40 s" in answer.said("hint") and "MCP_CONTACT_EMAIL" in answer.said("hint")
    assert len(origin.requests) == 1


async def test_a_refused_search_is_not_an_empty_one(parkour, origin):
    origin.serve(API, fault("cirrussearch-query-too-long"))
    answer = await parkour.call("mediawiki", action="search", query="heron")
    assert "query-too-long" in answer.said("error") and answer.body == "Words of the wiki."


@pytest.mark.parametrize("contact", ["", "ann@example.org"])
async def test_without_a_contact_wikimedia_gets_ten_requests_a_minute(
    start, origin, clock, contact
):
    times, reply = [], Response(parsed())
    origin.handle(API, lambda _: times.append(clock.seconds) or reply)
    async with start(MCP_CONTACT_EMAIL=contact) as parkour:
        answers = [await parkour.read(f"{HERON}_{n}") for n in range(12)]
        cached = await parkour.read(f"{HERON}_11")
    waited = ["MCP_CONTACT_EMAIL" in each.said("info") for each in (*answers, cached)]
    assert waited == [False] * 5 + [not contact] * 7 + [False]
    assert [times[n + 10] - times[n] > 59.99 for n in range(2)] == [not contact] * 2


async def test_a_wait_that_would_outlast_the_call_is_not_begun(start, origin):
    origin.serve(API, parsed())
    async with start(deadline=20) as parkour:
        *_, last = [await parkour.read(f"{HERON}_{n}") for n in range(11)]
    assert "10 requests a minute" in last.said("error") and "in 29 s" in last.said("hint")
    assert len(origin.requests) == 10


async def test_the_contact_address_goes_to_wikimedia_alone(start, origin):
    origin.serve(API, parsed())
    look_alike = "https://en.wikipedia.org.evil.example"
    origin.serve(f"{look_alike}/w/api.php", siteinfo() | parsed())
    async with start(MCP_CONTACT_EMAIL="ann@example.org") as parkour:
        await parkour.read(HERON)
        await parkour.read(f"{look_alike}/wiki/Heron")
    sent = ["ann@example.org" in request.headers["User-Agent"] for request in origin.requests]
    assert sent == [True, False, False]


async def test_search_pages_on_and_passes_a_suggestion(parkour, origin):
    origin.serve(API, hits("Grey heron", following=50, totalhits=70))
    origin.serve(f"{API}?sroffset=50", hits(suggestion="herons"))
    first = await parkour.call("mediawiki", action="search", query="a&b", limit=900, namespace=4)
    assert first.front["total_results"] == 70 and "A wading bird & more" in first.body
    assert (await parkour.follow(first)).body == "Did you mean: herons"
    sent = origin.requests[-1].query
    assert (sent["srsearch"], sent["srlimit"], sent["srnamespace"]) == ("a&b", "50", "4")


async def test_the_wrong_one_of_title_and_query_is_corrected(parkour, origin):
    origin.serve(API, parsed() | hits("Grey heron"))
    for action, wrong, shows in (("page", "query", "spear"), ("search", "title", "Grey heron")):
        answer = await parkour.call("mediawiki", action=action, **{wrong: "Heron"})
        assert answer.is_error and shows in (await parkour.follow(answer)).body
    for bad in ({}, {"title": "#x"}, {"title": "Heron", "wiki": "english language"}):
        assert (await parkour.call("mediawiki", action="page", **bad)).is_error
    assert len(origin.requests) == 2


async def test_wikipedia_names_its_generator_without_a_probe(parkour, origin):
    origin.serve(API, parsed() | hits("Grey heron"))
    searched = await parkour.call("mediawiki", action="search", query="heron")
    assert (
        searched.front["generator"] == (await parkour.read(HERON)).front["generator"] == "MediaWiki"
    )
    assert len(origin.requests) == 2
