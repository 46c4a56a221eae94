"""A part of a manual is read whole and alone."""

import pytest

from parkour_mcp.convert.html.page import fragment
from parkour_mcp.document import Role

MANUAL = """<title>Pumps</title><main><h1>Pumps</h1><p>Preface.</p>
<section id=running><h2>Running</h2><p>Before the box.</p>
 <div class=tip id=cold><h2>In a frost</h2><p>Drain it.</p></div><p>After the box.</p>
 <section id=priming><h3>Priming</h3><p>Fill it.</p><pre>prime --slow</pre></section>
 <p>Between the subsections.</p><p id=late>Check the seals.</p>
 <section id=stopping><h3>Stopping</h3><p>Shut it.</p></section></section>
<div class=sect1><h2 id=options>Options</h2><dl>
 <dt>-f</dt><dt>--[no-]force-flow</dt><dt>--force-flow=&lt;rate&gt;</dt><dd><p>Forces it.</p>
  <dl><dt>gentle</dt><dd>Nested value.</dd></dl><p>Forced to the end.</p></dd>
 <dt><code>-F <i>file</i></code><br><code>--from=<i>file</i></code></dt><dd>Reads a file.</dd>
 <dt id=GUC-RATE><code>flow_rate</code> (<code>integer</code>)</dt><dd>Litres.</dd><dd>Hourly.</dd>
 <dt>pump.&lt;name&gt;.head, pump.lift</dt><dd>Metres.</dd>
 <dt>char *pump_name(int n)</dt><dd>Its name.</dd>
 <dt>Suction head</dt><dd>Below the pump.</dd><dt>--quiet</dt><dd>Says little.</dd>
</dl><p>After the list.</p></div>
<section id=api><h2>API</h2>
 <dl><dt id=pumps.Pump><em>class </em><span class=sig-name>Pump</span></dt><dd><p>A pump.</p>
  <dl><dt id=pumps.Pump.start><span class=sig-name>start</span>(n)</dt>
  <dt id=pumps.Pump.run><span class=sig-name>run</span>(n)</dt><dd>Starts it.</dd></dl></dd></dl>
 <p>Between the entries.</p>
 <dl><dt id=cmdoption-m><span class=sig-name>-m</span> &lt;mode&gt;</dt><dd>A mode.</dd></dl>
 <dl><dt id=pumps.Valve><span class=sig-name>Valve</span></dt><dd></dd></dl><p>A valve.</p>
 <dl><dt>--quiet</dt><dd>Says nothing.</dd></dl></section></main>"""


@pytest.fixture
def url(origin):
    return origin.serve("/pumps", MANUAL)


PARTS = [
    ("--force-flow", "**-f**", "Forced to the end."),
    ("--no-force-flow", "**-f**", "Forced to the end."),
    ("-f", "**-f**", "Forced to the end."),
    ("gentle", "**gentle**", "Nested value."),
    ("-F", "`-F file`", "Reads a file."),
    ("`--from`", "`-F file`", "Reads a file."),
    ("flow_rate", "flow_rate", "Hourly."),
    ("FLOW_RATE", "flow_rate", "Hourly."),
    ("#GUC-RATE", "flow_rate", "Hourly."),
    ("pump.<name>.head", "pump.lift", "Metres."),
    ("pump.lift", "pump.lift", "Metres."),
    ("pump_name()", "pump_name", "Its name."),
    ("suction head", "Suction head", "Below the pump."),
    ("API > --quiet", "--quiet", "Says nothing."),
    ("Pump", "class Pump", "Starts it."),
    ("Pump.start", "start(n)", "Starts it."),
    ("run", "run(n)", "Starts it."),
    ("-m", "-m <mode>", "A mode."),
    ("Valve", "Valve", "Says nothing."),
    ("In a frost", "In a frost", "Drain it."),
    ("Priming", "Priming", "```"),
]


async def test_a_part_runs_from_its_first_line_to_its_last(parkour, url):
    for name, first, last in PARTS:
        body = (await parkour.read(url, section=name)).body
        lines = [line for line in body.split("\n")[2:] if not line.startswith("--- in")]
        assert first in lines[0] and lines[-1].endswith(last), name


async def test_boxes_and_plain_terms_stay_out_of_the_outline(titles, url):
    assert [title.strip() for title in await titles(url)] == [
        *("Pumps", "Running", "Priming", "Stopping", "Options", "API"),
        *("class Pump", "start(n)", "run(n)", "-m <mode>", "Valve"),
    ]


async def test_a_sections_own_text_goes_on_after_its_boxes_and_subsections(parkour, url):
    body = (await parkour.read(url, section="Running")).body
    assert "Drain it.\n\nAfter the box." in body and "Between the subsections." in body
    assert "Fill it." not in body
    assert "Between the entries." in (await parkour.read(url, section="API")).body
    assert "Check the seals." in (await parkour.read(f"{url}#late")).body


async def test_a_link_to_a_very_short_definition_lands_among_its_neighbours(parkour, url):
    assert "Metres." in (await parkour.read(f"{url}#GUC-RATE")).body


async def test_every_definition_of_a_name_is_given(parkour, url):
    body = (await parkour.read(url, section="--quiet")).body
    assert "Says little." in body and "Says nothing." in body


@pytest.mark.parametrize(
    ("box", "title"),
    [
        ("<div class=note><div><div><h3>Note</h3></div></div><p>Mind.</div>", "Note"),
        ("<div class='alert alert-danger'><h4>Hot pipes</h4>Mind.</div>", "Hot pipes"),
        ("<aside><h2>Warning:</h2><p>Mind.</aside>", "Warning:"),
        ("<div><h2>Tip</h2><p>Mind.</div>", "Tip"),
        ("<div class=admonition><p class=admonition-title>Also</p><p>Mind.</div>", "Also"),
        ("<p class=warning>Mind.</p>", "Warning"),
    ],
)
def test_a_box_is_a_note_and_no_section(box, title):
    document = fragment(f"<h2>Use</h2><p>Before.</p>{box}<p>After.</p>", "")
    (note,) = document.regions.of(Role.NOTE)
    assert [heading.title for heading in document.headings] == ["Use"] and note.label == title
    assert document.text[: note.start].endswith("Before.\n\n")
    assert document.text[note.end :] == "\n\nAfter."


@pytest.mark.parametrize(
    "page",
    [
        "<div class=tip><h2>Oil it</h2><p>Often.</div><div class=tip><h2>Rest it</h2><p>Too.</div>",
        "<p>Intro.</p><section><h2>Warning</h2><p>Mind.</section><p>End.</p><h2>Next</h2>",
    ],
)
def test_chapters_that_look_like_boxes_stay_chapters(page):
    assert len(fragment(page, "").headings) == 2


@pytest.mark.parametrize(
    "rest", ["<section><p>Prices.</section>", "<div><h3>Small</h3><p>Prices.</div>"]
)
def test_a_band_of_a_layout_does_not_end_its_section(rest):
    document = fragment(f"<section id=a><h2>Plans</h2><p>Choose.</section>{rest}", "")
    assert document.sections[0].whole.end == len(document.text)


def test_wrappers_nest_headings_of_one_rank():
    page = "<section id=a><h2>A</h2><section id=b><h2>B</h2><p>In.</section><p>Out.</section>"
    assert [section.depth for section in fragment(page, "").sections] == [0, 1]
