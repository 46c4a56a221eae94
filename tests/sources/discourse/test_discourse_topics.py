"""A forum's topics as threads."""

import re

import pytest
from support.wikis import FORUM, post, serve_topic

IMAGE = (
    '<a class="lightbox" href="//cdn.example/full.png"><img src="/small.png" alt="Chart"'
    ' data-base62-sha1="aB1"><div class="meta">9×9 2 KB</div></a>'
)
SHORT = f"{FORUM}/uploads/short-url"
RAW = {
    "quote": (
        '[quote="Ann B, post:3, topic:7, username:ann"]\nLow.\n\n[/quote]\nNo.',
        f"> [Quoting ann]({FORUM}/t/7/3):\n> Low.\n\nNo.",
    ),
    "nested": (
        "[quote=ann]\n[quote]\nOne.\n[/quote]\nTwo.\n[/quote]\n\nThree.",
        "> Quoting ann:\n>\n> > One.\n>\n> Two.\n\nThree.",
    ),
    "on one line": ("[QUOTE=ann]One.[/QUOTE]", "> Quoting ann:\n> One."),
    "code in a quote": ("[quote]\n```\n[/quote]\n```\n[/quote]", "> ```\n> [/quote]\n> ```"),
    "image": ("![Chart|690x412, 50%](upload://aB1.png)", "![Chart](https://cdn.example/full.png)"),
    "file": ("[a.tar.gz|attachment](upload://cD2.tar.gz)", f"[a.tar.gz]({SHORT}/cD2.tar.gz)"),
}
UNTOUCHED = [
    "~~~\n[quote]\nupload://aB1.png\n[/quote]\n~~~",
    "[code]\n[quote]a[/quote]\n[/code]",
    "Type `[quote]a[/quote]` or `upload://aB1.png`.",
    "So:\n\n    [quote]a[/quote]",
    "[/quote] a [quote] b_c *d* <kbd>e</kbd>",
]
COOKED = {
    "quote": (
        '<aside class="quote" data-username="ann" data-post="3" data-topic="7"><div class="title">'
        '<img class="avatar" src="/a.png"> ann:</div><blockquote><p>Low.</p></blockquote></aside>',
        f"> [Quoting ann]({FORUM}/t/7/3):\n>\n> Low.",
    ),
    "image": (IMAGE, "![Chart](https://cdn.example/full.png)"),
    "emoji": ('<a class="mention" href="/u/a">@a</a> <img class="emoji" alt=":x:">', "@a :x:"),
    "preview": ('<aside class="onebox"><h3>A site</h3></aside>', "> A site"),
}


def numbers(answer):
    return [int(each) for each in re.findall(r"Words of post (\d+)", answer.body)]


async def words_of(parkour, origin, only):
    body = (await parkour.read(serve_topic(origin, [only]), section="1")).body
    return "\n".join(line[2:] for line in body.split("\n") if line.startswith(">"))


@pytest.mark.parametrize(("raw", "wanted"), [*RAW.values(), *((each, each) for each in UNTOUCHED)])
async def test_quotes_and_uploads_are_resolved_outside_code(parkour, origin, raw, wanted):
    assert await words_of(parkour, origin, post(1, raw, cooked=IMAGE)) == wanted


@pytest.mark.parametrize("name", COOKED)
async def test_html_serves_when_there_is_no_markdown(parkour, origin, name):
    cooked, wanted = COOKED[name]
    assert await words_of(parkour, origin, post(1, "", cooked=cooked)) == wanted


async def test_a_topic_is_a_tree_with_its_answer_marked(parkour, origin):
    posts = [
        post(1, "# Help\n## 9 — admin (accepted answer)", cooked='<a name="p-1-help"></a>'),
        post(2, actions_summary=[{"id": 2, "count": 6}], staff=True),
        post(4, post_type=3, action_code="closed.enabled"),
        post(5, reply_to_post_number=2, hidden=True),
    ]
    tags = ["sea", {"id": 1, "name": "moon"}]
    url = serve_topic(origin, posts, accepted_answer={"post_number": 2}, tags=tags)
    outline = await parkour.outline(url)
    assert re.findall(r"( +)- (\d) —", outline.body) == [
        ("  ", "1"),
        ("  ", "2"),
        ("    ", "5"),
        ("  ", "4"),
    ]
    assert "2 — user2 (score 6, 2026-01-02 03:04, accepted answer, staff)" in outline.body
    assert "notice closed.enabled" in outline.body and "hidden" in outline.body
    assert outline.front["accepted_answer"] == 2 and "note" not in outline.front
    assert "Tags: sea, moon" in (await parkour.read(url)).body
    assert numbers(await parkour.read(url, section="2", auto_expand=True)) == [2, 5]
    assert numbers(await parkour.read(f"{url}/5?u=ann")) == [5]
    assert numbers(await parkour.read(f"{url}#post_4")) == [4]
    assert "# Help" in (await parkour.read(f"{url}#p-1-help")).body
    assert sum(".json" in each for each in origin.urls) == 1


async def test_a_topic_may_have_several_accepted_answers(parkour, origin):
    accepted = [{"post_number": 2}, {"post_number": 230}]
    answer = await parkour.read(serve_topic(origin, [post(1), post(2)], accepted_answers=accepted))
    assert answer.front["accepted_answer"] == [2, 230] and "[post 230]" in answer.body
    assert answer.body.count("accepted answer)") == 1


@pytest.mark.parametrize("with_ids", [True, False])
async def test_a_long_topic_is_read_part_by_part_with_nothing_lost(parkour, origin, with_ids):
    present = [n for n in range(1, 451) if n % 7 and not 195 < n < 215]
    url = serve_topic(origin, [post(n) for n in present], with_ids=with_ids)
    first = await parkour.read(url, max_tokens=50_000)
    assert f"{len(present) - len(numbers(first))} comments not loaded" in first.said("note")
    tool, arguments = first.calls("note")[0]
    second = await parkour.call(tool, **arguments, max_tokens=50_000)
    third = await parkour.follow(second, "see_also")
    assert numbers(first) + numbers(second) + numbers(third) == present


async def test_a_link_deep_into_a_topic_loads_only_its_part(parkour, origin, clock):
    url = serve_topic(origin, [post(n) for n in range(1, 1001)])
    assert numbers(await parkour.read(f"{url}/777")) == [777]
    assert len(origin.requests) == 12 and sum(clock.slept) == pytest.approx(3)
    assert numbers(await parkour.read(f"{url}?page=32")) == [621]
    beyond = await parkour.read(f"{url}/5000")
    assert beyond.values("sections_not_found") and numbers(await parkour.follow(beyond, "note"))


async def test_a_failed_batch_keeps_what_arrived(parkour, origin, clock):
    posts = [post(n) for n in range(1, 31)]
    url = serve_topic(origin, posts)
    origin.serve(f"{FORUM}/t/12/posts.json", "Slow down", 429, {"Retry-After": "9"})
    partial = await parkour.read(url)
    assert len(numbers(partial)) == 20
    assert re.match("10 posts were not loaded.*rate-limiting", partial.said("warning"))
    serve_topic(origin, posts)
    clock.seconds += 10
    assert len(numbers(await parkour.follow(partial))) == 30
