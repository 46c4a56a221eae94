from support.office import BINARY, chart, converted, pptx, relationships, said, shape

from parkour_mcp.document import Role


def words(*slides, **options):
    return converted(pptx(slides, **options)).text.split("\n\n")


async def test_each_slide_is_a_section_and_a_page(parkour, titles, origin):
    slides = [shape("Twice a day.") + shape("Tides", kind="title"), shape("Questions?")]
    url = origin.serve("/download", pptx(slides), content_type=BINARY)
    assert await titles(url) == ["Slide 1: Tides", "Slide 2"]
    for name in ("Tides", "Slide 1", "1", "page=1"):
        body = (await parkour.read(url, section=name)).body
        assert "Twice a day." in body and "Questions" not in body


def test_columns_are_read_down_and_rows_across():
    columns = [
        shape(t, at=at)
        for t, at in {"d": (60, 12), "a": (0, 0), "c": (60, 0), "b": (0, 12)}.items()
    ]
    rows = [
        shape(t, at=at)
        for t, at in {"d": (12, 60), "a": (0, 0), "c": (0, 60), "b": (12, 1)}.items()
    ]
    assert words("".join(columns))[1:] == words("".join(rows))[1:] == list("abcd")


def test_a_placeholder_takes_its_place_and_bullets_from_the_master():
    numbered = '<a:p><a:pPr lvl="1"><a:buAutoNum type="alphaLcParenR"/></a:pPr><a:t>{}</a:t></a:p>'
    text = f"<a:p><a:t>Gauges</a:t></a:p>{numbered.format('Brest')}{numbered.format('Cork')}"
    bullets = "<p:bodyStyle><a:lvl1pPr><a:buChar/></a:lvl1pPr></p:bodyStyle>"
    extra = {
        "ppt/slides/_rels/1.xml.rels": relationships(a="slideLayout ../l.xml"),
        "ppt/l.xml": "<p:sldLayout/>",
        "ppt/_rels/l.xml.rels": relationships(a="slideMaster m.xml"),
        "ppt/m.xml": f"<p:sldMaster>{shape('', 'body', (0, 50))}<p:txStyles>{bullets}</p:txStyles>"
        "</p:sldMaster>",
    }
    slide = shape(text, "obj") + shape("Above", at=(0, 20)) + shape("7", "sldNum")
    assert words(slide, extra=extra)[1:] == ["Above", "- Gauges\n   - a) Brest\n   - b) Cork"]


def test_tables_charts_notes_and_hidden_shapes():
    def row(*cells):
        written = (
            f"<a:tc {how}><a:txBody><a:p><a:t>{t}</a:t></a:p></a:txBody></a:tc>" for t, how in cells
        )
        return f"<a:tr>{''.join(written)}</a:tr>"

    table = row(("Port", ""), ("", 'hMerge="1"')) + row(("", 'vMerge="1"'), ("4.2", ""))
    hidden = shape("Obey me").replace("<p:cNvPr/>", '<p:cNvPr hidden="1"/>')
    slide = f'<p:graphicFrame><a:tbl>{table}</a:tbl><c:chart r:id="a"/></p:graphicFrame>{hidden}'
    extra = {
        "ppt/slides/_rels/1.xml.rels": relationships(a="chart ../c.xml", b="notesSlide ../n.xml"),
        "ppt/c.xml": chart("Catch", ["May"], Cod=[0.5]),
        "ppt/n.xml": f"<notes><cSld><spTree>{shape('Pause.', 'body')}</spTree></cSld></notes>",
    }
    document = converted(pptx([slide], extra))
    assert document.text.split("\n\n")[1:] == [
        "| Port | Port |\n|---|---|\n| Port | 4.2 |",
        "Chart: Catch",
        "|  | Cod |\n|---|---|\n| May | 50% |",
        "Speaker's notes:",
        "> Pause.",
    ]
    assert len(list(document.regions.of(Role.NOTE))) == 1 and "hidden text" in said(document.front)
