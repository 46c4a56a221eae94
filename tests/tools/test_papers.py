from urllib.parse import parse_qs, urlsplit

import pytest
from support import Response
from support.pubmed import EUROPE
from support.scholar import (
    CROSSREF,
    DOI,
    OPENALEX_WORKS,
    TITLE,
    indexed,
    indexed_list,
    record,
    update,
)

CROSSREF_WORKS = CROSSREF.rstrip("/")
SPENT = Response("no", 429, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "7200"})
IN_EUROPE = {"id": "95", "source": "MED", "pmid": "95", "title": "Silt.", "isOpenAccess": "N"}


@pytest.fixture
def papers(parkour):
    return lambda action, query, **more: parkour.call("papers", action=action, query=query, **more)


def asked(origin, url):
    """The parameters of the last request to it."""
    last = [each for each in origin.urls if each.startswith(url + "?")][-1]
    return {name: value for name, (value,) in parse_qs(urlsplit(last).query).items()}


def in_crossref(*records):
    return {"message": {"total-results": len(records), "items": list(records)}}


def in_europe(*results):
    return {"hitCount": len(results), "resultList": {"result": list(results)}}


async def test_a_search_marks_the_retracted_but_not_the_notice(papers, origin, tmp_path):
    works = [
        indexed(open_access={"is_oa": True}, abstract_inverted_index={"turn": [1], "They": [0]}),
        indexed(2, is_retracted=True, cited_by_count=7),
        indexed(3, is_retracted=True, title="Retraction Note: Tides, part 2"),
    ]
    origin.handle(OPENALEX_WORKS, indexed_list(*works))
    answer = await papers("search", "do tides turn?", year_from=2020, open_access=True)
    first, second, third = answer.body.split("\n\n")
    assert first.splitlines() == [
        f"1. {TITLE}",
        f"   Ada van der Meer · 2025 · Coastal Letters · {DOI} · open access",
        "   They turn",
    ]
    assert "RETRACTED · cited by 7" in second and "RETRACTED" not in third
    assert answer.said("alert").startswith("1 retracted") and not (tmp_path / "data").exists()
    sent = asked(origin, OPENALEX_WORKS)
    assert sent["search"] == "do tides turn"
    assert sent["filter"] == "from_publication_date:2020-01-01,is_oa:true"


async def test_later_results_cost_no_second_search(parkour, papers, origin):
    origin.handle(OPENALEX_WORKS, indexed_list(*map(indexed, range(1, 51)), total=70))
    answer = await parkour.follow(await papers("search", "tides", limit=30, year_to=2026))
    assert answer.front["showing"] == "31-50" and len(origin.urls) == 1
    await parkour.follow(answer)
    sent = asked(origin, OPENALEX_WORKS)
    assert (sent["page"], sent["filter"]) == ("2", "to_publication_date:2026-12-31")


@pytest.mark.parametrize(
    ("action", "query", "name", "relation"),
    [
        ("cited_by", f"https://doi.org/{DOI}", f"doi:{DOI}", "cites"),
        ("references", "PMID:95", "pmid:95", "cited_by"),
        ("cited_by", "arXiv:2401.01234v2", "doi:10.48550/arxiv.2401.01234", "cites"),
        ("references", "https://openalex.org/w1001", "unasked", "cited_by"),
    ],
)
async def test_following_citations(papers, origin, action, query, name, relation):
    origin.serve(f"{OPENALEX_WORKS}/{name}", indexed())
    origin.handle(OPENALEX_WORKS, indexed_list(indexed(2)))
    assert "Tides, part 2" in (await papers(action, query)).body
    assert asked(origin, OPENALEX_WORKS)["filter"] == f"{relation}:W1001"


async def test_a_spent_allowance_is_not_knocked_on_and_spares_the_look_ups(
    parkour, papers, origin, clock
):
    origin.handle(OPENALEX_WORKS, SPENT)
    origin.serve(CROSSREF_WORKS, in_crossref(record(updated_by=[update("retraction")])))
    for words in ("tides", "silt"):
        answer = await papers("search", words, year_from=2020)
        assert answer.front["api"] == "Crossref" and "RETRACTED" in answer.body
        assert "spent" in answer.said("warning") and "OPENALEX_API_KEY" in answer.said("warning")
    assert sum("openalex" in url for url in origin.urls) == 1
    assert asked(origin, CROSSREF_WORKS)["filter"] == "from-pub-date:2020"
    await parkour.read(DOI)
    assert any(url.startswith(f"{OPENALEX_WORKS}/doi:") for url in origin.urls)
    clock.seconds += 7200
    origin.handle(OPENALEX_WORKS, indexed_list(indexed()))
    assert (await papers("search", "mud")).front["api"] == "OpenAlex"


async def test_europe_pmc_stands_in_for_open_access_and_for_citations(papers, origin):
    origin.handle(OPENALEX_WORKS, SPENT)
    retracted = IN_EUROPE | {"pubTypeList": {"pubType": ["Retracted Publication"]}}
    origin.serve(f"{EUROPE}/search", in_europe(retracted))
    answer = await papers("search", "title: silt", open_access=True, year_to=2020)
    assert answer.body == "1. Silt\n   PMID:95 · RETRACTED"
    query = "(title silt) AND PUB_YEAR:[1000 TO 2020] AND OPEN_ACCESS:y"
    assert asked(origin, f"{EUROPE}/search")["query"] == query
    assert "life sciences" in (await papers("cited_by", DOI)).said("info")
    assert asked(origin, f"{EUROPE}/search")["query"] == "CITES:95_med"


async def test_crossref_stands_in_for_references(papers, origin):
    cited = [{"DOI": "10.1234/Mud", "year": "1999"}, {"unstructured": "Lund, Silt (1950)"}]
    origin.serve(CROSSREF + DOI, {"message": record(reference=cited)})
    mud = record("10.1234/mud", "Mud", updated_by=[update("retraction")])
    origin.serve(CROSSREF_WORKS, in_crossref(mud))
    answer = await papers("references", DOI)
    first, second = answer.body.split("\n\n")
    assert first.startswith("1. Mud") and "RETRACTED" in first and second == "2. Lund, Silt (1950)"
    assert answer.said("note").startswith("1 not checked for retraction")
    assert (await papers("references", DOI, year_to=2000)).front["total"] == 1


@pytest.mark.parametrize(
    "body", [{}, {"meta": {"count": 3}}, {"meta": {"count": 1}, "results": [{"id": "W1"}]}]
)
async def test_an_unexpected_shape_is_not_taken_for_no_results(papers, origin, body):
    origin.fallback = Response(body)
    answer = await papers("search", "tides")
    assert answer.said("error").count("unexpected shape") == 3


@pytest.mark.parametrize(
    ("action", "query", "more", "said"),
    [
        ("search", " ? ", {}, "query is empty"),
        ("search", DOI, {}, "an identifier"),
        ("search", "tides", {"year_from": 2021, "year_to": 2020}, "after year_to"),
        ("cited_by", TITLE, {}, "does not name a paper"),
    ],
)
async def test_refusals(papers, origin, action, query, more, said):
    assert said in (await papers(action, query, **more)).said("error") and not origin.urls


async def test_the_key_travels_in_a_header(start, origin):
    origin.handle(OPENALEX_WORKS, indexed_list(indexed()))
    async with start(OPENALEX_API_KEY="k3y") as parkour:
        await parkour.call("papers", action="search", query="tides")
    (request,) = origin.requests
    assert request.headers["Authorization"] == "Bearer k3y" and "k3y" not in request.url
