import pytest
from support.office import BINARY, chart, converted, relationships, said, sheet, xlsx

from parkour_mcp.document import Role
from parkour_mcp.errors import TooLarge

TIDES = [["Port", "Level"], ["Brest", 4.2], ["Cork", 3]]
TABLE = "| Port | Level |\n|---|---|\n| Brest | 4.2 |\n| Cork | 3 |"


def body(rows, after="", **options):
    document = converted(xlsx({"S": sheet(rows, after)}, **options))
    return document.text.removeprefix("# S\n\n")


async def test_each_sheet_is_a_section_and_a_table(parkour, titles, origin):
    content = xlsx({"Notes": sheet([["See on."]]), "Tides": sheet(TIDES)})
    url = origin.serve("/download", content, content_type=BINARY)
    assert await titles(url) == ["Notes", "Tides"]
    assert (await parkour.read(url, section="Tides")).body == f"# Tides\n\n{TABLE}"
    found = await parkour.read(url, find="cork")
    assert found.front["content_type"] == "xlsx" and "| Cork | 3 |" in found.body
    assert [each.label for each in converted(content).regions.of(Role.TABLE)] == ["Notes", "Tides"]


def test_a_title_and_empty_rows_and_columns_leave_the_table_as_it_is():
    rows = [["Tides of 2026"], [], *([None, port, None, level] for port, level in TIDES)]
    merge = '<mergeCells><mergeCell ref="A1:D1"/></mergeCells>'
    assert body([*rows[:4], [], rows[4]], merge) == f"Tides of 2026\n\n{TABLE}"


def test_a_header_with_an_empty_corner_is_no_title():
    assert body([[None, 2026], ["Brest", 4.2]]) == "|  | 2026 |\n|---|---|\n| Brest | 4.2 |"


@pytest.mark.parametrize(
    ("cell", "shown"),
    [
        ('s="1"><v>46082</v>', "2026-03-01"),
        ('s="1" t="d"><v>2026-03-01T00:00:00Z</v>', "2026-03-01"),
        ('s="2"><f>A1/4</f><v>0.25</v>', "25.0%"),
        ('s="3"><v>500</v>', "~~500~~"),
        ('t="b"><v>1</v>', "TRUE"),
        ('t="e"><v>#DIV/0!</v>', "#DIV/0!"),
        ('t="s"><v>0</v>', "10^3"),
        ('t="s"><v>1</v>', "a\\|b<br>港"),
    ],
)
def test_a_cell_is_shown_as_excel_displays_it(cell, shown):
    extra = {
        "xl/styles.xml": '<styleSheet><numFmts><numFmt numFmtId="164" formatCode="0.0%"/></numFmts>'
        '<fonts><font/><font><strike/></font></fonts><cellXfs><xf/><xf numFmtId="14"/>'
        '<xf numFmtId="164"/><xf fontId="1"/></cellXfs></styleSheet>',
        "xl/sharedStrings.xml": '<sst><si><r><t>10</t></r><r><rPr><vertAlign val="superscript"/>'
        "</rPr><t>3</t></r></si><si><t>a|b_x000D_\n港</t><rPh><t>ミナト</t></rPh></si></sst>",
    }
    assert body([[f"<c {cell}</c>"]], extra=extra) == f"| {shown} |\n|---|"


def test_merged_cells_stand_in_each_row_and_column():
    rows = [["Port", "Level", None], ["Brest", 1, 2], [None, 3, 4]]
    merges = '<mergeCells><mergeCell ref="B1:XFD1"/><mergeCell ref="A2:A1048576"/></mergeCells>'
    assert body(rows, merges) == (
        "| Port | Level | Level |\n|---|---|---|\n| Brest | 1 | 2 |\n| Brest | 3 | 4 |"
    )


def test_a_header_of_two_rows_becomes_one():
    rows = [["Port", "Level", None], [None, 2025, 2026], ["Brest", 3, 4]]
    text = body(rows, '<mergeCells><mergeCell ref="B1:C1"/></mergeCells>')
    assert text == "| Port | Level / 2025 | Level / 2026 |\n|---|---|---|\n| Brest | 3 | 4 |"


async def test_what_is_hidden_is_announced_and_can_be_asked_for(parkour, origin):
    visible = sheet(
        [[*row, "cost"] for row in TIDES], '<cols><col min="3" max="9" hidden="1"/></cols>'
    )
    visible = visible.replace('<row r="3"', '<row hidden="1" r="3"')
    content = xlsx({"Tides": visible, "Secret": sheet([["margin"]])}, hidden={"Secret"})
    url = origin.serve("/a.xlsx", content, content_type=BINARY)
    answer, whole = await parkour.read(url), await parkour.read(url, full_page=True)
    assert "rows (1), columns (1), sheets (1)" in answer.said("note")
    for word in ("Cork", "cost", "margin"):
        assert word not in answer.body and word in whole.body
    assert "# Secret (hidden sheet)" in answer.body


@pytest.mark.parametrize(
    ("stored", "shown", "warning"),
    [("<v/>", "=1+1", "no stored value (1)"), ("<v>0</v>", "0", "never to have been calculated")],
)
def test_formulas_that_were_not_calculated_are_announced(stored, shown, warning):
    sheets = {"S": sheet([[f"<c><f>1+1</f>{stored}</c>"]])}
    document = converted(xlsx(sheets, settings='<calcPr fullCalcOnLoad="1"/>'))
    assert f"| {shown} |" in document.text and warning in said(document.front)


def test_links_comments_and_charts():
    extra = {
        "xl/worksheets/_rels/1.xml.rels": relationships(
            a="hyperlink https://e.org/", b="comments ../c.xml", c="drawing ../d.xml"
        ),
        "xl/c.xml": "<comments><authors><author>Ann</author></authors><commentList>"
        '<comment ref="B2" authorId="0"><text><t>Estimated.</t></text></comment>'
        "</commentList></comments>",
        "xl/d.xml": '<xdr:wsDr><c:chart r:id="a"/></xdr:wsDr>',
        "xl/_rels/d.xml.rels": relationships(a="chart e.xml"),
        "xl/e.xml": chart("Catch", ["May"], Cod=[0.5]),
    }
    after = '<hyperlinks><hyperlink ref="A2" r:id="a"/></hyperlinks><drawing r:id="c"/>'
    text = body(TIDES, after, extra=extra)
    assert "| [Brest](https://e.org/) | 4.2 |" in text and "| May | 50% |" in text
    assert text.endswith("Comment by Ann, on B2:\n\n> Estimated.")


def test_a_thread_is_read_without_its_copy_for_older_versions():
    extra = {
        "xl/worksheets/_rels/1.xml.rels": relationships(a="comments a", b="threadedComment b"),
        "xl/worksheets/a": "<comments><authors><author>tc={1}</author></authors><commentList>"
        "<comment><text><t>Your version of Excel…</t></text></comment></commentList></comments>",
        "xl/worksheets/b": '<a><threadedComment ref="A1"><text>Why?</text></threadedComment></a>',
    }
    assert body([], extra=extra) == "Comment by [unknown], on A1:\n\n> Why?"


def test_a_damaged_sheet_does_not_cost_the_others():
    document = converted(xlsx({"Bad": "<worksheet>", "Tides": sheet(TIDES)}))
    assert TABLE in document.text and "damaged" in said(document.front)


def test_rows_are_whole_across_the_pieces_that_are_unpacked():
    rows = [[f"gauge {number}" + "." * 900, number] for number in range(3000)]
    assert body(rows).split("\n")[2:] == [f"| {name} | {n} |" for name, n in rows[1:]]


def test_one_string_cannot_be_repeated_without_end():
    strings = {"xl/sharedStrings.xml": f"<sst><si><t>{'x' * 1_000_000}</t></si></sst>"}
    with pytest.raises(TooLarge, match="100 MiB"):
        body([['<c t="s"><v>0</v></c>']] * 300, extra=strings)
