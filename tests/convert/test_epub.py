import pytest
from support.files import image, pictures
from support.office import BINARY, converted, epub, said

from parkour_mcp.errors import Unreadable

BOOK = {
    "z.xhtml": '<h1 id="t">Flood</h1><p>It rises; see <a href="a.xhtml#t">the ebb</a>.</p>',
    "a.xhtml": '<h1 id="t">Ebb</h1><p><a id="x"/>It falls.<img src="../i/a%20b.png" alt=""/></p>',
}


async def test_chapters_follow_the_spine_and_links_lead_between_them(parkour, titles, origin):
    url = origin.serve("/download", epub(BOOK, {"b/i/a b.png": image()}), content_type=BINARY)
    assert await titles(url) == ["Flood", "Ebb"]
    answer = await parkour.read(url)
    assert answer.front["content_type"] == "epub" and "[the ebb](#c2-t)" in answer.body
    chapter = await parkour.read(f"{url}#c2-t", picture=True)
    assert "It falls." in chapter.body and "rises" not in chapter.body
    assert [each.size for each in pictures(chapter)] == [(40, 20)]


def test_the_contents_name_the_chapters_that_have_no_heading():
    point = '<navPoint><navLabel><text>{}</text></navLabel><content src="text/{}"/></navPoint>'
    points = point.format("One", "a.xhtml") + point.format("Two", "a.xhtml#two")
    chapters = {"a.xhtml": f'<p>First.</p><p id="two">{"Second. " * 40}</p>'} | {
        "z.xhtml": BOOK["z.xhtml"]
    }
    contents = f"<ncx><navMap>{points}{point.format('Three', 'z.xhtml')}</navMap></ncx>"
    document = converted(epub(chapters, {"b/toc.ncx": contents}))
    openings = {s.heading.title: document.text[s.own.start :][:6] for s in document.sections}
    assert openings == {"One": "First.", "Two": "Second", "Flood": "# Floo"}


def test_a_class_can_raise_or_lower_text():
    css = "/* a */ span.up, .high { vertical-align: super } .down { position: relative; top: .1em }"
    chapter = '<p>10<span class="a high">3</span> of CO<span class="down">2</span></p>'
    assert converted(epub({"a.xhtml": chapter}, {"b/a.css": css})).text == "10^3 of CO₂"


def test_a_word_processors_spans_do_not_split_a_number():
    chapter = '<p><span class="s1">H</span><span class="s2">2</span><span class="s1">O 1</span>'
    chapter += '<span class="s3">2</span></p>'
    book = epub({"a.xhtml": chapter}, {"b/a.css": ".s2 { vertical-align: sub }"})
    assert converted(book).text == "H₂O 12"


def test_a_missing_chapter_is_announced():
    content = epub(BOOK).replace(b"b/text/a.xhtml", b"b/text/b.xhtml")
    assert "chapters (1)" in said(converted(content).front)


def test_drm_is_refused_but_a_scrambled_font_is_not():
    def locking(path):
        return epub(
            BOOK, {"META-INF/encryption.xml": f'<e><enc:CipherReference URI="{path}"/></e>'}
        )

    assert "It falls." in converted(locking("b/font.otf")).text
    with pytest.raises(Unreadable, match="encrypted"):
        converted(locking("b/text/a.xhtml"))
