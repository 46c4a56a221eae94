"""What a page says by style, or shows as something other than text."""

import pytest

from parkour_mcp.convert.html.page import convert
from parkour_mcp.document import Payload

SITE = "https://example.org"
BAR = "<i class=frac-line></i>"


def read(html):
    return convert(Payload(html.encode(), f"{SITE}/page", "text/html", full_page=True)).text


def styled(rules, html):
    return f"<style>{rules}</style><p>Kept.</p>{html}"


def stack(*rows):
    """KaTeX's markup for (height, text) rows."""
    inner = "".join(f"<span style='top:-{top}em'><span>{text}</span></span>" for top, text in rows)
    return f"<span class=vlist-t><span class=vlist-r><span class=vlist>{inner}</span></span></span>"


def cells(*contents):
    head = "".join(f"<th>{name}" for name in "ABC"[: len(contents)])
    return f"<table><tr>{head}<tr>{''.join(f'<td>{each}' for each in contents)}</table>"


STRUCK = {
    "by style": ("<span style='text-decoration: red line-through'>£18</span> £12", "~~£18~~ £12"),
    "by class": ("<b class='text-sm line-through'>£18</b>", "**~~£18~~**"),
    "by sheet": ("<style>.was{text-decoration:line-through}</style><p class=was>No", "~~No~~"),
    "blocks": ("<del><p>One</p><ul><li>Two</ul></del>", "~~One~~\n\n- ~~Two~~"),
    "twice": ("<del>One <s>two</s></del>", "~~One two~~"),
    "lines": ("<s>One<br>Two</s>", "~~One~~  \n~~Two~~"),
    "in a listing": ("<pre>n = <del>10</del><ins>25</ins></pre>", "```\nn = ~~10~~25\n```"),
    "in inline code": ("<p>Set <code>n=<del>10</del><ins>25</ins></code>", "Set `n=~~10~~25`"),
    "in a diff": ("<pre><del>-a</del>\n<ins>+b</ins></pre>", "```\n-a\n+b\n```"),
}
NUMBERS = {
    "raised cents": ("$4<sup>95</sup>", "$4.95"),
    "named cents": ("<b>$</b><span>4</span><span class=price-cents>95</span>", "**$**4.95"),
    "small cents": ("1.299<small>00</small> €", "1.299,00 €"),
    "cents by sheet": ("<style>.c{vertical-align:super}</style>£4<span class=c>95</span>", "£4.95"),
    "parts of a price": ("<p class=price>$<span>4</span><span>95</span>", "$4.95"),
    "cents of no known style": ("$4<span class=x>95</span>", "$4 95"),
    "former price": ("<span class=old-price>£18</span> £12", "~~£18~~ £12"),
    "shifted power": ("10<span style='position:relative;top:-.5em'>6</span>", "10^6"),
    "margins": ("<style>.s>span{margin-right:1em}</style><p class=s><span>3</span>1", "3 1"),
    "floating letter": ("<span style='float:left'>T</span>he", "The"),
    "a sum with a power": ("$10<sup>12</sup>", "$10^12"),
    "a power is no price": ("2<sup>53</sup>", "2^53"),
    "cents of another cell": (cells("$4", "<small>95</small>"), "| $4 | 95 |"),
    "twin": ("<i class=a-offscreen>$4.95</i><span aria-hidden=true>$4<b>95</b></span>", "*$4.95*"),
    "flex": ("<p style='display:flex'><span>3</span><span>1</span><span>Town</span>", "3 1 Town"),
    "grid by sheet": ("<style>.g{display:grid}</style><p class=g><span>3</span>1", "3 1"),
    "a price in a row": ("<p class=flex><span>$</span><span>4</span><span>.95</span>", "$4.95"),
    "named apart": ("<span class=team>Rovers</span><span class=score>3</span>", "Rovers 3"),
    "cards": ("<a><div>3</div></a><a><div>1</div></a>", "3 1"),
    "spoken label": ("<p><span class=sr-only>Regular price</span>$9", "Regular price $9"),
    "a drop cap": ("<span class=cap>T</span><span class=rest>he</span>", "The"),
    "a highlighter": ("<code><i class=a>x</i><i class=b>1</i></code>", "`x1`"),
    "ruby": ("<p>この<ruby>港<rp>(<rt>みなと<rp>)</ruby>は", "この港は [readings: 港 (みなと)]"),
}
HIDDEN = {
    "class": (".off{display:none}", "<p class=off>Gone"),
    "id": ("#off{visibility:hidden}", "<p id=off>Gone"),
    "ancestor": (".old p{display:none}", "<div class=old><p>Gone</div>"),
    "attribute": ("[data-state=off]{display:none}", "<p data-state=off>Gone"),
    "state": (".s{display:none}.s.current{display:block}", "<p class=s>Gone"),
    "important": (".s{display:none!important}p.s{display:block}", "<p class=s>Gone"),
    "for phones": (".m{display:none}@media (max-width:40em){.m{display:block}}", "<p class=m>Gone"),
    "for desktops": ("@media screen and (min-width:800px){.m{display:none}}", "<p class=m>Gone"),
}
SHOWN = {
    "later rule": (".s{display:none}.s.current{display:block}", "<p class='s current'>Here"),
    "inline style": (".s{display:none}", "<p class=s style='display:block'>Here"),
    "on paper": ("@media print{.s{display:none}}", "<p class=s>Here"),
    "on phones": ("@media (max-width:600px){.s{display:none}}", "<p class=s>Here"),
    "in a comment": ("/* .s{display:none} */", "<p class=s>Here"),
    "checked": (".s{display:none}input:checked+.s{display:block}", "<input><p class=s>Here"),
    "opened": (".s{display:none}.b.open .s{display:block}", "<div class=b><p class=s>Here"),
    "after its toggle": (".s{display:none}", "<button>Show more</button><p class=s>Here"),
    "in a folded box": ("", "<div class=is-collapsed><p>Why?</p><p hidden>Here</div>"),
    "a submenu": (".sub{display:none}", "<nav><p class=sub>Here</nav>"),
    "an unknown selector": (".s:-x-y,.s::after{display:none}", "<p class=s>Here"),
}
NOTES = {
    "pop-up": (
        "<p>In 1871<span class=footnote>2<span style='display:none'>A receipt.</span></span> it",
        "In 1871[^2] [note: A receipt.] it",
    ),
    "in the margin": ("<p>So<span class=sidenote>Or not.</span>.", "So [note: Or not.]."),
    "tooltip": ("<p>Weir<span role=tooltip hidden>A dam</span>", "Weir [note: A dam]"),
    "on hover": (
        "<style>.t{display:none}.w:hover .t{display:block}</style>"
        "<p><span class=w>Weir<span class=t>A low dam</span></span>",
        "Weir [note: A low dam]",
    ),
}
NOT_TEXT = {
    "frame": ("<iframe src=/days title=Days></iframe>", f"[frame: Days]({SITE}/days)"),
    "beacon": ("<iframe src=/t width=1 height=1></iframe><iframe src=/t hidden></iframe>", ""),
    "srcdoc": ("<iframe srcdoc='<h2>May</h2><p hidden>No<p>Yes'></iframe>", "## May\n\nYes"),
    "object": ("<object data=/a.pdf>Minutes</object>", f"[embedded file: Minutes]({SITE}/a.pdf)"),
    "video": ("<video><source src=/a.mp4>Unsupported</video>", f"[video]({SITE}/a.mp4)"),
    "chart": ("<svg><text>May</text><text>81 mm</text></svg>", "[drawing: May; 81 mm]"),
    "ornament": ("<p>a <svg><title>Arrow</title><path d=M0/></svg>", "a"),
    "command": ("<input readonly value='pip install x'>", "`pip install x`"),
    "value": ("<label>Port <input value=80></label>", "Port [field: 80]"),
    "secrets": ("<input type=password value=a><input type=hidden value=b>", ""),
    "list box": ("<select><option>S<option selected>L</select>", "[choices: S; L (selected)]"),
    "answer": ("<form><input type=radio>No <input type=radio checked>Yes", "No [x] Yes"),
    "lazy": ("<img alt=W src=/blank.gif data-original=/w.jpg>", f"![W]({SITE}/w.jpg)"),
    "srcset": ("<img alt=W data-srcset='/s.jpg 1x, /l.jpg 2x'>", f"![W]({SITE}/l.jpg)"),
    "noscript": (
        "<img alt=W src=data:,><noscript><img src=/w.jpg></noscript>",
        f"![W]({SITE}/w.jpg)",
    ),
    "undescribed": ("<p>It is <img src=/e1.gif height=20> here", f"It is ![]({SITE}/e1.gif) here"),
    "only in noscript": ("<noscript><img alt=W src=/w.jpg></noscript>", f"![W]({SITE}/w.jpg)"),
    "unread formula": ("<img src=/eq/7.gif height=30>", f"[formula]({SITE}/eq/7.gif)"),
    "drawn formula": ("<img src='/svg.latex?a%2Bb%20c'>", "$a+b c$"),
    "blog's formula": ("<img src='/latex.php?latex=a+%2B+b&bg=fff'>", "$a + b$"),
    "fraction": (
        f"<span class=katex>s=<span class=mfrac>{stack((2.3, 4), (3.2, BAR), (3.7, 3))}",
        r"$s=\frac{3}{4}$",
    ),
    "scripts": (
        f"<span class=katex>x<span class=msupsub>{stack((2.4, 'i'), (3.1, 2))}",
        "$x_{i}^{2}$",
    ),
    "unknown stack": (
        f"<span class=katex><span>{stack((2, 1), (3, 2))}",
        r"$\text{formula not readable}$",
    ),
}
ICONS = {
    "font": (cells("<i class='fa fa-check'></i>", "<i class='fa fa-times'></i>"), "| ✓ | ✗ |"),
    "title": (
        cells("<svg><title>No</title></svg>", "<span class=icon title=Yes></span>"),
        "| No | Yes |",
    ),
    "symbol": (cells("<svg><use href='#icon-tick'/></svg>", "<img src=/cross.png>"), "| ✓ | ✗ |"),
    "glyph": (
        cells("<i class=fa>\uf00c</i>", "<span class=dot-red></span>"),
        "| ✓ | [icon: dot red] |",
    ),
    "a photograph": (cells("<img src=/phone-x.jpg>", "a"), f"| ![]({SITE}/phone-x.jpg) | a |"),
    "beside text": (cells("<i class=bi-x></i>Sauna", "<svg class=mx-2></svg>4"), "| ✗ Sauna | 4 |"),
    "unknown": (
        cells(*(f"<svg><path d=M{n} /></svg>" for n in (1, 2, 1))),
        "| [icon: shape 1] | [icon: shape 2] | [icon: shape 1] |",
    ),
    "in a list": (
        "<ul><li><i class=fa-check></i>Pool<li><i class=fa-times></i>Spa",
        "- Pool\n- ✗ Spa",
    ),
}
CODE = {
    "masked": ("<pre>i <a class=__cf_email__ data-cfemail=5a3b1a6b>[email]</a>", "```\ni a@1\n```"),
    "inside code": ("<code><pre>a:\n  b</pre></code>", "```\na:\n  b\n```"),
    "lines of a code element": ("<p><code>a<br>b</code>", "```\na\nb\n```"),
    "lines in a cell": (cells("<code>a<br>b</code>", "c"), "| `a`<br>`b` | c |"),
    "a row for each line": (
        "<table class=code><tr><td>1<td>if a:<tr><td>2<td>  b",
        "```\nif a:\n  b\n```",
    ),
    "unnamed gutter": ("<pre><i>1</i>40\n<i>2</i>50</pre>", "```\n40\n50\n```"),
    "numbers that are data": ("<pre><i>1</i>,40\n<i>2</i>,50</pre>", "```\n1,40\n2,50\n```"),
    "column of numbers": ("<div><pre>1\n2</pre><pre>a\nb</pre></div>", "```\na\nb\n```"),
    "in cells": (
        cells("<pre>a |\n  b</pre>", "c"),
        "**A:**\n\n```\na |\n  b\n```\n\n**B:** c",
    ),
}
BROKEN = {
    "ruby in a drawing": ("<svg><foreignObject><i><ruby>港<rt>み</rt></ruby></i>", ""),
    "a broken tag in a formula": ("<m:math><m:mi²x</m:mi>y</m:math>", "$y$"),
    "a tab that is an input": (
        "<div role=tablist><input type=radio role=tab><p role=tabpanel>a</div>",
        "a",
    ),
}
CASES = BROKEN | STRUCK | NUMBERS | NOTES | NOT_TEXT | ICONS | CODE


@pytest.mark.parametrize(("html", "markdown"), CASES.values(), ids=CASES)
def test_the_meaning_survives(html, markdown):
    text = read(html)
    assert (text.splitlines()[-1] if markdown.startswith("|") else text) == markdown


@pytest.mark.parametrize(("rules", "html"), HIDDEN.values(), ids=HIDDEN)
def test_what_the_style_sheet_hides_is_not_shown(rules, html):
    assert read(styled(rules, html)) == "Kept."


@pytest.mark.parametrize(("rules", "html"), SHOWN.values(), ids=SHOWN)
def test_what_can_be_seen_or_unfolded_stays(rules, html):
    assert read(styled(rules, html)).endswith("Here")
