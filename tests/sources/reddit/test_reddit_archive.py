"""Reddit without a client id."""

import re

import pytest
from support import Response
from support.forums import ARCHIVE, TIME, comment, crawl, headers, post, stub

SITE = "https://www.reddit.com"
URL = f"{SITE}/r/sea/comments/p1/x/"


@pytest.fixture
def serve(origin):
    def serve(*comments, **fields):
        origin.serve(f"{ARCHIVE}/posts/ids?ids=p1", {"data": [post(**fields)["data"]]})
        origin.serve(f"{ARCHIVE}/comments/tree?link_id=t3_p1", {"data": comments})

    return serve


def searchable(items):
    def search(request):
        before = int(request.query.get("before", 2**40))
        older = [item for item in items if item["created_utc"] < before]
        older.sort(key=lambda item: -item["created_utc"])
        return Response({"data": older[: int(request.query["limit"])]})

    return search


async def test_every_answer_says_that_it_is_a_copy(parkour, origin, clock, serve):
    serve(comment("c1"), num_comments=4)
    for answer in (await parkour.read("redd.it/p1", section="c1"), await parkour.outline(URL)):
        assert "third-party copy" in answer.said("api") and "may lag" in answer.said("api")
        assert "lacks 3 of" in answer.said("note")
    assert len(origin.urls) == 2 and all(url.startswith(ARCHIVE) for url in origin.urls)
    assert clock.slept == [0.5]


@pytest.mark.parametrize("path", ["/comments/p1", "/r/sea", "/r/sea/s/AbC"])
async def test_the_archive_can_be_turned_off(start, origin, path):
    async with start(PARKOUR_REDDIT_ARCHIVE="0") as parkour:
        answer = await parkour.read(SITE + path)
    assert answer.is_error and not origin.requests
    assert "REDDIT_CLIENT_ID" in answer.said("hint") and "PARKOUR_REDDIT" in answer.said("hint")


async def test_the_placeholder_scores_of_new_posts_are_not_shown(parkour, clock, serve):
    recently = clock.now().timestamp() - 3600
    serve(comment("c1", created_utc=recently), created_utc=recently)
    answer = await parkour.read(URL)
    assert "score" not in answer.body and "36 hours" in answer.said("info")


async def test_only_old_records_are_unescaped(parkour, serve):
    old = {"created_utc": 1_500_000_000}
    serve(
        comment("c1", "a &lt; b &amp;amp;", **old),
        comment("c2", "<&lt;", **old),
        comment("c3", "&lt;"),
    )
    quotes = re.findall(r"(?m)^> (.*)", (await parkour.read(URL)).body)
    assert quotes[1:] == ["a < b &amp;", "<&lt;", "&lt;"]


async def test_a_comment_that_reddit_no_longer_has_is_marked(parkour, serve):
    serve(comment("c1", _meta={"was_deleted_later": True}))
    assert "since deleted on Reddit" in (await parkour.read(URL, section="c1")).body


async def test_collapsed_comments_are_reached_by_gap_and_by_link(parkour, origin, serve):
    serve(comment("c1"), stub("c2"))
    origin.serve(f"{ARCHIVE}/comments/ids?ids=c2", {"data": [comment("c2")["data"]]})
    branch = {"data": [comment("c3", parent="t1_c2")]}
    origin.serve(f"{ARCHIVE}/comments/tree?link_id=t3_p1&parent_id=t1_c2", branch)
    assert set(await crawl(parkour, URL)) == {"p1", "c1", "c2", "c3"}
    assert headers(await parkour.read(URL + "c2", auto_expand=True)) == ["c2", "c3"]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Response({"data": []}), "private or quarantined"),
        (Response({"data": None, "error": "Timeout."}), "could not answer"),
        (Response({"data": None, "error": "Timeout."}, 422), "could not answer"),
        (Response(reset=True), "is unreachable"),
    ],
)
async def test_a_failure_names_the_archive_and_the_alternative(parkour, origin, reply, cause):
    origin.handle(f"{ARCHIVE}/*", reply)
    answer = await parkour.read(URL)
    assert cause in answer.said("error") and "archive" in answer.said("error")
    assert "REDDIT_CLIENT_ID" in answer.said("hint")


async def test_a_failed_tree_is_not_taken_for_a_post_without_comments(parkour, origin, serve):
    serve()
    origin.serve(f"{ARCHIVE}/comments/tree?link_id=t3_p1", {"data": None})
    assert (await parkour.read(URL)).is_error


async def test_paging_a_profile_loses_nothing_within_a_second(parkour, origin):
    posts = [post(f"p{n}", created_utc=TIME + n // 4)["data"] for n in range(70)]
    comments = [comment(f"c{n}", created_utc=TIME + n // 3)["data"] for n in range(40)]
    origin.handle(f"{ARCHIVE}/posts/search?author=ann", searchable(posts))
    origin.handle(f"{ARCHIVE}/comments/search?author=ann", searchable(comments))
    pages = [await parkour.read(f"{SITE}/u/ann")]
    while "hint" in pages[-1].front:
        pages.append(await parkour.follow(pages[-1]))
    seen = [id for page in pages for id in re.findall(r"(?m)^https.*/(\w+)/$", page.body)]
    assert sorted(seen) == sorted(item["id"] for item in posts + comments)
    assert not any("warning" in page.front for page in pages)


async def test_a_page_url_from_reddit_itself_starts_after_its_post(parkour, origin):
    posts = [post(f"p{n}", title=f"Day {n}", created_utc=TIME + n)["data"] for n in range(3)]
    origin.handle(f"{ARCHIVE}/posts/search?subreddit=sea", searchable(posts))
    origin.serve(f"{ARCHIVE}/posts/ids?ids=p1", {"data": [posts[1]]})
    answer = await parkour.read(f"{SITE}/r/sea/new?after=t3_p1")
    assert re.findall("Day .", answer.body) == ["Day 0"]


async def test_an_order_that_the_archive_lacks_is_not_pretended(parkour, origin, serve):
    serve(comment("c1"))
    assert "cannot sort" in (await parkour.read(URL + "?sort=new")).said("warning")
    origin.serve(f"{ARCHIVE}/posts/search", {"data": [post()["data"]]})
    answer = await parkour.read(f"{SITE}/r/sea/top?t=all")
    assert "newest come first" in answer.said("warning") and "# r/sea: new" in answer.body


@pytest.mark.parametrize("path", ["/", "/r/all", "/search?q=tides"])
async def test_the_whole_site_needs_a_client_id(parkour, origin, path):
    answer = await parkour.read(SITE + path)
    assert "named subreddits" in answer.said("error") and not origin.requests
    assert "REDDIT_CLIENT_ID" in answer.said("hint")


async def test_a_search_without_words_is_refused(parkour, origin):
    assert "?q=" in (await parkour.read(f"{SITE}/r/sea/search")).said("hint")
    assert not origin.requests
