from urllib.parse import urlsplit

import pytest
from support import Response
from support.forums import EXCHANGE, crawl, headers, question, remark, reply, wrapper

SITE = "https://superuser.com"
URL = f"{SITE}/questions/10/why"
QUESTION = f"{EXCHANGE}/questions/10"


def paged(request, items):
    size, page = int(request.query["pagesize"]), int(request.query["page"])
    return Response(
        wrapper(*items[(page - 1) * size : page * size], has_more=len(items) > page * size)
    )


def ids_in(request):
    return {int(id) for id in urlsplit(request.url).path.split("/")[3].split(";")}


@pytest.fixture
def serve(origin):
    def serve(answers=(), remarks=(), **fields):
        def comments(request):
            return paged(request, [each for each in remarks if each["post_id"] in ids_in(request)])

        def by_id(request):
            return Response(
                wrapper(*(each for each in answers if each["answer_id"] in ids_in(request)))
            )

        origin.serve(QUESTION, wrapper(question(answer_count=len(answers), **fields)))
        origin.handle(f"{QUESTION}/answers", lambda request: paged(request, answers))
        origin.handle(f"{EXCHANGE}/answers/*", by_id)
        origin.handle(f"{EXCHANGE}/posts/*", comments)

    return serve


def throttled(seconds):
    message = f"too many requests from this IP, more requests available in {seconds} seconds"
    return {"error_id": 502, "error_name": "throttle_violation", "error_message": message}


async def test_the_accepted_answer_comes_first(parkour, origin, serve):
    answers = [reply(11, 90), reply(12, 5), reply(13, -1, is_accepted=True)]
    serve(answers, [remark(11, 10), remark(6, 13)], closed_reason="Duplicate")
    answer = await parkour.read(URL)
    assert headers(answer) == ["10", "c11", "13", "c6", "11", "12"]
    assert answer.body.startswith(
        '# Why do "tides" turn?\n\nTags: sea, moon\nAnswers: 3\nClosed: D'
    )
    assert "## 10 — Ann O'Neil (score 4, 2023-11-14 22:13, question)" in answer.body
    assert "## 13 — Bo (score -1, 2023-11-14 22:13, accepted answer)" in answer.body
    assert f"Licence: CC BY-SA, from {SITE}/questions/10" in answer.body
    sent = [(each.query["site"], each.query["filter"]) for each in origin.requests]
    assert sent == [("superuser", "withbody")] * 3


async def test_a_namesake_is_not_taken_for_the_asker(parkour, serve):
    name = question()["owner"]["display_name"]
    serve(
        [
            reply(id, owner={"display_name": name, "user_id": user})
            for id, user in [(11, 1), (12, 9)]
        ]
    )
    own, other = (await parkour.outline(URL)).body.splitlines()[-2:]
    assert "asker" in own and "asker" not in other


async def test_a_body_keeps_its_code_and_pictures_but_adds_no_heading(parkour, serve):
    body = '<h1>Short</h1><pre><code>a &amp;lt; b\n</code></pre><img src="https://x.example/a.png">'
    serve([reply(11, body=body)])
    text = (await parkour.read(URL, section="11")).body
    assert "> # Short\n>\n> ```\n> a &lt; b\n> ```\n>\n> ![image](https://x.example/a.png)" in text
    assert "Short" not in (await parkour.outline(URL)).body


async def test_links_into_a_loaded_question_cost_no_further_quota(parkour, origin, serve):
    serve([reply(11), reply(12)], [remark(5, 12)])
    for link, lands in [("/12#12", "12"), ("#answer-11", "11"), ("/12#comment5_12", "c5")]:
        assert headers(await parkour.read(URL + link)) == [lands]
    assert len(origin.requests) == 3


@pytest.mark.parametrize(
    ("path", "lands"), [("/a/12/99", "12"), ("/q/12", "12"), ("/a/12#comment5_12", "c5")]
)
async def test_a_short_link_lands_on_its_answer(parkour, origin, serve, path, lands):
    serve([reply(11), reply(12)], [remark(5, 12)])
    origin.serve(f"{EXCHANGE}/questions/12", wrapper())
    answer = await parkour.read(SITE + path)
    assert headers(answer) == [lands] and "Why do" in answer.body


async def test_many_answers_and_comments_are_counted_and_reached(parkour, serve):
    answers = [reply(id, 500 - id) for id in range(100, 220)]
    remarks = [remark(id, 100 + id % 3) for id in range(1, 700)]
    serve(answers, remarks, accepted_answer_id=219)
    first = await parkour.read(URL)
    assert headers(first)[:2] == ["10", "219"]
    assert first.said("note").startswith("69 answers and at least 1 comment not loaded")
    assert headers(await parkour.follow(first, "note"))[0] == "150"
    everything = {"10", *map(str, range(100, 220)), *(f"c{id}" for id in range(1, 700))}
    assert set(await crawl(parkour, URL)) == everything


@pytest.mark.parametrize("read_before", [False, True])
async def test_a_link_to_a_late_answers_comment_lands_on_it(parkour, serve, read_before):
    serve([reply(id) for id in range(100, 160)], [remark(5, 159)])
    if read_before:
        await parkour.read(URL)
    answer = await parkour.read(f"{URL}#comment5_159")
    assert headers(answer) == ["c5"] and "in 159 — Bo" in answer.body


async def test_failed_comments_do_not_fail_the_question(parkour, origin, serve):
    serve([reply(11)])
    origin.serve(f"{EXCHANGE}/posts/*", {"error_name": "internal_error"}, 400)
    answer = await parkour.read(URL)
    assert headers(answer) == ["10", "11"] and "comments could not" in answer.said("warning")


@pytest.mark.parametrize(
    ("failure", "cause"),
    [
        (Response("", 500), "HTTP 500"),
        (Response("", 404), "HTTP 404"),
        (Response(throttled(5), 400), "rate-limiting"),
        (Response("<p>Down"), "other than JSON"),
    ],
)
async def test_failed_answers_do_not_fail_the_question(
    parkour, origin, clock, serve, failure, cause
):
    serve([reply(11)])
    origin.handle(f"{QUESTION}/answers", failure)
    answer = await parkour.read(URL)
    assert headers(answer) == ["10"] and "I wonder why" in answer.body
    assert "answers could not" in answer.said("warning") and cause in answer.said("warning")
    serve([reply(11)])
    clock.seconds += 10
    assert headers(await parkour.follow(answer, "warning")) == ["10", "11"]


async def test_answers_that_never_come_do_not_fail_the_question(start, origin, serve):
    serve([reply(11)])
    async with start(deadline=4) as parkour:
        origin.handle(f"{QUESTION}/answers", lambda _: origin.closing.wait() and Response())
        answer = await parkour.read(URL)
    assert headers(answer) == ["10"] and "too long" in answer.said("warning")


async def test_a_later_page_without_its_answers_is_an_error(parkour, origin, serve):
    serve([reply(11)])
    origin.serve(f"{QUESTION}/answers", status=500)
    assert "HTTP 500" in (await parkour.read(f"{URL}?page=2")).said("error")


async def test_an_answer_that_is_fetched_alone_may_fail_alone(parkour, origin, serve):
    serve([reply(id) for id in range(100, 160)], accepted_answer_id=159)
    origin.serve(f"{EXCHANGE}/answers/*", status=500)
    answer = await parkour.read(f"{URL}#158")
    assert not answer.is_error and "100 — Bo" in answer.body
    assert all(f"the {which} answer" in answer.said("warning") for which in ("accepted", "linked"))


async def test_a_deleted_question_arrives_with_status_200(parkour, origin):
    origin.serve(f"{EXCHANGE}/*", wrapper())
    assert "no post 10" in (await parkour.read(URL)).said("error")
    assert URL not in origin.urls


@pytest.mark.parametrize("status", [200, 400])
async def test_an_error_is_shown_whatever_its_status(parkour, origin, status):
    origin.serve(QUESTION, {"error_name": "bad_parameter", "error_message": "No site"}, status)
    answer = await parkour.read(URL)
    assert answer.is_error and answer.body == "bad_parameter: No site"


async def test_a_backoff_delays_only_its_own_method(parkour, origin, clock, serve):
    serve()
    origin.serve(QUESTION, wrapper(question(), backoff=10))
    await parkour.read(URL)
    assert clock.seconds < 1
    assert not (await parkour.read(URL, refresh=True)).is_error
    assert 11 <= clock.seconds < 12


async def test_a_long_backoff_is_reported_instead_of_slept(parkour, origin, serve):
    serve()
    origin.serve(QUESTION, wrapper(question(answer_count=0), backoff=120))
    await parkour.read(URL)
    assert "121 s" in (await parkour.read(f"{SITE}/q/20")).said("hint")
    assert not any(url.startswith(f"{EXCHANGE}/questions/20") for url in origin.urls)


@pytest.mark.parametrize(("seconds", "said"), [(82235, "22 h 51 min"), (90, "90 s")])
async def test_a_throttle_is_obeyed_for_as_long_as_it_says(
    parkour, origin, clock, serve, seconds, said
):
    origin.serve(QUESTION, throttled(seconds), 400)
    assert said in (await parkour.read(URL)).said("hint")
    serve()
    clock.seconds += seconds - 5
    assert (await parkour.read(URL)).is_error
    clock.seconds += 10
    assert not (await parkour.read(URL)).is_error


async def test_the_last_of_the_quota_is_announced_and_then_the_page_is_read(parkour, origin):
    origin.serve(f"{EXCHANGE}/questions", wrapper(question(), quota_remaining=0))
    origin.serve(URL, "<title>Why</title><p>Because of the moon.")
    assert "0 requests" in (await parkour.read(f"{SITE}/questions")).said("warning")
    answer = await parkour.read(URL)
    assert "Because of the moon" in answer.body and "daily quota" in answer.said("warning")
    assert origin.urls[1:] == [URL]


@pytest.mark.parametrize(
    ("path", "sent"),
    [
        ("/questions/tagged/c%2b%2b+c%23?tab=Votes", {"tagged": "c++;c#", "sort": "votes"}),
        ("/search?q=a%26b", {"q": "a&b", "sort": "relevance"}),
    ],
)
async def test_a_listing_keeps_its_terms_on_the_next_page(parkour, origin, path, sent):
    found = question(answer_count=2, accepted_answer_id=11)
    origin.serve(f"{EXCHANGE}/*", wrapper(found, has_more=True))
    first = await parkour.read(SITE + path)
    assert f"2 answers, one accepted, [sea] [moon]\n{SITE}/questions/10" in first.body
    await parkour.follow(first)
    assert (sent | {"page": "2"}).items() <= origin.requests[-1].query.items()
