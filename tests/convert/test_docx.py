import pytest
from support.files import docx, word_paragraph

from parkour_mcp.convert.docx import MAX_XML_MIB

BINARY = "application/octet-stream"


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
    assert "| Brest | 4.2 |" in (await parkour.read(url, section="Levels")).body


async def test_missing_equations_are_announced(parkour, origin):
    def run(symbol):
        return f"<m:r><m:t>{symbol}</m:t></m:r>"

    power = f"<m:sSup><m:e>{run('x')}</m:e><m:sup>{run('2')}</m:sup></m:sSup>"
    fraction = f"<m:f><m:num>{power}</m:num><m:den>{run('y')}</m:den></m:f>"
    content = docx(f"<w:p><m:oMath>{fraction}</m:oMath></w:p>{word_paragraph('Text.')}")
    answer = await parkour.read(origin.serve("/a", content, content_type=BINARY))
    assert "equations (1)" in answer.said("warning") and answer.body == "Text."


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: docx("", extra={"word/big.xml": b" " * (MAX_XML_MIB << 20)}), "unpacks"),
        (lambda: docx("", prolog='<!DOCTYPE a [<!ENTITY b "c">]>'), "entities"),
        (lambda: docx(word_paragraph("Text."))[:200], "damaged"),
        (lambda: docx("<w:p>"), "damaged"),
        (lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "encrypted"),
    ],
)
async def test_an_unreadable_file_says_why(parkour, origin, make, cause):
    answer = await parkour.read(origin.serve("/a.docx", make(), content_type=BINARY))
    assert cause in answer.front["error"]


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


async def test_a_damaged_header_does_not_lose_the_body(parkour, origin):
    content = docx(word_paragraph("Text."), extra={"word/header1.xml": part("hdr", "<w:p>")})
    answer = await parkour.read(origin.serve("/a", content, content_type=BINARY))
    assert answer.body == "Text." and "left out" in answer.said("warning")
