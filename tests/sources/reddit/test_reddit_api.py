"""Reddit with a client id."""

import asyncio
import base64
from urllib.parse import parse_qs, urlsplit

import pytest
from support import Response
from support.forums import (
    OAUTH,
    TOKEN,
    comment,
    crawl,
    grant,
    headers,
    listing,
    more_children,
    post,
    stub,
    thread,
)

SITE = "https://www.reddit.com"
URL = f"{SITE}/r/sea/comments/p1/x/"
API = f"{OAUTH}/comments/p1"
MORE = f"{OAUTH}/api/morechildren"


@pytest.fixture
async def reddit(start, origin):
    origin.handle(TOKEN, grant())
    origin.serve(API, thread(comment("c1")))
    async with start(REDDIT_CLIENT_ID="my-id") as parkour:
        yield parkour


def grants(origin):
    return [request for request in origin.requests if request.url == TOKEN]


def basic(request):
    return base64.b64decode(request.headers["Authorization"].removeprefix("Basic "))


async def test_an_app_without_a_secret_uses_the_installed_client_grant(reddit, origin):
    assert (await reddit.read(URL)).front["api"] == "Reddit"
    asked, read = origin.requests
    assert basic(asked) == b"my-id:"
    assert parse_qs(asked.body.decode()) == {
        "grant_type": ["https://oauth.reddit.com/grants/installed_client"],
        "device_id": ["DO_NOT_TRACK_THIS_DEVICE"],
    }
    assert read.headers["Authorization"] == "bearer SECRET-token" and read.query["raw_json"] == "1"
    assert all(each.headers["User-Agent"].startswith("Parkour/") for each in origin.requests)


async def test_an_id_and_a_secret_are_read_from_key_files(reddit, start, origin, tmp_path):
    (tmp_path / "config").mkdir(exist_ok=True)
    for name in ("id", "secret"):
        (tmp_path / "config" / f"reddit_client_{name}").write_text(f"filed-{name}\n", "utf-8")
    async with start() as parkour:
        await parkour.read(URL)
    (asked,) = grants(origin)
    assert (basic(asked), asked.body) == (
        b"filed-id:filed-secret",
        b"grant_type=client_credentials",
    )


async def test_one_token_serves_every_call_until_it_nearly_expires(reddit, origin, clock):
    await asyncio.gather(reddit.read(URL), reddit.read(URL + "?sort=new"))
    assert len(grants(origin)) == 1
    clock.seconds += 3590
    await reddit.read(URL)
    assert len(grants(origin)) == 2


async def test_a_revoked_token_is_replaced_once(reddit, origin):
    replies = [Response({"error": 401}, 401), Response(thread(comment("c1")))]
    origin.handle(API, lambda _: replies.pop(0))
    assert headers(await reddit.read(URL)) == ["p1", "c1"]
    origin.serve(API, {"error": 401}, 401)
    assert "client id" in (await reddit.read(URL, refresh=True)).said("error")
    assert len(grants(origin)) == 3


@pytest.mark.parametrize("status", [200, 401])
async def test_a_refused_client_id_names_the_setting(reddit, origin, status):
    origin.serve(TOKEN, {"error": "invalid_request"}, status)
    answer = await reddit.read(URL)
    assert answer.is_error and "REDDIT_CLIENT_ID" in answer.said("hint")
    assert origin.urls == [TOKEN]


@pytest.mark.parametrize(
    ("reply", "cause", "advice"),
    [
        (Response({"reason": "private", "error": 403}, 403), "is private", "only members"),
        (Response({"reason": "private", "error": 403}), "is private", "only members"),
        (Response({"reason": "banned", "error": 404}, 404), "is banned", "before the ban"),
        (Response({"reason": "quarantined", "error": 403}, 403), "is quarantined", "opt in"),
        (Response({"reason": "gated", "error": 403}, 403), "is gated", "opt in"),
        (Response({"error": 403}, 403), "forbids", "another source"),
        (Response({"error": 404}), "no such", "spelling"),
        (Response({"error": 500}), "with an error", "later"),
        (Response(status=451), "legal reasons", "another source"),
        (Response("<p>blocked by network security", 403), "blocked", "another network"),
        (Response(status=302, headers={"Location": "/login/"}), "login", "another network"),
        (
            Response(status=302, headers={"Location": "/subreddits/search?q=x"}),
            "no such",
            "spelling",
        ),
        (Response("<title>Log in</title>"), "other than JSON", "later"),
        (Response(reset=True), "oauth.reddit.com broke", "later"),
    ],
)
async def test_a_refusal_says_what_happened_and_what_to_do(reddit, origin, reply, cause, advice):
    origin.handle(f"{OAUTH}/*", reply)
    answer = await reddit.read(f"{SITE}/r/sea")
    assert cause in answer.said("error") and advice in answer.said("hint")
    assert all(url == TOKEN or url.startswith(f"{OAUTH}/r/sea/") for url in origin.urls)


@pytest.mark.parametrize(("status", "remaining"), [(200, "0.0"), (429, None)])
async def test_a_spent_allowance_is_waited_out(reddit, origin, clock, status, remaining):
    limits = {"x-ratelimit-remaining": remaining, "x-ratelimit-reset": "200"}
    origin.serve(API, thread(), status, limits)
    await reddit.read(URL)
    assert "200 s" in (await reddit.read(URL + "?sort=new")).said("hint")
    assert len(origin.requests) == 2
    clock.seconds += 201
    origin.serve(API, thread())
    assert not (await reddit.read(URL + "?sort=new")).is_error


async def test_a_post_keeps_its_link_pictures_and_original(reddit, origin):
    gallery = {
        "gallery_data": {"items": [{"media_id": "m", "caption": "Low water"}, {"media_id": "x"}]},
        "media_metadata": {"m": {"s": {"u": "https://i.redd.it/m.jpg"}}, "x": None},
    }
    original = post("p0", subreddit="moon", selftext="The first words.", **gallery)["data"]
    fields = {"is_self": False, "url": "/r/moon/comments/p0/", "crosspost_parent_list": [original]}
    official = comment(
        "c1", author="ann", distinguished="moderator", edited=1.7e9, score_hidden=True
    )
    origin.serve(API, thread(official, **fields))
    body = (await reddit.read(URL)).body
    assert f"Link: {SITE}/r/moon/comments/p0/" in body and "> The first words." in body
    assert "![Low water](https://i.redd.it/m.jpg)" in body
    assert "c1 — ann (2023-11-14 22:14, OP, moderator, edited)" in body


async def test_a_comment_link_loads_its_branch_and_leads_to_the_whole(reddit, origin):
    origin.serve(f"{API}/_/c2?context=3", thread(comment("c1", replies=[comment("c2")])))
    answer = await reddit.read(URL + "c2/")
    assert headers(answer) == ["c2"] and "in c1 — by_c1" in answer.body
    assert headers(await reddit.follow(answer, "see_also")) == ["p1", "c1"]


async def test_a_link_to_a_deleted_comment_leads_to_the_thread(reddit, origin):
    origin.serve(f"{API}/_/c2", thread())
    answer = await reddit.read(URL + "c2/")
    assert answer.is_error and headers(await reddit.follow(answer)) == ["p1", "c1"]


class Forest:
    """Serves any tree as Reddit does: a few siblings, a few levels, and stubs for the rest."""

    def __init__(self, replies):
        self.replies = replies

    def children(self, parent, levels):
        ids, name = self.replies.get(parent, []), f"t1_{parent}" if parent else "t3_p1"
        if not levels:
            return [stub(parent=name)] if ids else []
        shown = [comment(id, replies=self.children(id, levels - 1), parent=name) for id in ids[:3]]
        return shown + ([stub(*ids[3:], parent=name)] if ids[3:] else [])

    def thread(self, request):
        top = urlsplit(request.url).path.partition("/_/")[2]
        below = self.children(top or None, 4)
        return Response(thread(comment(top, replies=below)) if top else thread(*below))

    def more(self, request):
        ids = request.query["children"].split(",")
        assert len(ids) <= 100
        (parent,) = [each for each, replies in self.replies.items() if ids[0] in replies]
        name = f"t1_{parent}" if parent else "t3_p1"
        things = [comment(id, parent=name) for id in ids[:60]]
        things += [
            stub(*self.replies[id], parent=f"t1_{id}") for id in ids[:60] if id in self.replies
        ]
        return Response(
            more_children(*things, *([stub(*ids[60:], parent=name)] if ids[60:] else []))
        )


async def test_following_every_gap_loads_every_comment(reddit, origin):
    replies = {None: [f"t{n}" for n in range(300)], "t1": [f"w{n}" for n in range(130)]}
    replies |= {"t0": ["d0"], "t250": ["late"]} | {f"d{n}": [f"d{n + 1}"] for n in range(20)}
    forest = Forest(replies)
    origin.handle(API, forest.thread)
    origin.handle(f"{API}/_/*", forest.thread)
    origin.handle(MORE, forest.more)
    assert set(await crawl(reddit, URL)) == {"p1"}.union(*replies.values())


async def test_the_call_in_the_note_loads_more_with_one_request(reddit, origin):
    origin.serve(API, thread(comment("c1"), stub("c2", "c3", "c4", count=5)))
    origin.serve(MORE, more_children(comment("c5", parent="t1_c2"), comment("c2"), comment("c4")))
    first = await reddit.read(URL)
    assert first.said("note").startswith("5 comments not loaded")
    more = await reddit.follow(first, "note")
    assert headers(more) == ["c2", "c5", "c4"] and "1 of the comments" in more.said("note")
    assert len(origin.requests) == 3 and origin.requests[-1].query["children"] == "c2,c3,c4"


@pytest.mark.parametrize(
    ("cursor", "asked"), [("c3", "c3,c4"), ("c1", "c1,c2,c3,c4"), ("c9", "c9,c2,c3,c4")]
)
async def test_a_more_url_outlives_the_server_and_the_ranking(reddit, origin, cursor, asked):
    origin.serve(API, thread(comment("c1"), stub("c2", "c3", "c4")))
    origin.serve(MORE, more_children(comment("c4")))
    assert headers(await reddit.read(f"{URL}?more={cursor}")) == ["c4"]
    assert origin.requests[-1].query["children"] == asked


async def test_a_batch_can_fail_with_status_200(reddit, origin):
    origin.serve(MORE, {"json": {"errors": [["TOO_MANY", "too many ids", "children"]]}})
    answer = await reddit.read(URL + "?more=c2")
    assert answer.is_error and "too many ids" in answer.body


async def test_a_listing_leads_to_its_threads_and_its_next_page(reddit, origin):
    origin.serve(f"{OAUTH}/r/sea/top?t=year", listing(post(num_comments=1), after="t3_p1"))
    origin.serve(f"{OAUTH}/r/sea/top?t=year&after=t3_p1", listing(post("p2", title="Second")))
    first = await reddit.read("old.reddit.com/r/sea/top/?t=year")
    assert (
        f"by ann, score 40, 2023-11-14 22:13, 1 comment, r/sea\n{SITE}/comments/p1/" in first.body
    )
    last = await reddit.follow(first)
    assert "## Second" in last.body and "hint" not in last.front


async def test_a_profile_mixes_posts_and_comments(reddit, origin):
    origin.serve(f"{OAUTH}/user/ann/", listing(comment("c1", "# Mine", link_title="Moon"), post()))
    body = (await reddit.read(f"{SITE}/u/ann")).body
    assert "## Comment on: Moon" in body and f"{SITE}/comments/p1/_/c1/\n\n> # Mine" in body
    assert "## Tide tables" in body


async def test_a_search_too_long_for_a_hint_still_has_a_next_page(reddit, origin):
    origin.serve(f"{OAUTH}/r/all/search", listing(post(), after="t3_p1"))
    first = await reddit.read(f"{SITE}/search?q={'潮' * 50}%26x")
    await reddit.read(first.body.rpartition("Next page: ")[2])
    query = origin.requests[-1].query
    assert (query["q"], query["after"]) == ("潮" * 50 + "&x", "t3_p1")


@pytest.mark.parametrize("host", [SITE, OAUTH])
async def test_a_share_link_lands_on_its_comment(reddit, origin, host):
    origin.serve(f"{host}/r/sea/s/AbC", status=301, headers={"Location": f"{URL}c1/?share_id=me"})
    origin.serve(f"{API}/_/c1", thread(comment("c1")))
    answer = await reddit.read(f"{SITE}/r/sea/s/AbC")
    assert headers(answer) == ["c1"] and "share_id" not in answer.text + "".join(origin.urls)


async def test_a_share_link_leads_only_to_a_thread(reddit, origin):
    origin.serve(f"{SITE}/r/sea/s/AbC", status=301, headers={"Location": "https://x.example/"})
    assert "share link" in (await reddit.read(f"{SITE}/r/sea/s/AbC")).said("error")
    assert "https://x.example/" not in origin.urls
