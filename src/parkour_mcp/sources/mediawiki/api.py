"""MediaWiki's Action API: parsing a page and searching. Its errors arrive with status 200."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import Field, field_validator

from parkour_mcp.envelope import FETCH, Front, NextCall, ident, link, say
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.envelope.safe import MAX_LINK
from parkour_mcp.errors import BadInput, BadReply, HttpError, NotFound, ParkourError
from parkour_mcp.net.client import MIB
from parkour_mcp.net.response import Model, Response
from parkour_mcp.net.service import Service
from parkour_mcp.sources.base import Context
from parkour_mcp.sources.mediawiki.sites import Wiki, WikiPage

M = TypeVar("M", bound=Model)

_LIMIT = 20 * MIB
_WIKIMEDIA_INTERVAL = 0.3  # 200 requests a minute, counted across all of its wikis
_WITHOUT_A_CONTACT = 10  # requests a minute
_MISSING = ("missingtitle", "nosuchrevid", "nosuchpageid")
_DENIED = ("readapidenied", "permissiondenied")


class NoText(NotFound):
    """The title names a page that the wiki generates, such as a special page."""


class Redirect(Model):
    tofragment: str = ""


class ParsedPage(Model):
    title: str
    text: str
    revid: int | None = None
    displaytitle: str = ""
    redirects: list[Redirect] = Field(default_factory=list)
    properties: Any = None

    @field_validator("text", mode="before")
    @classmethod
    def _unwrapped(cls, text: Any) -> Any:
        """Wikis that do not know `formatversion` wrap it."""
        return text.get("*") if isinstance(text, dict) else text


class WikiHit(Model):
    title: str
    snippet: str = ""
    wordcount: int | None = None
    timestamp: str = ""


class _SearchInfo(Model):
    totalhits: int | None = None
    suggestion: str = ""


class _WikiHits(Model):
    search: list[WikiHit]
    searchinfo: _SearchInfo = Field(default_factory=_SearchInfo)


class _Continue(Model):
    sroffset: int | None = None


class WikiResults(Model):
    query: _WikiHits
    more: _Continue = Field(default_factory=_Continue, alias="continue")


class _ParseReply(Model):
    parse: ParsedPage


class _WikiFault(Model):
    code: str = ""
    info: str = ""


class _FaultReply(Model):
    error: _WikiFault | None = None


class WikiApi:
    def __init__(self, context: Context) -> None:
        self._context = context

    async def parse(self, page: WikiPage) -> ParsedPage:
        params = {
            "action": "parse",
            "page": page.title or None,
            "oldid": page.oldid or None,
            "pageid": page.curid or None,
            "redirects": 1 if page.redirects and not page.oldid else None,
            "variant": page.variant or None,
            "parser": "parsoid" if page.site.prefers_parsoid else None,
            "prop": "text|displaytitle|revid|properties",
            "disableeditsection": 1,
            "disabletoc": 1,
            "disablelimitreport": 1,
        }
        return (await self._get(page, params, _ParseReply)).parse

    async def search(
        self, site: Wiki, terms: str, limit: int, offset: int, namespace: int
    ) -> WikiResults:
        params: dict[str, str | int] = {
            "action": "query",
            "list": "search",
            "srsearch": terms,
            "srnamespace": namespace,
            "srlimit": limit,
            "sroffset": offset,
            # Wikis without a search extension look in titles alone by default.
            "srwhat": "text",
        }
        return await self._get(WikiPage(site), params, WikiResults)

    async def _get(
        self, page: WikiPage, params: Mapping[str, str | int | None], shape: type[M]
    ) -> M:
        service = self._service(page.site)
        response = await self._context.http.get(
            page.site.api,
            params={**params, "format": "json", "formatversion": 2},
            service=service,
            limit=_LIMIT,
            tolerate=(404, 410),
        )
        if response.status >= 400:  # the API itself is gone, which says nothing of the page
            cause = say("the API of {} answered HTTP {}", service.name, response.status)
            raise BadReply(cause, say("check the wiki's address"), detail=response.extract())
        if fault := response.json(_FaultReply).error:
            raise self._failure(fault, page, service, response)
        return response.json(shape)

    def _service(self, site: Wiki) -> Service:
        if not site.is_wikimedia:
            return Service(say("the wiki at {}", link(site.host)))
        anonymous = not self._context.settings.contact
        advice = say("it allows 200 a minute once the user sets MCP_CONTACT_EMAIL")
        return Service(
            say("Wikimedia"),
            _WIKIMEDIA_INTERVAL,
            limit_hint=advice if anonymous else None,
            wants_contact=True,
            per_minute=_WITHOUT_A_CONTACT if anonymous else None,
        )

    def _failure(
        self, fault: _WikiFault, page: WikiPage, service: Service, response: Response
    ) -> ParkourError:
        detail = one_line(fault.info, 400)
        if fault.code in ("ratelimited", "maxlag"):
            wait = response.retry_after(self._context.clock.now())
            return self._context.http.pacer.cool_down(service, wait)
        if fault.code in _DENIED:
            cause = say("{} does not let visitors read this through its API", service.name)
            hint = self._context.http.privacy.how_to_sign_in(page.site.api)
            return HttpError(cause, hint, detail=detail)
        if fault.code in (*_MISSING, "invalidtitle", "pagecannotexist"):
            return _not_found(fault.code, page, detail)
        code = ident(fault.code, r"[a-z][\w-]{1,50}") or say("an error")
        cause = say("{} answered with {}", service.name, code)
        if page != WikiPage(page.site) or fault.code.startswith("internal"):
            return BadReply(cause, say("try again later"), detail=detail)
        return BadInput(cause, say("simplify the query, or try again later"), detail=detail)


def identity(site: Wiki) -> Front:
    """Only a probe tells the version, and no request is spent on that alone."""
    found = re.match(r"MediaWiki [0-9.]*[0-9]", site.generator)
    generator = ident(found[0], r"MediaWiki [0-9.]+") if found else None
    name = say("MediaWiki")
    return Front(api=name, site=link(site.host), generator=generator or name)


def _not_found(code: str, page: WikiPage, detail: str) -> NotFound:
    if not page.title:
        cause = say("the wiki has no revision or page with that number")
        return NotFound(cause, say("ask for the page by its title"), detail=detail)
    # A redirect can supply the title, so it appears in the hint only as part of a URL.
    terms = page.title[:MAX_LINK]
    while len(terms) > 1 and len(page.site.search_url(terms)) > MAX_LINK:
        terms = terms[:-1]
    hint = say("search for it: {}", NextCall(FETCH, url=link(page.site.search_url(terms))))
    if code == "pagecannotexist":
        return NoText(say("that is a special page, which has no text of its own"), hint)
    if code == "invalidtitle":
        return NotFound(say("no page can have that title"), hint, detail=detail)
    return NotFound(say("the wiki has no page with that title; titles are case-sensitive"), hint)
