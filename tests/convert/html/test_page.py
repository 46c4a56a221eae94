import pytest

WORDS = "Crème brûlée costs 5 € at the café."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("padding", [0, 1_100_000])
async def test_a_page_saved_in_another_encoding_reads_the_same(parkour, origin, encoding, padding):
    page = f"<p>{WORDS}</p><pre>a\r\nb</pre><!--{' ' * padding}-->"
    answer = await parkour.read(origin.serve("/", page.encode(encoding), content_type="text/html"))
    assert answer.body == f"{WORDS}\n\n```\na\nb\n```"


async def test_an_old_rfc_has_an_outline(parkour, origin):
    heading = '<span class="h2"><a class="selflink" id="section-1">1</a>. Aim</span>'
    answer = await parkour.outline(origin.serve("/", f"<pre>Memo\n\n{heading}\n\nText.</pre>"))
    assert "1. Aim (#section-1)" in answer.body
