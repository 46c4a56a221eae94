"""Quotations that are kept on the shelf."""

import json

import pytest
from support import Response
from support.files import pdf, text
from support.scholar import DOI, OPENALEX_WORKS, registered

from parkour_mcp.scholar.shelf.quotations import MAX_QUOTATIONS

URL = "https://coast.example/tides"
FIRST, SECOND = "The water rises twice a day.", "Mud settles at slack water."
PAGE = (
    '<meta name="author" content="Ada Meer"><meta name="date" content="2020-02-03">'
    f"<h1>Tides</h1><h2>Flood</h2><p>{FIRST}</p><h2>Ebb</h2><p>{SECOND}</p>"
    "<p>Gulls come in from the open sea to feed.</p><p>We never saw the seals leave the bank.</p>"
)


@pytest.fixture(autouse=True)
def page(origin):
    origin.serve(URL, PAGE)


async def records(shelf, /, **arguments):
    return json.loads((await shelf("export", "json", **arguments)).body)["active"]


async def test_quotations_add_up_beside_a_note(parkour, shelf, clock):
    answer = await parkour.read(URL, quote=FIRST)
    await shelf("note", f"{URL} for chapter 2")
    clock.seconds += 86_400
    for words in (SECOND, FIRST):
        await parkour.read(URL, quote=words)
    record = (await records(shelf))[URL]
    assert (record["type"], record["authors"], record["day"]) == ("webpage", ["Meer, Ada"], 3)
    assert (record["notes"], record["accessed"]) == ("for chapter 2", "2026-06-02")
    first, second = record["quotations"]
    assert first == {
        "id": answer.front["kept"],
        "text": FIRST,
        "link": first["link"],
        "checked": "2026-06-01",
        "place": "Flood",
    }
    assert first["link"].startswith(f"{URL}#:~:text=The%20water") and second["place"] == "Ebb"
    listed = await parkour.follow(answer, "shelf")
    assert listed.body.count("## 1. Tides") == 1 and f"> {SECOND}" in listed.body


async def test_what_is_not_exact_is_not_kept(parkour, tmp_path):
    for words in ("The water rises three times a day.", "Pigs fly."):
        assert "kept" not in (await parkour.read(URL, quote=words)).front
    assert not (tmp_path / "data").exists()


async def test_a_caution_and_what_was_left_out_are_kept_too(parkour, shelf):
    cut = await parkour.read(URL, quote="saw the seals leave the bank")
    await parkour.read(URL, quote="Gulls come in … to feed.")
    listed = (await shelf("list", f"quotations {URL}")).body
    assert f"Caution: {cut.front['warning']}" in listed
    assert listed.count("The source has:") == 1 and "from the open sea" in listed


async def test_a_papers_quotation_has_its_printed_page_and_version(parkour, shelf, origin):
    copy = "https://repo.example/a.pdf"
    labels = "/PageLabels << /Nums [0 << /S /D /St 637 >>] >>"
    body = pdf([text("Tides turn.", 400), text(FIRST, 400)], catalog=labels)
    origin.routes |= registered() | {copy: Response(body, content_type="application/pdf")}
    place = {"is_oa": True, "pdf_url": copy, "version": "acceptedVersion"}
    origin.serve(f"{OPENALEX_WORKS}/doi:{DOI}", {"is_retracted": False, "locations": [place]})
    await parkour.read(DOI, search="tides")
    await shelf("remove", DOI)
    answer = await parkour.call("web_fetch_incisive", scope="read", quote=FIRST)
    assert answer.front["shelf"].startswith("1 tracked")
    (kept,) = (await records(shelf))[DOI]["quotations"]
    assert (kept["page"], kept["link"]) == ("638", f"{copy}#page=2")
    assert "accepted manuscript" in kept["cautions"][0]


async def test_among_several_only_the_source_is_shelved(parkour, shelf, origin):
    other = origin.serve("https://coast.example/Tides", "<h1>Sand</h1><p>Dunes walk inland.</p>")
    await parkour.read(["https://coast.example/gone", other, URL], quote=FIRST)
    assert list(await records(shelf)) == [URL]
    await parkour.read(other, quote="Dunes walk inland.")
    assert list(await records(shelf)) == [URL, other]


async def test_removing(parkour, shelf):
    first, _ = [(await parkour.read(URL, quote=each)).front["kept"] for each in (FIRST, SECOND)]
    assert "nothing was removed" in (await shelf("remove", f"{first} {URL}")).said("error")
    assert "q:00000000" in (await shelf("remove", f"{first.upper()}, q:00000000")).said("warning")
    assert [each["text"] for each in (await records(shelf))[URL]["quotations"]] == [SECOND]
    assert "no such quotation" in (await shelf("remove", first)).said("error")
    assert (await shelf("remove", URL)).said("info").endswith("source: 1")


async def test_an_export_brings_them_back_and_merges(parkour, shelf):
    await parkour.read(URL, quote=FIRST)
    exported = (await shelf("export", "json")).body
    await shelf("keep", f"{URL} {SECOND}", shelf="copy")
    await shelf("import", exported, shelf="copy")
    assert "1 unchanged" in (await shelf("import", exported, shelf="copy")).front["status"]
    kept = (await records(shelf, shelf="copy"))[URL]["quotations"]
    assert kept[0]["text"] == SECOND and kept[1:] == (await records(shelf))[URL]["quotations"]


async def test_a_private_page_is_kept_only_when_asked_and_never_searched_for(
    parkour, shelf, origin, tmp_path
):
    private = origin.serve("https://wiki.corp/tides", PAGE.replace("Tides", "Our plan for tides"))
    answer = await parkour.read(private, quote=FIRST)
    assert answer.front["kept"].startswith("no,") and not (tmp_path / "data").exists()
    assert (await parkour.follow(answer, "kept")).front["kept"].startswith("q:")
    assert (await shelf("verify")).front["result"] == "1 not checked"
    assert origin.urls == [private]


@pytest.mark.parametrize("on_the_command_line", [True, False])
async def test_a_local_file(start, tmp_path, on_the_command_line):
    path = tmp_path / "my notes.md"
    path.write_text(f"# Notes\n\n{FIRST}", "utf-8")
    async with start(local_files=on_the_command_line) as parkour:
        kept = await parkour.call("research_shelf", action="keep", query=f"{path.as_uri()} {FIRST}")
        listed = await parkour.call("research_shelf", action="list", query="quotations")
    assert kept.is_error != on_the_command_line
    assert (path.as_uri() in listed.body) == on_the_command_line


@pytest.mark.parametrize("query", [URL, f"{URL} Pigs fly.", f"{URL} {'word ' * 1000}"])
async def test_keep_refuses(shelf, query, tmp_path):
    assert (await shelf("keep", query)).is_error and not (tmp_path / "data").exists()


async def test_the_setting_turns_it_off(start, tmp_path):
    async with start(PARKOUR_KEEP_QUOTES="0") as parkour:
        answer = await parkour.read(URL, quote=FIRST)
        asked = await parkour.call("research_shelf", action="keep", query=f"{URL} {FIRST}")
    assert answer.front["quote"] == "exact" and "kept" not in answer.front
    assert "PARKOUR_KEEP_QUOTES" in asked.said("hint") and not (tmp_path / "data").exists()


async def test_a_full_source_says_so_and_is_listed_in_parts(parkour, shelf):
    def export(numbers):
        kept = [{"text": f"Wave {n} " * 9, "link": URL, "checked": "2026-01-01"} for n in numbers]
        return {URL: {"title": "Tides", "type": "webpage", "url": URL, "quotations": kept}}

    await shelf("import", export(range(MAX_QUOTATIONS)))
    answer = await parkour.read(URL, quote=FIRST)
    assert answer.front["quote"] == "exact" and "already has 500" in answer.said("warning")
    assert "nothing was imported" in (await shelf("import", export([-1]))).said("error")
    parts = [await shelf("list", "quotations")]
    while "next_offset" in parts[-1].front:
        parts.append(await parkour.follow(parts[-1]))
    assert len(parts) > 1 and sum(each.body.count("> Wave") for each in parts) == MAX_QUOTATIONS


@pytest.mark.parametrize("fault", [{"text": " \0 "}, {"checked": "soon"}, {"cautions": "none"}])
async def test_an_unusable_quotation_refuses_the_import(shelf, fault):
    kept = {"text": FIRST, "checked": "2026-01-01"} | fault
    answer = await shelf("import", {DOI: {"title": "Tides", "quotations": [kept]}})
    assert "quotations.0" in answer.body and not (await shelf("list")).is_error


async def test_two_entries_with_one_url_are_both_exported(shelf):
    same = {"title": "Tides", "url": "https://coast.example/Tides"}
    await shelf("import", {"a": same | {"type": "webpage"}, "b": same | {"type": "software"}})
    assert len(await records(shelf)) == 2
