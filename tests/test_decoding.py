import pytest

from parkour_mcp.decoding import decode

WORDS = "Le café de Zoë coûte 3 € – “très cher”, à l’été."
FILES = {
    "text/html": f"<h1>Prices</h1>\n<pre>a\nb</pre><p>{WORDS}</p>",
    "text/plain": f"Prices\n\n{WORDS}\n",
    "application/json": f'{{\n"note": "{WORDS}"\n}}',
    "text/csv": f'id,note\n1,"{WORDS}"\n',
}
ENCODINGS = ["utf-8-sig", "utf-16", "cp1252"]


@pytest.mark.parametrize("content_type", FILES)
async def test_another_encoding_or_line_end_gives_the_same_answer(parkour, origin, content_type):
    source = FILES[content_type]
    saved = [source.encode(encoding) for encoding in ("utf-8", *ENCODINGS)]
    saved += [source.replace("\n", end).encode() for end in ("\r\n", "\r")]
    urls = [origin.serve(f"/{n}", body, content_type=content_type) for n, body in enumerate(saved)]
    (body,) = {(await parkour.read(url)).body for url in urls}
    assert WORDS in body


@pytest.mark.parametrize(
    ("text", "encoding", "label"),
    [
        ("The label reads 模式", "gbk", "gbk"),  # these bytes are valid UTF-8 too
        ("“Malmö”", "cp1252", "iso-8859-1"),
        ("Malmö", "utf-8-sig", "iso-8859-1"),
        ("A ticket costs £5.", "cp1252", None),
        ("naïve", "cp1252", "none"),
        ("Malmö", "utf-8", "no-such-label"),
        ("Łódź", "iso-8859-2", "latin2"),
        ('<?xml version="1.0" encoding="koi8-r"?><a>да</a>', "koi8-r", None),
        ("潮の満ち引きは月の引力によって起こります。", "shift_jis", None),
        ("潮の満ち引き", "iso-2022-jp", "iso-2022-jp"),
        ("潮汐由月球引起", "utf-16-le", "utf-16"),
    ],
)
def test_labels_and_detection(text, encoding, label):
    assert decode(text.encode(encoding), f"text/plain; charset={label}" if label else "") == text


def test_a_cut_last_character_does_not_spoil_utf8():
    assert decode(WORDS.encode() + b"\xe2\x80") == WORDS + "\ufffd"
