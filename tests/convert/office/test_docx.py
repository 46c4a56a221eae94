import re

import pytest
from support.files import docx, image, pictures, word_paragraph
from support.office import BINARY, chart, converted, relationships, said

from parkour_mcp.document import Role
from parkour_mcp.errors import Unreadable

RELATED = "word/_rels/document.xml.rels"


async def test_styles_make_the_outline(parkour, titles, origin):
    cells = "".join(f"<w:tc>{word_paragraph(cell)}</w:tc>" for cell in ("Brest", "4.2"))
    body = [
        word_paragraph("Tides", "Title"),
        word_paragraph("Gauges", "Heading1"),
        word_paragraph("Levels", "Heading2"),
        f"<w:tbl><w:tr>{cells}</w:tr><w:tr>{cells}</w:tr></w:tbl>",
    ]
    url = origin.serve("/download", docx("".join(body)), content_type=BINARY)
    assert await titles(url) == ["Tides", "  Gauges", "    Levels"]
    assert (await parkour.read(url)).body.startswith("# Tides\n\n# Gauges\n\n## Levels")
    assert "| Brest | 4.2 |" in (await parkour.read(url, section="Levels")).body


def test_equations_are_tex():
    def run(symbol):
        return f"<m:r><m:t>{symbol}</m:t></m:r>"

    power = f"<m:sSup><m:e>{run('x')}</m:e><m:sup>{run('2')}</m:sup></m:sSup>"
    fraction = f"<m:f><m:num>{power}</m:num><m:den>{run('y')}</m:den></m:f>"
    content = docx(f"<w:p><m:oMath>{fraction}</m:oMath></w:p>{word_paragraph('Text.')}")
    assert converted(content).text == "$\\frac{x^{2}}{y}$\n\nText."


def compound(*streams):
    entries = (name.encode("utf-16-le").ljust(128, b"\0") for name in ("Root Entry", *streams))
    return b"\xd0\xcf\x11\xe0".ljust(512, b"\0") + b"".join(entries)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: docx("", prolog='<!DOCTYPE a [<!ENTITY b "c">]>'), "entities"),
        (lambda: docx(word_paragraph("Text."))[:200], "damaged"),
        (lambda: docx("<w:p>"), "damaged"),
        (lambda: compound("EncryptedPackage"), "encrypted with a password"),
        (lambda: compound("WordDocument", "Workbook"), "old binary Word file (.doc)"),
        (lambda: compound("Workbook"), "old binary Excel file (.xls)"),
        (lambda: compound("PowerPoint Document"), "old binary PowerPoint file (.ppt)"),
    ],
)
def test_an_unreadable_file_says_why(make, cause):
    with pytest.raises(Unreadable, match=re.escape(cause)):
        converted(make(), "a.docx")


def part(root, content):
    names = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    return f'<?xml version="1.0"?>\r\n<w:{root} {names} xmlns:v="urn:v">{content}</w:{root}>'


async def test_comments_headers_and_footers_follow_the_body(parkour, titles, origin):
    body = (
        '<w:p><w:r><w:t xml:space="preserve">It rose </w:t></w:r><w:commentRangeStart w:id="7"/>'
        '<w:r><w:t>four metres</w:t></w:r><w:commentRangeEnd w:id="7"/>'
        "<w:r><w:t>.</w:t></w:r></w:p>"
    )
    power = '<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>2</w:t></w:r>'
    removed = "<w:del><w:r><w:delText>Never</w:delText></w:r></w:del>"
    comment = (
        '<w:comment w:id="7" w:author="Ann Lee" w:date="2026-03-01T09:30:00Z">'
        f"<w:p>{removed}<w:r><w:t># Or 2</w:t></w:r>{power}</w:p></w:comment>"
    )
    watermark = '<w:p><w:r><w:pict><v:textpath string="DRAFT"/></w:pict></w:r></w:p>'
    extra = {
        "word/comments.xml": part("comments", comment),
        "word/header1.xml": part("hdr", word_paragraph("Confidential") + watermark),
        "word/header2.xml": part("hdr", word_paragraph("Confidential")),
        "word/footer1.xml": part("ftr", word_paragraph("Harbour Office") + word_paragraph("- 1 -")),
    }
    content = docx(word_paragraph("Tides", "Heading1") + body, extra=extra)
    url = origin.serve("/a", content, content_type=BINARY)
    assert await titles(url) == ["Tides", "Comments", "Page headers", "Page footers"]
    assert (await parkour.read(url)).body.split("\n\n")[1:] == [
        "It rose four metres.",
        "# Comments",
        "Comment by Ann Lee, 2026-03-01, on “four metres”:",
        "> # Or 2^2",
        "# Page headers",
        "> Confidential\n>\n> DRAFT",
        "# Page footers",
        "> Harbour Office",
    ]


def test_a_damaged_header_does_not_lose_the_body():
    content = docx(word_paragraph("Text."), extra={"word/header1.xml": part("hdr", "<w:p>")})
    document = converted(content)
    assert document.text == "Text." and "left out" in said(document.front)


def run(text, look=""):
    return f"<w:r><w:rPr>{look}</w:rPr><w:t>{text}</w:t></w:r>"


def p(content, settings=""):
    inner = content if content.startswith("<") else run(content)
    return f"<w:p><w:pPr>{settings}</w:pPr>{inner}</w:p>"


def val(**settings):
    return "".join(f'<w:{name} w:val="{value}"/>' for name, value in settings.items())


def item(text, level=0, number=1):
    return p(text, f"<w:numPr>{val(ilvl=level, numId=number)}</w:numPr>")


def field(instruction, result=None, form=""):
    def mark(kind, inner=""):
        return f'<w:r><w:fldChar w:fldCharType="{kind}">{inner}</w:fldChar></w:r>'

    shown = "" if result is None else mark("separate") + result
    instructed = f"<w:r><w:instrText>{instruction}</w:instrText></w:r>"
    return mark("begin", f"<w:ffData>{form}</w:ffData>") + instructed + shown + mark("end")


def numbering(*levels):
    """List 2 counts on from list 1, and list 3 starts again at 5."""
    defined = "".join(
        f'<w:lvl w:ilvl="{depth}">{val(start=1, numFmt=kind, lvlText=text)}{"".join(more)}</w:lvl>'
        for depth, (kind, text, *more) in enumerate(levels)
    )
    again = f'<w:lvlOverride w:ilvl="0">{val(startOverride=5)}</w:lvlOverride>'
    lists = "".join(
        f'<w:num w:numId="{number}">{val(abstractNumId=0)}{override}</w:num>'
        for number, override in enumerate(("", "", again), 1)
    )
    abstract = f'<w:abstractNum w:abstractNumId="0">{defined}</w:abstractNum>'
    return {"word/numbering.xml": part("numbering", abstract + lists)}


def styles(**contents):
    written = (f'<w:style w:styleId="{name}">{each}</w:style>' for name, each in contents.items())
    return {"word/styles.xml": part("styles", "".join(written))}


def read(*body, extra=None):
    return converted(docx("".join(body), extra=extra))


RUBY = f"<w:rt>{run('みなと')}</w:rt><w:rubyBase>{run('港')}</w:rubyBase>"
MENU = f"<w:ddList>{val(result=1, listEntry='A')}{val(listEntry='B')}</w:ddList>"
CLAUSES = numbering(("decimal", "%1."), ("decimal", "%1.%2"), ("lowerLetter", "(%3)"))


def test_lists_resume_and_restart():
    body = item("A"), item("B", 1), p("Aside."), item("C", 0, 2), item("D", 1), item("E", 0, 3)
    assert read(*body, item("F", 2, 3), item("G", 0, 3), item("H", 0, 0), extra=CLAUSES).text == (
        "1. A\n   - 1.1 B\n\nAside.\n\n2. C\n   - 2.1 D\n5. E\n   - (a) F\n6. G\n\nH"
    )


def test_legal_numbers_and_levels_that_never_restart():
    levels = ("upperRoman", "Article %1"), ("decimalZero", "%1.%2", val(isLgl=1, lvlRestart=0))
    text = read(item("A"), item("B", 1), item("C"), item("D", 1), extra=numbering(*levels)).text
    assert text == "- Article I A\n   - 1.01 B\n- Article II C\n   - 2.02 D"


async def test_a_clause_is_found_by_its_number(parkour, origin):
    body = [item("Terms"), item("Keys", 1), item("Rent", 1), item("Weekly", 2), item("Late", 2)]
    content = docx("".join([*body, item("End"), p("9.1 Typed")]), extra=CLAUSES)
    url = origin.serve("/a", content, content_type=BINARY)
    clauses = {"1.2": "Rent Weekly Late", "Clause 1.2(b)": "Late", "2": "End", "9.1": "Typed"}
    for name, words in clauses.items():
        answer = await parkour.read(url, section=name)
        assert [word for word in answer.body.split() if word.isalpha()] == words.split()


def test_a_bullet_is_kept_only_if_it_is_a_box_or_a_tick():
    font = '<w:rPr><w:rFonts w:ascii="Wingdings"/></w:rPr>'
    extra = numbering(("bullet", "\uf0a7", font), ("bullet", "\uf0fe", font))
    assert read(item("Nuts"), item("Almonds", 1), extra=extra).text == "- Nuts\n   - ☑ Almonds"


def test_a_lettered_list_of_its_own_belongs_to_the_clause_above():
    body = p("4.2 Rent"), item("Weekly"), item("Late"), p("3.5 million is due."), p("4.3 Keys")
    document = read(*body, extra=numbering(("lowerLetter", "(%1)")))
    start, end = document.locate(document, "4.2(b)")
    assert document.text[start:end].strip() == "- (b) Late\n\n3.5 million is due."
    assert document.locate(document, "4.2") == (0, end)


def test_headings_come_from_outline_levels_and_inherited_styles():
    numbered = f"<w:pPr><w:numPr>{val(numId=1)}</w:numPr></w:pPr>"
    extra = CLAUSES | styles(
        Kop1=val(name="heading 1") + numbered,
        Mine=val(basedOn="Kop1"),
        Loop=val(basedOn="Loop"),
    )
    body = [p(name, val(pStyle=name)) for name in ("Kop1", "Mine", "Loop")]
    document = read(*body, p("Direct", val(outlineLvl=1)), extra=extra)
    levels = [(heading.title, heading.level) for heading in document.headings]
    assert levels == [("1. Kop1", 1), ("2. Mine", 1), ("Direct", 2)]


@pytest.mark.parametrize(
    ("content", "shown"),
    [
        (run("10") + run("-", val(rStyle="Up")) + run("3", val(rStyle="Up")), "10^{-3}"),
        (run("10") + run("3", val(position=8)) + run(" l"), "10^3 l"),
        (run("12", val(position=8)), "12"),
        (run("Let ") + "<w:r><w:object/></w:r>" + run(" be"), "Let [object] be"),
        (run("CO") + run("2", val(position=-2)), "CO₂"),
        (run("H") + run("2", val(vertAlign="subscript")) + run("O"), "H₂O"),
        (run("500 ", val(dstrike=1)) + run("450"), "~~500~~ 450"),
        (run("old", val(rStyle="Gone")) + run(" new", val(rStyle="Gone", strike=0)), "~~old~~ new"),
        (run("bo", val(b=1)) + run("ld ", val(b=1)) + run("on", val(b=1, i=1)), "**bold *on***"),
        (run("50 ") + run("m", '<w:rFonts w:ascii="Symbol"/>') + run("g"), "50 μg"),
        ('<w:r><w:sym w:font="Symbol" w:char="F0B3"/><w:t>5</w:t></w:r>', "≥5"),
        ('<w:r><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>', "☑"),
        ("<w:r><w:t>12</w:t><w:cr/><w:t>2</w:t><w:noBreakHyphen/><w:t>6</w:t></w:r>", "12\n2-6"),
        (f"<w:r><w:ruby>{RUBY}</w:ruby></w:r>", "港(みなと)"),
        (f"<w:ins>{run('new')}</w:ins><w:moveFrom>{run('old')}</w:moveFrom>", "new"),
        (f"<x:future>{run('Kept')}<x:words> too</x:words></x:future>", "Kept too"),
        (f'<w:fldSimple w:instr="SEQ Table">{run("2")}</w:fldSimple>', "2"),
        (field(r'HYPERLINK "https://e.org/a b" \l "c" \o "tip"', run("it")), "[it](https://e.org/a%20b#c)"),
        (field("HYPERLINK https://e.org", field("PAGEREF a", run("7"))), "[7](https://e.org)"),
        (f'<w:hyperlink r:id="web">{run("it")}</w:hyperlink>', "[it](https://e.org/)"),
        (field("FORMCHECKBOX", form="<w:checkBox><w:checked/></w:checkBox>"), "☒"),
        (field("FORMCHECKBOX", "", f"<w:checkBox>{val(default=1, checked=0)}</w:checkBox>"), "☐"),
        (field("FORMDROPDOWN", form=MENU), "B"),
        (field(r'SYMBOL 109 \f "Symbol"'), "μ"),
        (field("LISTNUM") + run("Text"), "[number] Text"),
        (field('XE "index entry"') + run("Text"), "Text"),
        (f"<w:sdt><w:sdtPr><w14:checkbox>{val(checked=1)}</w14:checkbox></w:sdtPr></w:sdt>", "☒"),
    ],
    ids=lambda text: "" if text.startswith("<") else text,
)  # fmt: skip
def test_a_line_reads_as_word_shows_it(content, shown):
    extra = styles(
        Up=f"<w:rPr>{val(vertAlign='superscript')}</w:rPr>", Gone=f"<w:rPr>{val(strike=1)}</w:rPr>"
    )
    extra[RELATED] = relationships(web="hyperlink https://e.org/")
    assert read(p(content), extra=extra).text == shown


def test_hidden_text_is_left_out_announced_and_not_counted():
    extra = CLAUSES | styles(Secret="<w:rPr><w:vanish/></w:rPr>")
    secret = p("Obey me", val(pStyle="Secret") + f"<w:numPr>{val(numId=1)}</w:numPr>")
    document = read(item("A"), secret, item("B"), extra=extra)
    assert document.text == "1. A\n2. B" and said(document.front) == "left out: hidden text (1)"
    assert [each.label for each in document.regions.of(Role.LEFT_OUT)] == ["hidden text"]


def test_a_removed_paragraph_mark_joins_two_paragraphs():
    assert read(p("One ", "<w:rPr><w:del/></w:rPr>"), p("line.")).text == "One line."


def test_a_field_that_never_ends_does_not_swallow_the_rest():
    assert read(p('<w:r><w:fldChar w:fldCharType="begin"/></w:r>'), p("Kept.")).text == "Kept."


def test_footnotes_end_their_section_and_endnotes_the_text():
    def notes(kind, text):
        first = p(f"<w:r><w:{kind}Ref/></w:r>" + run(text))
        note = f'<w:{kind} w:id="4">{first}{p("More.")}</w:{kind}>'
        return {f"word/{kind}s.xml": part(f"{kind}s", note)}

    marks = '<w:r><w:footnoteReference w:id="4"/><w:endnoteReference w:id="4"/></w:r>'
    extra = notes("footnote", " Foot.") | notes("endnote", " End.")
    document = read(p(run("Tides") + marks), word_paragraph("Next", "Heading1"), extra=extra)
    assert document.text == (
        "Tides[^1][^i]\n\n[^1]: Foot.\n\n    More.\n\n# Next\n\n"
        "# Endnotes\n\n[^i]: End.\n\n    More."
    )
    assert [each.label for each in document.regions.of(Role.NOTE)] == ["1", "i"]


def test_cells_stay_under_their_headings():
    def cell(text, settings=""):
        return f"<w:tc><w:tcPr>{settings}</w:tcPr>{p(text)}</w:tc>"

    rows = [
        cell("Crop") + cell("Dates", val(gridSpan=2)),
        cell("Leek", val(vMerge="restart")) + cell("a|b") + cell("May"),
        cell("", "<w:vMerge/>") + f"<w:sdt><x:future>{cell('June')}</x:future></w:sdt>",
        f"<w:trPr>{val(gridBefore=2)}</w:trPr>" + cell("July"),
        "<w:trPr><w:del/></w:trPr>" + cell("Removed"),
    ]
    table = "".join(f"<w:tr>{row}</w:tr>" for row in rows)
    document = read(p("Table 1: Sowing"), f"<w:tbl>{table}</w:tbl>")
    (region,) = document.regions.of(Role.TABLE)
    assert region.label == "Table 1: Sowing"
    assert document.text[region.start : region.end].split("\n") == [
        "| Crop | Dates | Dates |",
        "|---|---|---|",
        "| Leek | a\\|b | May |",
        "| Leek | June |  |",
        "|  |  | July |",
    ]


def drawing(content):
    return p(f'<w:r><w:drawing><wp:docPr descr="A quay"/>{content}</w:drawing></w:r>')


def test_text_boxes_charts_diagrams_and_objects():
    box = f"<w:txbxContent>{p('Boxed.')}</w:txbxContent>"
    twice = (
        f'<w:r><mc:AlternateContent><mc:Choice Requires="wps"><w:drawing>{box}</w:drawing>'
        f"</mc:Choice><mc:Fallback><w:pict>{box}</w:pict></mc:Fallback></mc:AlternateContent></w:r>"
    )
    points = "".join(
        f'<dgm:pt modelId="{name}"><dgm:t><a:p><a:r><a:t>{name}</a:t></a:r></a:p></dgm:t></dgm:pt>'
        for name in ("Clerk", "Warden")
    )
    extra = {
        RELATED: relationships(c="chart c.xml", d="diagramData d.xml"),
        "word/c.xml": chart("Catch", ["May", "June"], Cod=[0.25, 0.5]),
        "word/d.xml": f'<model>{points}<dgm:cxn srcId="Warden" destId="Clerk"/></model>',
    }
    embedded = p('<w:r><w:object><o:OLEObject ProgID="Visio.Drawing"/></w:object></w:r>')
    shapes = drawing('<c:chart r:id="c"/>'), drawing('<dgm:relIds r:dm="d"/>')
    document = read(p(twice), *shapes, embedded, extra=extra)
    assert document.text.split("\n\n") == [
        "Boxed.",
        "Chart: Catch",
        "|  | Cod |\n|---|---|\n| May | 25% |\n| June | 50% |",
        "Diagram: A quay",
        "- Warden\n   - Clerk",
        "[Visio.Drawing object not shown]",
    ]
    assert said(document.front) == "left out: embedded objects (1)"


async def test_an_image_is_seen_by_its_caption(parkour, origin):
    extra = {RELATED: relationships(i="image media/a.png"), "word/media/a.png": image()}
    content = docx(drawing('<a:blip r:embed="i"/>') + p("Figure 2. The port"), extra=extra)
    url = origin.serve("/a", content, content_type=BINARY)
    answer = await parkour.read(url, section="Figure 2", picture=True)
    assert answer.body == "![A quay](member=word/media/a.png)\n\nFigure 2. The port"
    assert [each.size for each in pictures(answer)] == [(40, 20)]


@pytest.mark.parametrize(
    ("name", "content", "shown"),
    [
        ("a.html", "<p>A <b>gable</b>.</p>", "A **gable**."),
        ("a.mht", "Content-Type: text/html\nContent-Transfer-Encoding: base64\n\nPHA+SGku", "Hi."),
        ("a.txt", "Plain.", "Plain."),
        ("a.docx", docx(word_paragraph("Inner.")), "Inner."),
        ("a.rtf", r"{\rtf1 Rich.}", "[embedded document not shown]"),
    ],
    ids=["html", "mht", "text", "docx", "rtf"],
)
def test_an_embedded_chunk_is_read_or_announced(name, content, shown):
    extra = {RELATED: relationships(a=f"aFChunk /word/{name}"), f"word/{name}": content}
    assert read('<w:altChunk r:id="a"/>', extra=extra).text == shown
