import textwrap

import pytest
from support.files import PICTURE, lines, paragraph, pdf, rule, text
from support.pdfs import FILLER, box, converted

from parkour_mcp.convert.pdf import MAX_PAGES
from parkour_mcp.document import Builder, Role

LEFT = "Spring tides come when the sun and the moon pull along one line, " * 4 + "as is known."
RIGHT = "Neap tides are weaker since the two bodies then stand at right angles, " * 4 + "we find."


@pytest.fixture
def serve(origin):
    def served(pages, *bookmarks, **options):
        content = pdf(pages, bookmarks, **options)
        return origin.serve("/paper.pdf", content, content_type="application/pdf")

    return served


def heading(title, y, size=13, x=72):
    return text(title, y, x, size, "bold")


@pytest.mark.parametrize("drawn", ["by column", "by row", "right first"])
async def test_columns_are_read_one_after_the_other(parkour, serve, drawn):
    left = lines(textwrap.wrap(LEFT, 48), 140)
    right = lines(textwrap.wrap(RIGHT, 48), 140, x=320)
    by_row = sorted(left + right, key=lambda line: -int(line.split()[5]))
    order = {"by column": left + right, "by row": by_row, "right first": right + left}[drawn]
    page = heading("A study of tides, with a title that spans both columns", 100, 18)
    answer = await parkour.read(serve([page + "".join(order)]))
    assert answer.body.split("\n\n")[1:] == [LEFT, RIGHT]


async def test_a_sentence_goes_on_past_a_footnote_and_the_end_of_its_page(parkour, serve):
    first = paragraph(FILLER, 300) + text("The keeper wrote that the water stood higher than", 640)
    note = text("Funded by the harbour dues.", 670, size=8)
    url = serve([first + note, text("anyone could remember.", 200) + paragraph(FILLER, 300)])
    assert "stood higher than anyone could remember." in (await parkour.read(url)).body
    assert "Funded by" in (await parkour.read(url + "#page=1")).body
    assert "Funded by" not in (await parkour.read(url + "#page=2")).body


async def test_hyphenation_is_undone_and_compounds_keep_their_hyphens(parkour, serve):
    rows = [
        "A long-term record is what every station is after, and the measure-",
        "ments must be taken with equal care in all years if the long-",
        "term trend is to be seen, as was agreed for the whole North-",
        "Atlantic network.",
    ]
    body = (await parkour.read(serve(["".join(lines(rows, 200))]))).body
    assert "measurements must" in body and "the long-term trend" in body
    assert "North-Atlantic" in body


async def test_running_headers_and_page_numbers_are_dropped(parkour, serve):
    pages = [
        text("Harbour Review", 40)
        + paragraph(f"Part {name}. {FILLER}", 100)
        + text(f"Page {n}", 760)
        for n, name in enumerate(("one", "two", "three"), 7)
    ]
    body = (await parkour.read(serve(pages))).body
    assert body.count(FILLER) == 3 and "Harbour Review" not in body and "Page" not in body


async def test_a_heading_that_counts_with_the_pages_is_kept(parkour, serve):
    pages = [heading(f"Step {n}", 72, 10) + paragraph(FILLER, 100) for n in (1, 2, 3)]
    assert (await parkour.read(serve(pages))).body.count("## Step") == 3


async def test_pages_label_hits_and_can_be_asked_for(parkour, serve):
    url = serve([paragraph(f"The {word} is here. {FILLER * 4}", 200) for word in ("kelp", "eel")])
    assert "(p. 2)" in (await parkour.read(url, search="eel")).body
    page = await parkour.read(url + "#page=2")
    assert "eel" in page.body and "kelp" not in page.body and page.front["pages"] == 2


async def test_headings_come_from_the_layout_and_look_alikes_do_not(titles, serve):
    first = [
        heading("Measuring Tides", 130, 20),
        text("Ann Lee and Bo Chen", 155, size=12, font="bold"),
        heading("1 Introduction", 190),
        paragraph(FILLER, 210),
        heading("Water level", 270, 10),
        text("0 10 20 30", 300, size=7),
        heading("Figure 1: A month of readings", 330, 10),
        paragraph(FILLER, 360),
        heading("Never lean over the edge.", 420, 10),
        paragraph(FILLER, 450),
    ]
    second = [heading("1.1 Earlier work", 130, 10), paragraph(FILLER, 150)]
    second += [heading("2 Method", 220), paragraph(FILLER, 240)]
    assert await titles(serve(["".join(first), "".join(second)])) == [
        "Measuring Tides",
        "  1 Introduction",
        "    1.1 Earlier work",
        "  2 Method",
    ]


async def test_bookmarks_make_the_outline_whether_or_not_they_are_printed(parkour, titles, serve):
    first = text("1. Gauges", 130) + paragraph(FILLER, 150) + paragraph(f"Floats. {FILLER}", 400)
    url = serve(
        [first, paragraph(f"Logs. {FILLER}", 130)],
        ("Gauges", 0, 115, [("Moving parts", 0, 385, [])]),
        ("Records", 1, None, []),
        ("Archive", 1, None, []),
    )
    assert await titles(url) == ["1. Gauges", "  Moving parts", "Records", "Archive"]
    for name, opening in (("Moving parts", "Floats."), ("Records", "Logs."), ("Archive", "Logs.")):
        assert f"---\n{opening}" in (await parkour.read(url, section=name)).body


ROWS = [["Port", "Level", "Year"], ["Brest", "4.2", "1990"], ["Saint Malo", "12.1", "1992"]]


@pytest.mark.parametrize("by_column", [False, True])
async def test_a_table_keeps_its_rows(parkour, serve, by_column):
    places = sorted(((r, c) for r in range(3) for c in range(3)), key=lambda at: at[by_column])
    cells = "".join(text(ROWS[r][c], 300 + 14 * r, 72 + 100 * c) for r, c in places)
    body = (await parkour.read(serve([paragraph(FILLER, 200) + cells]))).body
    assert body.endswith("|---|---|---|\n| Brest | 4.2 | 1990 |\n| Saint Malo | 12.1 | 1992 |")


async def test_rules_tell_cells_apart_and_an_empty_cell_keeps_its_place(parkour, serve):
    grid = "".join(rule(70 + 18 * n, 288, 70 + 18 * n, 334) for n in range(4))
    rows = [["10", "20", "30"], ["11", "", "31"], ["12", "22", "32"]]
    cells = (text(rows[r][c], 300 + 14 * r, 73 + 18 * c) for r in range(3) for c in range(3))
    body = (await parkour.read(serve([grid + "".join(cells)]))).body
    assert "| 11 |  | 31 |\n| 12 | 22 | 32 |" in body


async def test_powers_and_code_survive(parkour, serve):
    power = text("up to 2", 200) + text("53", 196, 103, 7) + text("bytes", 200, 114)
    code = text("if tide:", 260, font="mono") + text("wait()", 272, 96, font="mono")
    body = (await parkour.read(serve([paragraph(FILLER, 130) + power + code]))).body
    assert "up to 2^53 bytes" in body and "```\nif tide:\n    wait()\n```" in body


async def test_text_on_a_turned_page_is_read_in_order(parkour, serve):
    turned = "0 1 -1 0 792 0 cm\n" + paragraph(FILLER, 400)
    assert (await parkour.read(serve([turned]))).body == FILLER


async def test_scanned_pages_are_named(parkour, serve):
    url = serve([paragraph(FILLER, 200), PICTURE, PICTURE, ""])
    answer = await parkour.read(url)
    assert "scanned" in answer.said("warning") and "pages 2-3" in answer.said("warning")
    assert answer.text.count("scanned") == 1
    assert "page 4" in answer.said("note") and FILLER in answer.body


def test_each_scanned_page_has_a_place_for_its_text():
    document = converted([PICTURE, PICTURE])
    gaps = list(document.regions.of(Role.LEFT_OUT))
    assert [(gap.label, gap.target) for gap in gaps] == [("scan", "page=1"), ("scan", "page=2")]
    filled = document.with_inserted("two", gaps[1].start).with_inserted("one", gaps[0].start)
    assert [filled.page_at(filled.text.index(word)) for word in ("one", "two")] == [1, 2]


def test_pages_are_known_by_their_printed_numbers():
    pages = [paragraph(FILLER, 100) + (text(f"Tides {n}", 40) * (n > 41)) for n in range(41, 45)]
    builder = Builder("A paper")
    builder.embed(converted(pages))
    document = builder.build().with_inserted("Note. ", 0)
    assert [document.printed_page_at(at) for at in document.pages] == ["41", "42", "43", "44"]


def test_a_single_page_loses_its_number_but_a_cover_keeps_its_year():
    document = converted([paragraph(FILLER, 200) + text("- 16 -", 760)])
    assert (document.text, document.page_labels) == (FILLER, ["16"])
    assert converted([paragraph(FILLER, 200) + text("2020", 760)]).text.endswith("2020")


@pytest.mark.parametrize(
    ("page", "place"), [("", "0.118,0.379,0.516,0.533"), ("/Rotate 90", "0.467,0.118,0.621,0.516")]
)
def test_a_figure_is_the_ink_between_its_caption_and_the_text(page, place):
    figure = box(116, 300, 200, 100, "0 0 1") + text("Figure 1: A month", 420)
    drawn = box(72, 100, 99, 50, "1 0 0") + paragraph(FILLER, 200) + figure + paragraph(FILLER, 460)
    (found,) = converted([drawn], page=page).regions.of(Role.FIGURE)
    assert (found.label, found.target) == ("Figure 1: A month", f"page=1&box={place}")


def test_the_end_of_a_sentence_is_not_taken_for_the_caption_that_it_names():
    figure = box(116, 300, 200, 100, "0 0 1") + text("Figure 1: A month", 420)
    found = converted([paragraph(f"Figure 1. {FILLER}", 100), figure]).regions.of(Role.FIGURE)
    assert [each.label for each in found] == ["Figure 1: A month"]


def test_a_heading_of_two_lines_is_one_and_authors_side_by_side_are_none():
    authors = text("Ann Lee", 130, size=12), text("Bo Chen", 130, 320, 12)
    column = (
        paragraph(FILLER * 2, 160, width=45)
        + heading("2.1", 290)
        + heading("Who reads:", 290, x=110)
    )
    column += heading("The keeper", 312, x=110) + paragraph(FILLER, 330, width=45)
    page = heading("Tides", 100, 20) + authors[0] + column + authors[1]
    document = converted([page + paragraph(FILLER * 2, 160, 320, 45)])
    assert [each.title for each in document.headings] == ["Tides", "2.1 Who reads: The keeper"]


def test_the_files_own_page_labels_come_first():
    labels = "/PageLabels << /Nums [0 << /S /r >> 2 << /S /D /P (A-) >>] >>"
    assert converted([text("Hi", 200)] * 3, catalog=labels).page_labels == ["i", "ii", "A-1"]


async def test_figures_and_tables_are_found_by_their_captions(parkour, serve):
    cells = "".join(
        text(ROWS[r][c], 300 + 14 * r, 72 + 100 * c) for r in range(3) for c in range(3)
    )
    page = paragraph(f"Figure 2 shows it. {FILLER}", 200) + text("Table 2: Ports", 275) + cells
    page += text("Figure 2: A month of readings", 600)
    url = serve([page])
    assert "Ports\n\n| Port |" in (await parkour.read(url, section="Table 2")).body
    assert (await parkour.read(url, section="Figure 2")).body.endswith("A month of readings")
    (table,) = converted([page]).regions.of(Role.TABLE)
    assert table.target == "page=1&box=0.118,0.337,0.481,0.417"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (pdf([""]), "no text"),
        (pdf([text("Secret", 200)], encrypted=True), "encrypted"),
        (pdf([text("Lost", 200)])[:60], "damaged"),
        (bytes(range(256)), "damaged"),
    ],
    ids=["blank", "locked", "cut", "noise"],
)
async def test_an_unreadable_file_says_why(parkour, origin, content, cause):
    answer = await parkour.read(origin.serve("/a", content, content_type="application/pdf"))
    assert cause in answer.front["error"] and answer.front["hint"]


async def test_a_file_that_had_to_be_repaired_says_so(parkour, origin):
    content = pdf([paragraph(FILLER, 200)]).partition(b"startxref")[0]
    answer = await parkour.read(origin.serve("/a", content, content_type="application/pdf"))
    assert "damaged" in answer.said("warning") and answer.body == FILLER


async def test_the_page_limit_is_announced(parkour, serve):
    answer = await parkour.outline(serve([text("A line.", 300)] * (MAX_PAGES + 2)))
    assert f"first {MAX_PAGES} of {MAX_PAGES + 2} pages" in answer.said("warning")


async def test_comments_stay_on_their_page_and_out_of_its_sentences(parkour, serve):
    first = paragraph(FILLER, 300) + text("The keeper wrote that the water stood higher than", 640)
    marked = "/QuadPoints [72 162 122 162 72 149 122 149]"
    annotations = [
        f"/Subtype /Highlight /T (Ann) /Contents (Which one?\\r# Say) {marked}",
        "/Subtype /Text /Contents <FEFF6F6E>",
        "/Subtype /Popup /Contents (Repeated)",
        "/Subtype /Link /Contents (Label)",
        "/Subtype /Text /F 2 /Contents (Hidden)",
    ]
    second = text("anyone could remember.", 200) + paragraph(FILLER, 300)
    url = serve([first, second], annotations=annotations)
    assert (await parkour.read(url)).body.split("\n\n")[1:] == [
        "> [Comment by Ann on “The keeper”] Which one? # Say",
        "> [Comment] 潮",
        "The keeper wrote that the water stood higher than anyone could remember.",
        FILLER,
    ]
    assert "Which one" in (await parkour.read(f"{url}#page=1")).body


def widget(entries):
    return f"/Subtype /Widget {entries}"


TYPED = [
    widget("/FT /Tx /T (f1) /TU (Port) /V (Brest)"),
    widget("/FT /Tx /T (Empty)"),
    widget("/FT /Tx /T (Password) /Ff 8192 /V (hunter2)"),
]


async def test_filled_form_fields_are_read(parkour, serve):
    states = "/AP << /N << /Yes << >> /Off << >> >> >>"
    options = "/Opt [[(e) (Ebb)] [(f) (Flood)] [(s) (Slack)]]"
    chosen = [
        widget(f"/FT /Btn /T (Tidal) /V /Yes /AS /Yes {states}"),
        widget(f"/FT /Btn /T (Frozen) /V /Off /AS /Off {states}"),
        widget(f"/FT /Ch /T (Phases) /Ff 2097152 {options} /V [(e) (s)] /I [0 2]"),
    ]
    answer = await parkour.read(serve([text("Form", 200)], annotations=TYPED + chosen, form=""))
    assert answer.body.split("\n\n")[1:] == [
        "> [Form field: Port] Brest",
        "> [Form field: Tidal] checked (Yes)",
        "> [Form field: Phases] Ebb; Slack",
    ]


async def test_fields_are_read_on_a_scan_and_without_their_form(parkour, serve):
    answer = await parkour.read(serve([PICTURE], annotations=TYPED))
    assert answer.body.endswith("> [Form field: Port] Brest")
    assert "scanned" in answer.said("warning")


async def test_a_form_that_cannot_be_read_says_so(parkour, origin):
    content = pdf([text("Please wait", 200)], form="/XFA []")
    content = content.replace(b"/Outlines 3 0 R", b"/NeedsRendering true")
    answer = await parkour.read(origin.serve("/a", content, content_type="application/pdf"))
    assert "XFA" in answer.said("warning")
