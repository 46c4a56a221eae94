"""A manual of several megabytes is converted in parts, which must not show."""

from random import Random

import pytest

from parkour_mcp.convert.html import page, parts
from parkour_mcp.document import Payload

PROSE = "<p>Le <code>débit</code> 😀 rises with\r\nthe <em>heavy rain</em>, and then falls."
SEEDS = 6
CHAPTERS = (
    "<a name=old{n}></a><h2><a href=#c{n} id=c{n}>Part {n}</a></h2>{text}",
    "<x-part id=c{n}><h1><a href=#c{n}>Part {n}</a></h1><x-part><h1>Sub</h1>{text}"
    "</x-part></x-part>",
    "<section id=c{n}><h2><a href=#c{n}>Part {n}</a></h2>{text}</section>",
)
WRAPPERS = (
    ("<div id=page><main>", "</main></div>"),
    ("<div class=text>", "</div>"),
    ("<div class=section id=book><h1>Book</h1>", "</div>"),
    ("", ""),
)
# Each looks like the start of a chapter, or needs what stands before or after it.
FILLINGS = (
    f"<p>Before.<!-- <h2>No</h2>{PROSE}<h2>No</h2> --><p>After.",
    f"<p>Before.<script>'<h2>No</h2>{PROSE}<h2>No</h2>'</script><p>After.",
    f"<p>Before.<div hidden><h2>No</h2>{PROSE}<h2>No</h2></div><p>After.",
    f"<div hidden><h1>Secret</h1>{PROSE * 9}</div>",
    f"<ol><li>First<h3>Inner</h3>{PROSE}<li>Second<h3>Inner</h3></ol>",
    f"<table><tr><td>Cell</tr><h3>Stray</h3><tr><td>Last{PROSE}</table>",
    "<div class=tip><h3>Oil it</h3><p>Often.</div><div class=tip><h3>Rest it</h3><p>Too.</div>",
    f"<div class=note><h3>Note</h3>{PROSE}</div>",
    "<h3>Contents</h3><nav><h4>Here</h4><ul><li><a href=#c1>One</a></ul></nav>",
    f"<button class=toggle>More</button><div hidden><h3>Folded</h3>{PROSE}</div>",
    "<dl><dt id=f><b class=sig-name>f</b><dd>Flows.</dl><div><dl><dt id=g><b class=sig-name>g</b>"
    "<dd>Goes.</dl><h3>Under</h3></div>",
    "<div><template shadowrootmode=open><p>In the shadow.</p></template></div>",
    "<p class=old>Withdrawn.</p>",
)
# Each bears on text that may be far away.
ACCIDENTS = (
    (),
    ("</div>",),
    ("</main>",),
    ("</body></html>",),
    ("<p><s>Never closed.",),
    ("<div>",),
    ("<style>.old { display: none }</style>",),
    ("<p><a href=x>Link</a>", "<base href=/other/>"),
    ("<p>So.<sup><a href=#fn1>1</a></sup>", "<ol><li id=fn1>A footnote.</ol>"),
    ("<button aria-controls=far>Open</button>", "<div id=far hidden><p>A panel.</div>"),
)


def manual(chance, count=40, prose=PROSE * 2, accident=()):
    chapter, (opening, closing) = chance.choice(CHAPTERS), chance.choice(WRAPPERS)
    texts = [prose + (chance.choice(FILLINGS) if n > 14 else "") for n in range(count)]
    for at, markup in zip(sorted(chance.sample(range(15, count), 2)), accident, strict=False):
        texts[at] += markup
    chapters = (
        chapter.format(n=n, text=f"{linked_headings(n)}{text}<p>End {n}.</p>")
        for n, text in enumerate(texts)
    )
    return (
        f"<!doctype html><meta charset=utf-8><title>Débit</title>{opening}"
        f"<nav><a href=#c0>Start</a></nav>{''.join(chapters)}{closing}<footer>Imprint</footer>"
    )


def linked_headings(n):
    """They make the page a manual, whatever its filling."""
    return "".join(f"<h3 id=h{n}{k}><a href=#h{n}{k}>Item {n}{k}</a></h3><p>Yes." for k in "abcd")


def reading(source):
    document = page.convert(Payload(source.encode(), "https://example.org/a", "text/html"))
    sections = [
        (each.heading.title, each.anchor, each.depth, each.whole) for each in document.sections
    ]
    return document.text, sections


@pytest.mark.parametrize("accident", ACCIDENTS, ids=lambda each: "".join(each)[:20])
def test_the_parts_read_as_the_whole_page_does(monkeypatch, accident):
    for seed in range(SEEDS):
        chance = Random(f"{seed}{accident}")
        source = manual(chance, accident=accident)
        whole = reading(source)
        with monkeypatch.context() as small:
            small.setattr(parts, "PIECE", chance.randrange(6000, 9000))
            small.setattr(page, "_LARGE", parts.PIECE)
            assert reading(source) == whole, seed
        assert all(f"End {n}." in whole[0] for n in range(40)), seed


def test_a_plain_manual_is_cut(monkeypatch):
    monkeypatch.setattr(parts, "PIECE", 6000)
    assert len(list(parts.cut(manual(Random(1)).encode()))) > 3


@pytest.mark.parametrize("opening", ["<table><tr><td>", "<section><h1>Book</h1>", "<div hidden>"])
def test_a_manual_in_other_wrappers_is_not_cut(monkeypatch, opening):
    monkeypatch.setattr(parts, "PIECE", 6000)
    with pytest.raises(parts.Indivisible):
        next(parts.cut(manual(Random(1)).replace("</title>", f"</title>{opening}").encode()))


async def test_any_id_in_a_manual_of_real_size_leads_to_its_place(parkour, origin):
    source = manual(Random(1), prose=f"{PROSE}<p>{'Silt settles. ' * 4000}")
    assert len(list(parts.cut(source.encode()))) > 1
    url = origin.serve("/", source.replace("End 30.", "<b id=x>End 30.</b>"))
    assert "## Part 35\n" in (await parkour.read(f"{url}#old35", max_tokens=300)).body
    assert "End 30." in (await parkour.read(url + "#x")).body


def test_markup_counts_after_a_megabyte_of_style():
    shadow = "<div><template shadowrootmode=open><p>It dives.</p></template></div>"
    assert "It dives." in reading(f"<style>/*{' ' * 1_100_000}*/</style>{shadow}")[0]


def test_what_precedes_a_very_long_first_chapter_is_kept(monkeypatch):
    monkeypatch.setattr(parts, "PIECE", 6000)
    monkeypatch.setattr(page, "_LARGE", 6000)
    first = "".join(CHAPTERS[0].format(n=n, text=linked_headings(n) + PROSE) for n in range(40))
    source = (
        f"<div><h1>Book</h1><div><p>Never open the sluice.</p></div><div>{first}</div>"
        "<div><h2 id=two>Volume two</h2><p>More.</p></div></div>"
    )
    assert "Never open the sluice." in reading(source)[0]
