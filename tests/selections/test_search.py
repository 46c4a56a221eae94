import re

import pytest

TOPICS = {
    "Tides": "The gauge measures how the harbour fills. Readings were calibrated in spring.",
    "Pushing": "Use --force-with-lease so that a push cannot discard work, and rm -rf with care.",
    "Forcing": "A lease with force is something else: force with lease, lease with force.",
    "Idents": "Call Ident::new to make one, or getElementById and snake_case_name elsewhere.",
    "Novelty": "A new ident is not a new idea; ident new is not either.",
    "Languages": "C++ adds classes, and the ?. operator is not among them.",
    "Letters": "C comes after B, and C comes before D.",
    "Garden": "入冬以后请给水管套上防冻棉套以免夜里开裂。",
    "Station": "東京駅の改札は朝五時に開きます。",
    "Spring": "The harbour is dredged in early spring by the WHO of boats.",
}
PAGE = "<h1>Notes</h1><p>Intro.</p>" + "".join(f"<h2>{k}</h2><p>{v}</p>" for k, v in TOPICS.items())


@pytest.fixture
def find(parkour, origin):
    url = origin.serve("/", PAGE)

    async def headings(query):
        answer = await parkour.read(url, search=query)
        assert not answer.is_error
        return [line[3:] for line in answer.body.split("\n") if line.startswith("## ")]

    return headings


@pytest.mark.parametrize(
    ("query", "best"),
    [
        ("When were the gauges calibrated?", "Tides"),
        ("measuring", "Tides"),
        ("--force-with-lease", "Pushing"),
        ("rm -rf", "Pushing"),
        ("Ident::new", "Idents"),
        ("Ident::new()", "Idents"),
        ("getElement", "Idents"),
        ("snake_case", "Idents"),
        ("C++", "Languages"),
        ("?.", "Languages"),
        ("水管为什么会开裂？", "Garden"),
        ("改札は何時に開きますか", "Station"),
        ("calibarted~", "Tides"),
        ("calibratted", "Tides"),
        ("WHO", "Spring"),
    ],
)
async def test_the_best_hit_is_what_a_person_means(find, query, best):
    assert (await find(query))[0] == best


@pytest.mark.parametrize(
    ("query", "hits"),
    [
        ("harbour spring", {"Tides", "Spring"}),
        ("harbour -dredged", {"Tides"}),
        ("harbour NOT dredged", {"Tides"}),
        ("+dredged harbour", {"Spring"}),
        ("harbour AND gauge", {"Tides"}),
        ("(gauge OR classes) AND harbour", {"Tides"}),
        ('"early spring"', {"Spring"}),
        ('"dredged spring"', set()),
        ('"dredged spring"~2', {"Spring"}),
        ("C++", {"Languages"}),
    ],
)
async def test_operators(find, query, hits):
    assert set(await find(query)) == hits


async def test_hits_are_labelled_and_lead_to_neighbours_and_to_more(parkour, origin):
    text = "".join(f"<p>Silt layer {n} settles. {'Sand follows it. ' * 30}</p>" for n in range(20))
    url = origin.serve(
        "/", f"<h1>Rivers</h1><p>Intro.</p><h2>Delta</h2><p>x</p><h3>Beds</h3>{text}"
    )
    answer = await parkour.read(url, search="silt 7")
    best = answer.front["matched_slices"][0]
    assert f"--- slice {best} (Delta > Beds (8/20)) ---\nSilt layer 7 " in answer.body
    around = await parkour.follow(answer, index=1)
    assert "layer 6 " in around.body and "layer 8 " in around.body
    more = await parkour.follow(answer)
    assert not set(more.front["matched_slices"]) & set(answer.front["matched_slices"])


async def test_no_hit_and_no_such_slice_say_so(parkour, origin):
    url = origin.serve("/", PAGE)
    nothing = await parkour.read(url, search="zeppelin")
    assert nothing.front["matched_slices"] == "none"
    assert "Tides" in (await parkour.follow(nothing)).body
    assert (await parkour.read(url, slices=[1, 99])).front["slices_not_found"] == [99]


async def test_link_targets_are_not_searched(parkour, origin):
    url = origin.serve("/", '<p>See <a href="/zeppelin">the airship</a>.</p>')
    assert (await parkour.read(url, search="zeppelin")).front["matched_slices"] == "none"


async def test_the_documents_own_subject_still_counts(parkour, origin):
    bridges = "".join(f"<h2>Part {n}</h2><p>Bridge building, note {n}.</p>" for n in range(6))
    page = (
        f"{bridges}<h2>Club</h2><p>The club started.</p><h2>Old</h2><p>Bridge building started.</p>"
    )
    answer = await parkour.read(
        origin.serve("/", page), search="When was building of bridges started?"
    )
    assert answer.front["matched_slices"][:2] == [7, 6]


@pytest.mark.parametrize(
    ("query", "best"),
    [("client MUST NOT retry", "Never"), ("NOT NULL", "Columns"), ("split_lines", "split_lines()")],
)
async def test_keywords_are_text_and_definitions_come_first(parkour, origin, query, best):
    page = """<h1>Rules</h1><h2>Never</h2><p>A client <b>MUST NOT</b> retry.</p>
    <h2>Always</h2><p>A client MUST wait. NULL is NULL.</p><h2>Columns</h2><p>Say NOT NULL.</p>
    <h2>Use split_lines well</h2><p>Call split_lines, split_lines and split_lines.</p>
    <h2>split_lines()</h2><p>Cuts a text at each of its line ends, and returns the parts.</p>"""
    body = (await parkour.read(origin.serve("/", page), search=query)).body
    assert body.split("\n## ")[1].startswith(best)


async def test_a_long_query_uses_its_last_word_and_a_longer_one_is_refused(find, parkour, origin):
    filler = " ".join(f"q{number}" for number in range(400))
    assert await find(f"{filler} gauge") == ["Tides"]
    too_long = await parkour.read(origin.base, search=f"{filler} {filler}")
    assert too_long.is_error and "2000" in too_long.text


async def test_phrasings_count_as_one_query(find):
    assert await find(["How deep is the port?", "harbour gauge", "calibrated"]) == [
        "Tides",
        "Spring",
    ]


async def test_a_word_is_as_rare_as_it_is_in_all_the_documents(parkour, origin):
    common = "".join(f"<h2>Part {n}</h2><p>Sand lies here.</p>" for n in range(8))
    few = "<h2>One</h2><p>Sand, sand and sand.</p><h2>Two</h2><p>Mud lies here.</p>"
    urls = [origin.serve("/a", common), origin.serve("/b", few)]
    assert (await parkour.read(urls, search="sand mud")).body.startswith(f"--- {urls[1]}#two")


async def test_no_slice_ends_inside_a_link(parkour, origin):
    links = " ".join(f'<a href="/to/{n}">Go. Then see. Number {n} now</a>' for n in range(120))
    url = origin.serve("/", f"<h1>Links</h1><p>Intro to them. {links}</p>")
    answer = await parkour.read(url, slices=list(range(40)), full_page=True)
    pieces = answer.body.split("--- slice")[1:]
    assert len(pieces) > 5 and all(each.count("[") == each.count("](") for each in pieces)


async def test_a_hit_in_a_long_table_has_its_header_and_says_which_rows(parkour, origin):
    rows = "".join(f"<tr><td>port{n}<td>{n} metres" for n in range(1, 301))
    url = origin.serve("/", f"<h1>Depths</h1><table><tr><th>Port<th>Depth{rows}</table>")
    body = (await parkour.read(url, search="port150")).body
    shown = re.findall(r"\| port(\d+) ", body)
    assert "| Port | Depth |" in body and "150" in shown
    assert f"[table cut: rows {shown[0]}-{shown[-1]} of 300 are shown]" in body
