import threading

import pytest
from support import Response
from support.sites import ROOT, labels, page, serve_manual

from parkour_mcp.envelope.tokens import tokens


@pytest.fixture
def ask(parkour):
    return lambda search, url=ROOT, **more: parkour.read(url, search=search, scope="site", **more)


def serve_list(origin, paths, root=ROOT):
    """Pages that are all about anchors, and an llms.txt that names them."""
    origin.serve(root, page("Manual", "<p>Welcome aboard.</p>"))
    for path in paths:
        text = "".join(f"<h2>Part {n}</h2><p>Anchors hold in {path}.</p>" for n in range(3))
        origin.serve(root + path, page(f"Anchors {path}", text))
    listed = "".join(f"- [Anchors]({path})\n" for path in paths)
    origin.serve(f"{root}llms.txt", listed, content_type="text/plain")


async def test_an_answer_says_how_little_was_read_and_how_to_go_on(ask, parkour, origin):
    serve_list(origin, [f"p{n}.html" for n in range(40)])
    answer = await ask("anchors hold")
    assert (answer.front["pages_read"], answer.front["pages_listed"]) == (13, 40)
    assert "not the whole site" in answer.said("info") and len(origin.requests) <= 16
    unread = answer.body.partition("Next best pages, not read:\n")[2].split("\n")
    assert len(unread) == 6 and not any(url in "".join(unread) for url in origin.urls[1:])
    assert "Anchors hold" in (await parkour.read(labels(answer)[0])).body
    origin.requests.clear()
    more = await parkour.follow(answer)
    assert labels(more) and not set(labels(more)) & set(labels(answer)) and not origin.requests
    assert tokens((await ask("anchors hold", max_tokens=500)).text) <= 500


async def test_a_second_question_from_another_page_costs_only_pages(ask, origin, clock):
    paths = [f"{folder}/p{n}.html" for folder in "ab" for n in range(15)]
    serve_list(origin, paths, "https://docs.example/")
    await ask("anchors", "https://docs.example/a/p1.html")
    origin.requests.clear()
    clock.seconds += 120
    answer = await ask("p14 anchors", "https://docs.example/b/p9.html")
    assert origin.urls and all(url.endswith(".html") for url in origin.urls)
    assert "2 min ago" in answer.said("cached")


async def test_redirects_count_and_nothing_leaves_the_site(ask, origin):
    paths = [f"p{n}.html" for n in range(30)]
    serve_list(origin, [*paths, "https://elsewhere.example/anchors"])
    origin.serve(f"{ROOT}p0.html", "", 302, {"Location": "https://elsewhere.example/"})
    origin.serve(f"{ROOT}p1.html", "Gone", 410)
    origin.serve(f"{ROOT}p2.html", "", 302, {"Location": "/shop/"})
    origin.serve("https://docs.example/shop/", page("Shop", "<p>Anchors hold.</p>"))
    for path in paths[5:]:
        origin.serve(ROOT + path, "", 302, {"Location": ROOT + path})
    answer = await ask("anchors hold")
    assert len(origin.requests) == 16 and "elsewhere" not in " ".join(origin.urls)
    assert {label.partition("#")[0] for label in labels(answer)} == {ROOT + p for p in paths[3:5]}
    failed = answer.said("failed")
    assert all(cause in failed for cause in ("another site", "410", "redirects out", "used up"))


async def test_a_page_that_never_comes_costs_only_its_hits(start, origin):
    serve_list(origin, ["a.html", "b.html"])
    origin.handle(f"{ROOT}a.html", lambda _: origin.closing.wait() and Response(reset=True))
    async with start(deadline=12) as parkour:
        answer = await parkour.read(ROOT, search="anchors", scope="site")
    assert "a.html: it timed out" in answer.said("failed") and "b.html" in answer.body


async def test_four_requests_at_a_time(ask, origin):
    serve_list(origin, [f"p{n}.html" for n in range(30)])
    four, inside, counts = threading.Barrier(4), set(), []

    def wait_for_three_more(request):
        inside.add(request.url)
        counts.append(len(inside))
        four.wait(20)
        inside.remove(request.url)
        return Response(page("Anchors", f"<p>Anchors hold at {request.url}.</p>"))

    for n in range(30):
        origin.handle(f"{ROOT}p{n}.html", wait_for_three_more)
    assert "failed" not in (await ask("anchors hold")).front and max(counts) == 4


async def test_the_version_and_the_language_are_kept(ask, origin):
    root = "https://docs.example/"
    serve_list(origin, [f"{edition}{n}.html" for edition in ("", "v1/", "fr/") for n in "ab"], root)
    for start, folder in (("a.html", ""), ("v1/a.html", "v1/")):
        found = {label.partition("#")[0] for label in labels(await ask("anchors", root + start))}
        assert found == {f"{root}{folder}a.html", f"{root}{folder}b.html"}


async def test_release_notes_come_last_unless_asked_for(ask, origin):
    serve_list(origin, ["changelog.html", "use.html"])
    origin.serve(f"{ROOT}changelog.html", page("Anchors", "<p>In 2.1, anchors hold in mud.</p>"))
    assert labels(await ask("anchors hold in mud"))[-1] == f"{ROOT}changelog.html"
    assert labels(await ask("anchors and mud in 2.1"))[0] == f"{ROOT}changelog.html"


async def test_a_link_in_a_hit_leads_to_a_page_that_no_index_has(ask, origin):
    serve_list(origin, ["gear.html"])
    origin.serve(
        f"{ROOT}gear.html", page("Gear", '<p>See <a href="deep.html">the windlass</a>.</p>')
    )
    origin.serve(f"{ROOT}deep.html", page("Deep", "<p>A windlass raises the chain.</p>"))
    assert "raises the chain" in (await ask("windlass chain")).body


async def test_where_the_index_is_silent_the_most_linked_page_is_read(ask, origin):
    serve_list(origin, [f"p{n}.html" for n in range(30)])
    origin.serve(f"{ROOT}p0.html", page("Start", '<p>Mind the <a href="p29.html#a">rules</a>.</p>'))
    origin.serve(f"{ROOT}p29.html", page("Rules", "<p>A windlass raises the chain.</p>"))
    assert "raises the chain" in (await ask("windlass chain")).body


async def test_an_option_leads_to_its_definition_although_no_index_has_it(ask, origin):
    serve_list(origin, ["drop.html"])
    body = f"""<h2>Hints</h2><p>Use --drop-fast, --drop-fast and --drop-fast.</p>
    <h2>Options</h2><dl><dt>--slow<dd>{"Takes its time. " * 10}
    <dt id="f">--drop-fast<dd>{"Lets it run. " * 70}<p>End</dl>"""
    origin.serve(f"{ROOT}drop.html", page("Drop", body))
    first = (await ask("--drop-fast")).body.split("\n--- ")[0]
    assert first.startswith(f"--- {ROOT}drop.html#f (Options > --drop-fast) ---")
    assert "End" in first and "Takes its time" not in first


async def test_a_page_without_hits_hints_at_its_site(parkour, origin):
    serve_manual(origin, front='<a href="boats.html">Boats</a>')
    nothing = await parkour.read(f"{ROOT}tides.html", search="bowline")
    assert "Tie a bowline" in (await parkour.follow(nothing, index=1)).body
    nowhere = await parkour.read(ROOT, search="zeppelin", scope="site")
    assert nowhere.front["matched_slices"] == "none"
    assert f"[Boats]({ROOT}boats.html)" in (await parkour.follow(nowhere, "see_also")).body


async def test_the_contents_of_a_large_site_are_folded(parkour, origin):
    serve_list(
        origin, ["intro.html", "use/a.html", "use/b.html", *(f"api/{n}x.html" for n in range(120))]
    )
    top = await parkour.outline(ROOT, scope="site")
    assert top.body.split("\n") == [
        f"- [Anchors]({ROOT}intro.html)",
        f"- {ROOT}use/ [+2]",
        f"- {ROOT}api/ [+120]",
    ]
    folder = await parkour.follow(top)
    assert len(folder.body.split("\n")) == 100
    assert "api/119x" in (await parkour.follow(folder)).body
    assert "use/b" in (await parkour.outline(ROOT, scope="site", under="use")).body
    wrong = await parkour.outline(ROOT, scope="site", under="nowhere")
    assert wrong.is_error and (await parkour.follow(wrong)).body == top.body


async def test_what_makes_no_sense_is_refused_with_calls_that_work(parkour, origin):
    serve_list(origin, ["a.html"])
    refused = [
        await parkour.read(ROOT, scope="site"),
        await parkour.read(ROOT, scope="site", find="Anchors hold"),
        await parkour.read(ROOT, scope="site", quote="Anchors hold"),
        await parkour.read(ROOT, scope="site", section=["Part 1"]),
        await parkour.read(ROOT, scope="site", slices=[0]),
        await parkour.read([ROOT, f"{ROOT}a.html"], scope="site", search="anchors"),
        await parkour.read(ROOT, scope="site", search="anchors", requires_js=True),
        await parkour.outline(ROOT, scope="site", show="links"),
    ]
    assert all(answer.is_error for answer in refused) and not origin.requests
    for answer in refused:
        assert f"{ROOT}a.html" in (await parkour.follow(answer)).body, answer


async def test_a_site_that_is_not_there_gives_the_pages_own_error(ask):
    assert "404" in (await ask("anchors")).said("error")


async def test_a_set_of_books_is_asked_through_its_manuals_contents(ask, origin):
    serve_manual(origin, front='<a href="user.html">User Manual</a> <a href="faq.html">FAQ</a>')
    origin.serve(
        f"{ROOT}user.html", page("User Manual", '<a href="boats.html#mooring">Mooring</a>')
    )
    answer = await ask("mooring")
    assert answer.front["index"].startswith("index and contents") and "bowline" in answer.body


async def test_a_site_that_an_api_serves_is_refused_with_the_search_of_its_page(ask, origin):
    item = {"id": 1, "type": "story", "title": "Anchors", "author": "ann", "children": []}
    origin.serve("https://hn.algolia.com/api/v1/items/1", item)
    refused = await ask("anchors", "https://news.ycombinator.com/item?id=1")
    assert "through its API" in refused.said("error")
    assert refused.calls("hint")[0][1].keys() == {"url", "search"}
