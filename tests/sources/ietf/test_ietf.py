import pytest
from support.ietf import (
    DOCUMENTS,
    DRAFT,
    DRAFT_URL,
    EDITOR,
    GROUP,
    GROUP_URL,
    RELATIONS,
    RFC,
    TEXT,
    TRACKER,
    listed,
)

from parkour_mcp.scholar.dates import loose_date

RECORD = f"{EDITOR}/rfc/rfc20.json"
HTML = f"{EDITOR}/rfc/rfc20.html"
ARCHIVE = "https://www.ietf.org/archive/id/draft-sea-tides"
OLD_FORMAT = RFC | {
    "doc_id": "RFC0020",
    "title": " Tides over IP ",
    "status": "INTERNET STANDARD",
    "pub_status": "UNKNOWN",
    "keywords": ["  "],
    "obsoleted_by": [" RFC0030"],
    "updated_by": ["RFC10001", "read this"],
    "see_also": ["RFC0021", "STD0080"],
    "doi": "10.17487/RFC0020",
    "errata_url": f"{EDITOR}/errata/rfc0020",
}


@pytest.fixture
def ask(parkour):
    return lambda action, query, **more: parkour.call("ietf", action=action, query=query, **more)


@pytest.mark.parametrize(
    ("url", "requests"),
    [
        (f"{EDITOR}/rfc/rfc20", [RECORD]),
        ("https://rfc-editor.org/info/RFC0020/", [RECORD]),
        (RECORD, [RECORD]),
        (f"{TRACKER}/doc/rfc20/", [RECORD]),
        (f"{TRACKER}/doc/html/rfc20", [RECORD, HTML]),
        (f"{EDITOR}/rfc/rfc20#section-1", [RECORD, HTML]),
        ("http://tools.ietf.org/html/rfc20", [RECORD, HTML]),
        (f"{EDITOR}/rfc/rfc20.xml", [RECORD, f"{EDITOR}/rfc/rfc20.xml"]),
        ("https://www.ietf.org/rfc/rfc20.txt", [RECORD, "https://www.ietf.org/rfc/rfc20.txt"]),
        (f"{EDITOR}/info/bcp14", [GROUP_URL]),
        (f"{TRACKER}/doc/draft-sea-tides/02/", [DRAFT_URL]),
        (f"{TRACKER}/doc/html/draft-sea-tides", [DRAFT_URL, f"{ARCHIVE}-03.txt"]),
        (f"{ARCHIVE}-02.html", [DRAFT_URL, f"{ARCHIVE}-02.html"]),
        (f"{EDITOR}/errata/rfc20", None),
        (f"{TRACKER}/doc/rfc20/history/", None),
        (f"{TRACKER}/wg/tls/about/", None),
        ("https://www.rfc-editor.org.example.org/rfc/rfc20", None),
        ("https://notietf.org/rfc/rfc20", None),
    ],
)
async def test_routing(parkour, origin, url, requests):
    origin.serve(RECORD, RFC)
    origin.serve(DRAFT_URL, DRAFT)
    for url_of_text in (HTML, f"{ARCHIVE}-02.html"):
        origin.serve(url_of_text, TEXT)
    await parkour.read(url)
    assert origin.urls == (requests or [url])


async def test_both_formats_give_one_record_and_one_shelf_entry(ask, parkour, origin):
    origin.serve(RECORD, OLD_FORMAT)
    old = await ask("rfc", "RFC 0020")
    assert (old.front["status"], old.front["subseries"]) == ("INTERNET STANDARD", "STD80")
    assert (old.front["obsoleted_by"], old.front["updated_by"]) == (["RFC30"], ["RFC10001"])
    assert old.front["errata"] == OLD_FORMAT["errata_url"] and "Keywords" not in old.body
    assert "A. Marsh, Internet Architecture Board\nDate: 1990-04-01" in old.body
    assert "They turn twice." in old.body and old.calls("warning")[0][1]["query"] == "RFC30"
    origin.serve(RECORD, RFC | {"status": "INTERNET STANDARD"})
    origin.serve(f"{RELATIONS}?target__name=rfc20", {"objects": [{"source": "/document/std80/"}]})
    new = await parkour.read(f"{EDITOR}/rfc/rfc20", refresh=True)
    assert new.front["subseries"] == "STD80" and "1 tracked" in new.said("shelf")


@pytest.mark.parametrize("query", ["20", "rfc20", "10.17487/RFC0020", f"{HTML}#section-1"])
async def test_the_record_leads_to_the_text(ask, parkour, origin, query):
    origin.serve(RECORD, OLD_FORMAT)
    origin.serve(HTML, TEXT)
    outline = await parkour.follow(await ask("rfc", query))
    assert "1. Ebb" in outline.body and outline.front["obsoleted_by"] == ["RFC30"]
    assert "It falls" in (await parkour.read(f"{EDITOR}/rfc/rfc20", section="Ebb")).body
    assert origin.urls == [RECORD, HTML]


@pytest.mark.parametrize("has_record", [True, False])
@pytest.mark.parametrize("url", [f"{EDITOR}/rfc/rfc20", HTML])
async def test_plain_text_stands_in_for_missing_html(parkour, origin, url, has_record):
    if has_record:
        origin.serve(RECORD, RFC)
    plain = "1.  Ebb\n\n   It falls.\n\n2.  Flood\n\n   It rises.\n\n3.  Slack\n\n   It rests.\n"
    text = origin.serve(f"{EDITOR}/rfc/rfc20.txt", plain, content_type="text/plain")
    answer = await parkour.read(f"{url}#section-2")
    assert "It rises" in answer.body and "It falls" not in answer.body
    assert answer.front["source"] == text and "plain text" in answer.said("info")
    assert ("status" in answer.front) == has_record
    assert "It falls" in (await parkour.read(url, section="Ebb")).body
    assert origin.urls == [RECORD, HTML, text]


async def test_a_drafts_plain_text_stands_in_too(parkour, origin):
    origin.serve(DRAFT_URL, DRAFT)
    assert "404" in (await parkour.read(f"{ARCHIVE}-02.html")).said("error")
    origin.serve(f"{ARCHIVE}-03.txt", "It falls.", content_type="text/plain")
    assert (await parkour.read(f"{ARCHIVE}-03.html")).body == "It falls."


async def test_what_could_not_be_checked_is_said(ask, parkour, origin):
    origin.serve(HTML, TEXT)
    answer = await parkour.read(HTML)
    assert "It falls" in answer.body and "not checked" in answer.said("warning")
    origin.serve(RECORD, RFC | {"status": "BEST CURRENT PRACTICE", "format": ["PDF"]})
    answer = await ask("rfc", "20")
    assert "not checked" in answer.said("note") and answer.front["full_text"].endswith(".pdf")


async def test_words_are_matched_in_any_order_and_the_phrase_first(ask, parkour, origin):
    origin.serve(DOCUMENTS, listed("Tide protocol", "Protocol for a tide", "Tide tables"))
    first = await ask("search", "Tide Protocol", limit=1, status="ps", wg="SEA")
    assert first.body == "- RFC 1: Tide protocol · Proposed Standard · 9 pages"
    last = await parkour.follow(first)
    assert "RFC 2:" in last.body and last.front["total"] == 2 and "hint" not in last.front
    wanted = {"title__icontains": "tide", "std_level": "ps", "group__acronym": "sea", "type": "rfc"}
    assert all(wanted.items() <= request.query.items() for request in origin.requests)


async def test_common_words_are_also_sought_as_a_phrase(ask, origin, clock):
    origin.serve(DOCUMENTS, listed("Tide tables", total=900))
    origin.serve(f"{DOCUMENTS}?title__icontains=tide+of+war", listed("Tide of war"))
    answer = await ask("search", "tide of war")
    assert "Tide of war" in answer.body and "too common" in answer.said("warning")
    assert clock.slept == [1.0]


async def test_one_word_is_paged_by_the_service(ask, origin):
    origin.serve(f"{DOCUMENTS}?limit=50&offset=600", listed("Tide tables", total=900))
    answer = await ask("search", "tide", limit=80, offset=600)
    assert answer.front["showing"] == "601-601" and answer.calls("hint")[0][1]["offset"] == 601


async def test_a_draft_names_its_latest_revision_and_its_rfc(ask, parkour, origin):
    origin.serve(DRAFT_URL, DRAFT)
    older = await ask("draft", "draft-sea-tides-01")
    assert older.front["full_text"] == f"{ARCHIVE}-01.txt" and "03" in older.said("warning")
    assert "1 tracked" in older.said("shelf") and "ada@" not in older.text
    assert "no such draft or revision" in (await ask("draft", "draft-sea-tides-04")).said("error")
    origin.serve(DRAFT_URL, DRAFT | {"state": "RFC"})
    origin.serve(
        f"{RELATIONS}?source__name=draft-sea-tides", {"objects": [{"target": "/d/rfc20/"}]}
    )
    origin.serve(RECORD, RFC)
    done = await ask("draft", f"{TRACKER}/doc/html/draft-sea-tides")
    assert done.front["state"] == "RFC" and "Date: 2025-03-04" in done.body
    assert "In: RFC 20" in (await parkour.follow(done, "warning")).body


async def test_a_name_that_ends_like_a_revision_is_tried_whole(ask, origin):
    origin.serve(f"{TRACKER}/doc/draft-sea-ieee-11/doc.json", DRAFT)
    answer = await ask("draft", "draft-sea-ieee-11")
    assert answer.front["full_text"].endswith("draft-sea-ieee-11-03.txt")


async def test_a_subseries_lists_members_without_shelving_them(ask, parkour, origin):
    origin.serve(GROUP_URL, GROUP)
    origin.serve(RECORD, RFC)
    answer = await ask("subseries", "bcp 14")
    assert (answer.front["subseries"], answer.front["member_count"]) == ("BCP14", 1)
    assert "## RFC20: Tides over IP\n\nAuthors: A. Marsh, Sea Council" in answer.body
    assert "shelf" not in answer.front and "shelf" in (await parkour.follow(answer)).front


@pytest.mark.parametrize(
    ("action", "query"),
    [("rfc", "tides"), ("rfc", "0"), ("draft", "draft-../x"), ("subseries", "14"), ("search", " ")],
)
async def test_bad_queries_are_refused_without_a_request(ask, origin, action, query):
    assert (await ask(action, query)).is_error and not origin.requests


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("May 2021", (2021, 5, None)),
        ("1998 Feb 28", (1998, 2, 28)),
        ("2000 Nov-Dec", (2000, 11, None)),
        ("2017 06", (2017, 6, None)),
        ("2001 Spring", (2001, None, None)),
        ("", (None, None, None)),
    ],
)
def test_loose_dates(text, date):
    assert loose_date(text) == date


async def test_an_older_rfcs_html_has_an_outline(parkour, origin):
    def heading(level, number, title):
        link = f'<a class="selflink" id="section-{number}" href="#section-{number}">{number}</a>'
        return f'<span class="h{level}">{link}.  {title}</span>\n'

    first = f"{heading(2, 1, 'Ebb')}\n   It falls.\n\n{heading(3, 1.1, 'Spring')}"
    rest = '<span class="h3">     and neap</span>\n\n   +--+\n   |  |\n'
    origin.serve(HTML, f"<pre>{first}{rest}</pre><pre>   Still.\n{heading(2, 2, 'Flood')}</pre>")
    assert "  - 1.1. Spring and neap (#section-1.1)" in (await parkour.outline(HTML)).body
    text = (await parkour.read(f"{HTML}#section-1.1")).body
    assert "   +--+\n   |  |" in text and "Still." in text and "Flood" not in text
