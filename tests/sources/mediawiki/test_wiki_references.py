"""The `references` action."""

import pytest
from support.wikis import API, HERON, marker, note, notes, parsed

from parkour_mcp.envelope.tokens import tokens


@pytest.fixture
def look_up(parkour, origin):
    origin.serve(API, parsed())
    return lambda **more: parkour.call("mediawiki", action="references", title="Heron", **more)


async def test_an_article_names_the_call_and_it_needs_no_second_request(parkour, origin, clock):
    origin.serve(API, parsed())
    article = await parkour.read(HERON)
    answer = await parkour.follow(article, "see_also")
    assert answer.body == "# Heron\n\n[^1]: A field guide." and len(origin.requests) == 1
    assert answer.front["footnotes_only"] is True and answer.front["revision"] == 77
    clock.seconds += 601
    await parkour.follow(article, "see_also")
    assert len(origin.requests) == 2


@pytest.mark.parametrize("given", ["a", "[^a]", ["A"], "1, a", '["a", 1]'])
async def test_a_label_is_understood_however_it_is_written(look_up, given):
    assert "[^a]: Except when startled." in (await look_up(footnotes=given)).body


@pytest.mark.parametrize(
    "key",
    [
        "#CITEREFMüllerO'Day2003",
        "CITEREFM%C3%BCllerO'Day2003",
        "MüllerO'Day2003",
        "Muller & O’Day (2003)",
    ],
)
async def test_a_citation_is_found_by_its_id_or_its_text(look_up, key):
    body = (await look_up(citations=key)).body
    assert body.endswith("Müller, A. Wading Birds. Two volumes.") and "Marsh" not in body


async def test_a_short_note_brings_its_source_once(look_up):
    body = (await look_up(footnotes=2, citations="MüllerO'Day2003")).body
    assert "p. 4" in body and body.count("Wading Birds") == 1


async def test_missing_ones_are_reported_with_what_the_page_has(look_up):
    answer = await look_up(footnotes=[1, 7], citations=["Reed1999", "Nobody1900"])
    assert answer.values("footnotes_not_found") == ["7"]
    assert answer.values("citations_not_found") == ["Nobody1900"]
    assert answer.front["citations_available_count"] == 2
    assert "field guide" in answer.body and "Marsh Life" in answer.body
    assert "The page's footnotes: a, 1-2" in answer.body


async def test_parsoid_notes_in_other_digits(look_up, origin):
    item = '<li id="n"><a rel="mw:referencedBy" href="./H#r">↑</a> <span>منبع</span></li>'
    origin.serve(API, parsed(f'{marker("۱۲", "n", "H")}<ol class="mw-references">{item}</ol>'))
    assert (await look_up(footnotes=12)).body.endswith("[^۱۲]: منبع")


async def test_a_sub_reference_comes_with_its_parent(look_up, origin):
    inner = f'<ol class="mw-subreference-list">{note("a", "p. 1")}{note("b", "p. 2")}</ol>'
    marks = marker("1.1", "a") + marker("1.2", "b") + marker("12", "c")
    origin.serve(API, parsed(marks + notes(f"<li>The book.{inner}</li>", note("c", "Other."))))
    assert (await look_up(footnotes="1.2")).body == "# Heron\n\n[^1]: The book.\n\n[^1.2]: p. 2"


async def test_lists_that_share_a_label_are_all_shown(look_up, origin):
    parts = (marker(1, name) + notes(note(name, f"Of {name}.")) for name in ("north", "south"))
    origin.serve(API, parsed("".join(parts)))
    answer = await look_up(footnotes=1)
    assert "Of north." in answer.body and "Of south." in answer.body and "note" in answer.front


async def test_a_note_outside_any_list_is_found(look_up, origin):
    text = f'<p>So.{marker("†", "end")}</p><ul><li><b id="end">^</b> By hand.</li></ul>'
    origin.serve(API, parsed(text))
    assert "By hand." in (await look_up(footnotes="†")).body


@pytest.mark.parametrize("words", [60, 900])
async def test_what_does_not_fit_is_named_with_the_call_for_it(look_up, parkour, origin, words):
    numbers = range(1, 7)
    items = (note(f"n{n}", f"Source {n}. " + "word " * words) for n in numbers)
    origin.serve(API, parsed("".join(marker(n, f"n{n}") for n in numbers) + notes(*items)))
    answer = await look_up(footnotes=list(numbers), max_tokens=400)
    assert tokens(answer.text) <= 400 and "6" in answer.said("footnotes_omitted")
    text = answer.body
    for _ in numbers:
        if "footnotes_omitted" in answer.front:
            answer = await parkour.follow(answer)
            text += answer.body
    assert all(text.count(f"Source {n}.") == 1 for n in numbers)


async def test_asking_for_nothing_or_too_much_is_refused(look_up, parkour):
    assert "field guide" in (await parkour.follow(await look_up())).body
    assert "more than 200" in (await look_up(footnotes=list(range(201)))).said("error")
