import pytest

from parkour_mcp.convert.html.page import convert
from parkour_mcp.document import Payload, Role

SITE = "https://example.org"
IMAGE = "<img src=/weir.png alt=Weir>"
TABLE = "<table><tr><th>Port<th>Tide<tr><td>Hull<td>7</table>"


def regions(html, role):
    document = convert(Payload(html.encode(), f"{SITE}/page", "text/html"))
    found = document.regions.of(role)
    return [(each.label, each.target, document.text[each.start : each.end]) for each in found]


@pytest.mark.parametrize(
    "html",
    [
        f"<figure>{IMAGE}<figcaption><b>Figure 2:</b> The weir</figcaption></figure>",
        f"<div class=figure><p class=title>Figure 2: The weir</p><div>{IMAGE}</div></div>",
        f"<div>{IMAGE}<p class=wp-caption-text>Figure 2: The weir</p></div>",
        f"<p>Figure 1 shows more.</p><p>{IMAGE}</p>\n<p><i>Figure 2: The weir</i></p>",
    ],
)
def test_a_figure_has_its_caption_and_its_address(html):
    ((label, target, text),) = regions(html, Role.FIGURE)
    assert (label, target) == ("Figure 2: The weir", f"{SITE}/weir.png")
    assert "![Weir]" in text and "The weir" in text and "more" not in text


@pytest.mark.parametrize(
    "html",
    [
        TABLE.replace("<tr>", "<caption><a href=#t>Table 2</a>: Tides</caption><tr>", 1),
        f"<figure><div>{TABLE}</div><figcaption>Table 2: Tides</figcaption></figure>",
        f"<p>Table 2: Tides</p>{TABLE}",
    ],
)
async def test_a_table_is_found_by_its_caption(parkour, origin, html):
    assert [label for label, _, _ in regions(html, Role.TABLE)] == ["Table 2: Tides"]
    assert not regions(html, Role.FIGURE)
    url = origin.serve("/", f"<h1>Ports</h1><p>Before.</p>{html}<p>After.</p>")
    body = (await parkour.read(url, section="Table 2")).body
    assert "Tides" in body and "| Hull | 7 |" in body and "After" not in body


@pytest.mark.parametrize("above", [True, False])
def test_each_caption_goes_with_its_own_table(above):
    pairs = [(f"<p>Table {n}: Tides</p>", TABLE)[:: 1 if above else -1] for n in (1, 2)]
    found = regions("".join(map("".join, pairs)), Role.TABLE)
    assert [label for label, _, _ in found] == ["Table 1: Tides", "Table 2: Tides"]


def test_a_note_in_a_sentence_is_a_region():
    html = "<p>So<span class=sidenote>Or not.</span> it goes.</p>"
    assert regions(html, Role.NOTE) == [("", "", "[note: Or not.]")]


def test_what_was_left_out_has_its_place():
    html = """<nav><a href=/>Home</a></nav><p>One.</p><p hidden>No.</p><p hidden>No.</p><p>Two.</p>
    <iframe src=/map></iframe><footer>Ours.</footer>"""
    document = convert(Payload(html.encode(), f"{SITE}/page", "text/html"))
    found = document.regions.of(Role.LEFT_OUT)
    assert [(each.label, document.text[each.start :][:4], each.target) for each in found] == [
        ("navigation", "One.", ""),
        ("hidden text", "Two.", ""),
        ("frame", "[fra", f"{SITE}/map"),
        ("surrounding text", "", ""),
    ]


async def test_a_link_to_a_short_definition_shows_what_follows_it(parkour, origin):
    url = origin.serve("/", "<h1>Tides</h1><dl><dt id=w>Weir<dd>A dam.<dt>Ebb<dd>It falls.</dl>")
    assert "It falls." in (await parkour.read(url + "#w")).body


def test_the_trace_names_what_was_removed(caplog):
    caplog.set_level("DEBUG", "parkour_mcp.trace")
    regions("<nav class=top>Home</nav><p>One.</p><p hidden>Secret</p>", Role.LEFT_OUT)
    assert caplog.messages == [
        "removed: why=hidden text element=p characters=6",
        "removed: why=navigation element=nav.top characters=4",
    ]
