import pytest
from support.s2 import API, HASH, HIT, PAPER, PERSON, SNIPPET

SITE = "https://www.semanticscholar.org"
SEARCH = f"{API}/paper/search"


@pytest.fixture
async def s2(start):
    async with start(S2_ACCEPT_TOS="1") as server:
        yield server


@pytest.fixture
def ask(s2):
    return lambda action, query, **more: s2.call(
        "semantic_scholar", action=action, query=query, **more
    )


async def tool_names(server):
    return [tool.name for tool in (await server.client.list_tools()).tools]


async def test_it_is_off_until_the_terms_are_accepted(parkour, start, origin, tmp_path):
    assert "semantic_scholar" not in await tool_names(parkour)
    await parkour.read(f"{SITE}/paper/{HASH}")
    assert origin.urls == [f"{SITE}/paper/{HASH}"]
    (tmp_path / "config").mkdir()
    (tmp_path / "config" / "s2_accept_tos").touch()
    async with start() as accepted, start(S2_ACCEPT_TOS="false") as untouched_checkbox:
        assert "semantic_scholar" in await tool_names(accepted)
        assert "semantic_scholar" in await tool_names(untouched_checkbox)


@pytest.mark.parametrize(
    ("url", "path"),
    [
        (f"{SITE}/paper/On-tides-Marsh/{HASH}?utm=1", f"paper/{HASH}"),
        (f"https://semanticscholar.org/reader/{HASH}", f"paper/{HASH}"),
        (f"{SITE}/arxiv/1706.03762v2", "paper/ARXIV:1706.03762"),
        ("https://api.semanticscholar.org/CorpusID:5", "paper/CorpusId:5"),
        (f"{SITE}/author/Ada-Marsh/77/", "author/77"),
        (f"{SITE}/product/api", None),
        (f"{API}/paper/{HASH}", None),
        (f"https://semanticscholar.org.example.org/paper/{HASH}", None),
        (f"https://notsemanticscholar.org/paper/{HASH}", None),
    ],
)
async def test_routing(s2, origin, url, path):
    await s2.read(url)
    assert origin.urls[0].startswith(f"{API}/{path}?fields=") if path else origin.urls == [url]


@pytest.mark.parametrize(
    ("query", "sent"),
    [
        ("doi:10.1000/Ab(1)#x?y", "DOI:10.1000/Ab(1)%23x%3Fy"),
        ("https://doi.org/10.1000/../x", "DOI:10.1000%2F..%2Fx"),
        ("ARXIV:hep-th/9901001v3", "ARXIV:hep-th/9901001"),
        ("10.48550/arXiv.1706.03762", "ARXIV:1706.03762"),
        ("pmid:95", "PMID:95"),
        ("PMCID:PMC12", "PMCID:12"),
        ("corpusid:5", "CorpusId:5"),
        ("URL:https://sea.example/a", "URL:https:%2F%2Fsea.example%2Fa"),
        (f"{SITE}/paper/x/{HASH}", HASH),
    ],
)
async def test_paper_ids_are_sent_as_the_api_spells_them(ask, origin, query, sent):
    assert "no record" in (await ask("paper", query)).said("error")
    assert [url.partition("?")[0] for url in origin.urls] == [f"{API}/paper/{sent}"]


async def test_a_title_given_as_an_id_leads_to_a_search(ask, s2, origin):
    origin.serve(SEARCH, {"total": 1, "data": [HIT]})
    found = await s2.follow(await ask("paper", "On spring-tides"))
    assert "1. On tides\n   Ada Marsh · 2020 · Sea Letters · 10.1000/tides" in found.body
    assert origin.requests[0].query["query"] == "On spring tides" and "shelf" not in found.front


async def test_a_paper_is_shelved_and_leads_to_its_citations(ask, s2, origin):
    origin.serve(f"{API}/paper/{HASH}", PAPER)
    cited = {"citingPaper": HIT, "isInfluential": True, "contexts": ["As Marsh shows"]}
    origin.serve(f"{API}/paper/{HASH}/citations", {"data": [cited]})
    answer = await ask("paper", HASH, fields="title")
    assert "Sea Letters 3, 14-15" in answer.body and "1 tracked" in answer.said("shelf")
    assert "full_text" not in answer.front and "fields" in answer.said("warning")
    citations = await s2.follow(answer, "see_also")
    assert "influential\n   Context: As Marsh shows" in citations.body


async def test_a_section_of_a_paper_comes_from_its_open_copy(s2, origin):
    copy = origin.serve("https://sea.example/tides", "<h1>Tides</h1><h2>Method</h2><p>We waited.")
    origin.serve(f"{API}/paper/{HASH}", PAPER | {"openAccessPdf": {"url": copy}})
    assert (await s2.read(f"{SITE}/paper/{HASH}")).front["full_text"] == copy
    assert "We waited" in (await s2.read(f"{SITE}/paper/{HASH}", section="Method")).body
    assert sum(url.startswith(API) for url in origin.urls) == 1


async def test_pages_are_paced_and_keep_their_arguments(ask, s2, origin, clock):
    hit = {"paperId": HASH, "title": "On tides", "tldr": {"text": "Twice"}}
    origin.serve(SEARCH, {"total": 5000, "next": 1, "data": [hit] * 100})
    first = await ask("search", "tides", limit=500, offset=850, fields="title, tldr")
    assert 'tldr: {"text": "Twice"}' in first.body and f"{SITE}/paper/{HASH}" in first.body
    origin.serve(SEARCH, {"total": 5000, "next": 1, "data": [hit] * 49})
    last = await s2.follow(first)
    assert (last.front["showing"], "hint" in last.front) == ("951-999", False)
    sent = [(r.query["limit"], r.query["fields"]) for r in origin.requests]
    assert sent == [("100", "title,tldr"), ("49", "title,tldr")] and clock.slept == [1.25]
    assert "first 999" in (await ask("search", "tides", offset=999)).said("error")


async def test_withheld_references_are_not_called_none(ask, origin):
    url = f"{API}/paper/{HASH}/references"
    origin.serve(url, {"data": None, "citingPaperInfo": {}})
    assert "withholds" in (await ask("references", HASH)).said("info")
    origin.serve(url, {"data": [{"citedPaper": {"paperId": None, "title": "Ti\x01des"}}]})
    assert (await ask("references", HASH)).body == "1. Tides\n   not matched to a paper"


async def test_snippets_can_be_confined_to_a_paper(ask, origin):
    origin.serve(f"{API}/snippet/search?paperIds=CorpusId:5", {"data": [SNIPPET]})
    answer = await ask("snippets", "moon", paper_id="CorpusID:5")
    assert answer.body == "1. On tides\n   CorpusId:5 · body\n   The moon pulls."


async def test_an_author_is_shown_even_if_the_papers_are_not(ask, origin):
    origin.serve(f"{API}/author/77", PERSON)
    answer = await ask("author", f"{SITE}/author/77")
    assert answer.body == "Ada Marsh · id 77 · h-index 0" and "papers" in answer.said("warning")


async def test_a_rate_limit_explains_the_pool_and_backs_off(ask, origin, clock):
    origin.serve(SEARCH, {"message": "Too Many Requests.", "code": "429"}, 429)
    hints = []
    for wait in (0, 0, 5):
        clock.seconds += wait
        hints.append((await ask("search", "tides")).said("hint"))
    assert [hint.split()[3] for hint in hints] == ["5", "5", "10"] and len(origin.requests) == 2
    assert "share one pool" in hints[0] and "S2_API_KEY" in hints[0]


async def test_a_bad_key_and_a_bad_field_are_named(start, origin):
    async with start(S2_ACCEPT_TOS="1", S2_API_KEY="stale") as s2:
        origin.serve(SEARCH, {"message": "Forbidden"}, 403)
        refused = await s2.call("semantic_scholar", action="search", query="a")
        origin.serve(SEARCH, {"error": "Unrecognized fields: [x]"}, 400)
        rejected = await s2.call("semantic_scholar", action="search", query="a", fields="x")
    assert "API key" in refused.said("error") and "Unrecognized fields" in rejected.body
    assert origin.requests[0].headers["x-api-key"] == "stale"


async def test_showing_counts_only_the_results_that_fit(ask, origin):
    hit = {"paperId": HASH, "title": "On tides " * 30, "tldr": {"text": "Twice " * 60}}
    origin.serve(SEARCH, {"total": 5000, "next": 1, "data": [hit] * 100})
    answer = await ask("search", "tides", limit=100, fields="title, tldr")
    assert answer.front["showing"] == f"1-{100 - answer.front['results_omitted']}"


async def test_a_hyphen_does_not_empty_an_author_search(start, origin):
    origin.serve(f"{API}/author/search?query=Ada+Meer+Tij", {"data": [{"authorId": "77"}]})
    async with start(S2_ACCEPT_TOS="1") as parkour:
        found = await parkour.call("semantic_scholar", action="author_search", query="Ada Meer-Tij")
    assert "id 77" in found.body
