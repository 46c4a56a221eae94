import json
from urllib.parse import quote

import pytest
from support import Response
from support.scholar import (
    ARXIV_API,
    CROSSREF,
    DOI,
    PREPRINT,
    TITLE,
    entry,
    feed,
    record,
    registered,
    update,
)

OTHER = "10.1234/a,b;c"
ARXIV_DOI = f"10.48550/arXiv.{PREPRINT}"


@pytest.fixture
async def stocked(shelf):
    await shelf("import", {DOI: {"title": TITLE}, OTHER: {"title": "Sandbanks"}})


async def records(shelf, bucket="active"):
    return json.loads((await shelf("export", "json")).body)[bucket]


async def test_an_empty_shelf_answers_and_stays_off_the_disk(shelf, tmp_path):
    for action, query in [("list", ""), ("export", "ris"), ("verify", "")]:
        assert "empty" in (await shelf(action, query)).said("note")
    for action, query in [("confirm", DOI), ("remove", DOI), ("note", f"{DOI} x")]:
        assert "not on the shelf" in (await shelf(action, query)).front["error"]
    assert not (await shelf("clear")).is_error
    assert not (await shelf("import", {})).is_error
    assert not (tmp_path / "data").exists()


async def test_confirm_score_and_note(parkour, shelf, stocked):
    assert (
        "1 confirmed" in (await shelf("confirm", f"https://doi.org/{DOI.upper()}")).front["shelf"]
    )
    await shelf("score", f"{DOI} 0")
    await shelf("note", f"doi: {DOI} a | b'); DROP TABLE entries\nsecond line")
    row = f"| 1 | 0 | confirmed | {TITLE} | {DOI} |  | tides | a \\| b'); DROP TABLE entries second"
    assert row in (await shelf("list")).body
    assert row in (await parkour.client.read_resource("research://shelf")).contents[0].text
    await shelf("note", 'tides ""')
    assert "Notes" not in (await shelf("list")).body


async def test_remove_reports_what_it_did_not_find(shelf, stocked):
    answer = await shelf("remove", f"{OTHER},10.1234/absent")
    assert answer.front["status"] == "removed 1" and "10.1234/absent" in answer.said("warning")
    assert list(await records(shelf)) == [DOI]


@pytest.mark.parametrize(
    ("action", "query"),
    [
        ("score", f"{DOI} high"),
        ("score", f"{DOI} {10**30}"),
        ("note", DOI),
        ("remove", ""),
        ("clear", DOI),
        ("list", "recent"),
        ("export", "docx"),
        ("export", "ris since yesterday"),
        ("import", "not json"),
        ("import", "[" * 100_000),
        ("import", {"active": []}),
        ("import", {"format": "parkour-shelf", "version": 3, "active": {}}),
        ("import", {"10.1234/good": {"title": "Good"}, "10.1234/bad": {"year": 2020}}),
        ("import", {"10.1234/good": {"title": "Good"}, "x": {"doi": "x", "title": "No DOI"}}),
        ("import", {DOI: {"title": "T", "score": 10**30}}),
        ("import", {DOI: {"title": "T", "added": "0001-01-01T00:00:00+10:00"}}),
        ("import", {DOI: None}),
    ],
    ids=lambda value: str(value)[:40],
)
async def test_bad_input_changes_nothing(shelf, stocked, action, query):
    before = await records(shelf)
    answer = await shelf(action, query)
    assert answer.is_error and "internal" not in answer.text and "hint" in answer.front
    assert await records(shelf) == before


@pytest.mark.parametrize("order", [1, -1])
async def test_a_preprint_and_its_article_merge(parkour, shelf, origin, order):
    origin.handle(ARXIV_API, feed(entry()))
    origin.routes |= registered(relation={"has-preprint": [{"id-type": "doi", "id": ARXIV_DOI}]})
    first, second = [ARXIV_DOI, DOI][::order]
    await parkour.read(first)
    await shelf("note", f"{first} mine")
    (key,) = (each["key"] for each in (await records(shelf)).values())
    await parkour.read(second)
    ((doi, kept),) = (await records(shelf)).items()
    assert (doi, kept["alt_dois"], kept["arxiv"]) == (DOI, [ARXIV_DOI], PREPRINT)
    assert (kept["type"], kept["year"], kept["notes"], kept["key"]) == (
        "article",
        2025,
        "mine",
        key,
    )
    assert not (await shelf("confirm", PREPRINT)).is_error


async def test_a_late_link_joins_two_entries_and_their_notes(parkour, shelf, origin):
    preprint = "10.1101/2024.01.01.1"
    await shelf(
        "import",
        {
            preprint: {"title": TITLE, "notes": "early", "confirmed": True},
            DOI: {"title": TITLE, "notes": "late", "score": 7},
        },
    )
    link = {"is-preprint-of": [{"id-type": "doi", "id": DOI}]}
    origin.routes |= registered() | registered(preprint, type="posted-content", relation=link)
    await parkour.read(preprint)
    ((doi, kept),) = (await records(shelf)).items()
    assert (doi, kept["notes"], kept["score"], kept["confirmed"]) == (DOI, "early\nlate", 7, True)


async def test_a_retracted_work_stays_so_and_keeps_its_notes(
    parkour, shelf, stocked, origin, clock
):
    await shelf("note", f"{DOI} key evidence")
    origin.routes |= registered(updated_by=[update("retraction")])
    await parkour.read(DOI)
    clock.seconds += 3600
    origin.routes |= registered() | {CROSSREF + DOI: Response("down", 500)}
    assert "RETRACTED" in (await parkour.read(DOI)).said("alert")
    assert (await shelf("verify", DOI)).front["result"] == "1 retracted"
    await shelf("import", {"active": {DOI: {"title": TITLE, "retraction": None}}})

    listed = await shelf("list")
    assert TITLE not in listed.body
    assert "key evidence" in (await parkour.follow(listed, "see_also")).body
    assert list(await records(shelf, "retracted")) == [DOI]
    for name in ("bibtex", "ris", "csl-json", "bibtex all"):
        exported = await shelf("export", name)
        assert DOI not in exported.body and "Sandbanks" in exported.body
        assert "RETRACTED 2026-02-06" in (await parkour.follow(exported, "note")).body


@pytest.mark.parametrize(
    ("options", "titles"),
    [
        ("", ["Old", "New"]),
        ("confirmed", ["Old"]),
        ("since 2h", ["New"]),
        ("since 2026-06-01", ["New"]),
        ("since=2026-05-31T23:00:00-02:00", []),
        ("since 2020-01-01 10:00 confirmed", ["Old"]),
    ],
)
async def test_export_filters(shelf, options, titles):
    old = {"title": "Old", "confirmed": True, "added": "2026-01-01T00:00:00Z"}
    await shelf("import", {DOI: old, OTHER: {"title": "New"}})
    exported = await shelf("export", f"csl-json {options}")
    assert [item["title"] for item in json.loads(exported.body)] == titles


@pytest.mark.parametrize(
    "paste",
    [
        lambda answer: answer.text,
        lambda answer: answer.text.replace("\n", "\r\n"),
        lambda answer: answer.text.split("\n\n", 1)[1],
        lambda answer: f"```json\n{answer.body}\n```",
        lambda answer: f"---\nformat: json\n---\n\n{answer.body}",
    ],
)
async def test_an_export_can_be_pasted_back(shelf, stocked, paste):
    await shelf("note", f"{DOI} two\n│ lines")
    exported = await shelf("export", "json")
    await shelf("clear")
    assert "2 new" in (await shelf("import", paste(exported))).front["status"]
    assert (await shelf("export", "json")).body == exported.body
    assert "2 unchanged" in (await shelf("import", exported.body)).front["status"]


async def test_the_older_json_is_imported(shelf):
    old = {
        "doi": "10.17487/RFC9110",
        "title": "HTTP Semantics",
        "authors": ["van Dam, A.", "The Web Consortium"],
        "year": 2022,
        "venue": None,
        "bibtex": "@misc{x}",
        "orcids": {"van Dam, A.": "0000-0002-1825-0097"},
        "added": "2026-03-01T10:00:00.123+00:00",
        "retraction": None,
    }
    notice = {"notice_doi": "10.1234/n", "date": "2026-01-02", "source": "x", "label": None}
    gone = {"doi": DOI, "title": TITLE, "retraction": notice}
    await shelf("import", {"active": {old["doi"]: old}, "retracted": {DOI: gone}})
    bibtex = (await shelf("export", "bibtex")).body
    assert "@techreport{vandam2022," in bibtex and "van Dam, A. and {The Web Consortium}" in bibtex
    assert (await records(shelf))[old["doi"]]["orcids"] == old["orcids"]
    assert "| 2026-01-02 | 10.1234/n |" in (await shelf("list", "retracted")).body


async def test_works_without_a_doi(shelf):
    works = {
        "a": {"title": "One", "type": "article", "pmid": "123"},
        "b": {"title": "Two", "type": "software", "url": "https://code.example/Two/"},
    }
    await shelf("import", works)
    assert list(await records(shelf)) == ["PMID:123", "https://code.example/Two/"]
    answer = await shelf("remove", "pmid: 123, http://code.example/two")
    assert answer.front["status"] == "removed 2"


@pytest.mark.parametrize(("action", "query"), [("list", "all"), ("export", "ris")])
async def test_a_long_shelf_comes_in_parts(parkour, shelf, action, query):
    works = {f"10.1234/w{n}x": {"title": "Tides " * 40} for n in range(300)}
    await shelf("import", works, shelf="long")
    answers = [await shelf(action, query, shelf="long")]
    while "next_offset" in answers[-1].front:
        answers.append(await parkour.follow(answers[-1]))
    assert len(answers) > 1
    assert all(sum(doi in answer.body for answer in answers) == 1 for doi in works)


async def test_a_bad_verdict_stays_with_its_entry(parkour, shelf, stocked, origin, clock):
    origin.routes |= registered(title="Deep Waves")
    await shelf("verify")
    listed = await shelf("list")
    assert f"| identifier belongs to another title | {TITLE}" in listed.body
    assert "| no such identifier | Sandbanks" in listed.body
    for name in ("bibtex", "ris", "csl-json"):
        exported = await shelf("export", name)
        assert exported.body.count("UNVERIFIED") == 2
        assert "1 no such identifier, 1 identifier belongs" in exported.said("alert")
    await shelf("import", (await shelf("export", "json")).body, shelf="copy")
    assert (await shelf("list", shelf="copy")).body == listed.body

    clock.seconds += 3600
    origin.routes, origin.fallback = {}, Response("down", 500)
    await shelf("verify")
    assert (await shelf("list")).body == listed.body
    clock.seconds += 3600
    origin.routes = registered(title="Deep Waves")
    origin.routes[CROSSREF + quote(OTHER)] = Response({"message": record(OTHER, "Sandbanks")})
    await parkour.read(DOI)
    await shelf("verify", OTHER)
    assert "alert" not in (await shelf("export")).front


async def test_a_pasted_mistake_does_not_mark_a_sound_entry(shelf, stocked, origin):
    origin.routes |= registered()
    assert "alert" in (await shelf("verify", f"@misc{{a, title={{Waves}}, doi={{{DOI}}}}}")).front
    assert "alert" not in (await shelf("list")).front


async def test_an_export_never_mixes_two_versions(parkour, shelf, origin, clock):
    async def cited():
        exported = await shelf("export", "csl-json")
        (item,) = json.loads(exported.body)
        assert item["DOI"] in (await shelf("export", "bibtex")).body
        assert f"DO  - {item['DOI']}" in (await shelf("export", "ris")).body
        return (
            item["DOI"],
            item["type"],
            item["issued"]["date-parts"][0][0],
            "note" in exported.front,
        )

    origin.handle(ARXIV_API, feed(entry(more=f"<arxiv:doi>{DOI}</arxiv:doi>")))
    origin.serve(CROSSREF + DOI, "down", 500)
    await parkour.read(ARXIV_DOI)
    assert await cited() == (ARXIV_DOI, "article", 2024, True)
    clock.seconds += 3600
    origin.routes |= registered()
    await shelf("verify")
    assert await cited() == (DOI, "article-journal", 2025, False)


async def test_any_record_of_the_article_replaces_the_preprints(shelf):
    early = "10.1101/2024.01.01.1"
    preprint = {"type": "preprint", "year": 2024, "source_tool": "doi", "alt_dois": [DOI]}
    await shelf("import", {early: {"title": TITLE, "venue": "bioRxiv"} | preprint})
    await shelf("import", {DOI: {"title": TITLE, "venue": "Seas", "source_tool": "pubmed"}})
    kept = (await records(shelf))[DOI]
    assert (kept["type"], kept["venue"], kept["year"]) == ("article", "Seas", None)


@pytest.mark.parametrize(("source", "owner"), [("doi", DOI), ("pubmed", "10.1234/b")])
async def test_a_wrong_pmid_merges_nothing(shelf, source, owner):
    shared = {"pmid": "5", "authors": ["Meer, A."]}
    await shelf("import", {DOI: {"title": TITLE} | shared})
    await shelf("import", {"10.1234/b": {"title": "Salt", "source_tool": source} | shared})
    kept = await records(shelf)
    assert len(kept) == 2 and [doi for doi in kept if "pmid" in kept[doi]] == [owner]


async def test_a_right_pmid_still_merges(shelf):
    await shelf("import", {"a": {"title": TITLE, "type": "article", "pmid": "5"}})
    await shelf("import", {DOI: {"title": TITLE, "pmid": "5"}})
    assert list(await records(shelf)) == [DOI]


async def test_the_older_jsons_bibtex_is_kept_and_used(shelf):
    bibtex = "@article{Mine_25, journal={Seas}, volume={7}, number={2}, pages={3--9}}"
    await shelf("import", {DOI: {"title": TITLE, "bibtex": bibtex}})
    assert (await records(shelf))[DOI]["bibtex"] == bibtex
    exported = (await shelf("export")).body
    assert all(part in exported for part in ("@article{Mine_25,", "{7}", "{2}", "{3--9}"))


async def test_add_keeps_the_users_keys_and_counts_truly(shelf, origin):
    origin.routes |= registered() | registered("10.1234/b") | registered("10.1234/c")
    await shelf("add", DOI)
    keys = {DOI: "DBLP:journals/cl/Meer25", "10.1234/b": "Ünal25", "10.1234/c": "ünal25"}
    entries = (f"@misc{{{key}, doi={{{doi}}}}}" for doi, key in (keys | {"10.1234/x": "x"}).items())
    answer = await shelf("add", "\n".join(entries))
    assert answer.front["status"] == "added 2, 1 already on the shelf, 1 not added"
    assert "was vandermeer2025" in answer.body and "yours is taken" in answer.body
    kept = {doi: each["key"] for doi, each in (await records(shelf)).items()}
    assert kept == keys | {"10.1234/c": "vandermeer2025"}


async def test_a_list_number_names_the_same_entry_in_every_list(shelf):
    gone = {"title": "Gone", "retraction": {"date": "2026"}}
    await shelf("import", {OTHER: gone, DOI: {"title": TITLE}})
    assert f"| 2 |  |  | {TITLE}" in (await shelf("list")).body
    assert (await shelf("confirm", "2")).body == f"2: {TITLE}"
    await shelf("score", "#2 8")
    assert f"| 2 | 8 | confirmed | {TITLE}" in (await shelf("list", "all")).body
    assert "not on the shelf" in (await shelf("confirm", "3")).front["error"]
    assert "no list numbers" in (await shelf("remove", f"{DOI}, 1")).front["error"]
    assert list(await records(shelf)) == [DOI]


@pytest.mark.parametrize(
    "query",
    ["bibtex, with_retracted", "with retracted bib", "with_retracted", "since 2h, with_retracted"],
)
async def test_export_options_in_any_order(shelf, query):
    await shelf("import", {DOI: {"title": TITLE, "retraction": {"date": "2026"}}})
    assert (await shelf("export", query)).body.startswith("@misc{")


async def test_an_empty_string_still_erases_a_note_and_is_no_shelfs_name(shelf, stocked):
    await shelf("note", f"{DOI} see p. 5", shelf="")
    assert (await shelf("note", DOI)).is_error
    assert (await records(shelf))[DOI]["notes"] == "see p. 5"
    await shelf("note", f'{DOI} ""', shelf="", offset="")
    assert (await records(shelf))[DOI]["notes"] is None
    assert (await shelf("clear", "")).front["status"] == "cleared; 2 removed"
