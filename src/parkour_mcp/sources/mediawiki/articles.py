"""From a page's name to its Document."""

from __future__ import annotations

from dataclasses import replace
from urllib.parse import quote

from parkour_mcp.document import Builder, Document, Format
from parkour_mcp.envelope import Front, NextCall, ident, link, say
from parkour_mcp.envelope.safe import MAX_LINK
from parkour_mcp.errors import NotFound
from parkour_mcp.memo import Memo
from parkour_mcp.sources.base import Ask, Context, Handover, Loaded
from parkour_mcp.sources.mediawiki import markup
from parkour_mcp.sources.mediawiki.api import NoText, ParsedPage, WikiApi, identity
from parkour_mcp.sources.mediawiki.markup.results import Article
from parkour_mcp.sources.mediawiki.search import plain
from parkour_mcp.sources.mediawiki.sites import WikiPage

_KEPT = 8
_LARGEST_KEPT = 4_000_000  # characters
_HANDOVER_SECONDS = 30


class Articles:
    def __init__(self, context: Context, api: WikiApi) -> None:
        self._workers = context.workers
        self._api = api
        self._recent: Memo[ParsedPage] = Memo(context.clock, _KEPT)
        self._arriving: Memo[ParsedPage] = Memo(context.clock, 2)

    async def parsed(self, page: WikiPage) -> ParsedPage:
        """The copy that was just read, if there is one: an edit since may renumber its notes."""
        return self._recent.get(page) or await self._fetch(page)

    async def load(self, page: WikiPage, ask: Ask) -> Loaded:
        try:
            parsed = (not ask.refresh and self._arriving.get(page)) or await self._fetch(page)
        except NotFound as error:
            may_be_a_file = page.site.shares_paths and "index.php" not in ask.path
            if isinstance(error, NoText) or may_be_a_file:
                return None
            raise
        target = _named(page, parsed)
        if parsed.redirects and not page.oldid and target != page:
            self._arriving.put(target, parsed, _HANDOVER_SECONDS)
            section = quote(parsed.redirects[-1].tofragment.replace(" ", "_"))
            front = Front(info=say("the title redirects to {}", link(target.url)))
            return Handover(target.url + (f"#{section}" if section else ""), front)
        url = WikiPage(page.site, parsed.title).url
        article = await self._workers.run(markup.article, parsed.text, url, ask.full_page)
        return _document(page, parsed, article) if article.body.text.strip() else None

    async def _fetch(self, page: WikiPage) -> ParsedPage:
        self._workers.warm_up()
        parsed = await self._api.parse(page)
        if len(parsed.text) <= _LARGEST_KEPT:
            self._recent.put(page, parsed)
            if not page.oldid:
                self._recent.put(_named(page, parsed), parsed)
        return parsed


def _named(page: WikiPage, parsed: ParsedPage) -> WikiPage:
    return replace(page, title=parsed.title, curid="", oldid="")


def _document(page: WikiPage, parsed: ParsedPage, article: Article) -> Document:
    builder = Builder(plain(parsed.displaytitle) or parsed.title)
    builder.embed(article.body)
    front = identity(page.site) + Front(revision=parsed.revid)
    if page.oldid:
        current = link(_named(page, parsed).url)
        front += Front(note=say("a fixed revision; the current page is {}", current))
    flags = parsed.properties if isinstance(parsed.properties, dict) else {}
    if article.disambiguation or "disambiguation" in flags:
        front += Front(note=say("a disambiguation page: follow the link to the meaning you want"))
    if article.labels and len(page.url) <= MAX_LINK:
        other = ident(article.labels[0], r"[a-z]|[a-z]{0,5}-?[0-9]{1,3}")
        label = 1 if "1" in article.labels else other or 1
        call = NextCall("mediawiki", action=say("references"), title=link(page.url))
        front += Front(see_also=say("for a [^N] mark: {}", call.but(footnotes=[label])))
    left_out = say("navigation boxes were left out; full_page=true keeps them")
    document = builder.build(front, Format.HTML)
    whole_front = document.whole_front + Front(info=left_out if article.trimmed else None)
    return replace(document, whole_front=whole_front)
