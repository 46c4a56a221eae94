import asyncio

import pytest
from support import Response
from support.scholar import ARXIV_API, DOI, PREPRINT, TITLE, entry, feed, registered, update

ABS = f"https://arxiv.org/abs/{PREPRINT}"
HTML = f"https://arxiv.org/html/{PREPRINT}v2"
PDF = f"https://arxiv.org/pdf/{PREPRINT}v2"
TEXT = "<title>Tides</title><h1>Tides</h1><h2 id=S1>Method</h2><p>We waded in.</p>"
JOURNAL = f"<arxiv:doi>{DOI}</arxiv:doi>"


@pytest.fixture(autouse=True)
def paper(origin):
    origin.handle(ARXIV_API, feed(entry()))


def queries(origin):
    return [request.query for request in origin.requests if request.url.startswith(ARXIV_API)]


@pytest.mark.parametrize(
    ("url", "asked"),
    [
        (ABS, PREPRINT),
        (ABS + "v2?context=physics", PREPRINT + "v2"),
        (f"http://www.arxiv.org/pdf/{PREPRINT}.pdf", PREPRINT),
        (f"https://export.arxiv.org/e-print/{PREPRINT}", PREPRINT),
        ("https://arxiv.org/abs/solv-int/9901001", "solv-int/9901001"),
        ("https://arxiv.org/pdf/math.GT/0309136v1", "math/0309136v1"),
        (f"https://doi.org/10.48550/ARXIV.{PREPRINT}", PREPRINT),
        ("arXiv:0704.0001", "0704.0001"),
        ("https://arxiv.org/list/cs.CL/recent", None),
        (HTML + "/x1.png", None),
        (f"https://arxiv.org.example.com/abs/{PREPRINT}", None),
        (f"https://notarxiv.org/abs/{PREPRINT}", None),
    ],
)
async def test_urls(parkour, origin, url, asked):
    await parkour.read(url)
    assert [query["id_list"] for query in queries(origin)] == ([asked] if asked else [])


async def test_the_record(parkour):
    answer = await parkour.call("arxiv", action="paper", query=f"arXiv:{PREPRINT}")
    assert answer.body.splitlines() == [
        f"# {TITLE}",
        "",
        "Authors: Ada van der Meer [1]",
        "Affiliations: [1] Harbour Institute",
        "Date: 2024-01-03",
        f"arXiv: {PREPRINT}",
        "Version: v2, of 2024-02-05 (the latest)",
        "Categories: physics.ao-ph, math.DS",
        "",
        "## Abstract",
        "",
        "They turn twice a day.",
    ]
    assert answer.front["doi"] == f"10.48550/arXiv.{PREPRINT}"
    assert answer.front["shelf"].startswith("1 tracked")


async def test_html_is_offered_when_it_exists(parkour, origin):
    origin.serve(HTML, TEXT)
    answer = await parkour.read(ABS)
    assert answer.front["full_text"] == HTML
    assert "Method" in (await parkour.follow(answer)).body
    assert len(queries(origin)) == 1


@pytest.mark.parametrize("status", [404, 500])
async def test_else_the_full_text_link_gives_the_file(parkour, origin, status):
    origin.serve(HTML, "no", status)
    origin.serve(PDF, "The file itself.", content_type="text/plain")
    answer = await parkour.read(ABS)
    assert ("not checked" in answer.said("info")) == (status == 500)
    assert "The file itself." in (await parkour.read(answer.front["full_text"])).body


@pytest.mark.parametrize(
    "part", [{"section": "Method"}, {"search": "waded"}, {"quote": "We waded"}]
)
async def test_a_part_is_read_from_the_full_text(parkour, origin, part):
    origin.serve(HTML, TEXT)
    answer = await parkour.read(ABS, **part)
    assert "We waded in" in answer.body and answer.front["source"] == HTML
    assert "1 tracked" in answer.front["shelf"]


async def test_a_missing_html_version_leads_to_the_pdf(parkour, origin):
    origin.serve(PDF, "The file itself.", content_type="text/plain")
    answer = await parkour.read(HTML)
    assert "The file itself." in answer.body and "PDF" in answer.said("info")


async def test_the_text_is_read_and_shelved_while_the_api_is_down(parkour, origin, clock):
    origin.serve(HTML, TEXT)
    origin.serve(ARXIV_API, "Rate exceeded.", 429)
    assert "We waded in" in (await parkour.read(HTML)).body
    clock.seconds += 60
    origin.handle(ARXIV_API, feed(entry()))
    await parkour.read(ABS)
    exported = await parkour.call("research_shelf", action="export", query="bibtex")
    assert exported.front["entries"] == 1 and "@misc{vandermeer2024," in exported.body


async def test_datacite_stands_in_for_the_api(parkour, origin):
    origin.serve(ARXIV_API, "Rate exceeded.", 429)
    attributes = {
        "titles": [{"title": TITLE}],
        "creators": [{"name": "Meer, Ada"}],
        "dates": [{"date": "2024-01-03T10:00:00Z", "dateType": "Submitted"}],
        "subjects": [{"subject": "Dynamics (math.DS)", "subjectScheme": "arXiv"}],
        "version": "2",
    }
    url = f"https://api.datacite.org/dois/10.48550/arxiv.{PREPRINT}"
    origin.serve(url, {"data": {"attributes": attributes}})
    answer = await parkour.read(ABS)
    assert "DataCite" in answer.front["api"]
    assert "Ada Meer" in answer.body and "Categories: math.DS" in answer.body


async def test_parallel_calls_queue_three_seconds_apart(parkour, origin, clock):
    times = []
    origin.handle(ARXIV_API, lambda _: times.append(clock.seconds) or feed(entry()))
    await asyncio.gather(*(parkour.call("arxiv", action="search", query=word) for word in "xyz"))
    assert times == [0, 3, 6]


@pytest.mark.parametrize(
    ("action", "query", "sent", "order"),
    [
        ("search", "tides", "tides", "relevance"),
        ("search", 'tides of "north sea"', 'all:tides AND all:"north sea"', "relevance"),
        ("search", "ti:c++ ANDNOT au:x", "ti:c++ ANDNOT au:x", "relevance"),
        *(
            ("search", typed, sent, "relevance")
            for typed, sent in [
                ("ti:attention is all", "ti:attention AND ti:all"),
                ("au:Wei An ti: tides", "au:Wei AND au:An AND ti:tides"),
                ("ti:neap tides OR au:x", "(ti:neap AND ti:tides) OR au:x"),
                ("ti:Is it tides by night?", "ti:tides AND ti:night"),
                ("tides?", "all:tides"),
                ("the AND tides AND (of OR it) NOT moon", "all:tides ANDNOT all:moon"),
                ("tides AND NOT au:An", "all:tides ANDNOT au:An"),
                ("to be", "all:to AND all:be"),
                ("Title: neap tides", "ti:neap AND ti:tides"),
                ("(doi:10.5555/a(02)1-5) ebb", '( doi:"10.5555/a(02)1-5" ) AND all:ebb'),
                ("cat:cond-mat ice", "cat:cond-mat* AND all:ice"),
                ("cat:cs.* neap", "cat:cs.* AND all:neap"),
                ('ti:"neap tide" moon', 'ti:"neap tide" AND all:moon'),
                ("ti:(ebb OR flow) moon", "( ti:ebb OR ti:flow ) AND all:moon"),
                ("ebb submittedDate:[2023 TO 2024]", "all:ebb AND submittedDate:[2023 TO 2024]"),
            ]
        ),
        ("category", "astro-ph", "cat:astro-ph*", "submittedDate"),
        ("category", "math", "cat:math.*", "submittedDate"),
        ("category", "math-ph", "cat:math-ph", "submittedDate"),
        ("category", "CS.cl", "cat:cs.CL", "submittedDate"),
        ("category", "cond-mat.str-el", "cat:cond-mat.str-el", "submittedDate"),
    ],
)
async def test_queries(parkour, origin, action, query, sent, order):
    answer = await parkour.call("arxiv", action=action, query=query, limit=0)
    (asked,) = queries(origin)
    assert (asked["search_query"], asked["sortBy"], asked["max_results"]) == (sent, order, "1")
    assert f"arXiv:{PREPRINT}" in answer.body
    assert "0 tracked" in (await parkour.call("research_shelf", action="list")).front["shelf"]


async def test_a_406_is_throttling(parkour, origin):
    origin.serve(ARXIV_API, status=406)
    for _ in range(2):
        answer = await parkour.call("arxiv", action="search", query="tides")
        assert "rate-limiting" in answer.said("error") and "30 s" in answer.said("hint")
    assert len(origin.requests) == 1


async def test_the_hints_of_a_search_run(parkour, origin):
    origin.handle(ARXIV_API, feed(entry(), total=5))
    answer = await parkour.call("arxiv", action="search", query="a b", sort_by="submittedDate")
    assert "## Abstract" in (await parkour.follow(answer)).body
    assert (await parkour.follow(answer, index=1)).body.startswith("2. ")
    assert queries(origin)[-1]["sortBy"] == "submittedDate"


async def test_no_hits_for_all_words_offers_any_word(parkour, origin):
    origin.handle(ARXIV_API, feed())
    await parkour.follow(await parkour.call("arxiv", action="search", query="neap tides"))
    assert queries(origin)[-1]["search_query"] == "all:neap OR all:tides"


@pytest.mark.parametrize(
    "arguments",
    [
        {"action": "paper", "query": "tides"},
        {"action": "category", "query": "cs.CL OR x"},
        {"action": "search", "query": " "},
        {"action": "search", "query": "x", "offset": 10_000},
    ],
)
async def test_bad_arguments_cost_no_request(parkour, origin, arguments):
    assert (await parkour.call("arxiv", **arguments)).is_error and not origin.requests


async def test_an_error_entry_is_no_paper(parkour, origin):
    error = "<entry><id>https://arxiv.org/api/errors#x</id><summary>bad sort</summary></entry>"
    origin.handle(ARXIV_API, feed(error, status=400))
    answer = await parkour.call("arxiv", action="search", query="x")
    assert answer.is_error and answer.body == "bad sort"


async def test_entities_are_refused(parkour, origin):
    origin.handle(ARXIV_API, Response('<!DOCTYPE f [<!ENTITY a "b">]>' + feed(entry()).body[38:]))
    assert "declares entities" in (await parkour.call("arxiv", action="search", query="x")).text


async def test_a_large_collaboration(parkour, origin):
    origin.handle(ARXIV_API, feed(entry(authors=[f"Ada Meer{n}" for n in range(3000)])))
    assert "and 2970 more" in (await parkour.read(ABS)).body


async def test_the_journal_version_is_checked_and_cited(parkour, origin):
    origin.handle(ARXIV_API, feed(entry(more=JOURNAL)))
    origin.routes |= registered(title="A new title", updated_by=[update("retraction")])
    answer = await parkour.read(ABS)
    assert "RETRACTED 2026-02-06" in answer.said("alert")
    assert f"Published as: Coastal Letters 12(3), 45-67 (2025), {DOI}" in answer.body


@pytest.mark.parametrize("known", [True, False])
async def test_papers_that_name_their_volumes_doi_stay_apart(parkour, origin, known):
    if known:
        origin.routes |= registered(title="Proceedings", author=[])
    for name, title in (("2401.00001", "Waves"), ("2401.00002", "Sandbanks")):
        origin.handle(ARXIV_API, feed(entry(name + "v1", title, JOURNAL)))
        answer = await parkour.read("arXiv:" + name)
    assert answer.front["shelf"].startswith("2 tracked")


MARKED = '<span class="error" style="x">This paper has been withdrawn by Ada</span>'


@pytest.mark.parametrize(
    ("comment", "page", "withdrawn"),
    [
        ("We withdraw it", f"citation_arxiv_id {MARKED}", True),
        ("This paper has been withdrawn by the authors", None, True),
        ("Replaces a paper that was withdrawn", "citation_arxiv_id", False),
        ("This paper was withdrawn from a conference", None, False),
        *(
            (comment, None, True)
            for comment in [
                "Paper withdrawn due to an error in Lemma 2",
                "12 pages, withdrawn by the authors",
                "We have decided to withdraw this manuscript",
                "The authors withdraw the paper",
                "This work is withdrawn from arXiv",
                "arXiv admin note: This submission has been removed by arXiv administrators",
                "This article has been retracted",
            ]
        ),
        ("We withdraw this paper from the workshop", None, False),
        ("The previous version was withdrawn; this one is right", None, False),
    ],
)
async def test_withdrawal(parkour, origin, comment, page, withdrawn):
    origin.handle(ARXIV_API, feed(entry(more=f"<arxiv:comment>{comment}</arxiv:comment>")))
    if page:
        origin.serve(ABS + "v2", page)
    answer = await parkour.read(ABS)
    assert ("WITHDRAWN 2024-02-05" in answer.said("alert")) == withdrawn
    assert ("full_text" in answer.front) != withdrawn
    assert ("may be withdrawn" in answer.said("warning")) == (not page and not withdrawn)


async def test_an_abstract_about_withdrawals_is_none(parkour, origin):
    about = "Withdrawn drugs are studied. Each drug has been withdrawn, and we withdraw its data."
    origin.handle(ARXIV_API, feed(entry().replace("They turn", about)))
    assert not (await parkour.read(ABS)).front.keys() & {"alert", "warning"}


async def test_a_paper_that_is_only_on_arxiv_needs_no_word_of_crossref(parkour, shelf):
    assert not (await parkour.read(ABS)).front.keys() & {"note", "relation"}
    assert "Crossref" not in (await shelf("verify")).text


async def test_each_version_names_the_other(parkour, origin):
    origin.handle(ARXIV_API, feed(entry(more=JOURNAL)))
    origin.routes |= registered()
    assert (await parkour.read(ABS)).front["relation"] == f"preprint of {DOI}"
    relation = (await parkour.read(DOI)).front["relation"]
    assert relation == f"published version of 10.48550/arXiv.{PREPRINT}"
