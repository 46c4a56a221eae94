import pytest

GUIDE = """<title>Guide</title><h1>Guide</h1><p>Opening.</p>
<section id="install"><h2>Install</h2><p>Text.</p><h4>On Linux</h4><p>Text.</p></section>
<h2 id="use">Use</h2><p>Text.</p><h3>Options</h3><p>Text.</p><h3>Options</h3><p>Text.</p>"""


def entries(answer):
    return [line.rpartition(" ~")[0] for line in answer.body.split("\n")]


def chapters(count, parts):
    sections = (
        f"<h2>Chapter {c}</h2><p>Text.</p>"
        + "".join(f"<h3>Part {c}.{p}</h3><p>Text.</p>" for p in range(parts))
        for c in range(count)
    )
    return "<h1>Book</h1>" + "".join(sections)


async def test_headings_nest_and_use_the_pages_own_ids(parkour, origin):
    assert entries(await parkour.outline(origin.serve("/", GUIDE))) == [
        "- Guide (#guide)",
        "  - Install (#install)",
        "    - On Linux (#on-linux)",
        "  - Use (#use)",
        "    - Options (#options)",
        "    - Options (#options-1)",
    ]


async def test_h1_in_nested_sections_goes_by_depth(parkour, origin):
    page = """<x-clause id=a><h1>1 A</h1><x-clause id=b><h1>1.1 B</h1><h2>Syntax</h2>x</x-clause>
    </x-clause><x-clause id=c><h1>2 C</h1>y</x-clause>"""
    assert entries(await parkour.outline(origin.serve("/", page))) == [
        "- 1 A (#a)",
        "  - 1.1 B (#b)",
        "    - Syntax (#syntax)",
        "- 2 C (#c)",
    ]


async def test_api_definitions_are_entries_and_can_be_read_by_name(parkour, origin):
    page = """<h1>tides</h1><dl class="py class"><dt id="tides.Gauge">class
    <span class="sig-name">tides.Gauge</span>(port)</dt><dd><p>A gauge.</p>
    <dl class="py method"><dt id="tides.Gauge.read"><span class="sig-name">read</span>(unit)</dt>
    <dd><p>Gives the level.</p></dd></dl></dd></dl>"""
    url = origin.serve("/", page)
    assert entries(await parkour.outline(url))[1:] == [
        "  - class tides.Gauge(port) (#tides.Gauge)",
        "    - read(unit) (#tides.Gauge.read)",
    ]
    for name in ("read", "Gauge.read", "read()"):
        answer = await parkour.read(url, section=name)
        assert "Gives the level" in answer.body and "A gauge" not in answer.body


async def test_windows_follow_their_hints_to_the_end(parkour, origin):
    answer = await parkour.outline(origin.serve("/", chapters(25, 9)))
    seen = answer.body.count("- ")
    while answer.front["slice"] + 1 < answer.front["total_slices"]:
        answer = await parkour.follow(answer)
        seen += answer.body.count("- ")
    assert seen == answer.front["total_sections"] == 251
    assert len(origin.requests) == 1


@pytest.mark.parametrize(("asked", "shown", "noted"), [(-1, 2, False), (9, 2, True), (-9, 0, True)])
async def test_a_window_out_of_range_is_clamped(parkour, origin, asked, shown, noted):
    answer = await parkour.outline(origin.serve("/", chapters(25, 9)), slice=asked)
    assert (answer.front["slice"], "note" in answer.front) == (shown, noted)


async def test_depth_and_under_drill_down(parkour, origin):
    url = origin.serve("/", chapters(25, 9))
    overview = await parkour.follow(await parkour.outline(url), index=1)
    assert overview.body.count("[+9]") == 25 and "Part" not in overview.body
    inside = await parkour.outline(url, under="Chapter 7")
    assert inside.body.count("Part 7.") == 9 and "Chapter 8" not in inside.body
    assert "Chapter 7" in (await parkour.outline(url, under="Chaptr 7")).body


async def test_a_document_without_headings_points_to_reading(parkour, origin):
    answer = await parkour.outline(origin.serve("/", "<p>Only a line.</p>"))
    assert answer.front["total_sections"] == 0
    assert (await parkour.follow(answer)).body == "Only a line."
