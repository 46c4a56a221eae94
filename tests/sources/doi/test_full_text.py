"""A part of a paper comes from its best open copy, and last from its abstract."""

import pytest
from support import Response
from support.scholar import CROSSREF, DOI, TITLE, record, registered, update

from parkour_mcp.document.builder import Builder
from parkour_mcp.scholar.copies import has_body

OPENALEX = f"https://api.openalex.org/works/doi:{DOI}"
PUBLISHER, REPOSITORY = "https://journal.example/tides", "https://repo.example/17"
SENTENCE = "We waded in at low water."
ABSTRACT = "Tides turn twice a day."
PAPER = f"<h1>{TITLE}</h1><h2>Methods</h2><p>{SENTENCE}</p><h2>Results</h2><p>It was cold.</p>"
LANDING = f"<h1>{TITLE}</h1><h2>Abstract</h2><h3>Methods</h3><p>{ABSTRACT}</p><p>Buy it now.</p>"


def place(url, version="publishedVersion"):
    return {"is_oa": True, "landing_page_url": url, "version": version}


@pytest.fixture
def copies(origin):
    def register(*places):
        origin.routes |= registered(abstract=ABSTRACT)
        origin.serve(OPENALEX, {"is_retracted": False, "locations": list(places)})

    return register


@pytest.mark.parametrize(
    "part", [{"section": "Methods"}, {"search": "waded"}, {"quote": SENTENCE}, {"find": "waded"}]
)
async def test_a_part_is_read_from_the_best_version(parkour, origin, copies, part):
    copies(place(REPOSITORY, "submittedVersion"), place("https://doi.org/" + DOI))
    origin.serve(PUBLISHER, PAPER)
    answer = await parkour.read(DOI, **part)
    assert SENTENCE in answer.body and answer.front["source"] == PUBLISHER
    assert (answer.front["doi"], answer.front["version"]) == (DOI, "the published article")
    assert answer.front["shelf"].startswith("1 tracked") and REPOSITORY not in origin.urls


async def test_the_record_leads_to_the_text(parkour, origin, copies):
    copies(place(REPOSITORY, "acceptedVersion"))
    origin.serve(REPOSITORY, PAPER)
    answer = await parkour.read(DOI)
    assert "accepted manuscript" in answer.said("info") and REPOSITORY not in origin.urls
    assert "Methods" in (await parkour.follow(answer)).body
    assert "It was cold" in (await parkour.read(f"https://doi.org/{DOI}#results")).body


@pytest.mark.parametrize(
    "fault",
    [
        Response("no", 403),
        Response(reset=True),
        Response(LANDING),
        Response("<title>Just a moment...</title><p>Checking your browser"),
        Response("<h1>Welcome</h1>" + f"<p>{'Our journals are many. ' * 20}</p>" * 20),
    ],
)
async def test_the_next_copy_serves(parkour, origin, copies, fault):
    copies(place(PUBLISHER), place(REPOSITORY, "acceptedVersion"))
    origin.handle(PUBLISHER, fault)
    origin.serve(REPOSITORY, PAPER)
    answer = await parkour.read(DOI, quote=SENTENCE)
    assert answer.front["quote"] == "exact" and "accepted manuscript" in answer.front["version"]
    asked = len(origin.urls)
    assert "It was cold" in (await parkour.read(DOI, section="Results")).body
    assert len(origin.urls) == asked


async def test_a_copy_that_is_back_stays_in_use_after_a_refresh(parkour, origin, copies):
    copies(place(REPOSITORY))
    await parkour.read(DOI, search="waded")
    origin.serve(REPOSITORY, PAPER)
    for again in ({"refresh": True}, {}):
        assert SENTENCE in (await parkour.read(DOI, search="waded", **again)).body


async def test_a_landing_page_leads_to_its_file(parkour, origin, copies):
    copies(place(REPOSITORY))
    origin.serve(REPOSITORY, '<meta name="citation_pdf_url" content="/17/file">' + LANDING)
    origin.serve(REPOSITORY + "/file", PAPER)
    assert (await parkour.read(DOI, search="waded")).front["source"] == REPOSITORY + "/file"


@pytest.mark.parametrize("places", [[], [place(REPOSITORY)], [place(PUBLISHER)]])
async def test_the_abstract_is_the_last_resort(parkour, origin, copies, places):
    copies(*places)
    origin.serve(PUBLISHER, LANDING)
    answer = await parkour.read(DOI, search="twice")
    assert ABSTRACT in answer.body and "only the record and abstract" in answer.said("warning")
    assert all(each["landing_page_url"] in answer.said("info") for each in places)


async def test_a_silent_copy_leaves_time_for_the_abstract(start, origin, copies):
    copies(place(REPOSITORY))
    origin.handle(REPOSITORY, lambda _: origin.closing.wait() and Response(reset=True))
    async with start(deadline=4) as parkour:
        answer = await parkour.read(DOI, search="twice")
    assert ABSTRACT in answer.body and "timed out" in answer.said("info")


async def test_what_only_the_record_has_is_still_found(parkour, origin, copies):
    copies(place(REPOSITORY))
    origin.serve(REPOSITORY, PAPER)
    answer = await parkour.read(DOI, section="Abstract")
    assert ABSTRACT in answer.body and "not the full text" in answer.front["version"]


async def test_a_short_paper_without_the_usual_headings(parkour, origin, copies):
    copies(place(REPOSITORY))
    origin.serve(REPOSITORY, f"<h1>{TITLE}</h1><p>Sir, {SENTENCE}</p>")
    answer = await parkour.read(DOI, quote=SENTENCE)
    assert answer.front["quote"] == "exact" and "may hold only" in answer.front["version"]


async def test_a_preprint_is_never_called_accepted(parkour, origin, copies):
    copies(place(REPOSITORY, "acceptedVersion"))
    origin.routes |= registered(type="posted-content")
    origin.serve(REPOSITORY, PAPER)
    assert "preprint" in (await parkour.read(DOI, search="waded")).front["version"]


async def test_the_publisher_is_tried_when_openalex_fails(parkour, origin, copies):
    copies()
    origin.handle(OPENALEX, Response("down", 500))
    origin.serve(PUBLISHER, PAPER)
    assert (await parkour.read(DOI, quote=SENTENCE)).front["quote"] == "exact"


@pytest.mark.parametrize(
    ("headings", "expected"),
    [
        ([("2. Materials and Methods", 2)], True),
        ([("Abstract", 2), ("Results", 3)], False),
        ([("Abstract", 2), ("Results", 2)], True),
        ([("References", 2), ("Access options", 2)], False),
    ],
)
def test_telling_a_paper_from_its_landing_page(headings, expected):
    page = Builder(TITLE)
    for title, level in headings:
        page.heading(title, level)
        page.text("Some words. " * (600 if title == "References" else 5))
    assert has_body(page.build(), TITLE) is expected


@pytest.mark.parametrize(
    "tags",
    [
        f'<meta name="prism.doi" content="{DOI}">',
        f"<meta name=DC.Identifier content=1234-5678><meta name=DC.Identifier content=doi:{DOI}>",
        f'<meta name="DCTERMS.identifier" content="https://doi.org/{DOI}">',
        f'<meta name="DC.Identifier.DOI" content="{DOI}">',
    ],
)
async def test_a_publishers_page_is_known_by_other_tags(parkour, origin, tags):
    origin.serve(PUBLISHER, tags + '<meta name="citation_pdf_url" content="t.pdf">' + LANDING)
    origin.serve(CROSSREF + DOI, {"message": record(updated_by=[update("retraction")])})
    answer = await parkour.read(PUBLISHER)
    assert "RETRACTED" in answer.said("alert")
    assert answer.front["full_text"] == "https://journal.example/t.pdf"
    assert "only the abstract" in (await parkour.read(PUBLISHER, quote=SENTENCE)).front["version"]


async def test_dublin_core_describes_a_paper_that_crossref_lacks(parkour, shelf, origin):
    said = [
        *(("dc.identifier", DOI), ("dc.title", "Neaps"), ("dc.date", "2019-04")),
        *(("dc.creator", "Meer, Ada"), ("dc.creator", "Bo Lund")),
        *(("prism.publicationName", "Coasts"), ("prism.startingPage", "7")),
    ]
    origin.serve(PUBLISHER, "".join(f'<meta name="{a}" content="{b}">' for a, b in said) + PAPER)
    await parkour.read(PUBLISHER)
    entry = (await shelf("export", "bibtex")).body
    for field in ("{Meer, Ada and Lund, Bo}", "journal = {Coasts}", "{2019}", "pages = {7}"):
        assert field in entry


@pytest.mark.parametrize(
    ("settings", "is_checked"),
    [
        ({"MCP_ALLOW_PRIVATE_IPS": "1"}, True),
        ({"MCP_ALLOW_PRIVATE_IPS": "1", "PARKOUR_PRIVATE_HOSTS": "wiki.corp"}, False),
        ({"PARKOUR_PRIVATE_HOSTS": "wiki.corp"}, False),
    ],
)
async def test_a_listed_private_host_keeps_its_doi(start, origin, settings, is_checked):
    url = origin.serve("https://wiki.corp/a", f'<meta name="prism.doi" content="{DOI}">' + PAPER)
    async with start(**settings) as parkour:
        await parkour.read(url)
    assert (CROSSREF + DOI in origin.urls) == is_checked
