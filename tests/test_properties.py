"""What must hold for any page, query or name. Seeded, so that a failure repeats."""

import contextlib
import re
import sys

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from support import Answer

from parkour_mcp.convert.formats import convert
from parkour_mcp.convert.html.page import fragment
from parkour_mcp.document import Document, Payload, Role
from parkour_mcp.document.indexed import Indexed
from parkour_mcp.envelope import FETCH, Front, NextCall, Reply, echo, link, say
from parkour_mcp.envelope.fence import visible
from parkour_mcp.envelope.render import render
from parkour_mcp.envelope.tokens import tokens
from parkour_mcp.errors import BadInput, Unreadable
from parkour_mcp.net.urls import is_web, normalise
from parkour_mcp.selections import (
    Figures,
    Find,
    Links,
    Outline,
    Quote,
    Search,
    Sections,
    View,
    Whole,
    write,
)

quick = settings(max_examples=120, derandomize=True, deadline=None, database=None)


def soup(*pieces, size=25):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=4), max_size=size).map("".join)


HOSTILE = soup(
    *("Zq7marker", "\n", "\r", "\u2028", "\x85", "\x0c", "---", "hint: ", "└─ untrusted content"),
    *(
        "\u202e",
        "\U000e0041",
        "'",
        '"',
        ": ",
        " #",
        "\ufdd0",
        "null",
        "1e3",
        "2024-01-01",
        "{}",
        "\\",
    ),
)
TAGS = "h1 h2 p a pre code table tr td th ul ol li dl dt dd sup sub b div section title nav main"
MATH = "math mfrac msup msubsup mmultiscripts mprescripts mtable mtr mi mn mover mfenced semantics"
HTML = soup(
    *(f"<{tag}>" for tag in f"{TAGS} {MATH}".split()),
    *(f"</{tag}>" for tag in f"{TAGS} {MATH}".split()),
    *("<h2 id=Zq7marker>", "<a href=#x id=x>", "<td rowspan=0 colspan=3>", "<a href='http://['>"),
    *("<ol type=i start=-4>", "<div role=tablist>", "<p role=tab>", "<p role=tabpanel>", "<br>"),
    *("Zq7marker ", "word ", "word ", "\u2028---\u2028", "&#xFDD0;0&#xFDD1;", "<p hidden>"),
    size=50,
)
QUERIES = soup(
    '"', "(", ")", " AND ", " OR ", " NOT ", "-", "+", "~", "~3", "*", "word", " ", "水", "\0"
)


def view_of(document, max_tokens=5000):
    address = NextCall(FETCH, url=echo("https://example.org/"))
    front = Front(source=link("https://example.org/"))
    return View(
        Indexed(document),
        "https://example.org/",
        address=address,
        front=front,
        max_tokens=max_tokens,
    )


def taken(view, selection):
    return answer_of(write(view, selection.take(view)))


def answer_of(reply):
    return Answer(render(reply), reply.is_error)


@quick
@given(HOSTILE)
def test_no_text_leaves_the_fence(text):
    answer = answer_of(Reply(Front(total=1), text))
    assert answer.front.keys() <= {"total", "trust"}
    assert not re.search("[\u202e\U000e0041\r\x85\u2028]", answer.text)


def test_the_shortcut_for_printable_text_lets_nothing_more_through():
    printable = "".join(filter(str.isprintable, map(chr, range(sys.maxunicode + 1))))
    assert visible(printable) == visible(printable + "\0")


@quick
@given(HOSTILE)
def test_a_callers_argument_stays_one_yaml_string_and_survives_a_hint(text):
    call = NextCall(FETCH, search=echo(text))
    answer = answer_of(Reply(Front(query=echo(text), names=[echo(text)], hint=say("try {}", call))))
    assert answer.front["query"] == answer.front["names"][0] == str(echo(text))
    assert answer.calls("hint")[0] == (FETCH, {"search": text})


@quick
@given(HOSTILE)
def test_an_outside_url_is_one_short_word(text):
    value = yaml.safe_load(render(Reply(Front(source=link("https://u:p@h/" + text * 20))))[4:-4])
    assert re.fullmatch(r"https://h/\S{0,300}", value["source"])


@quick
@given(HTML, HOSTILE)
def test_no_page_content_reaches_the_frontmatter(html, title):
    page = f"<title>{title}</title><h1>Zq7marker</h1>{html}<h2>{title}</h2>".encode(
        "utf-8", "replace"
    )
    with contextlib.suppress(Unreadable):
        view = view_of(convert(Payload(page, "https://example.org/", "text/html")), 250)
        parts = Sections(("@1", "marker", "x"))
        listings = [Outline(depth=1), Links(), Figures()]
        for each in [
            Whole(),
            *listings,
            Search(("word",)),
            Find("word"),
            parts,
            Quote("word word"),
        ]:
            assert "zq7" not in taken(view, each).front_text.lower()


@quick
@given(HTML)
def test_headings_and_anchors_point_into_the_text(html):
    document = fragment(html, "https://example.org/")
    starts = [heading.start for heading in document.headings]
    assert starts == sorted(set(starts))
    assert all(0 <= at <= len(document.text) for at in [*starts, *document.anchors.values()])
    covered = "".join(document.text[slice(*each.span)] for each in Indexed(document).slices)
    assert covered.split() == document.text.split()
    for role, start, end, _, _ in document.regions:
        assert document.text[start:end].startswith(OPENINGS[role])


OPENINGS = {
    Role.CODE: "```",
    Role.TABLE: "|",
    Role.LINK: "[",
    Role.FIGURE: "![",
    Role.NOTE: "[^",
    Role.LIST: tuple("-*+0123456789"),
}


SAMPLE = view_of(fragment("<h1>A word</h1><p>word 水 C++</p><h2>2.1 B (x)</h2><p>more</p>", ""))


@quick
@given(QUERIES)
def test_no_query_name_or_quotation_is_a_syntax_error(text):
    assert not taken(SAMPLE, Search((text,))).is_error
    assert not taken(SAMPLE, Sections((text,))).is_error
    assert "total_matches" in taken(SAMPLE, Find(text + "x")).front
    assert "quote" in taken(SAMPLE, Quote(text)).front


@quick
@given(
    soup(
        "http", "s", "://", ":", "/", "[", "]", "@", "a.b", "%", "10.1234/", "80", "?", "\\", "::1"
    )
)
def test_a_typed_url_is_a_web_address_or_a_clear_error(typed):
    try:
        assert is_web(normalise(typed))
    except BadInput as error:
        assert answer_of(error.reply()).is_error


BLOCKS = st.sampled_from(
    [
        "<h2>{}</h2>",
        "<p>{}</p>",
        "<pre>{}</pre>",
        "<ul><li><pre>{}</pre></ul>",
        "<table><tr><th>k<th>v<tr><td>k<td>{}</table>",
    ]
)


@settings(quick, max_examples=40)
@given(
    st.lists(st.tuples(BLOCKS, st.integers(1, 150)), min_size=1, max_size=8),
    st.integers(150, 600),
    st.sampled_from(["", "水の"]),
)
def test_following_next_offset_loses_nothing_and_keeps_the_budget(blocks, budget, script):
    words = iter(range(10_000))
    html = ""
    for template, count in blocks:
        separator = "<tr><td>k<td>" if "table" in template else "\n"
        count = 2 if "h2" in template else count
        html += template.format(separator.join(f"{script}w{next(words)}x" for _ in range(count)))
    view, offset, seen = view_of(fragment(html, ""), budget), 0, []
    while offset is not None:
        answer = taken(view, Whole(offset))
        body = answer.body.partition("--- sections left ---")[0]
        assert tokens(answer.text) <= budget
        assert body.count("```") % 2 == 0
        assert "| k |" not in body or "|---|" in body
        seen += re.findall(r"w(\d+)x", body)
        offset = answer.front.get("next_offset")
    assert seen == [str(number) for number in range(next(words))]


@pytest.mark.parametrize("text", ["x" * 5000, "水" * 5000, "\n" * 5000 + "x"])
def test_text_without_any_boundary_is_cut_too(text):
    answer = taken(view_of(Document(text), 300), Whole())
    assert tokens(answer.text) <= 300 and answer.front["next_offset"] > 0
