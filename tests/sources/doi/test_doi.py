import pytest
from support import Response
from support.scholar import CROSSREF, DOI, TITLE, record, registered, update

OPENALEX = f"https://api.openalex.org/works/doi:{DOI}"
PAGE = "https://journal.example/tides"
TAGS = (
    f'<meta name="citation_doi" content="doi:{DOI.upper()}">'
    '<meta name="citation_title" content="What the page says"><h1>Tides</h1><p>Ebb.</p>'
    "<h2>Method</h2><p>We waded in.</p>"
)


@pytest.mark.parametrize(
    "url",
    [DOI, f"doi:{DOI.upper()}", f"http://dx.doi.org/{DOI}?x=1", "www.doi.org/10.1234%2Ftides.1"],
)
async def test_spellings(parkour, origin, url):
    origin.routes |= registered()
    answer = await parkour.read(url)
    assert answer.front["doi"] == DOI and "In: Coastal Letters 12(3), 45-67" in answer.body
    assert sum("crossref" in each for each in origin.urls) == 1
    assert not answer.front.keys() & {"alert", "note"}


@pytest.mark.parametrize("url", [f"https://doi.org.example/{DOI}", "https://doi.org/ra/10.1234"])
async def test_look_alikes_are_plain_pages(parkour, origin, url):
    await parkour.read(url)
    assert origin.urls == [url]


async def test_an_rfc_doi_is_handed_over(parkour, origin):
    await parkour.read("10.17487/RFC0020")
    assert origin.urls[0].startswith("https://www.rfc-editor.org/rfc/rfc20")


async def test_an_awkward_doi_stays_one_path(parkour, origin):
    doi = "10.1002/(sici)1:2<3::aid>3.0.co;2-u/../x"
    origin.routes |= registered(doi)
    assert TITLE in (await parkour.read(doi)).body


async def test_another_agency(parkour, origin):
    agency = "https://data.crosscite.org/" + DOI
    origin.handle("https://doi.org/" + DOI, Response(status=302, headers={"Location": agency}))
    item = {
        "type": "book",
        "title": "tidelib",
        "version": "1.0",
        "author": [{"literal": "Meer, A"}],
    }
    origin.serve(agency, item)
    assert "Authors: A Meer" in (await parkour.read(DOI)).body
    (request,) = (each for each in origin.requests if each.url == agency)
    assert "csl+json" in request.headers["Accept"]
    exported = await parkour.call("research_shelf", action="export", query="ris")
    assert "TY  - COMP" in exported.body


async def test_an_agency_without_metadata_leads_to_the_page(parkour, origin):
    origin.handle("https://doi.org/" + DOI, Response(status=302, headers={"Location": PAGE}))
    origin.serve(PAGE, "<title>Tides</title><p>Ebb and flow.</p>")
    answer = await parkour.read(DOI)
    assert "Ebb and flow" in answer.body and "1 tracked" in answer.front["shelf"]


async def test_an_unknown_doi(parkour, tmp_path):
    assert "no such DOI" in (await parkour.read(DOI)).front["error"]
    assert not (tmp_path / "data").exists()


async def test_crossref_serves_when_the_resolver_is_down(parkour, origin):
    origin.routes |= registered() | {"https://doi.org/" + DOI: Response("down", 500)}
    assert TITLE in (await parkour.read(DOI)).body


@pytest.mark.parametrize(
    ("fields", "key", "said", "retracted"),
    [
        ({"updated_by": [update("correction"), update("retraction")]}, "alert", "RETRACTED 20", 1),
        ({"updated_by": [update("Withdrawal", date=[2026])]}, "alert", "WITHDRAWN 2026 (", 1),
        ({"updated_by": [update("expression-of-concern")]}, "alert", "concern", 0),
        ({"updated_by": [update("partial_retraction")]}, "alert", "partial", 0),
        ({"updated_by": [update("erratum", date=[None])]}, "note", "10.1234/notice", 0),
        ({"title": "RETRACTED: Tides"}, "alert", "RETRACTED", 1),
        ({"updated_by": [update("new_version", DOI)]}, None, "", 0),
        ({"title": "RETRACTED: Tides", "update_to": [update("retraction")]}, None, "", 0),
    ],
)
async def test_notices(parkour, origin, fields, key, said, retracted):
    origin.routes |= registered(**fields)
    answer = await parkour.read(DOI)
    assert said in answer.said(key) and ("alert" in answer.front) == (key == "alert")
    assert ("1 retracted" in answer.front["shelf"]) == retracted


async def test_a_failed_check_says_so_and_is_made_next_time(parkour, origin):
    origin.routes |= registered() | {CROSSREF + DOI: Response("down", 500)}
    answer = await parkour.read(DOI)
    assert TITLE in answer.body and "retraction status not checked" in answer.said("note")
    assert origin.urls.count(CROSSREF + DOI) == 1
    origin.routes |= registered(updated_by=[update("retraction")])
    assert "RETRACTED" in (await parkour.read(DOI)).said("alert")


async def test_a_silent_crossref_does_not_fail_the_answer(start, origin):
    origin.serve(PAGE, TAGS)
    origin.handle(CROSSREF + DOI, lambda _: origin.closing.wait() and Response(reset=True))
    async with start(deadline=3) as parkour:
        answer = await parkour.read(PAGE)
    assert "Ebb" in answer.body and "not checked: timed out" in answer.said("note")


async def test_openalex_knows_of_a_retraction_while_crossref_is_down(parkour, origin):
    origin.routes |= registered() | {CROSSREF + DOI: Response("down", 500)}
    origin.serve(OPENALEX, {"is_retracted": True})
    assert "openalex" in (await parkour.read(DOI)).said("alert")


@pytest.mark.parametrize(
    ("location", "full_text"),
    [
        ({"pdf_url": "https://repo.example/a.pdf"}, "https://repo.example/a.pdf"),
        ({"pdf_url": None, "landing_page_url": "https://doi.org/" + DOI}, PAGE),
        ({"pdf_url": "javascript:alert(1)"}, None),
        (None, None),
    ],
)
async def test_open_access(parkour, origin, location, full_text):
    origin.routes |= registered()
    origin.serve(OPENALEX, {"best_oa_location": location, "is_retracted": False})
    assert (await parkour.read(DOI)).front.get("full_text") == full_text


async def test_markup_in_a_record(parkour, origin):
    title = "<i>E. coli</i> at 10<sup>5</sup> Pa, CO<sub>2</sub> &amp; a<b"
    abstract = "<jats:title>Abstract</jats:title><jats:p>One.</jats:p><jats:p>Two.</jats:p>"
    origin.routes |= registered(title=title, abstract=abstract, issued={"date-parts": [[None]]})
    body = (await parkour.read(DOI)).body
    assert body.startswith("# E. coli at 10⁵ Pa, CO₂ & a<b\n")
    assert body.endswith("## Abstract\n\nOne.\n\nTwo.")


async def test_a_publishers_page_is_checked_once_and_shelved_as_registered(parkour, origin):
    origin.serve(PAGE, TAGS)
    origin.serve(CROSSREF + DOI, {"message": record(updated_by=[update("retraction")])})
    for part in ({}, {"section": "Method"}, {}):
        assert "RETRACTED" in (await parkour.read(PAGE, **part)).said("alert")
    assert origin.urls == [PAGE, CROSSREF + DOI]
    assert TITLE in (await parkour.call("research_shelf", action="list", query="all")).body


async def test_a_page_cannot_retitle_a_preprint(parkour, origin):
    origin.serve(PAGE, TAGS)
    origin.routes |= registered(type="posted-content")
    await parkour.read(PAGE)
    assert TITLE in (await parkour.call("research_shelf", action="list")).body


async def test_a_page_that_only_mentions_a_doi_is_left_alone(parkour, origin, tmp_path):
    answer = await parkour.read(origin.serve("/post", f"<p>See https://doi.org/{DOI}</p>"))
    assert "shelf" not in answer.front and len(origin.requests) == 1
    assert not (tmp_path / "data").exists()


async def test_a_removed_work_returns_only_when_it_is_opened_again(parkour, origin):
    origin.serve(PAGE, TAGS)
    await parkour.read(PAGE)
    await parkour.call("research_shelf", action="remove", query=DOI)
    for part in ({"section": "Method"}, {"offset": 3}):
        assert (await parkour.read(PAGE, **part)).front["shelf"].startswith("0 tracked")
    assert (await parkour.read(PAGE)).front["shelf"].startswith("1 tracked")


@pytest.mark.parametrize(
    ("notice", "retracted"), [("correction", True), ("partial_retraction", False)]
)
async def test_openalex_knows_of_a_retraction_that_crossref_lacks(
    parkour, shelf, origin, notice, retracted
):
    origin.routes |= registered(updated_by=[update(notice)])
    origin.serve(OPENALEX, {"is_retracted": True})
    assert (await shelf("verify", DOI)).front["result"] == (
        "1 retracted" if retracted else "1 found"
    )
    answer = await parkour.read(DOI)
    assert ("RETRACTED (source openalex)" in answer.said("alert")) == retracted
    assert "10.1234/notice" in answer.front_text


async def test_a_dataset_is_checked_too(parkour, origin):
    origin.routes |= registered(type="dataset") | {CROSSREF + DOI: Response("down", 500)}
    assert "retraction status not checked" in (await parkour.read(DOI)).said("note")


async def test_a_preprint_is_not_called_closed(parkour, origin):
    origin.routes |= registered(type="posted-content")
    origin.serve(PAGE, "<p>Ebb and flow.</p>")
    answer = await parkour.read(DOI)
    assert "open-access" not in answer.front_text and "relation" not in answer.front
    assert "Ebb and flow" in (await parkour.follow(answer)).body


@pytest.mark.parametrize(
    ("fields", "kind", "crossref_is_up", "retracted"),
    [
        ({"update_to": [update("retraction", "10.1234/other")]}, "article", True, False),
        ({"update_to": [update("new_version", "10.1234/other")]}, "article", True, True),
        ({"update_to": [update("retraction", DOI)]}, "article", True, True),
        ({"title": "Retraction Note: Tides"}, "article", False, False),
        ({}, "retraction", False, False),
        ({"title": "Retraction of the clot in cold water"}, "article", True, True),
    ],
)
async def test_openalex_flags_the_notice_too(
    parkour, shelf, origin, fields, kind, crossref_is_up, retracted
):
    origin.routes |= registered(**fields)
    if not crossref_is_up:
        origin.handle(CROSSREF + DOI, Response("down", 500))
    origin.serve(OPENALEX, {"is_retracted": True, "type": kind})
    assert ("RETRACTED" in (await parkour.read(DOI)).said("alert")) == retracted
    assert ("retracted" in (await shelf("verify", DOI)).front["result"]) == retracted


async def test_an_unexpected_reply_of_openalex_is_not_taken_for_a_closed_paper(parkour, origin):
    origin.routes |= registered()
    origin.serve(OPENALEX, {"work": {"is_retracted": False}})
    assert "open access was not checked" in (await parkour.read(DOI)).said("info")
