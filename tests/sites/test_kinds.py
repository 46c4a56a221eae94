import pickle
import tracemalloc
from urllib.parse import urljoin

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.sites import GENERATORS, PAGES, ROOT, labels, page, serve_manual

from parkour_mcp.document import Payload
from parkour_mcp.sites.choice import choose, defining
from parkour_mcp.sites.index import build
from parkour_mcp.sites.kind import Start
from parkour_mcp.sites.kinds import KINDS, llms, mkdocs, sphinx


def content_type(path):
    return "text/html" if path.endswith(".html") else "text/plain"


def files_of(generator):
    return [
        Payload(body if isinstance(body, bytes) else body.encode(), url, content_type(url))
        for path, body in GENERATORS[generator][3].items()
        for url in [urljoin(ROOT, path)]
    ]


async def test_each_generators_index_leads_to_the_passage_and_to_a_definition(parkour, origin):
    """One server for all, since starting it is most of the cost."""
    for generator, (name, head, front, _) in GENERATORS.items():
        origin.routes.clear()
        serve_manual(origin, head, front)
        for file in files_of(generator):
            origin.serve(file.url, file.body, content_type=file.content_type)
        origin.requests.clear()
        start = f"{ROOT}lights.html"
        answer = await parkour.read(start, search="mooring a boat", scope="site", refresh=True)
        assert answer.front["index"].startswith(name), answer
        assert labels(answer)[0].startswith(f"{ROOT}boats.html"), answer
        assert "Tie a bowline" in answer.body and "warning" not in answer.front, answer
        assert len(origin.requests) <= 16
        defined = await parkour.read(start, search="boat.make_fast", scope="site")
        assert labels(defined)[0] == f"{ROOT}boats.html#boat.make_fast", defined


def test_sphinx_stems_are_found_by_whole_words():
    data = b"""Search.setIndex({"docnames": ["a", "b/index"], "titles": ["A", "B"],
        "titleterms": {}, "terms": {"databas": 1, "harbour": [0]}})"""
    files = [Payload(data, f"{ROOT}searchindex.js")]
    index = build([(sphinx.SEARCH_INDEX.entries, files)], Start(f"{ROOT}a/"), ROOT, True)
    scores = {each.url: each.score for each in choose(index, ["databases"]).values()}
    assert scores == {f"{ROOT}a/": 0, f"{ROOT}b/": 1}


@pytest.mark.parametrize(
    "form",
    [
        "# {title}\nSource: https://docs.example/manual/{name}\n\n{text}\n\n# A second title\n\n",
        "---\nurl: /manual/{name}.md\n---\n# {title}\n\n{text}\n\n",
        "# {title} (/manual/{name})\n\n{text}\n\n",
        "# {title}\n\n```sh\n# Lights\n```\n\n## More\n\n{text}\n\n",
    ],
)
def test_the_full_text_is_given_to_the_pages_that_the_list_names(form):
    listed = "".join(f"- [{row[0]}]({name}.md)\n" for name, row in PAGES.items())
    full = "".join(form.format(name=name, title=row[0], text=row[3]) for name, row in PAGES.items())
    files = [
        Payload(listed.encode(), f"{ROOT}llms.txt"),
        Payload(full.encode(), f"{ROOT}llms-full.txt"),
    ]
    index = build([(llms.KIND.entries, files)], Start(ROOT), ROOT, False)
    found = [each.url for each in choose(index, ["bowline"]).values() if each.score]
    assert found == [f"{ROOT}boats.md"]


async def test_markdown_pages_behind_llms_txt_need_no_front_page(parkour, origin):
    origin.serve("https://docs.example/llms.txt", "- [Boats](/manual/boats.md)", content_type=None)
    origin.serve(
        f"{ROOT}boats.md", "# Boats\n\n## Knots\n\nTie a bowline.", content_type="text/plain"
    )
    answer = await parkour.read(ROOT, search="bowline", scope="site")
    assert labels(answer) == [f"{ROOT}boats.md#knots"] and "404" in answer.said("note")


async def test_a_page_that_came_as_markdown_still_shows_its_generator(parkour, origin):
    name, head, _, _ = GENERATORS["sphinx"]
    serve_manual(origin, head)
    origin.serve(f"{ROOT}searchindex.js", files_of("sphinx")[0].body)
    html = origin.routes[ROOT]
    markdown = type(html)("# Manual", content_type="text/markdown")
    origin.handle(ROOT, lambda asked: markdown if "markdown" in asked.headers["Accept"] else html)
    assert (await parkour.read(ROOT, search="bowline", scope="site")).front["index"] == name


async def test_a_broken_or_disguised_index_gives_way_to_the_next(parkour, origin):
    serve_manual(origin, GENERATORS["sphinx"][1], GENERATORS["front-page"][2])
    origin.serve(f"{ROOT}searchindex.js", "Search.setIndex({docnames: alert(1)})")
    origin.serve(f"{ROOT}objects.inv", "Busy", 500)
    origin.serve(f"{ROOT}llms.txt", page("Oops", '<a href="lost.html">Lost</a>'))
    answer = await parkour.read(ROOT, search="bowline", scope="site")
    assert answer.front["index"] == "links of the front page" and "Tie a bowline" in answer.body
    assert "not in a known form" in answer.said("warning") and "500" in answer.said("warning")


_PIECES = [b'"', b"'", b"\\", b"[", b"{", b"]", b"-1", b"null", b"9e999", b"\\ud800", b"\\u0000"]
_PIECES += [b"\0", b"\xff", b"#", b"//[", b"\n", b"<dt>", b"[]", b"{}", b"%", b":"]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.sampled_from([name for name, row in GENERATORS.items() if row[3]]),
    st.lists(
        st.tuples(st.integers(0, 2000), st.integers(0, 6), st.sampled_from(_PIECES)), max_size=3
    ),
    st.text(max_size=12),
)
def test_a_damaged_index_gives_pages_of_the_site_or_none(generator, changes, query):
    name, head, _, _ = GENERATORS[generator]
    files = []
    for file in files_of(generator):
        body = file.body
        for at, length, piece in changes:
            body = body[: at % len(file.body)] + piece + body[at % len(file.body) + length :]
        files.append(Payload(body, file.url, file.content_type))
    kind = next(each for each in KINDS if str(each.name) == name)
    index = build([(kind.entries, files)], Start(ROOT, head), ROOT, False)
    found = [*choose(index, [query, "boats"]).values(), *defining(index, query)]
    assert all(each.url.startswith(ROOT.rstrip("/")) and 0 <= each.score <= 1 for each in found)


async def test_doxygen_without_a_search_has_its_names_under_the_letter_after_a_prefix(
    parkour, origin
):
    serve_manual(origin, '<link href="doxygen.css">', '<a href="tides.html">Tides</a>')
    row = '<li>make_fast() : <a href="boats.html#boat.make_fast">boats.h</a></li>'
    origin.serve(f"{ROOT}globals_f.html", f"<ul>{row}</ul>")
    answer = await parkour.read(ROOT, search="make_fast", scope="site")
    assert labels(answer)[0] == f"{ROOT}boats.html#boat.make_fast"


def test_words_that_the_site_writes_as_one_and_the_start_of_a_word_count():
    listed = "- [A](gamecontroller.md)\n- [B](csvread.md)\n- [C](other.md)"
    files = [Payload(listed.encode(), f"{ROOT}llms.txt")]
    index = build([(llms.KIND.entries, files)], Start(ROOT), ROOT, False)
    for query, title in (("the game controller", "A"), ("csv", "B")):
        assert [each.title for each in choose(index, [query]).values() if each.score] == [title]


def test_half_a_surrogate_pair_reaches_no_address_and_no_title():
    data = (
        rb'{"docs": [{"location": "\ud800", "title": "A"}, {"location": "b", "title": "B\ud800"}]}'
    )
    files = [Payload(data, f"{ROOT}search/search_index.json")]
    [listed] = build([(mkdocs.KIND.entries, files)], Start(ROOT), ROOT, True).pages
    assert listed.url == f"{ROOT}b" and listed.title.isprintable()


def test_an_index_weighs_what_it_takes_in_memory():
    listed = "".join(f"- [Topic {n}](guide/topic-{n}.md): about {n}\n" for n in range(500))
    files = [Payload(listed.encode(), f"{ROOT}llms.txt")]
    sent = pickle.dumps(build([(llms.KIND.entries, files)], Start(ROOT), ROOT, False))
    tracemalloc.start()
    index = pickle.loads(sent)
    taken, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert 0.8 * taken < index.weight < 1.25 * taken
