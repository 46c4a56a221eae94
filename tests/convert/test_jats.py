from xml.etree.ElementTree import Element, SubElement

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.pubmed import ARTICLES, PMC, article, article_set

from parkour_mcp.convert import jats

TEX = r"\documentclass{minimal}\begin{document}$$a &lt; b^2$$\end{document}"
POWER = "<mml:math><mml:msup><mml:mn>2</mml:mn><mml:mn>53</mml:mn></mml:msup></mml:math>"
TABLE = """<table-wrap id="T1"><label>Table 1</label><caption><p>Heights</p></caption>
<alternatives><graphic xlink:href="t1.gif"/><table><thead><tr><td>Port</td><td>m</td></tr></thead>
<tbody><tr><td rowspan="2">Brest</td><td>7</td></tr><tr><td>2</td></tr></tbody></table>
</alternatives><table-wrap-foot><fn><label>a</label><p>Mean.</p></fn></table-wrap-foot></table-wrap>"""
NAME = "<name><surname>{}</surname><given-names>A</given-names></name>"
REFERENCE = f"""<ref-list><ref id="R1"><label>1.</label><element-citation><person-group>
{NAME.format("Marsh")}{NAME.format("Shore")}</person-group><article-title>Why?</article-title>
<source>Sea</source><year>2020</year><fpage>3</fpage><lpage>9</lpage>
<pub-id pub-id-type="doi">10.1000/x</pub-id></element-citation></ref></ref-list>"""


@pytest.fixture
def read(parkour, origin):
    async def section(markup, back="", name="Part"):
        body = f"<sec><title>Part</title>{markup}</sec>"
        origin.serve(ARTICLES, article_set(article(body, back, pmid="")))
        return (await parkour.read(PMC, section=name)).body

    return section


@pytest.mark.parametrize(
    ("markup", "shows"),
    [
        ("<p>10<sup>5</sup> H<sub>2</sub>O &lt;b&gt; <italic>a</italic></p>", "10^5 H₂O <b> *a*"),
        (
            '<p>x<sup><xref ref-type="bibr">1</xref>,<xref ref-type="bibr">2</xref></sup></p>',
            "x[1,2]",
        ),
        ('<p>x<xref ref-type="bibr"><sup>3</sup></xref></p>', "x[3]"),
        (f"<p>So <inline-formula>{POWER}</inline-formula>.</p>", "So $2^{53}$."),
        (
            f"<disp-formula><label>(1)</label><alternatives><tex-math>{TEX}</tex-math>{POWER}"
            "<graphic/></alternatives></disp-formula>",
            "\n$a < b^2$ (1)",
        ),
        (TABLE, "**Table 1** Heights\n\n| Port | m |\n|---|---|\n| Brest | 7 |\n| Brest | 2 |"),
        (TABLE, "\n\na Mean."),
        ("<table-wrap><label>Table 2</label><graphic/></table-wrap>", "only as an image"),
        ("<p>A<fig><label>Fig 1</label><caption><title>Ebb</title></caption></fig>B</p>", "1 Ebb"),
        ('<list list-type="order"><list-item><p>Wait</p></list-item></list>', "1. Wait"),
        ("<fig><graphic>Chart</graphic></fig>", "[image] Chart"),
        ("<preformat>a\n  b</preformat>", "```\na\n  b\n```"),
        (
            '<p><ext-link xlink:href="https://sea.example/">data</ext-link></p>',
            "[data](https://sea",
        ),
    ],
)
async def test_markup(read, markup, shows):
    assert shows in await read(markup)


async def test_a_reference_is_punctuated_and_found_by_its_id(read):
    text = await read("", REFERENCE, "#R1")
    assert "[1] Marsh A, Shore A. Why? Sea. 2020. 3–9. doi:10.1000/x" in text


async def test_the_outline_is_the_articles_own(parkour, origin):
    box = "<boxed-text><sec><title>Aside</title><p>Boxed.</p></sec></boxed-text>"
    inner = '<sec id="s1"><label>1.1</label><title>Gauges</title><p>Two.</p></sec>'
    body = f"<p>Opening.</p><sec><title>Methods</title>{box}{inner}</sec>"
    origin.serve(ARTICLES, article_set(article(body, f"<ack><p>Thanks.</p></ack>{REFERENCE}", "")))
    lines = (await parkour.outline(PMC)).body.splitlines()
    assert [line.partition(" (#")[0] for line in lines if "- " in line][-6:] == [
        "  - Abstract",
        "  - Main text",
        "  - Methods",
        "    - 1.1 Gauges",
        "  - Acknowledgements",
        "  - References",
    ]
    assert "Two." in (await parkour.read(PMC + "#s1")).body


NAMES = """sec title label p list list-item table-wrap table thead tr td fig caption graphic fn ref
mixed-citation person-group name xref sup disp-formula def-list term def boxed-text ack ref-list
sub-article abstract ext-link preformat disp-quote italic unknown"""
TAGS = st.sampled_from(NAMES.split())
TREES = st.recursive(
    st.tuples(TAGS, st.just([])), lambda sub: st.tuples(TAGS, st.lists(sub, max_size=4))
)


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(st.lists(TREES, min_size=1, max_size=3))
def test_no_word_is_lost_however_elements_nest(trees):
    words = []

    def word():
        words.append(f"w{len(words)}x")
        return f" {words[-1]} "

    def build(tag, children):
        element = Element(tag)
        element.text, element.tail = word(), word()
        element.extend(build(*child) for child in children)
        return element

    root = Element("article")
    SubElement(root, "body").extend(build(*tree) for tree in trees)
    text = jats.full_text(root, PMC).text
    assert [each for each in words if each not in text] == []


async def test_figures_and_tables_are_found_by_their_labels(read):
    figure = "<fig><label>Fig 2</label><caption><p>3 ebbs at Hull</p></caption></fig>"
    shown = await read(f"<p>Before.</p>{figure}{TABLE}", name="Figure 2")
    assert "3 ebbs at Hull" in shown and "Before." not in shown and "Brest" not in shown
    shown = await read("", name="Table 1")
    assert "Heights" in shown and "| Brest | 7 |" in shown and "Hull" not in shown
