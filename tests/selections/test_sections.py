import pytest

FILLER = "".join(f"<p>Paragraph {n} is about nothing much, at some length.</p>" for n in range(400))
SPEC = f"""<title>Spec</title><nav><p id="menu-note">A note in the menu.</p></nav>
<main><h1>Spec</h1>
<p>Preface.</p><h2 id="sec-c">1 C</h2><p>Plain.</p><h3>Options</h3><p>First options.</p>
<h2>2 C++</h2><p>Classes.</p><h3>Options</h3><p>Second options.</p>
<h2>23.1.3.30 Array.prototype.sort ( comparator )</h2><p>Sorts.</p>
<h2>Appendix A. Café au lait</h2><p>Milk.</p>
<h2>Group</h2><h3>Member</h3><p>Belongs.</p>
<h2>Long</h2>{FILLER}<p>The <dfn id="deep">deep term</dfn> is here.</p>
<table><tr><th>Key<th>Value<tr><td>a<td>1<tr id="row"><td>b<td>2</table>
<a name="old"></a><p>After an empty anchor.</p></main>"""


@pytest.fixture
def url(origin):
    return origin.serve("/spec", SPEC)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("1 C", "Plain."),
        ("c", "Plain."),
        ("C++", "Classes."),
        ("2", "Classes."),
        (2, "Classes."),
        ("Section 2", "Classes."),
        ("sec-c", "Plain."),
        ("#sec-c", "Plain."),
        ("- 1 C (#sec-c) ~12", "Plain."),
        ("23.1.3.30", "Sorts."),
        ("array.prototype.sort", "Sorts."),
        ("Array.prototype.sort()", "Sorts."),
        ("sort", "Sorts."),
        ("cafe-au-lait", "Milk."),
        ("Appendix A", "Milk."),
        ("C++ > Options", "Second options."),
        ("Spec > 1 > Options", "First options."),
        ("options-1", "Second options."),
        ("Options (2)", "Second options."),
    ],
)
async def test_a_section_is_found_by_any_of_its_names(parkour, url, name, text):
    answer = await parkour.read(url, section=name)
    assert text in answer.body and "Preface" not in answer.body
    assert "sections_not_found" not in answer.front


async def test_a_number_matches_only_itself(parkour, url):
    assert "sections_not_found" in (await parkour.read(url, section="2.3")).front


async def test_duplicates_are_announced_with_a_call_for_the_next(parkour, url):
    first = await parkour.read(url, section="Options")
    assert "First options" in first.body and "2 C++ > Options" in first.body
    assert "Second options" in (await parkour.follow(first, "note")).body


async def test_subsections_are_listed_and_come_on_request(parkour, url):
    answer = await parkour.read(url, section="C++")
    assert "Second options" not in answer.body and "- Options (#options-1)" in answer.body
    assert "Second options" in (await parkour.follow(answer)).body


async def test_a_bare_heading_is_no_dead_end(parkour, url):
    assert "Belongs." in (await parkour.read(url, section="Group")).body


@pytest.mark.parametrize("names", [["Milk?", "C++", "1"], '["Milk?", "C++", "1"]'])
async def test_a_list_gives_what_is_found_and_names_the_rest(parkour, url, names):
    answer = await parkour.read(url, section=names)
    assert answer.body.index("Plain.") < answer.body.index("Classes.")
    assert answer.front["sections_not_found"] == ["Milk?"]


async def test_a_miss_offers_the_nearest_and_a_search(parkour, url):
    answer = await parkour.read(url, section="Array prototype srot")
    assert "Sorts." in (await parkour.follow(answer)).body
    assert "matched_slices" in (await parkour.follow(answer, index=1)).front
    hopeless = await parkour.read(url, section="zzzz")
    assert "total_sections" in (await parkour.follow(hopeless, "see_also")).front


@pytest.mark.parametrize(
    ("fragment", "text"),
    [
        ("deep", "The deep term is here."),
        ("row", "| Key | Value |\n|---|---|\n| b | 2 |"),
        ("old", "After an empty anchor."),
        ("menu-note", "A note in the menu."),
    ],
)
async def test_a_fragment_lands_on_any_id(parkour, origin, url, fragment, text):
    assert text in (await parkour.read(f"{url}#{fragment}", max_tokens=400)).body
    assert len(origin.requests) == 1


async def test_the_text_before_a_deep_anchor_is_one_call_away(parkour, url):
    answer = await parkour.follow(await parkour.read(f"{url}#deep"), "info")
    assert "Paragraph 0 " in answer.body


async def test_a_page_with_very_many_ids_still_resolves_each(parkour, origin):
    page = "<h1>Many</h1>" + "".join(f"<p id=p{n}>Item number {n}.</p>" for n in range(6000))
    answer = await parkour.read(origin.serve("/", page) + "#p5432", max_tokens=300)
    assert "Item number 5432." in answer.body and "number 5431." not in answer.body
    assert "Item number" in (await parkour.follow(answer)).body
    assert len(origin.requests) == 1


async def test_a_stray_fragment_does_not_cost_a_call(parkour, url):
    answer = await parkour.read(f"{url}#.Xq93kZ")
    assert "Preface." in answer.body and "fragment" in answer.said("warning")
    assert (await parkour.read(f"{url}#opttions")).front["sections_not_found"] == ["#opttions"]


async def test_an_explicit_selection_wins_over_the_fragment(parkour, url):
    assert "Sorts." in (await parkour.read(f"{url}#deep", search="sorts")).body


async def test_two_selections_are_an_error(parkour, url):
    answer = await parkour.read(url, section="1", search="x")
    assert answer.front["error"] == "section and search cannot be combined"


TWINS = """<h1>Enum Result</h1><p>Top.</p><h2>2023 Report</h2><p>Old.</p>
<h2>Python 3.1.1</h2><p>Patch.</p><h2>Install (Windows)</h2><p>Setup.</p>
<h2>operator==</h2><p>Equal.</p><h2>The &lt;&lt; Operator</h2><p>Shift.</p>
<h2>C</h2><p>Plain.</p><h2>4.1 Notes</h2><p>One.</p><h2>4.2 Notes</h2><p>Two.</p>
<h2>15.5 Error 404</h2><p>Missing.</p><h2>[v1.2.0] - May</h2><p>Release.</p>
<h2>parseInt (string, radix)</h2><p>Parses.</p>
<h2>7.2 Array.of ( items )</h2><p>Makes.</p><h2>fn unwrap_or_else(self)</h2><p>Unwraps.</p>"""


@pytest.mark.parametrize(
    "name",
    [
        "2024 Report",
        "Python 3.11",
        "Install (Linux)",
        "operator!=",
        "The >> Operator",
        "C++",
        "4.3 Notes",
        "410",
        "1.2",
    ],
)
async def test_a_name_that_contradicts_a_heading_does_not_find_it(parkour, origin, name):
    answer = await parkour.read(origin.serve("/", TWINS), section=name)
    assert answer.front["sections_not_found"] == [name]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Install", "Setup."),
        ("python-311", "Patch."),
        ("parseInt (text)", "Parses."),
        ("Install ()", "Setup."),
        ("404", "Missing."),
        ("1.2.0", "Release."),
        ("7.3 Array.of(values)", "Makes."),
        ("Result::unwrap_or_else", "Unwraps."),
    ],
)
async def test_a_name_that_only_says_less_finds_its_heading(parkour, origin, name, text):
    answer = await parkour.read(origin.serve("/", TWINS), section=name)
    assert text in answer.body and "sections_not_found" not in answer.front
