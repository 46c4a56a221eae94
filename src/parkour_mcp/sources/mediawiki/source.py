"""Wikipedia and every other MediaWiki site."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from parkour_mcp.document import Document
from parkour_mcp.envelope import Front, Reply, echo, link, say
from parkour_mcp.errors import BadInput
from parkour_mcp.net.probe import Probe
from parkour_mcp.net.response import Response
from parkour_mcp.net.urls import normalise
from parkour_mcp.sources.base import Ask, Context, Handover, Route, Source
from parkour_mcp.sources.common.posts import page_number
from parkour_mcp.sources.mediawiki import markup, references, search
from parkour_mcp.sources.mediawiki.api import WikiApi, identity
from parkour_mcp.sources.mediawiki.arguments import WikiArguments
from parkour_mcp.sources.mediawiki.articles import Articles
from parkour_mcp.sources.mediawiki.directory import Directory
from parkour_mcp.sources.mediawiki.sites import Wiki, WikiPage, address_of, page_at, title_in
from parkour_mcp.toolspec import Delegate, Tool

_DESCRIPTION = (
    "Wikipedia and any other MediaWiki site, through its API. page: an article as Markdown, with"
    " infoboxes, TeX and [^N] footnote marks. search: find articles. references: the full text of"
    " footnotes and author-date citations."
)
_MAX_HITS = 50
_HITS_ON_A_PAGE = 20
_PLAIN_SEARCH = frozenset(("search", "title", "offset", "limit", "fulltext", "go", "ns0"))


class MediaWiki(Source):
    advertised = "wikis"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._directory = Directory(context)
        self._api = WikiApi(context)
        self._articles = Articles(context, self._api)

    def tools(self) -> Sequence[Tool[Any]]:
        return [Tool("mediawiki", "MediaWiki", _DESCRIPTION, WikiArguments, self._run)]

    def probes(self) -> Sequence[Probe]:
        url = "https://en.wikipedia.org/w/api.php?action=query&meta=siteinfo&format=json"
        return [Probe("Wikipedia", url, b'"generator"')]

    def route(self, ask: Ask) -> Route | None:
        site = self._directory.site_of(ask)
        if site is None:
            if not self._directory.is_worth_a_probe(ask):
                return None
            return Route(f"mediawiki:probe:{ask.url}", partial(self._probe, ask))
        if page := page_at(site, ask):
            key = f"mediawiki:page:{ask.full_page}:{page.url}"
            return Route(key, partial(self._articles.load, page, ask))
        is_search = ask.query.get("search", "").strip() and ask.query.keys() <= _PLAIN_SEARCH
        if is_search and title_in(site, ask) is not None:
            return Route(f"mediawiki:search:{ask.url}", partial(self._search_page, site, ask))
        return None

    def notice(self, ask: Ask, response: Response) -> None:
        self._directory.notice(ask, response)

    async def _probe(self, ask: Ask) -> Handover:
        """Whatever the outcome, the URL is routed again, and then as what it is."""
        await self._directory.probe_once(ask)
        return Handover(ask.url)

    async def _search_page(self, site: Wiki, ask: Ask) -> Document:
        terms, offset = ask.query["search"], page_number(ask.query.get("offset"), 0)
        results = await self._api.search(site, terms, _HITS_ON_A_PAGE, offset, 0)
        return search.as_document(site, results, offset, terms)

    async def _run(self, given: WikiArguments) -> Reply | Delegate:
        if given.action == "search":
            return await self._search(given)
        if given.action == "references":
            return await self._references(given)
        names = ("section", "search", "slices", "max_tokens")
        selection = {name: getattr(given, name) for name in names}
        return Delegate(
            {"url": await self._url(given), "offset": given.offset or None, **selection}
        )

    async def _url(self, given: WikiArguments) -> str:
        if given.is_url:
            return normalise(given.subject)
        title, mark, fragment = given.subject.partition("#")
        if not title.strip("_ "):
            raise BadInput(say("title is empty"), say("give the title in front of the #"))
        site = await self._directory.find(address_of(given.wiki))
        return WikiPage(site, title.strip()).url + mark + fragment.replace(" ", "_")

    async def _search(self, given: WikiArguments) -> Reply:
        terms, limit = given.subject, min(max(given.limit, 1), _MAX_HITS)
        site = await self._directory.find(address_of(given.wiki))
        results = await self._api.search(site, terms, limit, given.offset, given.namespace)
        return search.as_reply(site, results, given.offset, given.call().but(query=echo(terms)))

    async def _references(self, given: WikiArguments) -> Reply:
        again, wanted = given.call().but(title=echo(given.subject)), given.wanted
        if not any(wanted.values()):
            cause = say("action references needs footnotes or citations")
            raise BadInput(cause, say("for the mark [^1]: {}", again.but(footnotes=[1])))
        url = (await self._url(given)).partition("#")[0]
        page = page_at(await self._directory.find(url), Ask(url))
        if page is None:
            raise BadInput(say("title does not name an article"), say("give an article's title"))
        parsed = await self._articles.parsed(page)
        base = WikiPage(page.site, parsed.title).url
        found = await self.context.workers.run(
            markup.references, parsed.text, base, wanted["footnotes"], wanted["citations"]
        )
        front = Front(source=link(page.url)) + identity(page.site) + Front(revision=parsed.revid)
        return references.answer(parsed.title, found, wanted, front, again, given.max_tokens)
