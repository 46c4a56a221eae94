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
