"""Replies in the shapes of MediaWiki and Discourse."""

from urllib.parse import parse_qs, urlsplit

from support.origin import Response

API = "https://en.wikipedia.org/w/api.php"
HERON = "https://en.wikipedia.org/wiki/Heron"
BLURB = '<span class="search-highlight">neap</span> &amp; spring'
FORUM = "https://forum.example"
ROUTE_HEADER = {"X-Discourse-Route": "topics/show"}


def marker(label, target, page=None):
    """A footnote's mark: Parsoid's if it is given the page's name."""
    if page:
        text = f'<span class="mw-reflink-text">[{label}]</span>'
        return f'<sup class="mw-ref reference"><a href="./{page}#{target}">{text}</a></sup>'
    text = f'<span class="cite-bracket">[</span>{label}<span class="cite-bracket">]</span>'
    return f'<sup class="reference"><a href="#{target}">{text}</a></sup>'


def note(target, text):
    back = '<span class="mw-cite-backlink"><a href="#cite_ref-1">^</a></span>'
    return f'<li id="{target}">{back} <span class="reference-text">{text}</span></li>'


def notes(*items):
    return f'<ol class="references">{"".join(items)}</ol>'


_SHORT = """<a href="#CITEREFMüllerO'Day2003">Müller &amp; O'Day 2003</a>, p. 4"""
ARTICLE = f"""
<p>Herons wade slowly.{marker("a", "cite_note-1")}{marker("1", "cite_note-x-2")}</p>
<div class="mw-heading"><h2 id="Diet">Diet</h2><span class="mw-editsection">[edit]</span></div>
<p>They spear fish.{marker("2", "cite_note-FOOTNOTE-7")}</p>
<div class="mw-heading"><h2 id="Notes">Notes</h2></div>
{notes(note("cite_note-1", "Except when startled."))}
{notes(note("cite&#95;note-x-2", "A field guide."), note("cite_note-FOOTNOTE-7", _SHORT))}
<ul><li><cite id="CITEREFMüllerO'Day2003">Müller, A. Wading Birds.</cite> Two volumes.</li>
<li><cite id="CITEREFReed1999" class="citation">Reed, B. Marsh Life.</cite></li></ul>
<div class="navbox" role="navigation"><a href="/wiki/Stork">Storks and allies</a></div>
"""


def parsed(text=ARTICLE, title="Heron", **more):
    html = f'<div class="mw-parser-output">{text}</div>'
    return {"parse": {"title": title, "revid": 77, "text": html, **more}}


def fault(code):
    return {"error": {"code": code, "info": "Words of the wiki."}}


def siteinfo(articlepath="/wiki/$1"):
    return {"query": {"general": {"generator": "MediaWiki 1.43.1", "articlepath": articlepath}}}


def hits(*titles, following=None, **info):
    snippet = 'A <span class="searchmatch">wading</span> bird &amp; more'
    found = [{"title": title, "snippet": snippet, "wordcount": 1200} for title in titles]
    more = {"continue": {"sroffset": following}} if following else {}
    return {"query": {"searchinfo": info, "search": found}, **more}


def post(number, raw=None, **more):
    return {
        "id": 9000 + number,
        "post_number": number,
        "username": f"user{number}",
        "created_at": "2026-01-02T03:04:05.000Z",
        "raw": f"Words of post {number}." if raw is None else raw,
        "cooked": "<p>As it is cooked.</p>",
        "reply_to_post_number": None,
        **more,
    }


def topic(posts, loaded=None, **more):
    return {
        "id": 12,
        "title": "Tide tables",
        "posts_count": len(posts),
        "highest_post_number": posts[-1]["post_number"] if posts else 0,
        "post_stream": {"posts": loaded or posts[:20], "stream": [each["id"] for each in posts]},
        **more,
    }


def serve_topic(origin, posts, root=FORUM, with_ids=True, **more):
    """Topic 12, in chunks of 20 as a forum gives them; returns its URL."""

    def around(request):
        wanted = int(request.query.get("post_number", 1))
        start = max(0, sum(each["post_number"] < wanted for each in posts) - 5)
        reply = topic(posts, posts[start : start + 20], **more)
        if not with_ids:
            del reply["post_stream"]["stream"]
        return Response(reply)

    def batch(request):
        ids = parse_qs(urlsplit(request.url).query)["post_ids[]"]
        assert len(ids) <= 20 and request.query["include_raw"]
        return Response({"post_stream": {"posts": [p for p in posts if str(p["id"]) in ids]}})

    origin.serve(f"{root}/t/*", "<p>The page for crawlers.</p>", headers=ROUTE_HEADER)
    origin.handle(f"{root}/t/12.json", around)
    origin.handle(f"{root}/t/12/posts.json", batch)
    return f"{root}/t/tide-tables/12"


def latest(count=2, more=False):
    topics = [{"id": n, "title": f"Tide topic {n}", "posts_count": 3} for n in range(1, count + 1)]
    return {"topic_list": {"topics": topics, "more_topics_url": "/latest?page=1" if more else None}}


def results(more=False):
    return {
        "posts": [{"topic_id": 12, "post_number": 3, "username": "ann", "blurb": BLURB}],
        "topics": [{"id": 12, "title": "Tide tables", "has_accepted_answer": True}],
        "grouped_search_result": {"more_full_page_results": more, "error": None},
    }
