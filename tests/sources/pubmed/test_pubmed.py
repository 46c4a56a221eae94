import pytest
from support.pubmed import (
    ARTICLES,
    CITATIONS,
    EUROPE,
    IN_PMC,
    PMC,
    PUBMED,
    SUMMARY,
    article,
    article_set,
    citation,
    citations,
)

from parkour_mcp.errors import BadReply
from parkour_mcp.sources.pubmed.parsing import read_citations

BY_PMID, BY_PMCID = f"{CITATIONS}&id=95&", f"{ARTICLES}&id=12&"
SOURCE = "<RefSource>Sea Lett. 2021 Feb 6;4(1):2. doi: 10.1000/notice.</RefSource>"


def linked(relation):
    return f'<CommentsCorrections RefType="{relation}">{SOURCE}</CommentsCorrections>'


@pytest.mark.parametrize(
    ("url", "asks"),
    [
        (PUBMED + "?from=search", BY_PMID),
        ("http://www.ncbi.nlm.nih.gov/pubmed/95", BY_PMID),
        ("https://europepmc.org/article/MED/95", BY_PMID),
        (PMC, BY_PMCID),
        ("https://www.ncbi.nlm.nih.gov/pmc/articles/PMC12", BY_PMCID),
        ("https://europepmc.org/articles/pmc12", BY_PMCID),
        ("https://europepmc.org/article/PMC/PMC12", BY_PMCID),
        ("https://europepmc.org/articles/pmc12?pdf=render", None),
        (PMC + "pdf/tides.pdf", None),
        ("https://pubmed.ncbi.nlm.nih.gov/?term=95", None),
        ("https://www.ncbi.nlm.nih.gov/gene/95", None),
        ("https://pubmed.ncbi.nlm.nih.gov.example.org/95/", None),
        ("https://noteuropepmc.org/articles/pmc12", None),
    ],
)
async def test_routing(parkour, origin, url, asks):
    await parkour.read(url)
    assert origin.urls[0].startswith(asks or url)


async def test_a_record_keeps_its_markup_and_only_its_own_ids(parkour, origin):
    origin.serve(CITATIONS, citations(citation()))
    answer = await parkour.read(PUBMED)
    assert answer.body.splitlines()[:5] == [
        "# Tides of Mare number 95",
        "",
        "Authors: Ada van Marsh, Sea Watch",
        "Date: 2020-03",
        "In: Sea Letters 3, 637-641",
    ]
    assert "**RESULTS:** They turn 10⁵ times (p <b)." in answer.body
    assert not answer.front.keys() & {"doi", "full_text"} and "1 tracked" in answer.said("shelf")
    assert "only the record" in (await parkour.outline(PUBMED)).said("warning")
    assert len(origin.requests) == 1


async def test_a_book_chapter_is_a_record_too(parkour, origin):
    editor = "<Author><LastName>Shore</LastName><Initials>B</Initials></Author>"
    chapter = f"""<PubmedBookArticle><BookDocument><PMID>95</PMID><Book><BookTitle>Seas</BookTitle>
    <PubDate><Year>1993</Year></PubDate><AuthorList Type="editors">{editor}</AuthorList></Book>
    <ArticleTitle>Tides</ArticleTitle></BookDocument></PubmedBookArticle>"""
    origin.serve(CITATIONS, citations(chapter))
    assert (await parkour.read(PUBMED)).body.startswith(
        "# Tides\n\nEditors: B Shore\nDate: 1993\nIn: Seas"
    )


@pytest.mark.parametrize(
    ("marks", "key", "says"),
    [
        ({"links": linked("RetractionIn")}, "alert", ["RETRACTED", "2021-02-06", "10.1000/notice"]),
        ({"types": "Retracted Publication"}, "alert", ["RETRACTED"]),
        ({"links": linked("ExpressionOfConcernIn")}, "alert", ["concern"]),
        ({"links": linked("ErratumIn")}, "note", ["10.1000/notice"]),
        ({"links": linked("RetractionOf"), "types": "Retraction Notice"}, "shelf", ["1 tracked"]),
    ],
)
async def test_pubmeds_notices_reach_the_full_text_too(parkour, origin, marks, key, says):
    origin.serve(CITATIONS, citations(citation(**marks)))
    origin.serve(ARTICLES, article_set(article()))
    answer = await parkour.read(PMC)
    assert all(word in answer.said(key) for word in says), answer
    assert ("alert" in answer.front) == (key == "alert")


async def test_a_section_of_a_record_comes_from_pmc(parkour, origin, clock):
    origin.serve(CITATIONS, citations(citation(ids=IN_PMC)))
    origin.serve(ARTICLES, article_set(article()))
    record = await parkour.read(PUBMED)
    assert record.front["full_text"] == PMC and "We waited" not in record.body
    assert (await parkour.read(PUBMED, section="Methods")).body.endswith("Methods\n\nWe waited.")
    assert len(origin.requests) == 2 and clock.slept == [0.35]


async def test_europe_pmc_has_what_ncbi_withholds(parkour, origin):
    origin.serve(ARTICLES, article_set(article(body="")))
    closed = await parkour.read(PMC)
    assert "Authors: Ada Marsh\n" in closed.body and "only the record" in closed.said("info")
    assert "notices not checked" in closed.said("warning")
    origin.serve(f"{EUROPE}/PMC12/fullTextXML", article())
    opened = await parkour.read(PMC, refresh=True)
    assert "We waited" in opened.body and opened.front["api"] == "Europe PMC"


async def test_europe_pmc_stands_in_when_ncbi_is_limited(parkour, origin):
    origin.serve(CITATIONS, {"error": "API rate limit exceeded", "api-key": "192.0.2.7"}, 429)
    assert "192.0.2.7" not in (await parkour.read(PUBMED)).text
    result = {
        "pmid": "95",
        "title": "Tides of <i>Mare</i>.",
        "authorList": {"author": [{"firstName": "Ada", "lastName": "Marsh"}]},
        "pubTypeList": {"pubType": ["Retracted Publication"]},
        "abstractText": "<h4>Aim</h4>To time them.",
    }
    origin.serve(f"{EUROPE}/search", {"resultList": {"result": [result]}})
    answer = await parkour.read(PUBMED)
    assert answer.body.startswith("# Tides of Mare\n\nAuthors: Ada Marsh")
    assert "Aim: To time them." in answer.body and "alert" in answer.front


async def test_the_summary_stands_in_when_no_whole_record_comes(parkour, origin):
    names = ["van Marsh AB Jr", "Shore C"]
    authors = [{"name": name, "authtype": "Author"} for name in names]
    notice = {"reftype": "Retraction in", "refsource": "Sea Lett. 2021 Feb 6. doi: 10.1000/notice."}
    summary = {
        "title": "Tides of <i>Mare</i>.",
        "authors": [*authors, {"name": "Sea Watch UK", "authtype": "CollectiveName"}],
        "fulljournalname": "Sea Letters",
        "pubdate": "2020 Mar 4",
        "volume": "3",
        "pages": "637-41",
        "articleids": [
            {"idtype": "doi", "value": "10.1000/sea"},
            {"idtype": "pmc", "value": "PMC12"},
        ],
        "references": [notice],
    }
    origin.serve(CITATIONS, status=500)
    origin.serve(SUMMARY, {"result": {"uids": ["95"], "95": {"uid": "95", "error": "None"}}})
    assert "HTTP 500" in (await parkour.read(PUBMED)).said("error")
    origin.serve(SUMMARY, {"result": {"uids": ["95"], "95": summary}})
    answer = await parkour.read(PUBMED)
    assert answer.body.splitlines()[:5] == [
        "# Tides of Mare",
        "",
        "Authors: A. B. van Marsh Jr, C. Shore, Sea Watch UK",
        "Date: 2020-03-04",
        "In: Sea Letters 3, 637-641",
    ]
    assert (answer.front["doi"], answer.front["full_text"]) == ("10.1000/sea", PMC)
    assert "10.1000/notice" in answer.said("alert") and "no abstract" in answer.said("warning")
    origin.serve(CITATIONS, citations(citation()))
    assert "They turn" in (await parkour.read(PUBMED, refresh=True)).body


async def test_an_error_with_status_200_is_an_error(parkour, origin):
    origin.serve(CITATIONS, "<eFetchResult><ERROR>Backend failed</ERROR></eFetchResult>")
    answer = await parkour.read(PUBMED)
    assert answer.is_error and answer.body == "Backend failed"


async def test_entities_are_not_expanded(parkour, origin):
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    bomb = f'<!DOCTYPE a [<!ENTITY e0 "ha">{laughs}]><PubmedArticleSet>&e9;</PubmedArticleSet>'
    origin.serve(CITATIONS, bomb)
    assert "entit" in (await parkour.read(PUBMED)).said("error")


async def test_the_shelf_looks_up_many_pmids_in_one_request(parkour, origin):
    origin.serve(CITATIONS, citations())
    origin.serve(f"{CITATIONS}&id=95,96,97", citations(citation(95), citation(96)))
    answer = await parkour.call("research_shelf", action="verify", query="PMID:95 PMID:96 PMID:97")
    assert "number 96" in answer.body and "no such identifier" in answer.text
    assert [request.query["id"] for request in origin.requests] == ["95,96,97", "97"]


async def test_a_paper_that_pmc_lacks_is_read_from_another_copy(parkour, origin):
    doi, copy = "10.1234/tides.1", "https://repo.example/17"
    origin.serve(CITATIONS, citations(citation(ids=f'<ArticleId IdType="doi">{doi}</ArticleId>')))
    place = {"is_oa": True, "landing_page_url": copy, "version": "acceptedVersion"}
    access = {"is_retracted": False, "locations": [place]}
    origin.serve(f"https://api.openalex.org/works/doi:{doi}", access)
    origin.serve(copy, "<h1>Tides</h1><h2>Methods</h2><p>We waited.</p>")
    answer = await parkour.read("PMID:95", section="Methods")
    assert "We waited" in answer.body and "accepted manuscript" in answer.front["version"]


@pytest.mark.parametrize(
    ("mark", "version"),
    [("", "published"), ('<article-id pub-id-type="manuscript">NIHMS7</article-id>', "accepted")],
)
async def test_pmc_says_which_version_it_has(parkour, origin, mark, version):
    origin.serve(CITATIONS, citations(citation(ids=IN_PMC)))
    origin.serve(ARTICLES, article_set(article().replace("<title-group>", mark + "<title-group>")))
    assert version in (await parkour.read("PMID:95", section="Methods")).front["version"]


def test_an_unreadable_entry_is_no_proof_that_the_pmid_is_unknown():
    with pytest.raises(BadReply):
        read_citations(b"<PubmedArticleSet><PubmedArticle><X/></PubmedArticle></PubmedArticleSet>")
