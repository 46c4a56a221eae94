"""The two markup cleaners on random mixtures of the things that they look for."""

from hypothesis import given, settings
from hypothesis import strategies as st
from support.wikis import FORUM, HERON, marker, note

from parkour_mcp.sources.discourse import markup as discourse
from parkour_mcp.sources.mediawiki import markup as mediawiki

QUICK = settings(derandomize=True, deadline=None, database=None, max_examples=200)
WIKI = [
    *(marker(label, "n") for label in ("1", "a", "²", "")),
    *(
        note("n", "x"),
        "<li id='n'>",
        "<li data-note>",
        "<li data-mw-footnote-number='[]'>",
        "</li>",
    ),
    *("<ol class='references'>", "<ol class='mw-subreference-list'>", "</ol>", "<dl><dd>"),
    *("<cite id='CITEREFa'>", "<a href='#CITEREFa'>", "<a href='//[#n'>", "<a href=''>", "</a>"),
    *("<sup class='reference'>", "<sup class='Inline-Template'>", "</sup>", "<p id='n'>", "y"),
    *("<math class='mwe-math-element' data-mw='[1]'>", "<img src=a alt=b width='²'>", "<img>"),
    *("<table class='infobox'><td colspan=2>", "<h2><span class='mw-headline' id='n'>"),
]
RAW = ["[quote]", '[quote="a, post:1, topic:2"]', "[/quote]", "\n", "```", "`", "    ", "[code]"]
RAW += ["upload://", "|1x1](", "word "]
COOKED = ["<aside class='quote'>", "<div class='title'>", "<blockquote>", "</div>", "word"]
COOKED += ["<a class='lightbox' href='//['>", "<img data-base62-sha1>", "<aside class='onebox'>"]


def mixture(pieces):
    return st.lists(st.sampled_from(pieces), max_size=30).map("".join)


@QUICK
@given(mixture(WIKI))
def test_every_label_of_an_article_resolves(soup):
    article = mediawiki.article(f"<p>Lead.</p>{soup}", HERON, full_page=False)
    found = mediawiki.references(soup, HERON, article.labels, ["a"])
    assert article.body.text.startswith("Lead.") and list(found.footnotes) == article.labels


@QUICK
@given(mixture(RAW), mixture(COOKED))
def test_a_post_loses_no_word(raw, cooked):
    from_raw, from_cooked = discourse.bodies([(f"a {raw}", cooked), ("", f"Lead {cooked}")], FORUM)
    assert from_raw.count("word") == raw.count("word") and from_cooked.startswith("Lead")


def test_a_marker_with_very_many_links_keeps_them_all():
    links = "".join(f"<a href='#n{n}'>{n}</a>" for n in range(3000))
    article = mediawiki.article(f"<sup class='reference'>{links}</sup>", HERON, full_page=False)
    assert article.body.text == "".join(f"[^{n}]" for n in range(3000))
