"""An article's markup, from either parser, as a model reads it."""

import html
import json

import pytest
from support.wikis import API, HERON, marker, note, notes, parsed

TEX = html.escape(json.dumps({"name": "math", "body": {"extsrc": r"\frac{a}{b}"}}))
OLD_MATH = (
    '<span class="mwe-math-element"><span style="display: none"><math alttext="{\\displaystyle'
    ' x^2}"><mi>x</mi></math></span><img class="mwe-math-fallback-image-inline" alt="x^2"></span>'
)
ICON = '<a href="/wiki/File:I.svg" class="mw-file-description"><img width="20" {}></a>'
KEPT = {
    "old math": (f"<p>So {OLD_MATH}.</p>", "So $x^2$."),
    "native math": (
        f'<p><math class="mwe-math-element" data-mw="{TEX}"><mi>a</mi></math></p>',
        r"$\frac{a}{b}$",
    ),
    "native math without TeX": (
        '<math class="mwe-math-element" data-mw="["><msup><mi>y</mi><mn>3</mn></msup></math>',
        ("$y^3$", "$y^{3}$", "${y}^{3}$"),
    ),
    "math as an image": ('<img class="mwe-math-fallback-image-inline" alt="z_1">', "$z_1$"),
    "indented": ("<dl><dd>Set apart</dd></dl>", "Set apart"),
    "mixed number": (
        '<span class="frac">1<span class="sr-only">+</span><span class="num">1</span>⁄2</span>',
        "1+1⁄2",
    ),
    "stacked fraction": (
        '<span class="sfrac"><span class="num">a + b</span><span class="sr-only">/</span>'
        '<span class="den">2</span></span>',
        "(a + b)/2",
    ),
    "ion": ('SO<span class="template-chem2-su"><span>2−</span><span>4</span></span>', "SO^{2−}₄"),
    "doubt": (
        'So.<sup class="noprint Inline-Template">[<i><a href="/wiki/W">citation needed</a></i>]',
        "So.[citation needed]",
    ),
    "locator": (f'So.{marker(1, "n")}<sup class="reference nowrap">:50</sup>', "So.[^1]:50"),
    "French mark": ('So<sup class="reference">[<a href="#n">note 3</a>]</sup>.', "So[^note-3]."),
    "folded": ('<div class="mw-collapsible-content" style="display:none">Proof</div>', "Proof"),
    "red link": ('<a class="new" href="/w/index.php?title=X&action=edit">Egret</a>', "Egret"),
    "non-Latin link": (
        '<a href="/wiki/%D0%A6%D0%B0%D0%BF%D0%BB%D1%8F%3F">c</a>',
        "[c](https://en.wikipedia.org/wiki/Цапля%3F)",
    ),
    "link into the page": ('<a href="//en.wikipedia.org/wiki/Heron#Diet">d</a>', "[d](#Diet)"),
    "icon": (ICON.format('alt="Yes" src="//u.example/tick.png"'), "![Yes]"),
    "edit icon": ("Kind" + ICON.format('alt="Edit" src="//u.example/UI_icon_edit.png"'), "Kind"),
    "hatnote": ('<div class="hatnote noprint">Not the boat.</div>', "Not the boat."),
}


@pytest.mark.parametrize("name", KEPT)
async def test_markup_is_written_as_it_reads(parkour, origin, name):
    markup, wanted = KEPT[name]
    origin.serve(API, parsed(markup))
    text = (await parkour.read(HERON)).body.removeprefix("# Heron\n\n")
    assert text in (wanted if isinstance(wanted, tuple) else [wanted])


async def test_navigation_is_left_out_until_it_is_asked_for(parkour, origin):
    origin.serve(API, parsed())
    answer = await parkour.read(HERON)
    assert "Storks" not in answer.body and "edit" not in answer.body
    assert "full_page=true" in answer.said("info")
    assert "Storks" in (await parkour.read(HERON, full_page=True)).body


async def test_an_infobox_keeps_its_rows_and_says_its_title_once(parkour, origin):
    rows = '<tr><th colspan="2">Ardea</th></tr><tr><th>Span</th><td>2 m</td></tr>'
    origin.serve(API, parsed(f'<table class="infobox">{rows}</table>'))
    body = (await parkour.read(HERON)).body
    assert "| Span | 2 m |" in body and body.count("Ardea") == 1


async def test_marks_and_notes_carry_the_label_and_not_the_id(parkour, origin):
    origin.serve(API, parsed())
    body = (await parkour.read(HERON)).body
    assert "slowly.[^a][^1]" in body and "fish.[^2]" in body
    assert "[^1]: A field guide." in body and "cite_ref" not in body
    assert "[^2]: [Müller & O'Day 2003](#CITEREFMüllerO'Day2003), p. 4" in body


async def test_notes_inside_a_navigation_box_are_not_lost(parkour, origin):
    box = f'<div class="navbox">{notes(note("n", "Kept."))}</div>'
    origin.serve(API, parsed(f"<p>So.{marker(1, 'n')}</p>{box}"))
    assert "[^1]: Kept." in (await parkour.read(HERON)).body


async def test_parsoid_sections_and_links_under_a_title_with_a_slash(parkour, origin):
    text = (
        f'<section id="mwAQ"><p><a href="./Angus">Angus</a>{marker(1, "n", "AC/DC")}'
        '<a href="./AC/DC#CITEREFWall2012">Wall 2012</a></p></section><section id="mwAg">'
        '<h2 id="Years">Years</h2><section><h3 id="1970s">1970s</h3><p>Loud.</p>'
    )
    origin.serve(API, parsed(text, "AC/DC"))
    url = "https://en.wikipedia.org/wiki/AC/DC"
    body = (await parkour.read(url)).body
    assert "[Angus](https://en.wikipedia.org/wiki/Angus)[^1][Wall 2012](#CITEREFWall2012)" in body
    assert "\n    - 1970s (#1970s)" in (await parkour.outline(url)).body


async def test_an_old_heading_goes_by_its_headline(parkour, origin):
    heading = '<h2><span id=".D0.95"></span><span class="mw-headline" id="Еда">Еда</span></h2>'
    origin.serve(API, parsed(f"<p>Lead.</p>{heading}<p>Fish.</p>"))
    assert "Еда (#Еда)" in (await parkour.outline(HERON)).body
    for fragment in ("%D0%95%D0%B4%D0%B0", ".D0.95"):
        body = (await parkour.read(f"{HERON}#{fragment}")).body
        assert "Fish." in body and "Lead." not in body


async def test_search_and_quote_work_on_an_article(parkour, origin):
    origin.serve(API, parsed())
    hit = await parkour.call("mediawiki", action="page", title="Heron", search="spear")
    assert "They spear fish" in hit.body
    assert "Diet" in (await parkour.read(HERON, quote="They spear fish.")).text
    assert len(origin.requests) == 1


@pytest.mark.parametrize(
    "reply", [parsed(properties={"disambiguation": ""}), parsed('<p id="disambigbox">Or.</p>')]
)
async def test_a_disambiguation_page_is_named(parkour, origin, reply):
    origin.serve(API, reply)
    assert "disambiguation" in (await parkour.read(HERON)).said("note")
