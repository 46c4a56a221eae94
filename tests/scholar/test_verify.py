"""`verify` and `add`, as a tool and on the command line."""

import argparse
import sys

import bibtexparser
import pytest
from support import Response
from support.ietf import EDITOR, RFC
from support.origin import ToOrigin
from support.scholar import (
    ARXIV_API,
    CROSSREF,
    DOI,
    TITLE,
    entry,
    feed,
    indexes,
    record,
    registered,
    update,
)

from parkour_mcp.app import App, Seams
from parkour_mcp.cli import shelf as shelf_command
from parkour_mcp.cli.shelf_actions import run
from parkour_mcp.settings import Settings

BIBLIOGRAPHY = f"""
@article{{good, title = {{Tides of the {{N}}orth {{S}}ea}}, doi = {{{DOI}}}}}
@article{{gone, title = {{Sandbanks}}, doi = {{10.1234/gone}}}}
@article{{invented, title = {{Dry Tides}}, doi = {{10.1234/invented}}}}
@article{{borrowed, title = {{Deep Waves}}, doi = {{{DOI}}}}}
@book{{bare, title = {{Old Book}}}}
@article{{garbled, doi = {{10.12/3}}}}
"""


@pytest.fixture(autouse=True)
def registries(origin):
    origin.routes |= registered()
    origin.routes |= registered("10.1234/gone", "Sandbanks", updated_by=[update("retraction")])


def statuses(text):
    return [line.split(": ", 1)[1].split(" — ")[0] for line in text.splitlines() if ": " in line]


async def test_each_entry_gets_its_verdict_and_none_is_shelved(shelf, tmp_path):
    answer = await shelf("verify", BIBLIOGRAPHY)
    assert statuses(answer.body) == [
        "found",
        "retracted",
        "no such identifier",
        "identifier belongs to another title",
        "not checked",
        "no such identifier",
    ]
    assert "1 retracted, 2 no such identifier" in answer.said("alert")
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize(
    "style",
    [
        "van der Meer, A. (2025). {}. Coastal Letters, 12(3), 45-67. https://doi.org/{}",
        "[1] A. van der Meer, “{},” Coast. Lett., vol. 12, pp. 45–67, Mar. 2025, doi: {}.",
        "van der Meer AB. {}. Coast Lett. 2025;12(3):45-67. doi:{}",
        "van der Meer, A.: {}. In: Coastal Letters (2025). {}",
        "van der Meer A 2025 {} Coast. Lett. 12 45 {}",
        "- [{}](https://doi.org/{})",
        "*{}* — van der Meer et al. — {}",
        "{} {}",
    ],
)
async def test_a_reference_in_prose_must_have_the_title(shelf, style):
    real = [TITLE, TITLE.upper(), f"RETRACTED: {TITLE}"]
    invented = ["Sandbanks", "Tides of the Red Sea", f"{TITLE}: a lunar hoax", f"Dry {TITLE}"]
    invented += [f"{TITLE} and Mars", f"{TITLE} 2"]
    answer = await shelf("verify", "\n".join(style.format(each, DOI) for each in real + invented))
    assert statuses(answer.body) == ["found"] * 3 + ["identifier belongs to another title"] * 6
    assert "warning" not in answer.front


@pytest.mark.parametrize(
    ("line", "verdicts"),
    [
        (f"A. van der Meer et al., Coast. Lett. 12, 45 (2025), doi:{DOI}", ["found"]),
        (f"see {DOI}", ["found"]),
        (f"[{DOI}](https://doi.org/{DOI})", ["found"]),
        (f"My chapter leans on {DOI} and rebuts 10.1234/gone", ["found", "retracted"]),
        (f"The sea was shown to move twice a day (https://doi.org/{DOI}).", ["found"]),
        (f"Van der Meer et al. watched the sea for a year. {DOI}", ["found"]),
        (f"The sea moves, says [one report](https://doi.org/{DOI}).", ["found"]),
        (f"Van der Meer et al. (2025) watched the sea for a year, see {DOI}", ["found"]),
        (f"Holm, P. (2020). Sandbanks. {DOI} 10.1234/gone", ["not checked", "retracted"]),
    ],
)
async def test_prose_without_a_title_is_not_called_an_invention(shelf, line, verdicts):
    assert statuses((await shelf("verify", line)).body) == verdicts


@pytest.mark.parametrize(
    "form",
    [
        "@article{{k, author={{{0} and others}}, year={1}, title={{{2}}}, doi={{{3}}}}}",
        "TY  - JOUR\nAU  - {0}\nPY  - {1}/03\nTI  - {2}\nDO  - {3}\nER  - ",
        "%0 Journal Article\n%A {0}\n%D {1}\n%T {2}\n%R {3}",
        "{0} ({1}). {2}. {3}",
    ],
)
async def test_other_authors_and_years_differ(shelf, form):
    right = await shelf("verify", form.format("Van der Meer, A.", 2025, TITLE, DOI))
    assert right.body.endswith(f"found — “{TITLE}”") and "warning" not in right.front
    wrong = await shelf("verify", form.format("Smith, J.", 2019, TITLE, DOI))
    assert "its year is 2025, not 2019" in wrong.body and "1 details differ" in wrong.said("alert")
    assert "not among its authors: Smith" in wrong.body and "by Ada van der Meer" in wrong.body


async def test_an_obsoleted_rfc_is_remarked_on(shelf, origin):
    origin.serve(f"{EDITOR}/rfc/rfc20.json", RFC | {"obsoleted_by": [" RFC0030"]})
    answer = await shelf("verify", "RFC20")
    assert "obsoleted by RFC30" in answer.body and "1 found with" in answer.said("warning")


async def test_add_shelves_only_what_is_real(shelf):
    answer = await shelf("add", BIBLIOGRAPHY)
    assert answer.front["shelf"] == "3 tracked (0 confirmed, 1 retracted)"  # with the book
    assert (await shelf("add", "10.1234/invented")).front["error"] == "nothing was added"


async def test_verifying_the_shelf_sets_apart_what_was_retracted_since(shelf):
    await shelf("import", {DOI: {"title": TITLE}, "10.1234/gone": {"title": "Sandbanks"}})
    assert statuses((await shelf("verify")).body) == ["found", "retracted"]
    exported = (await shelf("export", "bibtex")).body
    assert "Sandbanks" not in exported and "Coastal Letters" in exported


@pytest.mark.parametrize("fault", [Response("", 429), Response("", 500), Response("<p>Log in")])
async def test_an_outage_is_never_called_an_invention(parkour, shelf, origin, clock, fault):
    origin.routes, origin.fallback = {}, fault
    answer = await shelf("verify", f"{DOI} 2401.01234")
    assert statuses(answer.body) == ["not checked"] * 2
    origin.routes = registered() | {ARXIV_API: feed(entry())}
    clock.seconds += 60
    assert (await parkour.follow(answer)).front["result"] == "2 found"


async def test_a_work_is_not_passed_without_its_retraction_check(shelf, origin):
    origin.serve(CROSSREF + DOI, "down", 500)
    answer = await shelf("verify", DOI)
    assert statuses(answer.body) == ["not checked"] and "exists" in answer.body


async def test_arxiv_is_asked_once_for_many(shelf, origin):
    origin.handle(ARXIV_API, feed(entry("2401.00003v1", "Third"), entry("2401.00001v1", "First")))
    answer = await shelf("verify", "2401.00001 2401.00002 2401.00003")
    assert statuses(answer.body) == ["found", "no such identifier", "found"]
    assert "Third" in answer.body.splitlines()[2] and len(origin.requests) == 1


async def test_the_deadline_cuts_the_run_and_the_hint_continues_it(start, origin):
    dois = [f"10.1234/work-number-{n}" for n in range(20)]
    for doi in dois:
        origin.routes |= registered(doi)
    for url in (CROSSREF + dois[2], "https://doi.org/" + dois[2]):
        origin.handle(url, lambda _: origin.closing.wait() and Response(reset=True))
    async with start(deadline=3) as parkour:
        answer = await parkour.call("research_shelf", action="verify", query=" ".join(dois))
        assert answer.front["next_offset"] == 2 and dois[5] not in answer.front_text
        origin.routes |= registered(dois[2])
        rest = await parkour.follow(answer)
    assert rest.body.startswith(f"3. {dois[2]}") and len(statuses(rest.body)) == 18


@pytest.fixture
def cli(origin, clock, tmp_path, capsys):
    async def command(*words):
        parser = argparse.ArgumentParser()
        shelf_command.register(parser.add_subparsers())
        settings = Settings({"PARKOUR_DATA_DIR": str(tmp_path / "data")}, tmp_path, tmp_path)
        app = App(settings, seams=Seams(ToOrigin(origin), clock=clock))
        code = await run(app, parser.parse_args(["shelf", *map(str, words)]))
        return code, *capsys.readouterr()

    return command


async def test_the_command_line_exports_bare_text(cli, shelf):
    await shelf("add", f"{DOI} 10.1234/gone")
    code, out, err = await cli("export", "bibtex")
    assert code == 0 and out.startswith("@article{") and "1 retracted" in err
    assert len(bibtexparser.parse_string(out).entries) == 1
    assert "Sandbanks" in (await cli("export", "ris", "--with-retracted"))[1]
    assert (await cli("export", "ris", "--confirmed"))[1] == ""
    assert TITLE in (await cli("list"))[1]
    assert "has 2" in (await cli("list", "--shelf", "other"))[2]
    assert (await cli("verify"))[0] == 1
    await shelf("import", {"10.1234/invented": {"title": "Dry Tides"}})
    await cli("verify")
    assert "1 no such identifier" in (await cli("export", "bibtex"))[2]


@pytest.mark.parametrize(
    ("text", "code"),
    [(DOI, 0), (BIBLIOGRAPHY, 1), ("", 2), (None, 2), ("@misc{a, title={", 3), ("10.1234/down", 3)],
)
async def test_exit_codes(cli, origin, tmp_path, text, code):
    origin.serve("https://doi.org/10.1234/down", "down", 500)
    if text is not None:
        (tmp_path / "refs").write_text(text, "utf-16")
    assert (await cli("verify", tmp_path / "refs"))[0] == code


@pytest.mark.parametrize(
    ("hits", "year", "codes"),
    [
        ([record()], 2025, (0, 0)),
        ([record()], 2011, (0, 1)),
        ([], 2025, (0, 1)),
        (None, 2025, (0, 3)),
        ([record("10.1234/gone", updated_by=[update("retraction")])], 2025, (1, 1)),
    ],
)
async def test_an_entry_without_an_identifier_fails_only_if_retracted_or_strict(
    cli, origin, tmp_path, hits, year, codes
):
    origin.routes |= indexes(hits) if hits is not None else {}
    (tmp_path / "refs").write_text(f"van der Meer, A. ({year}). {TITLE}.", "utf-8")
    runs = [await cli("verify", tmp_path / "refs", *flags) for flags in ([], ["--strict"])]
    assert tuple(code for code, *_ in runs) == codes


async def test_a_terminal_gets_a_progress_bar(cli, tmp_path, monkeypatch):
    (tmp_path / "refs").write_text(BIBLIOGRAPHY, "utf-8")
    assert (await cli("verify", tmp_path / "refs"))[2] == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "#---------------] 3/6" in (await cli("verify", tmp_path / "refs"))[2]
