"""Search results: as a tool's list, and as the document behind a wiki's search URL."""

from __future__ import annotations

import html
import re
from dataclasses import replace

from parkour_mcp.document import Builder, Document
from parkour_mcp.envelope import FETCH, Front, NextCall, Reply, link, say
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.envelope.safe import MAX_LINK
from parkour_mcp.sources.common.listing import listing, more_results, showing
from parkour_mcp.sources.mediawiki.api import WikiHit, WikiResults, identity
from parkour_mcp.sources.mediawiki.sites import Wiki, WikiPage

_NO_HITS = say("try fewer or other words, or another wiki")


def as_reply(site: Wiki, results: WikiResults, offset: int, call: NextCall) -> Reply:
    following = results.more.sroffset
    reply = listing(
        _rows(site, results, offset),
        _front(site, results),
        empty=_NO_HITS,
        more=call.but(offset=following) if following else None,
        skipped=offset,
    )
    return replace(reply, body="\n\n".join(filter(None, (_suggestion(results), reply.body))))


def as_document(site: Wiki, results: WikiResults, offset: int, terms: str) -> Document:
    page = Builder(f"Search: {terms}")
    for block in (_suggestion(results), *_rows(site, results, offset)):
        page.text(block)
    front = _front(site, results) + showing(offset, len(results.query.search))
    if not results.query.search:
        front += Front(note=say("no results"), hint=_NO_HITS)
    elif following := results.more.sroffset:
        url = site.search_url(terms, following)
        if len(url) <= MAX_LINK:
            front += more_results(NextCall(FETCH, url=link(url)))
        else:
            page.text(f"Next page: {url}")
    return page.build(front)


def plain(markup: str) -> str:
    """The text of a snippet or a displayed title."""
    return one_line(html.unescape(re.sub(r"<[^<>]*>", "", markup)))


def _front(site: Wiki, results: WikiResults) -> Front:
    return identity(site) + Front(total_results=results.query.searchinfo.totalhits)


def _suggestion(results: WikiResults) -> str:
    suggestion = one_line(results.query.searchinfo.suggestion, 300)
    return f"Did you mean: {suggestion}" if suggestion else ""


def _rows(site: Wiki, results: WikiResults, offset: int) -> list[str]:
    return [_row(site, hit, at) for at, hit in enumerate(results.query.search, offset + 1)]


def _row(site: Wiki, hit: WikiHit, number: int) -> str:
    title = one_line(hit.title, 300)
    facts = (f"{hit.wordcount:,} words" if hit.wordcount else "", one_line(hit.timestamp)[:10])
    lines = (
        " · ".join(filter(None, (f"{number}. {title}", *facts))),
        WikiPage(site, title).url,
        one_line(plain(hit.snippet), 500),
    )
    return "\n   ".join(filter(None, lines))
