"""Resolving a DOI by content negotiation."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from parkour_mcp.calls import DEADLINE, optional
from parkour_mcp.envelope import FETCH, OUTLINE, Front, NextCall, link, say
from parkour_mcp.errors import BadReply, HttpError, NotFound, ParkourError, RateLimited, TooLarge
from parkour_mcp.net.client import MIB
from parkour_mcp.net.probe import Probe
from parkour_mcp.net.response import Response
from parkour_mcp.net.service import Service
from parkour_mcp.net.urls import host_of, resolve
from parkour_mcp.scholar.books import BOOKS
from parkour_mcp.scholar.copies import OpenCopy, TextVersion
from parkour_mcp.scholar.crossref import CROSSREF
from parkour_mcp.scholar.csl import Item
from parkour_mcp.scholar.identifiers import (
    ARXIV_DOI,
    Identifier,
    Scheme,
    arxiv_url,
    doi_url,
    normalise_doi,
    parse_identifier,
    safe_doi,
)
from parkour_mcp.scholar.openalex import OPENALEX_KEY
from parkour_mcp.scholar.openalex_records import Access
from parkour_mcp.scholar.work import Change, Notice, Work, WorkKind
from parkour_mcp.sources.base import Ask, Handover, Loaded, Route, Source
from parkour_mcp.sources.common.open_copies import Openness, copies_of, openness_of, why_no_copy
from parkour_mcp.sources.common.papers import present

_HOSTS = ("doi.org", "dx.doi.org", "www.doi.org")
_RESOLVER = Service(say("doi.org"), interval=0.1)
_CSL = {"Accept": "application/vnd.citationstyles.csl+json"}
_LIMIT = 20 * MIB


class Doi(Source):
    advertised = "DOIs"
    declares = (OPENALEX_KEY,)

    def probes(self) -> Sequence[Probe]:
        doi = "10.1371/journal.pone.0033693"
        return [
            Probe("doi.org", f"https://doi.org/{doi}", b'"title"', _CSL),
            Probe("Crossref", f"https://api.crossref.org/works/{doi}", b'"DOI"'),
            Probe("OpenAlex", f"https://api.openalex.org/works/doi:{doi}?select=id,doi", b'"doi"'),
            Probe("Open Library", f"{BOOKS}?bibkeys=ISBN:9780980200447&jscmd=data", b'"title"'),
        ]

    def route(self, ask: Ask) -> Route | None:
        doi = normalise_doi("doi.org" + ask.path) if ask.host in _HOSTS else ""
        wants_text = ask.targeted or bool(ask.fragment)
        load = partial(self._load, doi, wants_text)
        return Route(f"doi:{doi}:{wants_text}", load) if doi else None

    async def look_up(self, identifier: Identifier) -> Work | None:
        if identifier.scheme is not Scheme.DOI:
            return None
        looking = asyncio.create_task(openness_of(self.context, identifier.value))
        try:
            return await self._with_flag(await self._registered(identifier.value), await looking)
        finally:
            looking.cancel()

    async def _registered(self, doi: str) -> Work:
        # The retraction check needs Crossref's record anyway, and that usually says it all.
        with contextlib.suppress(ParkourError):
            if (record := await self.context.crossref.record(doi)).title:
                return record
        return await self._resolve(doi)

    async def _with_flag(self, work: Work, openness: Openness) -> Work:
        """OpenAlex's flag is bare, so it yields to a notice that tells the story in full."""
        if not (isinstance(openness, Access) and openness.retracts(work.title)):
            return work
        known = (await self.context.crossref.check(work)).work
        told = (Change.PARTIAL_RETRACTION, Change.REINSTATEMENT)
        is_told = any(notice.change in told for notice in known.notices)
        if known.retraction or known.retracts_another or is_told:
            return work
        return replace(work, notices=(*work.notices, Notice(Change.RETRACTION, source="openalex")))

    async def _load(self, doi: str, wants_text: bool) -> Loaded:
        match parse_identifier(doi):
            case (Scheme.ARXIV, _):
                return Handover(arxiv_url(doi.removeprefix(ARXIV_DOI)))
            case (Scheme.RFC, number):
                return Handover(f"https://www.rfc-editor.org/rfc/rfc{number}")
        looking = asyncio.create_task(openness_of(self.context, doi))
        try:
            work = await self._resolve(doi)
            if not work.title and work.url:
                info = say("the DOI's agency gave no record, so this is the page that it leads to")
                return Handover(work.url, Front(info=info), work)
            openness = await looking
        finally:
            looking.cancel()
        if isinstance(openness, Access):
            work = await self._with_flag(replace(work, pmid=work.pmid or openness.pmid), openness)
        copies = copies_of(work, openness, work.url)
        front = Front(api=say("DOI content negotiation"))
        if not wants_text:
            front += _to_the_text(work, openness, copies)
        elif not copies or isinstance(openness, ParkourError):
            front += why_no_copy(openness) + _to_the_publisher(work)
        record = await present(self.context, work, front, fields=[("Page", work.url)])
        return replace(record, copies=copies) if wants_text else record

    async def _resolve(self, doi: str) -> Work:
        """Without a title if the DOI exists but leads only to a page."""
        checking = asyncio.create_task(optional(self.context.crossref.record(doi), DEADLINE))
        try:
            return await self._negotiate(doi, checking)
        except ParkourError:
            if (record := await checking) and record.title:
                return record
            raise
        finally:
            checking.cancel()

    async def _negotiate(self, doi: str, checking: asyncio.Task[Work | None]) -> Work:
        get = partial(self.http.get, headers=_CSL, limit=_LIMIT)
        response = await get(doi_url(doi), service=_RESOLVER, follow=False, tolerate=(400, 404))
        if response.status >= 400:  # the resolver alone can say so: an agency's 404 is a fault
            raise NotFound(
                say("there is no such DOI: {}", safe_doi(doi)),
                say("check it for typing errors; if there are none, the citation may be invented"),
            )
        location = response.headers.get("location") if response.status >= 300 else None
        agency = resolve(response.url, location) if location else None
        record = await checking
        if agency is None:
            return _read(response, doi)
        if record and record.title:  # Crossref would only send the same record again
            return record
        if host_of(agency) == "api.crossref.org":
            async with self.context.crossref.one_at_a_time:
                return _read(await get(agency, service=CROSSREF), doi)
        try:
            return _read(await get(agency), doi)
        except (BadReply, HttpError, TooLarge) as error:
            if isinstance(error, RateLimited) or getattr(error, "status", 0) >= 500:
                raise
            return Work("", WorkKind.OTHER, url=agency, doi=doi, source="page")


def _read(response: Response, doi: str) -> Work:
    work = response.json(Item).work(doi)
    if not (work.title or work.authors or work.year):
        raise BadReply(
            say("{} answered without a record", response.service), say("try again later")
        )
    return work


def _to_the_text(work: Work, openness: Openness, copies: Sequence[OpenCopy]) -> Front:
    if isinstance(openness, Access) and openness.copies(work.url):
        url, version = copies[0]
        info = None if version is TextVersion.PUBLISHED else say("the open copy is {}", version)
        outline = NextCall(OUTLINE, url=safe_doi(work.doi))
        hint = say("this is the record alone; for the text: {}", outline)
        return Front(full_text=link(url), info=info, hint=hint)
    if work.kind is WorkKind.PREPRINT and work.url:
        server = NextCall(FETCH, url=link(work.url))
        return Front(hint=say("this is the record alone; for the preprint's page: {}", server))
    return why_no_copy(openness) + _to_the_publisher(work)


def _to_the_publisher(work: Work) -> Front:
    page = NextCall(FETCH, url=link(work.url))
    return Front(hint=say("the publisher's page: {}", page) if work.url else None)
