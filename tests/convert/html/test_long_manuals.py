"""A manual of several megabytes is converted in parts, which must not show."""

import pytest

from parkour_mcp.convert.html import parts

CHAPTERS = 60
PROSE = "<p>Le <code>débit</code> 😀 rises with\r\nthe <em>heavy rain</em>, and then falls." * 600
# Each holds what looks like the start of a chapter, and is none.
FILLINGS = {
    "prose": PROSE,
    "comment": f"<p>Before.<!-- <h2>No</h2>{PROSE}<h2>No</h2> --><p>After.",
    "script": f"<p>Before.<script>'<h2>No</h2>{PROSE}<h2>No</h2>'</script><p>After.",
    "hidden": f"<p>Before.<div hidden><h2>No</h2>{PROSE}<h2>No</h2></div><p>After.",
    "list": f"<ol><li>First<h3>Inner</h3>{PROSE}<li>Second<h3>Inner</h3></ol>",
    "stray in a table": f"<table><tr><td>Cell</tr><h3>Stray</h3><tr><td>Last{PROSE}</table>",
}
CHAPTER = {
    "flat": "<a name=old{n}></a><h2><a href=#c{n} id=c{n}>Part {n}</a></h2>{text}",
    "nested": "<x-part id=c{n}><h1><a href=#c{n}>Part {n}</a></h1><x-part><h1>Sub</h1>{text}"
    "</x-part></x-part>",
}


def linked_headings(n):
    """They make the page a manual, whatever its filling."""
    return "".join(f"<h3 id=h{n}{k}><a href=#h{n}{k}>Item {n}{k}</a></h3><p>Yes." for k in "abc")


def manual(chapter, filling, opening="<div id=page><main>", closing="</main></div>"):
    contents = "".join(f"<li><a href=#c{n}>Part {n}</a>" for n in range(CHAPTERS))
    chapters = (
        chapter.format(
            n=n, text=f"{linked_headings(n)}{PROSE if n < 25 else filling}<p>End {n}.</p>"
        )
        for n in range(CHAPTERS)
    )
    return (
        f"<!doctype html><meta charset=utf-8><title>Débit</title>{opening}"
        f"<nav><ul>{contents}</ul></nav>{''.join(chapters)}{closing}<footer>Imprint</footer>"
    )


async def chapters_and_outline(parkour, url, **arguments):
    text = (await parkour.read(url, max_tokens=5_000_000, **arguments)).body
    outline = (await parkour.outline(url, **arguments)).body
    start = text.index("# Part 0")
    return text[start : text.index(f"End {CHAPTERS - 1}.")], outline.count("\n"), text


@pytest.mark.parametrize("filling", FILLINGS.values(), ids=FILLINGS)
@pytest.mark.parametrize("chapter", CHAPTER.values(), ids=CHAPTER)
async def test_the_parts_read_as_the_whole_page_does(parkour, origin, chapter, filling):
    page = manual(chapter, filling)
    assert len(list(parts.cut(page.encode()))) > 1
    url = origin.serve("/", page)
    chapters, entries, text = await chapters_and_outline(parkour, url)
    whole, all_entries, _ = await chapters_and_outline(parkour, url, full_page=True)
    same = chapters == whole  # pytest would take minutes to show the difference
    assert same and entries == all_entries and "Imprint" not in text


async def test_any_id_leads_to_its_chapter(parkour, origin):
    url = origin.serve(
        "/", manual(CHAPTER["flat"], PROSE).replace("End 50.", "<b id=x>End 50.</b>")
    )
    assert "End 50." in (await parkour.read(url + "#x")).body
    for n in range(CHAPTERS):
        assert f"## Part {n}\n" in (await parkour.read(f"{url}#old{n}", max_tokens=300)).body


@pytest.mark.parametrize("opening", ["<table><tr><td>", "<section><h1>Book</h1>", "<div hidden>"])
def test_a_manual_in_other_wrappers_is_not_cut(opening):
    with pytest.raises(parts.Indivisible):
        next(parts.cut(manual(CHAPTER["flat"], PROSE, opening, "").encode()))


async def test_a_short_last_part_hides_its_hidden_text_and_menus(parkour, origin):
    end = f"""<h2>End</h2><p>Bye.</p><nav><a href=#c1>Back</a></nav>
    <div hidden><h1>Secret</h1>{"<p>A secret order.</p>" * 50}</div></main></div>
    <script>{"x " * 500_000}</script>"""
    url = origin.serve("/", manual(CHAPTER["flat"], PROSE, closing=end))
    assert (await parkour.read(url, section="End")).body.strip().endswith("Bye.")


async def test_what_precedes_a_very_long_first_chapter_is_kept(parkour, origin):
    opening = "<div><h1>Book</h1><div><p>Never open the sluice.</p></div><div>"
    closing = "</div><div><h2 id=two>Volume two</h2><p>More.</p></div></div>"
    url = origin.serve("/", manual(CHAPTER["flat"], PROSE, opening, closing))
    assert (await parkour.read(url, quote="Never open the sluice.")).front["quote"] == "exact"
