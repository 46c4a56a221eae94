import pytest
from support import Response
from support.forums import ALGOLIA, FIREBASE, crawl, headers, hn, hn_story, live

SITE = "https://news.ycombinator.com"
URL = f"{SITE}/item?id=1"


@pytest.fixture
def firebase(origin):
    def serve(*items):
        origin.serve(f"{FIREBASE}/*", "null")
        for item in items:
            origin.serve(f"{FIREBASE}/item/{item['id']}.json", item)

    return serve


async def test_a_thread_is_in_the_sites_order_after_two_requests(parkour, origin, firebase):
    origin.serve(f"{ALGOLIA}/items/1", hn_story(hn(2, children=[hn(4, author="by_1")]), hn(3)))
    firebase(
        live(1, kids=[3, 2], descendants=3, title="Ebb &amp; flow", url="https://sea.example/")
    )
    answer = await parkour.read(URL)
    assert headers(answer) == ["1", "3", "2", "4"] and len(origin.requests) == 2
    assert answer.body.startswith("# Ebb & flow\n\nLink: https://sea.example/\nComments: 3")
    assert "## 1 — by_1 (score 40, 2023-11-14 22:13, story)" in answer.body
    assert "### 4 — by_1 (2023-11-14 22:13, OP, reply to 2)" in answer.body
    assert headers(await parkour.read(f"{URL}#4")) == ["4"]


async def test_without_the_ranking_the_order_is_explained(parkour, origin):
    origin.serve(f"{ALGOLIA}/items/1", hn_story(hn(2), hn(3)))
    answer = await parkour.read(URL)
    assert headers(answer) == ["1", "2", "3"] and "oldest first" in answer.said("info")


async def test_text_keeps_its_paragraphs_code_and_whole_links(parkour, origin):
    text = (
        '&gt; a_b<p>See <a href="https:&#x2F;&#x2F;x.example&#x2F;long?a=1&amp;b=2" rel="nofollow">'
        "https:&#x2F;&#x2F;x.example&#x2F;l...</a><p><pre><code>  a &lt; b\n</code></pre>"
    )
    origin.serve(f"{ALGOLIA}/items/1", hn_story(hn(2, text)))
    assert (await parkour.read(URL, section="2")).body.endswith(
        "> > a_b\n>\n> See https://x.example/long?a=1&b=2\n>\n> ```\n>   a < b\n> ```"
    )


async def test_a_deleted_comment_stays_only_to_hold_its_replies(parkour, origin):
    old_shape = {"id": 2, "children": [{"id": 3, "author": "bo", "text": "<p>Still here</p>"}]}
    origin.serve(f"{ALGOLIA}/items/1", hn_story(old_shape, hn(4, None, author=None)))
    answer = await parkour.read(URL)
    assert headers(answer) == ["1", "2", "3"]
    assert "## 2 — [deleted]\n\n> [deleted]\n\n### 3 — bo (reply to 2)" in answer.body


async def test_a_comment_link_starts_at_it_and_leads_to_the_story(parkour, origin, firebase):
    origin.serve(f"{ALGOLIA}/items/3", hn(3, children=[hn(4)], parent_id=2))
    origin.serve(f"{ALGOLIA}/items/1", hn_story(hn(2)))
    firebase(live(1), live(3, 2, kids=[4]))
    answer = await parkour.read(f"{SITE}/item?id=3")
    assert answer.body.startswith(f"# Comment on: Tide tables\n\nIn reply to: {SITE}/item?id=2")
    assert headers(answer) == ["3", "4"]
    assert headers(await parkour.read(f"{SITE}/item?id=3", section="3")) == ["3"]
    assert headers(await parkour.follow(answer, "see_also")) == ["1", "2"]


async def test_comments_that_are_not_indexed_yet_are_fetched_or_counted(parkour, origin, firebase):
    origin.serve(f"{ALGOLIA}/items/1", hn_story(hn(2)))
    firebase(live(1, kids=[3, 2], descendants=3), live(2, 1, kids=[4]), live(3, 1), live(4, 2))
    answer = await parkour.read(URL)
    assert headers(answer) == ["1", "3", "2"] and "1 comment not loaded" in answer.said("note")
    assert headers(await parkour.follow(answer, "note")) == ["1", "3", "2", "4"]


@pytest.mark.parametrize("reply", [Response({}, 404), Response("", 500), Response({"error": "x"})])
async def test_firebase_stands_in_for_algolia(parkour, origin, firebase, reply):
    origin.handle(f"{ALGOLIA}/items/1", reply)
    firebase(live(1, kids=[2, 3, 4]), live(2, 1), live(3, 1, dead=True))
    answer = await parkour.read(URL)
    assert headers(answer) == ["1", "2"] and "Firebase" in answer.said("api")
    assert ("info" in answer.front) == (reply.status != 404)


async def test_firebase_is_read_in_batches_that_leave_nothing_out(parkour, origin, firebase):
    top, wide = range(100, 140), range(200, 290)
    firebase(live(1, kids=[*top]), *(live(n, 1) for n in top), *(live(n, 100) for n in wide))
    firebase(live(100, 1, kids=[*wide]))
    await parkour.read(URL)
    assert len(origin.requests) == 102
    assert set(await crawl(parkour, URL)) == {*map(str, [1, *top, *wide])}


@pytest.mark.parametrize("failure", [Response("", 404), Response("", 500), Response([1])])
async def test_a_comment_that_fails_to_load_is_marked_in_its_place(
    parkour, origin, firebase, failure
):
    firebase(live(1, kids=[2, 5]), live(2, 1, kids=[3, 4]), live(4, 2), live(5, 1))
    origin.handle(f"{FIREBASE}/item/3.json", failure)
    answer = await parkour.read(URL)
    assert headers(answer) == ["1", "2", "4", "5"] and "Hacker News" in answer.said("warning")
    assert "1+ further replies not loaded" in (await parkour.read(URL, section="2")).body
    firebase(live(3, 2))
    assert headers(await parkour.follow(answer, "note")) == ["3"]


async def test_a_story_that_fails_to_load_does_not_fail_the_list(parkour, origin, firebase):
    firebase(live(1))
    origin.serve(f"{FIREBASE}/item/2.json", status=404)
    origin.serve(f"{FIREBASE}/topstories.json", [2, 1])
    answer = await parkour.read(SITE)
    assert "Tide tables" in answer.body and "1 of 2 stories" in answer.said("warning")
    origin.serve(f"{FIREBASE}/newstories.json", [2])
    assert (await parkour.read(f"{SITE}/newest")).is_error


async def test_a_poll_keeps_the_options_that_load(parkour, origin, firebase):
    firebase(live(1, type="poll", parts=[2, 3]), live(2, type="pollopt", text="Spring"))
    origin.serve(f"{FIREBASE}/item/3.json", status=404)
    answer = await parkour.read(URL)
    assert "Spring" in answer.body and "poll's options" in answer.said("warning")


async def test_an_unknown_item_arrives_as_null_with_status_200(parkour, firebase):
    firebase()
    assert (await parkour.read(URL)).said("error") == "Hacker News has no item 1"


async def test_the_page_is_read_when_both_apis_are_down(parkour, origin):
    origin.fallback = Response("", 500)
    origin.serve(URL, "<title>Tide tables</title><p>Twice a day.")
    answer = await parkour.read(URL)
    assert "Twice a day" in answer.body and "plain page" in answer.said("warning")


async def test_a_poll_shows_its_options(parkour, origin, firebase):
    origin.serve(f"{ALGOLIA}/items/1", hn_story())
    firebase(live(1, type="poll", parts=[2]), live(2, type="pollopt", text="Spring", score=9))
    assert "(score 9, 2023-11-14 22:13, poll option)\n\n> Spring" in (await parkour.read(URL)).body


async def test_the_front_page_goes_on(parkour, origin, firebase):
    firebase(*(live(n, title=f"Story {n}") for n in range(1, 32)))
    origin.serve(f"{FIREBASE}/topstories.json", list(range(31, 0, -1)))
    first = await parkour.read(SITE)
    assert first.body.count("## Story") == 30 and "stories\n\n## Story 31" in first.body
    last = await parkour.follow(first)
    assert last.body.endswith(URL) and last.body.count("## Story") == 1 and "hint" not in last.front


async def test_a_cut_list_is_continued_before_its_next_page(parkour, origin, firebase):
    firebase(*(live(n, title=f"Story {n}") for n in range(1, 32)))
    origin.serve(f"{FIREBASE}/topstories.json", list(range(1, 32)))
    cut = await parkour.read(SITE, max_tokens=400)
    (_, rest), (_, following) = cut.calls("hint")
    assert rest["offset"] == cut.front["next_offset"] and following["url"].endswith("?p=2")


async def test_a_search_keeps_its_filters_on_the_next_page(parkour, origin, clock):
    hit = {"objectID": "2", "author": "bo", "comment_text": "It&#x27;s so", "story_title": "Tides"}
    origin.serve(f"{ALGOLIA}/search_by_date", {"hits": [hit], "nbPages": 2, "nbHits": 31})
    first = await parkour.read("hn.algolia.com/?q=a+b&type=comment&sort=byDate&dateRange=last24h")
    assert f"## Comment on: Tides\n\nby bo\n{SITE}/item?id=2\n\n> It's so" in first.body
    assert "hint" not in (await parkour.follow(first)).front
    since = f"created_at_i>{int(clock.now().timestamp()) - 86_400}"
    wanted = {"query": "a b", "tags": "comment", "numericFilters": since, "page": "1"}
    assert wanted.items() <= origin.requests[-1].query.items()


async def test_a_profile_leads_to_the_users_comments(parkour, origin):
    origin.serve(f"{FIREBASE}/user/ann.json", {"id": "ann", "karma": 12, "about": "Sea<p>Sky"})
    hit = {"objectID": "2", "comment_text": "Mine"}
    origin.serve(f"{ALGOLIA}/search_by_date?tags=comment,author_ann", {"hits": [hit]})
    profile = await parkour.read(f"{SITE}/user?id=ann")
    assert "Karma: 12\n\n> Sea\n>\n> Sky" in profile.body
    assert "> Mine" in (await parkour.follow(profile, index=1)).body
