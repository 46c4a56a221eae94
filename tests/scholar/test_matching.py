"""References without an identifier, and the details of any reference."""

from urllib.parse import urlsplit

import pytest
from support import Response
from support.scholar import ARXIV_API, DOI, TITLE, entry, indexes, record, registered, update

from parkour_mcp.scholar.authors import author_difference
from parkour_mcp.scholar.references import Reference
from parkour_mcp.scholar.venues import same_venue
from parkour_mcp.scholar.work import Author

CITED = f"van der Meer, A. (2025). {TITLE}. Coastal Letters, 12(3), 45-67."
OTHER = record("10.1234/other", "Tides of the Red Sea", author=[{"family": "Holm"}])
OPENALEX = "https://api.openalex.org/works"


@pytest.mark.parametrize(
    "cited",
    [
        CITED,
        f"@article{{k, title={{{TITLE}}}, author={{Meer, A.}}, journal={{Coast. Lett.}}}}",
        "A. van der Meer, Coast. Lett. 12, 45 (2025).",
        TITLE,
    ],
)
async def test_a_match_gives_its_doi_and_asks_no_further(shelf, origin, cited):
    origin.routes |= registered() | indexes([OTHER, record()])
    answer = await shelf("add", cited)
    assert answer.body.endswith(f"found — “{TITLE}” ({DOI})")
    assert answer.front["status"] == "added 1"
    assert {urlsplit(url).hostname for url in origin.urls} == {"api.crossref.org"}


async def test_a_match_gives_its_retraction(shelf, origin):
    origin.routes |= registered(updated_by=[update("retraction")]) | indexes([record()])
    assert "1 retracted" in (await shelf("verify", CITED)).said("alert")


async def test_no_match_says_where_it_looked_and_what_came_nearest(shelf, origin):
    origin.routes |= indexes([record("10.1234/far", "Coastal Letters"), OTHER])
    answer = await shelf("verify", CITED)
    assert "no match — not in Crossref, arXiv, Europe PMC, OpenAlex" in answer.body
    assert "nearest title is “Tides of the Red Sea” (10.1234/other)" in answer.body
    assert "invented" not in answer.text and "alert" not in answer.front


async def test_a_word_that_a_line_broke_is_left_out_of_a_search_for_every_word(shelf, origin):
    origin.routes |= indexes(arxiv=[entry(title="Long-term tides")])
    assert "found — " in (await shelf("verify", "Meer, A. (2024). Long-\nterm tides.")).body
    assert origin.requests[-1].query["search_query"] == "ti:tides"


async def test_a_namesake_by_others_is_neither_shelved_nor_its_retraction_ours(shelf, origin):
    review = {"author": [{"family": "Holm"}], "updated_by": [update("retraction")]}
    origin.routes |= registered(**review) | indexes([record(**review)])
    answer = await shelf("add", CITED)
    assert "details differ" in answer.body and "by Holm" in answer.body and answer.is_error


async def test_a_preprint_alone_leaves_the_venue_unconfirmed(shelf, origin):
    origin.routes |= indexes([OTHER], [entry()])
    answer = await shelf("verify", f"{CITED}\nMeer, A. (2024). {TITLE}. arXiv preprint.")
    claimed, modest = answer.body.splitlines()
    assert "found" in claimed and "arXiv:2401.01234" in claimed and "unconfirmed" in claimed
    assert modest.endswith("(arXiv:2401.01234)")


async def test_a_published_version_refutes_a_venue_that_its_preprint_cannot(shelf, origin):
    origin.routes |= registered() | indexes([record()], [entry()])
    answer = await shelf("verify", CITED.replace("Coastal Letters", "Nature"))
    assert "details differ" in answer.body and "Coastal Letters, 2025" in answer.body


async def test_datacite_stands_in_for_arxiv(shelf, origin):
    paper = {"titles": [{"title": TITLE}], "creators": [{"name": "van der Meer, Ada"}]}
    copies = {"data": [{"id": "10.48550/arxiv.2401.01234", "attributes": paper}]}
    origin.routes |= indexes() | {ARXIV_API: Response("Rate exceeded.", 429)}
    origin.serve("https://api.datacite.org/dois", copies)
    assert "found — " in (await shelf("verify", CITED)).body


async def test_europe_pmc_and_openalex_are_asked_last(shelf, origin):
    cited = {
        "pmid": "5",
        "title": TITLE + ".",
        "pubTypeList": {"pubType": ["Retracted Publication"]},
    }
    book = {"id": "https://openalex.org/W1", "is_retracted": False, "title": "A Book of Sandbanks"}
    origin.routes |= indexes(europe=[cited], openalex=[book])
    answer = await shelf("verify", f"{TITLE}\nHolm, P. (2001). A book of sandbanks. Quay Press.")
    assert answer.front["result"] == "1 found, 1 retracted" and "PMID:5" in answer.body
    assert sum(url.startswith(OPENALEX) for url in origin.urls) == 1


@pytest.mark.parametrize("route", indexes())
@pytest.mark.parametrize("reply", [{}, {"message": {"items": [{}]}}, "<html>Log in</html>"])
async def test_a_reply_of_another_shape_is_no_proof_of_absence(shelf, origin, route, reply):
    origin.routes |= indexes() | {route: Response(reply)}
    assert (await shelf("verify", CITED)).front["result"] == "1 not checked"


async def test_a_notice_of_another_shape_is_no_proof_that_a_work_stands(shelf, origin):
    origin.routes |= registered(updated_by=[{"kind": "retraction"}])
    assert (await shelf("verify", DOI)).front["result"] == "1 not checked"


async def test_a_spent_allowance_is_named_and_does_not_void_the_search(shelf, origin):
    origin.routes |= indexes() | {OPENALEX: Response("", 429, {"Retry-After": "9000"})}
    answer = await shelf("verify", CITED)
    assert "no match — not in Crossref, arXiv, Europe PMC; OpenAlex's allowance" in answer.body


@pytest.mark.parametrize(
    ("cited", "registered_as", "same"),
    [
        ("Lancet", "The Lancet", True),
        ("N Engl J Med. 2001;344(1):1-9", "New England Journal of Medicine", True),
        ("PNAS", "Proceedings of the National Academy of Sciences", True),
        ("Proc Natl Acad Sci U S A", "Proceedings of the National Academy of Sciences", True),
        ("Science", "Science (New York, N.Y.)", True),
        ("JAMA", "JAMA: The Journal of the American Medical Association", True),
        ("Journal of the American Medical Association", "JAMA", True),
        ("Angew Chem Int Ed Engl", "Angewandte Chemie International Edition", True),
        ("PLOS ONE", "PLoS One", True),
        ("ApJ", "The Astrophysical Journal", True),
        ("Astronomy & Astrophysics", "Astronomy and Astrophysics", True),
        ("NIPS", "Advances in Neural Information Processing Systems 30", True),
        ("AISTATS", "International Conference on Artificial Intelligence and Statistics", True),
        ("ECCV", "Computer Vision – ECCV 2020", True),
        ("European Conference on Computer Vision", "Computer Vision – ECCV 2020", True),
        (
            "KDD '16",
            "Proceedings of the 22nd ACM SIGKDD Conference on Knowledge Discovery and Data Mining",
            True,
        ),
        ("Proc. of NAACL-HLT", "Proceedings of the 2019 Conference of the North", True),
        ("IEEE TPAMI", "IEEE Transactions on Pattern Analysis and Machine Intelligence", True),
        ("P. Holm (Ed.), Sea matters (pp. 1-9). Quay", "Sea Matters", True),
        ("Nature", "Nature Communications", False),
        ("JAMA", "JAMA Oncology", False),
        ("Phys. Rev. B", "Physical Review D", False),
        ("PLoS ONE", "PLoS Biology", False),
        ("Journal of Applied Physics", "Applied Physics Letters", False),
        ("Cell", "Chemical Letters", False),
        ("ICLR", "International Conference on Machine Learning", False),
        ("ICCV", "IEEE Conference on Computer Vision and Pattern Recognition (CVPR)", False),
        ("Conference on Quantum Machine Learning", "Conference on Machine Learning", False),
    ],
)
def test_venues(cited, registered_as, same):
    assert same_venue(cited, registered_as) == same


@pytest.mark.parametrize(
    ("cited", "remark"),
    [
        ("van der Meer AB; Mueller J; O'Neil S; Wang W", ""),
        ("A. Vandermeer; Müller, Jörg; Soren ONeil; Wang Wei", ""),
        ("VAN DER MEER, A", ""),
        ("Meer, A.; Wang, W.; et al.", ""),
        ("Meer, A.; The Tide Consortium; Müller, George; O’Neil, Søren", ""),
        ("Meer, A.; Doe, J.", "not among its authors: Doe, J."),
        ("Meer, A.; Wang, W.", "authors left out: Jörg Müller; Søren O’Neil"),
        ("Müller, J.; Meer, A.", "its first author is Ada van der Meer"),
        ("Meer, Tom; Müller, Anna", "other first names than its authors': Meer, Tom; Müller, Anna"),
    ],
)
def test_authors(cited, remark):
    people = [*map(Author.parse, ("Ada van der Meer", "Jörg Müller", "Søren O’Neil", "Wei Wang"))]
    names = tuple(name for name in cited.split("; ") if name != "et al.")
    reference = Reference("", authors=names, has_more_authors="et al." in cited)
    assert author_difference(reference, people) == remark


@pytest.mark.parametrize(("year", "verdict"), [(2024, "found"), (2023, "details differ")])
async def test_a_year_may_be_off_by_one(shelf, origin, year, verdict):
    origin.routes |= registered()
    answer = await shelf("verify", f"{CITED.replace('2025', str(year))} doi:{DOI}")
    assert answer.front["result"] == f"1 {verdict}"


@pytest.mark.parametrize(
    "copy",
    [
        {"attributes": {"titles": [{"title": TITLE}]}},
        {"id": "10.48550/arxiv.2401.01234", "attributes": {"titles": [{"value": TITLE}]}},
    ],
)
async def test_unreadable_copies_at_datacite_are_no_proof_of_absence(shelf, origin, copy):
    origin.routes |= indexes() | {ARXIV_API: Response("Rate exceeded.", 429)}
    origin.serve("https://api.datacite.org/dois", {"data": [copy]})
    assert (await shelf("verify", CITED)).front["result"] == "1 not checked"


async def test_hits_that_europe_pmc_counts_and_does_not_list(shelf, origin):
    europe = next(route for route in indexes() if "europepmc" in route)
    origin.routes |= indexes() | {europe: Response({"hitCount": 2, "resultList": {"result": []}})}
    assert (await shelf("verify", CITED)).front["result"] == "1 not checked"
