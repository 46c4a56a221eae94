"""Requests for records and full texts. Each of the two services stands in for the other."""

from __future__ import annotations

import re
from collections.abc import Awaitable, Sequence
from dataclasses import replace

from parkour_mcp.calls import optional
from parkour_mcp.envelope import say
from parkour_mcp.errors import NotFound, ParkourError
from parkour_mcp.memo import Memo
from parkour_mcp.net.response import Response
from parkour_mcp.scholar.identifiers import Identifier, Scheme
from parkour_mcp.scholar.work import Work
from parkour_mcp.sources.base import Context
from parkour_mcp.sources.pubmed.europe import EUROPE_API, Results, query_for, search
from parkour_mcp.sources.pubmed.record import EUROPE, NCBI, PubMedRecord
from parkour_mcp.sources.pubmed.summary import Summaries

EUTILS = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils"
BATCH = 100
_CANDIDATES = 5
_SECOND_TRY = 20.0  # seconds


class Ncbi:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._records: Memo[PubMedRecord] = Memo(context.clock)

    async def record(self, pmid: str, refresh: bool = False) -> PubMedRecord:
        record = None if refresh else self._records.get(pmid)
        if record is None:
            record = await self._fresh_record(pmid)
            self._records.put(pmid, record)
        return record

    async def preload(self, pmids: Sequence[str]) -> None:
        wanted = [pmid for pmid in pmids if self._records.get(pmid) is None][:BATCH]
        for record in await self._citations(wanted) if len(wanted) > 1 else ():
            self._records.put(record.work.pmid, record)

    async def article(self, pmcid: str) -> PubMedRecord:
        """With its body if either service may hand that out."""
        try:
            found = await self._ncbi_article(pmcid)
        except ParkourError as failure:
            return await _instead(self._europe_article(pmcid), failure)
        if found and found.body:
            return found
        other = await optional(self._europe_article(pmcid), _SECOND_TRY)
        if best := (other if other and other.body else found or other):
            return best
        hint = say("check the number; it is not the same as the article's PMID")
        raise NotFound(say("PMC has no such article, or has not released it yet"), hint)

    async def titled(self, title: str) -> list[Work]:
        words = " ".join(re.findall(r"\w+", title))
        return [each.work for each in await self._at_europe(f'TITLE:"{words}"')] if words else []

    async def _fresh_record(self, pmid: str) -> PubMedRecord:
        try:
            records = await self._citations([pmid])
        except ParkourError as failure:
            whole = await optional(self._europe_record(pmid), _SECOND_TRY)
            return whole or await _instead(self._summary(pmid), failure)
        if not records:
            hint = say("check the number; it is not the same as the article's PMCID")
            raise NotFound(say("PubMed has no record with this PMID"), hint)
        return next((each for each in records if each.work.pmid == pmid), records[0])

    async def _citations(self, pmids: Sequence[str]) -> list[PubMedRecord]:
        from parkour_mcp.sources.pubmed.parsing import read_citations  # loads the XML parser

        body = await self._efetch("pubmed", ",".join(pmids))
        return await self._context.workers.run(read_citations, body)

    async def _ncbi_article(self, pmcid: str) -> PubMedRecord | None:
        return await self._parse_article(await self._efetch("pmc", pmcid[3:]), pmcid)

    async def _efetch(self, database: str, ids: str) -> bytes:
        self._context.workers.warm_up()
        return (await self._ask("efetch", database, ids, "xml")).body

    async def _summary(self, pmid: str) -> PubMedRecord | None:
        return (await self._ask("esummary", "pubmed", pmid, "json")).json(Summaries).record(pmid)

    async def _ask(self, utility: str, database: str, ids: str, mode: str) -> Response:
        contact = self._context.settings.contact
        params = {"db": database, "id": ids, "retmode": mode, "tool": "parkour", "email": contact}
        return await self._context.http.get(f"{EUTILS}/{utility}.fcgi", service=NCBI, params=params)

    async def _europe_record(self, pmid: str) -> PubMedRecord | None:
        found = await self._at_europe(query_for(Identifier(Scheme.PMID, pmid)))
        return next((each for each in found if each.work.pmid == pmid), None)

    async def _at_europe(self, query: str) -> list[PubMedRecord]:
        found = await search(self._context.http, query, _CANDIDATES, Results)
        return [each.record() for each in found.results]

    async def _europe_article(self, pmcid: str) -> PubMedRecord | None:
        response = await self._context.http.get(f"{EUROPE_API}/{pmcid}/fullTextXML", service=EUROPE)
        found = await self._parse_article(response.body, pmcid)
        return found and replace(found, api=EUROPE.name)

    async def _parse_article(self, body: bytes, pmcid: str) -> PubMedRecord | None:
        from parkour_mcp.sources.pubmed.parsing import read_article  # loads the XML parser

        return await self._context.workers.run(read_article, body, pmcid)


async def _instead(second: Awaitable[PubMedRecord | None], failure: ParkourError) -> PubMedRecord:
    """A stand-in may lag, so its silence is no proof that there is no such article."""
    if found := await optional(second, _SECOND_TRY):
        return found
    raise failure
