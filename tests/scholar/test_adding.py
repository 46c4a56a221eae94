"""Web pages, books and pasted BibTeX on the shelf."""

import json

import pytest
from support import Response
from support.scholar import (
    ARXIV_API,
    BOOK,
    BOOKS,
    CROSSREF,
    DOI,
    ISBN,
    TITLE,
    feed,
    record,
    registered,
    update,
)

from parkour_mcp.scholar.isbn import normalise_isbn

URL = "https://www.coast.example/tides"
REPORT = r"""@techreport{lund:silt, author = {Lund, Bo and {Harbour and Coast Board}},
  title = {Silt in the {\"O}resund}, institution = {Port Office}, number = 7, year = 1999,
  month = mar, url = {https://port.example/reports}, keywords = {mud}}"""
PAPER = (
    f"@article{{mine, author = {{van der Meer, Ada}}, title = {{{TITLE}}},"
    " journal = {Coastal Letters}, year = 2025}"
)


@pytest.fixture
def registries(origin):
    """Each answers a search, and has nothing."""
    nothing = {
        "message": {"items": [], "total-results": 0},
        "meta": {"count": 0},
        "results": [],
        "data": [],
        "hitCount": 0,
        "resultList": {"result": []},
    }
    origin.fallback = Response(nothing)
    origin.handle(ARXIV_API, feed())


async def records(shelf, bucket="active"):
    return json.loads((await shelf("export", "json")).body)[bucket]


async def test_a_page_is_cited_with_its_author_and_dates(shelf, origin):
    thing = {"datePublished": "2020-02-03T09:00Z", "author": [{"name": "Ada Meer"}, "Bo Lund"]}
    origin.serve(
        URL,
        f'<script type="application/ld+json">{json.dumps(thing)}</script>'
        '<meta property="og:site_name" content="Coast"><title>Tides | Coast</title><p>They turn.',
    )
    assert (await shelf("add", URL + "?utm_source=mail")).front["status"] == "added 1"
    assert (await shelf("export", "apa")).body == (
        f"Meer, A., & Lund, B. (2020, February 3). Tides. Coast. Retrieved June 1, 2026, from {URL}"
    )
    assert "urldate = {2026-06-01}" in (await shelf("export", "bibtex")).body
    assert (
        "TY  - ELEC" in (ris := (await shelf("export", "ris")).body) and "Y2  - 2026/06/01" in ris
    )
    (item,) = json.loads((await shelf("export", "csl-json")).body)
    assert (item["type"], item["accessed"]) == ("webpage", {"date-parts": [[2026, 6, 1]]})


@pytest.mark.parametrize(
    ("tag", "authors"),
    [
        ("By Ada Meer and Bo Lund", ["Meer, Ada", "Lund, Bo"]),
        ("Ada Meer, Bo Lund", ["Meer, Ada", "Lund, Bo"]),
        ("van der Meer, Ada B.", ["van der Meer, Ada B."]),
        ("Ada Meer, PhD", ["Meer, Ada"]),
        ("text: Ada, design: Bo", ["text: Ada, design: Bo"]),
        ("Coast News", ["Coast News"]),
    ],
)
async def test_a_pages_authors(shelf, origin, tag, authors):
    await shelf("add", origin.serve(URL, f'<meta name="author" content="{tag}"><h1>Tides</h1>'))
    assert (await records(shelf))[URL]["authors"] == authors


async def test_a_list_may_mix_kinds_and_names_each_failure(shelf, origin):
    origin.routes |= registered(updated_by=[update("retraction")])
    origin.serve(BOOKS, BOOK)
    origin.serve(URL, f'<meta name="citation_doi" content="{DOI}"><h1>Tides</h1>')
    origin.serve(URL + "/wall", "<title>Just a moment...</title><p>Checking your browser")
    query = f"1. {URL}\n2. {URL}/gone {URL}/wall\n3. ISBN 0 306 40615 2, 978-0-306-40615-8"
    answer = await shelf("add", query)
    assert answer.front["status"] == "added 2, 3 not added"
    said = ("RETRACTED", "404", "challenge", "“The Sea: a history”", "check digit is wrong")
    assert all(words in line for words, line in zip(said, answer.body.split("\n"), strict=True))


async def test_a_book_goes_by_any_spelling_of_its_isbn(shelf, origin):
    origin.serve(BOOKS, BOOK)
    await shelf("add", "0-306-40615-2")
    assert "1 already" in (await shelf("add", f"isbn:{ISBN}")).front["status"]
    assert not (await shelf("note", "ISBN 978-0-306-40615-7 a classic")).is_error
    cited = (await shelf("export", "vancouver")).body
    assert cited == "1. Carson R. The Sea: a history. New York: Tide Press; 1951."


@pytest.mark.parametrize(("reply", "said"), [({}, "no match"), ({"a": {}}, "unexpected shape")])
async def test_a_book_that_is_not_found_is_not_called_invented(shelf, origin, reply, said):
    origin.serve(BOOKS, reply)
    answer = await shelf("add", ISBN)
    assert answer.is_error and said in answer.body and "alert" not in answer.front


@pytest.mark.parametrize(
    ("text", "isbn"),
    [
        ("ISBN-13: 978‑0‑306‑40615‑7", ISBN),
        ("urn:isbn:080442957x", "9780804429573"),
        ("9791032305690", "9791032305690"),
        ("0306406153", ""),
        ("4006381333931", ""),
    ],
)
def test_isbns(text, isbn):
    assert normalise_isbn(text) == isbn


async def test_bibtex_that_no_registry_has_is_shelved_as_given(shelf, registries):
    other = REPORT.replace("lund:silt", "later").replace("1999", "2001")
    answer = await shelf("add", REPORT + "\n" + other)
    assert answer.front["status"] == "added 2" and answer.body.count("shelved as given") == 2
    assert "1 already" in (await shelf("add", REPORT)).front["status"]
    assert (await shelf("export", "ieee")).body.split("\n")[0] == (
        "[1] B. Lund and Harbour and Coast Board, “Silt in the Öresund,” Port Office, Rep. 7,"
        " Mar. 1999. [Online]. Available: https://port.example/reports"
    )
    kept = await records(shelf)
    assert list(kept) == ["lund:silt", "later"] and kept["lund:silt"]["bibtex"] == REPORT


async def test_a_paper_that_is_nowhere_is_marked_until_it_is_confirmed(shelf, registries):
    await shelf("add", PAPER)
    await shelf("verify")
    assert "UNVERIFIED: no match" in (await shelf("export", "apa")).body
    await shelf("confirm", "mine")
    await shelf("add", PAPER)
    assert "UNVERIFIED" not in (await shelf("export", "apa")).body


@pytest.mark.parametrize(("action", "query"), [("verify", ""), ("add", PAPER)])
async def test_a_paper_shelved_during_an_outage_is_marked_later(
    shelf, request, clock, action, query
):
    await shelf("add", PAPER)
    assert "UNVERIFIED" not in (await shelf("export", "apa")).body
    request.getfixturevalue("registries")
    clock.seconds += 100_000
    await shelf(action, query)
    assert "UNVERIFIED" in (await shelf("export", "apa")).body


@pytest.mark.parametrize(("action", "query"), [("verify", ""), ("add", PAPER)])
async def test_a_pasted_paper_takes_the_registrys_record_later(
    shelf, origin, registries, clock, action, query
):
    await shelf("add", PAPER)
    await shelf("note", "mine read it")
    clock.seconds += 100_000
    origin.routes |= registered()
    origin.serve(CROSSREF.rstrip("/"), {"message": {"items": [record()], "total-results": 1}})
    assert (await shelf(action, query)).front["result"] == "1 found"
    ((name, kept),) = (await records(shelf)).items()
    assert (name, kept["key"], kept["notes"], kept.get("verdict")) == (DOI, "mine", "read it", None)


async def test_a_pasted_page_is_not_searched_for_and_keeps_its_description(parkour, shelf, origin):
    given = (
        r"@misc{t, title = {The tide tables of our own coast}, author = {Meer, Ada},"
        rf" howpublished = {{\url{{{URL}}}}}, note = {{Accessed: 3 May 2024}}}}"
    )
    await shelf("add", given)
    assert not origin.urls and (await records(shelf))[URL]["accessed"] == "2024-05-03"
    await parkour.read(origin.serve(URL, "<h1>Home</h1><p>They turn.</p>"), quote="They turn.")
    kept = (await records(shelf))[URL]
    assert kept["title"].startswith("The tide tables") and len(kept["quotations"]) == 1


async def test_a_private_report_s_title_is_never_searched_for(shelf, origin, registries):
    await shelf("add", REPORT.replace("port.example", "wiki.corp"))
    assert (await shelf("verify")).front["result"] == "1 not checked"
    assert not origin.urls
