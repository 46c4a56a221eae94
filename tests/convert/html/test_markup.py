import pytest

from parkour_mcp.convert.html.page import fragment

BASE = "https://example.org/docs/page"
CASES = {
    "power": ("2<sup>53</sup> and x<sup>n+1</sup>, a<sup>2</sup>b", "2^53 and x^{n+1}, a^{2}b"),
    "ordinal": ("the 4<sup>th</sup> H<sub>2</sub>O x<sub>i</sub>", "the 4th H₂O x_i"),
    "no escapes": ("snake_case * [x] &lt;b&gt;", "snake_case * [x] <b>"),
    "touching emphasis": ("a<b>(b)</b>c <del>9</del>", "a**(b)**c ~~9~~"),
    "link": ('<a href="../a b(1)" title="t">x</a>', "[x](https://example.org/a%20b%281%29)"),
    "links to nowhere": ('<a href="javascript:f()">x</a> <a href="/y"></a><a>z</a>', "x z"),
    "link in code": ('<code><a href="#t">Type</a></code>', "[`Type`](#t)"),
    "backticks in code": ("<code>a`b</code>", "`` a`b ``"),
    "lazy image": (
        '<img alt="Map" src="data:," data-src="/m.png">',
        "![Map](https://example.org/m.png)",
    ),
    "card": (
        '<a href="/p"><h2>Post</h2><p>Text</p></a>',
        "## [Post](https://example.org/p)\n\nText",
    ),
    "permalink": ('<h2>Use<a class="headerlink" href="#u">¶</a></h2>', "## Use"),
    "definitions": ("<dl><dt>A<dd>one<dt>B<dd>two</dl>", "**A**\n: one\n\n**B**\n: two"),
    "empty elements": ("<p>a<br><br>b</p><p>&nbsp;</p><ul><li><img></ul><p>c", "a  \n\nb\n\nc"),
    "blank lines in code": ("<pre>a\n\n\n\\\n- \nb</pre>", "```\na\n\n\n\\\n- \nb\n```"),
    "price": ("<sup>$</sup>1,899<sup>.00</sup>", "$1,899.00"),
    "task list": ("<ul><li><input type=checkbox checked>Done</ul>", "- [x] Done"),
    "lettered list": ("<ol type=a start=2><li>x<li>y</ol>", "- (b) x\n- (c) y"),
    "roman list": ("<ol type=I start=39><li>x<li>y</ol>", "- (XXXIX) x\n- (XL) y"),
    "code language": (
        '<div class="highlight-python"><pre>a = 1</pre></div>',
        "```python\na = 1\n```",
    ),
    "code lines": ("<pre><div>a</div><div> b</div></pre>", "```\na\n b\n```"),
    "code gutter": (
        '<pre><span class="linenos">1</span>a\n<span class="linenos">2</span>b</pre>',
        "```\na\nb\n```",
    ),
    "gutter table": ("<table><tr><td><pre>1\n2</pre><td><pre>a\nb</pre></table>", "```\na\nb\n```"),
    "fence in code": ("<pre>```\nx\n```</pre>", "````\n```\nx\n```\n````"),
    "spans": (
        "<table><tr><th>A<th>B<th>C<tr><td rowspan=2>x<td colspan=2>y<tr><td>1<td>a|b</table>",
        "| A | B | C |\n|---|---|---|\n| x | y | y |\n| x | 1 | a\\|b |",
    ),
    "no header": (
        "<table><tr><td>a<td>1<tr><td>b<td>2</table>",
        "|  |  |\n|---|---|\n| a | 1 |\n| b | 2 |",
    ),
    "layout": ("<table><tr><td><h2>Menu</h2><td><p>Text</table>", "## Menu\n\nText"),
    "mathml": (
        "<math><mfrac><mn>3</mn><msup><mi>x</mi><mn>2</mn></msup></mfrac></math>",
        r"$\frac{3}{x^{2}}$",
    ),
    "katex": (
        '<span class="katex"><math><semantics><mi>r</mi><annotation encoding="application/x-tex">'
        'r^2</annotation></semantics></math><span class="katex-html">r2</span></span>',
        "$r^2$",
    ),
    "mathjax": ('<p><script type="math/tex; mode=display">a=b</script>', "$$a=b$$"),
    "footnote": (
        '<p>1874<sup><a href="#n">1</a></sup></p>'
        "<ol><li id=n>Parish <a role=doc-backlink href=#r>↩</a></ol>",
        "1874[^1]\n\n[^1]: Parish",
    ),
    "tabs": (
        "<div><div role=tablist><button role=tab>Linux</button><button role=tab>Mac</button></div>"
        "<div role=tabpanel>apt</div><div role=tabpanel hidden>brew</div></div>",
        "**Linux**\n\napt\n\n**Mac**\n\nbrew",
    ),
    "hidden": ('<p>a<span style="display: none">b</span></p><p hidden>c</p><!-- d -->', "a"),
    "invisible cell": (
        "<table><tr><th>A<th>B<tr><td style='visibility:hidden'>x<td>1</table>",
        "| A | B |\n|---|---|\n|  | 1 |",
    ),
    "faded and far away": (
        "<p>a</p><p style='opacity:0'>b</p><p style='left:-999em'>c</p>"
        "<p class=reveal style='opacity:0'>d</p>",
        "a\n\nd",
    ),
    "heading named like a mark": (
        "<h2><a href=#l>Link</a></h2><h2><button>Copy files</button></h2>",
        "## Link\n\n## Copy files",
    ),
    "spoken permalink": ("<h2>Use<a href=#u><span class=sr-only>Link to it</span></a>", "## Use"),
    "spoken price": (
        "<p><span class=sr-only>$19.99</span><span aria-hidden=true>$19<b>99</b></span>",
        "$19.99",
    ),
    "styled power": ("10<span style='vertical-align:super'>6</span>", "10^6"),
    "linked power": ("10<sup><a href=/m>6</a></sup>", "10^{[6](https://example.org/m)}"),
    "linked reference": ("so<sup><a href=/m>6</a></sup>", "so[6](https://example.org/m)"),
    "index in code": (
        "<code>x<sub>i</sub></code><pre>y<sub>j</sub></pre>",
        "`x_i`\n\n```\ny_j\n```",
    ),
    "prefixed mathml": (
        "<m:math><m:msup><m:mi>x</m:mi><m:mn>2</m:mn></m:msup></m:math>",
        "$x^{2}$",
    ),
    "drawn formula": ("<mjx-container aria-label='x^2'><svg></svg></mjx-container>", "$x^2$"),
    "unselectable gutter": (
        "<pre><span style='user-select:none'>1</span>a\n<span class=line-no>2</span>7</pre>",
        "```\na\n7\n```",
    ),
    "doxygen": (
        "<div class=fragment><div class=line><span class=lineno>1</span>a</div>"
        "<div class=line><span class=lineno>2</span> b</div></div>",
        "```\na\n b\n```",
    ),
    "gutter of divs": (
        "<table><tr><td class=gutter><div>1</div><div>2</div><td><div>a</div><div>b</div></table>",
        "```\na\nb\n```",
    ),
    "block code": ("<code style='white-space:pre'>a\n  b</code>", "```\na\n  b\n```"),
    "text to copy": ("<textarea readonly>a\nb</textarea><textarea></textarea>", "```\na\nb\n```"),
    "tabs out of order": (
        "<div><div role=tablist><b role=tab aria-controls=m>Mac</b><b role=tab aria-controls=l>"
        "Linux</b></div><div role=tabpanel id=l>apt</div><div role=tabpanel id=m>brew</div></div>",
        "**Linux**\n\napt\n\n**Mac**\n\nbrew",
    ),
    "tabs around their panels": (
        "<div role=tablist><b role=tab>Mac</b><div role=tabpanel>brew</div></div>",
        "**Mac**\n\nbrew",
    ),
    "labels": ("<p><label>Small</label><label>Large</label>", "Small Large"),
    "icon cells": (
        "<table><tr><th>A<th>B<tr><td><svg aria-label=Yes></svg><td><i title=No></i></table>",
        "| A | B |\n|---|---|\n| Yes | No |",
    ),
    "aria table": (
        "<div role=table><div role=row><b role=columnheader>A</b><b role=columnheader>B</b></div>\n"
        "<div role=row><span role=cell>1</span><span role=cell>2</span></div></div>",
        "| A | B |\n|---|---|\n| 1 | 2 |",
    ),
    "two header rows": (
        "<table><tr><th rowspan=2>Port<th colspan=2>Tide<tr><th>Low<th>High"
        "<tr><td>Hull<td>1<td>7</table>",
        "| Port | Tide / Low | Tide / High |\n|---|---|---|\n| Hull | 1 | 7 |",
    ),
    "commands in a table": (
        "<table><tr><td>List<td><pre>ls</pre><tr><td>Copy<td><pre>cp</pre></table>",
        "|  |  |\n|---|---|\n| List | `ls` |\n| Copy | `cp` |",
    ),
    "countdown": ("<ol reversed><li>x<li>y</ol>", "- (2) x\n- (1) y"),
    "list that skips": ("<ol><li>x<li value=7>y<li>z</ol>", "- (1) x\n- (7) y\n- (8) z"),
    "list lettered by style": ("<ol style='list-style:upper-roman'><li>x</ol>", "- (I) x"),
    "deep nesting": ("<div><font>" * 400 + "<h2>End</h2><p>Text</p>", "## End\n\nText"),
}


@pytest.mark.parametrize(("html", "markdown"), CASES.values(), ids=CASES)
def test_markup_becomes_markdown(html, markdown):
    assert fragment(html, BASE).text == markdown


async def test_the_title_comes_once_with_author_and_date(parkour, origin):
    page = """<title>Weirs | Site</title><meta name=author content="Ann Lee">
    <meta property="article:published_time" content="2024-03-02T10:00Z">
    <h1>Weirs</h1><p>Text.</p>"""
    answer = await parkour.read(origin.serve("/", page))
    assert answer.body == "# Weirs\n\nBy Ann Lee · 2024-03-02\n\nText."


async def test_links_resolve_against_base(parkour, origin):
    url = origin.serve("/a/b", '<base href="/lib/"><p>See <a href="c">this</a> for more.</p>')
    assert f"[this]({origin.base}/lib/c)" in (await parkour.read(url)).body


@pytest.mark.parametrize(
    ("body", "content_type"),
    [
        ("<p>café €</p>".encode("cp1252"), "text/html; charset=iso-8859-1"),
        ("<meta charset=latin1><p>café €</p>".encode("cp1252"), "text/html"),
        ("<p>café €</p>".encode("utf-8-sig"), "text/html; charset=iso-8859-1"),
        ("<p>café €</p>".encode("utf-16"), None),
        ("<p>café €</p>".encode(), "text/html; charset=nonsense"),
        ("<!doctype html><p>café €</p>".encode(), "application/octet-stream"),
        ('<html><script src="a"/><p>café €</p></html>'.encode(), "application/xhtml+xml"),
    ],
)
async def test_encodings_and_types_are_decided_as_a_browser_does(
    parkour, origin, body, content_type
):
    assert (await parkour.read(origin.serve("/", body, content_type=content_type))).body == "café €"


async def test_a_challenge_is_flagged_but_an_article_about_one_is_not(parkour, origin):
    check = "<title>Just a moment...</title><p>Verify you are human.</p>"
    assert "challenge" in (await parkour.read(origin.serve("/a", check))).said("warning")
    article = origin.serve("/b", check + "<p>Sites say this to filter traffic.</p>" * 50)
    assert "warning" not in (await parkour.read(article)).front


async def test_runaway_table_spans_are_refused(parkour, origin):
    page = "<table><tr><th>a<th>b" + "<tr><td colspan=999 rowspan=0>x<td>y" + "<tr><td>z" * 5000
    assert "spans" in (await parkour.read(origin.serve("/", page))).said("error")


async def test_advice_to_hold_a_button_is_no_challenge(parkour, origin):
    url = origin.serve("/", "<h1>Reset</h1><p>Press and hold the power button.</p>")
    assert "warning" not in (await parkour.read(url)).front


async def test_a_plea_for_javascript_is_an_empty_shell(parkour, origin):
    url = origin.serve("/", "<p>You need to enable JavaScript to run this app.<script></script>")
    assert (await parkour.read(url)).calls("hint")[0][1]["requires_js"]


async def test_shadow_content_is_read_with_its_slots_filled(parkour, origin):
    page = """<x-card><template shadowrootmode=open><h2><slot name=title></slot></h2>
    <x-note><template shadowrootmode=open><p>Note: <slot></slot></p></template><slot></slot>
    </x-note></template><span slot=title>Weirs</span>Keep clear.</x-card>"""
    assert (await parkour.read(origin.serve("/", page))).body == "## Weirs\n\nNote: Keep clear."


async def test_a_frameset_links_to_its_frames(parkour, origin):
    url = origin.serve("/", "<html><frameset><frame name=text src=a.html></frameset></html>")
    assert f"[text]({origin.base}/a.html)" in (await parkour.read(url)).body


async def test_a_large_flat_page_loses_nothing_where_it_is_cut(parkour, origin):
    """Its characters straddle the pieces that the parser is fed."""
    words = "日本語😀" * 60
    sections = [f"<h2>Part {n}</h2>loose <b>text</b><p>{words}\r\n{n}</p>" for n in range(1500)]
    page = "".join(sections).encode() + b"<p>Stray \xff byte.</p>"
    url = origin.serve("/", page)
    answer = await parkour.read(url, max_tokens=2_000_000)
    blocks = [f"## Part {n}\n\nloose **text**\n\n{words} {n}" for n in range(1500)]
    assert answer.body.strip() == "\n\n".join([*blocks, "Stray \ufffd byte."])
