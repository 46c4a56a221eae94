from html import unescape

import pytest

from parkour_mcp.convert.feed import convert
from parkour_mcp.document import Payload, Role

RSS = """<?xml version="1.0"?>
<rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom"
 xmlns:content="http://purl.org/rss/1.0/modules/content/"><channel>
<atom:link rel="self" href="/feed"/><title>Harbour news</title><link>https://example.org/</link>
<item><title>Ropes & chains</title><link>https://example.org/1?a=1&b=2</link>
<pubDate>Mon, 01 Jun 2026 08:00:00 +0200</pubDate><description>Short&nbsp;one</description>
<content:encoded><![CDATA[<p>New <a href="/rope">rope</a> &amp; more.</p>]]></content:encoded>
</item>
</channel></rss>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom" xml:base="https://example.org/">
<title>Harbour news</title><entry><title type="html">Ropes &amp;amp; chains</title>
<link rel="edit" href="/edit"/><link href="1?a=1&amp;b=2"/>
<updated>2026-06-01T08:00:00+02:00</updated><content type="xhtml">
<div xmlns="http://www.w3.org/1999/xhtml">New <a href="/rope">rope</a> &amp; more.</div>
</content></entry></feed>"""
RDF = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
 xmlns="http://purl.org/rss/1.0/" xmlns:dc="http://purl.org/dc/elements/1.1/">
<channel><title>Harbour news</title></channel><item><title>Ropes &amp; chains</title>
<link>https://example.org/1?a=1&amp;b=2</link><dc:date>2026-06-01T08:00:00+02:00</dc:date>
<description>New &lt;a href="/rope">rope&lt;/a> &amp;amp; more.</description></item></rdf:RDF>"""


@pytest.mark.parametrize("feed", [RSS, ATOM, RDF], ids=["rss", "atom", "rdf"])
async def test_entries_have_dates_and_links(parkour, origin, feed):
    url = origin.serve("/feed", feed, content_type="text/xml")
    answer = await parkour.read(url)
    assert answer.body.startswith("# Harbour news") and answer.front["entries"] == 1
    assert answer.body.endswith(
        "## Ropes & chains\n\nDate: 2026-06-01T08:00:00+02:00\n"
        "Link: https://example.org/1?a=1&b=2\n\nNew [rope](https://example.org/rope) & more."
    )
    assert "2026-06-01 Ropes & chains (#entry-1)" in (await parkour.outline(url)).body


async def test_a_feed_of_whole_articles_is_listed_first(parkour, origin):
    item = "<item><title>Post {0}</title><description>{1}</description></item>"
    items = "".join(item.format(n, "word " * 2000) for n in range(9))
    url = origin.serve("/f", f"<rss><channel>{items}</channel></rss>", content_type=None)
    assert "- Post 7\n- Post 8" in (await parkour.read(url)).body


@pytest.mark.parametrize(
    ("feed", "reason"),
    [
        ('<!DOCTYPE rss [<!ENTITY a "b">]><rss><channel>&a;</channel></rss>', "entities"),
        (RSS[:-30], "malformed"),
    ],
    ids=["entities", "cut"],
)
async def test_a_feed_that_is_not_parsed_is_shown_as_it_is(parkour, origin, feed, reason):
    answer = await parkour.read(origin.serve("/f", feed, content_type="application/rss+xml"))
    assert reason in answer.said("warning") and answer.body == feed


def read(entry, root="rss"):
    spaces = 'xmlns:media="http://search.yahoo.com/mrss/"'
    if root == "rss":
        source = f"<rss {spaces}><channel><item>{entry}</item></channel></rss>"
    else:
        source = f'<feed {spaces} xmlns="http://www.w3.org/2005/Atom"><entry>{entry}</entry></feed>'
    return convert(Payload(source.encode(), "https://example.org/feed"))


PLAIN = "Keep load&lt;limit in a List&lt;Rope&gt;\nSee /?a=1&amp;region=north"
LINKED = "&lt;a href='r.pdf'>rota&lt;/a>"


@pytest.mark.parametrize(
    ("entry", "root", "expected"),
    [
        (f"<description>{PLAIN}</description>", "rss", unescape(PLAIN)),
        ("<summary>&lt;b>x&lt;/b></summary>", "atom", "<b>x</b>"),
        (
            "<media:content url='/v'><media:description>&lt;b>x&lt;/b></media:description>"
            "</media:content>",
            "rss",
            "Enclosure: https://example.org/v\n\n<b>x</b>",
        ),
        (
            f"<link href='/log/1'/><content type='html' xml:base='/files/'>{LINKED}</content>",
            "atom",
            "[rota](https://example.org/files/r.pdf)",
        ),
        (
            "<enclosure url='/a'/><enclosure url='/b'/>",
            "rss",
            "Enclosure: https://example.org/a\nEnclosure: https://example.org/b",
        ),
        ("<pubDate>10 Jun 2024 07:40:00 PM GMT</pubDate>", "rss", "10 Jun 2024 07:40:00 PM GMT"),
        ("<pubDate>11 Jun 2024 08:15 CEST</pubDate>", "rss", "11 Jun 2024 08:15 CEST"),
        ("<title><![CDATA[<!DOCTYPE a [<!ENTITY b 'c'>]>]]></title>", "rss", "<!ENTITY b 'c'>]>"),
    ],
)
def test_an_entry_keeps_its_meaning(entry, root, expected):
    assert read(entry, root).text.endswith(expected)


def test_an_entry_has_its_regions_but_no_sections():
    html = "<h1>Use</h1><pre>[a](b)</pre><table><tr><th>a<th>b<tr><td>1<td>2</table>"
    document = read(f"<description><![CDATA[{html}]]></description>")
    assert [region.role for region in document.regions] == [Role.CODE, Role.TABLE]
    assert len(document.headings) == 2
