"""Whatever the input, positions lie in the text and what must be unaltered is."""

import json
import unicodedata
from collections import Counter
from contextlib import closing

import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import files

from parkour_mcp.convert.formats import convert
from parkour_mcp.document import Payload

quick = settings(derandomize=True, deadline=None, database=None, max_examples=60)

PIECES = {
    "md": "# |```|~~~|- |> |    |===|---|`|[a](|b)|<h1>|</h1>|<!--|$$|title: x|{#i}|1. |:::|tip",
    "adoc": "= T|== |----|--|+|a::|[[i]]|Word|~~~~|\t",
    "rst": "Title|=====|-----|.. _a:|  |``|::",
    "txt": "1. A|1.1 B|2.  C|Appendix A|A.1 D|   |\f|[Page 1]|Abstract|....3",
    "json": '{|}|[|]|"a"|:|,|1|"|\\|/*|//',
    "xml": "<a>|</a>|<b/>|<!--|-->|<![CDATA[|]]>|<|'",
    "yaml": 'openapi: 3|paths:|get:|$ref: "#/paths"|a:|  |- |b: c|#|---|\'|&x',
    "csv": 'a|,|"|;|# |sep=;|1',
}
UNALTERED = PIECES.keys() - {"md"}
VALUES = st.recursive(
    st.none() | st.integers() | st.text(max_size=4),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3)
    ),
    max_leaves=8,
)


def converted(name, body):
    document = convert(Payload(body, f"https://example.org/{name}", "text/plain"))
    starts = [heading.start for heading in document.headings]
    assert starts == sorted(starts) and list(document.pages) == sorted(document.pages)
    ends = [section.whole.end for section in document.sections]
    assert all(0 <= at <= len(document.text) for at in (*starts, *ends, *document.anchors.values()))
    return document


@pytest.mark.parametrize("extension", PIECES)
@quick
@given(data=st.data())
def test_text_formats(extension, data):
    pieces = st.sampled_from([*PIECES[extension].split("|"), "\n", "\n\n", "x " * 520])
    source = "".join(data.draw(st.lists(pieces, max_size=30)))
    document = converted(f"a.{extension}", source.encode())
    assert extension not in UNALTERED or document.text == source


def pointers(value, pointer=""):
    members = enumerate(value) if isinstance(value, list) else ()
    for key, inner in value.items() if isinstance(value, dict) else members:
        path = f"{pointer}/{str(key).replace('~', '~0').replace('/', '~1')}"
        yield path, inner
        yield from pointers(inner, path)


@quick
@given(VALUES, st.sampled_from([None, 1]))
def test_every_pointer_leads_to_its_value(value, indent):
    document = converted("a.json", json.dumps([value], indent=indent).encode())
    for pointer, inner in pointers([value]):
        start, end = document.locate(document, pointer)
        assert json.loads(document.text[start:end]) == inner


@quick
@given(
    st.lists(st.dictionaries(st.sampled_from(["source", "outputs", "level"]), VALUES)), st.data()
)
def test_notebooks_of_any_shape(cells, data):
    kinds = st.sampled_from(["code", "markdown", "heading"])
    content = json.dumps({"cells": [{"cell_type": data.draw(kinds), **cell} for cell in cells]})
    assert converted("a.ipynb", content.encode()).format.name == "NOTEBOOK"


WORDS = ["kelp", "1 Tides", "1.1 Eels", "•", "42", "well-", "Table 1.", "a long line of prose " * 2]
PLACED = st.builds(
    files.text,
    st.sampled_from(WORDS),
    st.integers(17, 30).map(lambda row: row * 12),
    st.sampled_from([72, 90, 200, 320]),
    st.sampled_from([0, 7, 10, 10, 14]),
    st.sampled_from(list(files.FONTS)),
)


@quick
@given(st.lists(st.lists(PLACED, max_size=25).map("".join), min_size=1, max_size=3), st.booleans())
def test_pdf_layout_loses_no_word(pages, marked):
    marks = [("Tides", 0, 200, [("Absent", 0, None, [])]), ("Eels", 0, 300, [])] if marked else []
    content = files.pdf([pages[0] + files.text("barnacle", 500), *pages[1:]], marks)
    with closing(pypdfium2.PdfDocument(content)) as source:
        drawn = "".join(page.get_textpage().get_text_range() for page in source)
    document = converted("a.pdf", content)
    assert letters(document.text) == letters(drawn) and len(document.pages) == len(pages)


def letters(text):
    return Counter(filter(str.isalnum, unicodedata.normalize("NFKC", text)))
