"""Which URLs each forum claims, and what it takes them to mean."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.forums import ALGOLIA, FIREBASE

from parkour_mcp.sources.base import Ask
from parkour_mcp.sources.reddit import urls as reddit
from parkour_mcp.sources.reddit.urls import RedditList, RedditThread, Share
from parkour_mcp.sources.stackexchange import urls as exchange


def ask(url):
    return Ask(*f"https://{url}".partition("#")[::2])


@pytest.mark.parametrize(
    ("url", "meaning"),
    [
        *(
            (f"{host}reddit.com/r/sea/comments/p1/a_title/", RedditThread("p1"))
            for host in ("", "www.", "old.", "new.", "np.", "m.", "sh.", "de.", "www.np.", "WWW.")
        ),
        ("redd.it/P1", RedditThread("p1")),
        ("reddit.com./comments/p1", RedditThread("p1")),
        ("reddit.com/gallery/p1", RedditThread("p1")),
        ("reddit.com/user/a-b/comments/p1/x/", RedditThread("p1")),
        ("reddit.com/r/sea/comments/p1/x/.json?sort=new", RedditThread("p1", sort="new")),
        ("reddit.com/r/sea/comments/p1.json?sort=%0A", RedditThread("p1")),
        ("reddit.com/r/sea/comments/p1/%E6%B5%B7/c1/?context=3", RedditThread("p1", "c1")),
        ("reddit.com/r/sea/comments/p1/comment/c1/?utm_source=share", RedditThread("p1", "c1")),
        ("reddit.com/comments/p1//c1", RedditThread("p1", "c1")),
        ("reddit.com/comments/p1/_/c1/?more=c2", RedditThread("p1", "c1", more="c2")),
        ("reddit.com/r/sea/s/AbC1", Share("/r/sea/s/AbC1")),
        ("reddit.com/u/ann/s/AbC1/", Share("/u/ann/s/AbC1")),
        ("www.reddit.com", RedditList()),
        ("reddit.com/r/sea+sky/", RedditList("sea+sky")),
        ("reddit.com/r/sea/comments/", RedditList("sea", view="comments")),
        ("reddit.com/r/sea/top/?t=year&x=1", RedditList("sea", view="top", options={"t": "year"})),
        ("reddit.com/r/sea/search?q=a+b", RedditList("sea", view="search", options={"q": "a b"})),
        (
            "reddit.com/r/sea/search?q=a&restrict_sr=0",
            RedditList(view="search", options={"q": "a"}),
        ),
        ("reddit.com/u/ann", RedditList(user="ann", view="overview")),
        ("reddit.com/user/ann/comments/", RedditList(user="ann", view="comments")),
        ("i.redd.it/p1", None),
        ("v.redd.it/p1", None),
        ("developers.reddit.com/", None),
        ("reddit.com/r/sea/wiki/index", None),
        ("notreddit.com/comments/p1", None),
        ("reddit.com.evil.example/comments/p1", None),
        ("reddit.com@evil.example/comments/p1", None),
    ],
)
def test_reddit(url, meaning):
    assert reddit.parse(ask(url)) == meaning


@pytest.mark.parametrize(
    ("host", "name"),
    [
        ("stackoverflow.com", "stackoverflow"),
        ("www.askubuntu.com", "askubuntu"),
        ("ru.stackoverflow.com", "ru.stackoverflow"),
        ("meta.stackoverflow.com", "meta.stackoverflow"),
        ("mathoverflow.net", "mathoverflow.net"),
        ("unix.stackexchange.com", "unix"),
        ("unix.meta.stackexchange.com", "unix.meta"),
        ("meta.unix.stackexchange.com", "unix.meta"),
        ("meta.stackexchange.com", "meta"),
        ("stackexchange.com", None),
        ("chat.stackexchange.com", None),
        ("chat.stackoverflow.com", None),
        ("area51.stackexchange.com", None),
        ("stackoverflow.blog", None),
        ("notstackoverflow.com", None),
        ("stackoverflow.com.evil.example", None),
    ],
)
def test_stack_exchange_sites(host, name):
    meaning = exchange.parse(ask(f"{host}/questions/10"))
    assert (meaning and meaning.site.name) == name


@pytest.mark.parametrize(
    ("path", "target"),
    [
        ("/questions/10/why/", None),
        ("/q/10/99", None),
        ("/questions/10/why/11", "11"),
        ("/questions/10/why/11#11", "11"),
        ("/questions/10/why#answer-11", "11"),
        ("/questions/10/why/11#comment5_11", "c5"),
    ],
)
def test_stack_exchange_links_into_a_question(path, target):
    meaning = exchange.parse(ask(f"superuser.com{path}"))
    assert (meaning.question, meaning.target) == (10, target)


@pytest.mark.parametrize(
    "path", ["/users/1/x", "/questions/ask", "/questions/tagged/a+or+b", "/questions?tab=Bounties"]
)
def test_stack_exchange_pages_that_the_api_does_not_have(path):
    assert exchange.parse(ask(f"superuser.com{path}")) is None


@pytest.mark.parametrize(
    ("url", "first_request"),
    [
        ("news.ycombinator.com/item?id=7&p=2#8", f"{ALGOLIA}/items/7"),
        ("news.ycombinator.com/newest", f"{FIREBASE}/newstories.json"),
        ("news.ycombinator.com/jobs/", f"{FIREBASE}/jobstories.json"),
        ("news.ycombinator.com/user?id=a-b", f"{FIREBASE}/user/a-b.json"),
        (
            "news.ycombinator.com/threads?id=ann",
            f"{ALGOLIA}/search_by_date?tags=comment%2Cauthor_ann",
        ),
        ("hn.algolia.com/?query=a%26b&type=all", f"{ALGOLIA}/search?query=a%26b&page=0"),
        ("news.ycombinator.com/item?id=7x", None),
        ("news.ycombinator.com/user?id=../x", None),
        ("news.ycombinator.com/newest?next=7", None),
        ("news.ycombinator.com/newsguidelines.html", None),
        ("news.ycombinator.com.evil.example/item?id=7", None),
        ("www.ycombinator.com/", None),
        ("hn.algolia.com/api/v1/items/7", None),
    ],
)
async def test_hacker_news(parkour, origin, url, first_request):
    await parkour.read(url)
    if first_request:
        assert any(asked.startswith(first_request) for asked in origin.urls)
    else:
        assert origin.urls == [f"https://{url}"]


PIECES = "/ / r/ u/ sea comments s search p1 _ .json ? & q= more= sort=top after=t3_x % + é ٣ \n"


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES.split(" ")), max_size=12).map("".join))
def test_the_url_that_we_write_for_a_reddit_page_means_that_page(path):
    meaning = reddit.parse(ask(f"reddit.com/{path}"))
    if isinstance(meaning, RedditThread | RedditList):
        url = meaning.url if isinstance(meaning, RedditThread) else meaning.url()
        assert reddit.parse(Ask(url)) == meaning
