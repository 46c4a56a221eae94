"""Finding out which sites are wikis, and where their API is."""

from __future__ import annotations

import asyncio
import math
import re
from urllib.parse import unquote, urlsplit

from parkour_mcp.calls import optional
from parkour_mcp.envelope import link, say
from parkour_mcp.errors import BadInput, BadReply
from parkour_mcp.memo import Memo
from parkour_mcp.net.client import MIB, PLAIN_LIMIT
from parkour_mcp.net.response import Model, Response
from parkour_mcp.net.urls import resolve
from parkour_mcp.sources.base import Ask, Context
from parkour_mcp.sources.mediawiki.sites import Wiki, title_in, wikimedia

_HOSTS = 1024
_WIKIS_ON_A_HOST = 32
_PROBE_SECONDS = 10
_HEAD = 100_000
# Fandom puts a language in front of both the articles and the API.
_LOOKS_LIKE_A_WIKI = r"(/[a-z]{2,3}(?:-[a-z]{2,4})?)?/(?:wiki/.|w/index\.php)"
# Narrow, so that an archive's rewritten link is not taken for the archive's own API.
_API_PATH = r"(?:/[\w.~-]+){0,4}/api\.php"
_EDIT_URI = r"""(?i)<link\b[^<>]{0,200}?href=["']([^"'<>?]{0,300}api\.php)\?action=rsd"""
_PAGE_NAME = r'"wg(?:PageName|RedirectedFrom)": ?"([^"]{1,255})"'


class _General(Model):
    generator: str
    articlepath: str = "/wiki/$1"


class _Query(Model):
    general: _General


class _SiteInfo(Model):
    query: _Query


class Directory:
    def __init__(self, context: Context) -> None:
        self._http = context.http
        self._sites: Memo[list[Wiki]] = Memo(context.clock, _HOSTS)
        self._by_root: Memo[Wiki] = Memo(context.clock, _HOSTS)
        self._probed: Memo[bool] = Memo(context.clock, _HOSTS)
        self._turns: Memo[asyncio.Lock] = Memo(context.clock)

    def site_of(self, ask: Ask) -> Wiki | None:
        """The known wiki that has a page at this URL."""
        if site := wikimedia(ask.host):
            return site
        sites = [site for site in self._on_host(ask) if title_in(site, ask) is not None]
        return max(sites, key=lambda site: len(site.articles), default=None)

    def is_worth_a_probe(self, ask: Ask) -> bool:
        return bool(re.match(_LOOKS_LIKE_A_WIKI, ask.path)) and not self._probed.get(_root(ask))

    async def probe_once(self, ask: Ask) -> None:
        """A probe that fails is remembered too: `notice` still knows a wiki by its pages."""
        root = _root(ask)
        turn = self._turns.get(root) or asyncio.Lock()
        self._turns.put(root, turn)
        async with turn:
            if not self._probed.get(root):
                await optional(self._probe(ask), _PROBE_SECONDS)
                self._probed.put(root, True, math.inf)

    async def find(self, url: str) -> Wiki:
        """The wiki that the caller names by any of its URLs."""
        ask = Ask(url)
        folder = _root(ask)
        site = self.site_of(ask) or self._by_root.get(folder) or await self._probe(ask)
        if site is None:
            response = await self._http.get(url, limit=PLAIN_LIMIT, tolerate=(404,))
            site = self.notice(Ask(response.url), response)
        if site is None:
            raise BadInput(
                say("no MediaWiki API was found at {}", link(folder)),
                say("give wiki as the URL of one of its pages, or of its api.php"),
            )
        self._by_root.put(folder, site, math.inf)
        return site

    def notice(self, ask: Ask, response: Response) -> Wiki | None:
        """Every page of a wiki links to its API."""
        if response.body.find(b"action=rsd", 0, _HEAD) < 0:
            return None
        head = response.body[:_HEAD].decode("utf-8", "replace")
        found = re.search(_EDIT_URI, head)
        api = resolve(ask.url, found[1]) if found else None
        if not (api and _is_api(api) and urlsplit(api).netloc == urlsplit(ask.url).netloc):
            return None
        path = unquote(ask.path)
        names = (name for name in re.findall(_PAGE_NAME, head) if path.endswith(f"/{name}"))
        usual = re.match(r"(?:/[\w.~-]+){0,3}?/(?:wiki|title)/(?!index\.php)", path)
        articles = next((path.removesuffix(name) for name in names), usual[0] if usual else "")
        known = next((site for site in self._on_host(ask) if site.api == api), None)
        return known if known and known.articles else self._learn(ask, Wiki(api, articles))

    async def _probe(self, ask: Ask) -> Wiki | None:
        params = {"action": "query", "meta": "siteinfo", "format": "json", "formatversion": "2"}
        for api in _candidates(_root(ask)):
            response = await self._http.get(
                api, params=params, limit=MIB, retry=False, tolerate=range(400, 600)
            )
            if response.status == 429:
                break
            try:
                general = response.json(_SiteInfo).query.general
            except BadReply:
                continue
            moved = response.url.partition("?")[0]
            if general.generator.startswith("MediaWiki"):
                path = re.fullmatch(r"((?:/[\w.~-]+)*/)\$1", general.articlepath)
                articles = path[1] if path else ""
                site = Wiki(moved if _is_api(moved) else api, articles, general.generator)
                self._by_root.put(_root(ask), site, math.inf)
                self._learn(Ask(site.api), site)
                return self._learn(ask, site)
        return None

    def _learn(self, ask: Ask, site: Wiki) -> Wiki:
        others = [each for each in self._on_host(ask) if each.api != site.api]
        self._sites.put(_host(ask), [site, *others][:_WIKIS_ON_A_HOST], math.inf)
        return site

    def _on_host(self, ask: Ask) -> list[Wiki]:
        return self._sites.get(_host(ask)) or []


def _host(ask: Ask) -> str:
    return urlsplit(ask.url).netloc.lower()


def _root(ask: Ask) -> str:
    """The URL up to where a wiki's own paths start."""
    folder = re.split(r"/(?:wiki|w|title|index\.php|api\.php)(?:/|$)", ask.path)[0].rstrip("/")
    return f"{urlsplit(ask.url).scheme}://{_host(ask)}{folder}"


def _candidates(root: str) -> list[str]:
    return [f"{root}/w/api.php", f"{root}/api.php", f"{root}/wiki/api.php"]


def _is_api(url: str) -> bool:
    return bool(re.fullmatch(_API_PATH, urlsplit(url).path))
