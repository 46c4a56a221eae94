"""PubMed, PMC and Europe PMC URLs."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from parkour_mcp.calls import optional
from parkour_mcp.envelope import Front, link, say
from parkour_mcp.errors import ParkourError
from parkour_mcp.net.probe import Probe
from parkour_mcp.scholar.identifiers import Identifier, Scheme, pmc_url
from parkour_mcp.scholar.matching import TitleIndex
from parkour_mcp.scholar.work import Work
from parkour_mcp.sources.base import Ask, Citable, Context, Route, Source
from parkour_mcp.sources.common.open_copies import copies_of, openness_of, why_no_copy
from parkour_mcp.sources.common.papers import present
from parkour_mcp.sources.pubmed.api import EUTILS, Ncbi
from parkour_mcp.sources.pubmed.record import PubMedRecord

_PMID = r"0*(?P<pmid>[1-9][0-9]{0,8})"
_PMC = r"0*(?P<pmc>[1-9][0-9]{0,8})"
_PATHS = {
    "pubmed.ncbi.nlm.nih.gov": rf"/{_PMID}",
    "pmc.ncbi.nlm.nih.gov": rf"/articles/(?:pmc)?{_PMC}",
    "ncbi.nlm.nih.gov": rf"(?:/m)?/pubmed/{_PMID}|/pmc/articles/(?:pmc)?{_PMC}",
    "europepmc.org": rf"/(?:article|abstract)/med/{_PMID}|/article(?:s|/pmc)/(?:pmc)?{_PMC}",
}
_CLOSED = say("the full text is not open to PMC's API, so this is only the record")


class PubMed(Source):
    advertised = "PubMed"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._ncbi = Ncbi(context)

    def probes(self) -> Sequence[Probe]:
        url = f"{EUTILS}/efetch.fcgi?db=pubmed&retmode=xml&id=9500320"
        return [Probe("PubMed", url, b"<PubmedArticle")]

    def route(self, ask: Ask) -> Route | None:
        pattern = _PATHS.get(ask.host.removeprefix("www."))
        found = re.fullmatch(pattern, ask.path.lower().rstrip("/")) if pattern else None
        if not found or "pdf" in ask.query:
            return None
        if pmid := found.groupdict().get("pmid"):
            load = partial(self._citation, pmid, ask)
            return Route(f"pubmed:{pmid}:{ask.targeted}", load, focus="")
        pmcid = f"PMC{found['pmc']}"
        return Route(f"pubmed:{pmcid}", partial(self._article, pmcid, ask.refresh))

    async def look_up(self, identifier: Identifier) -> Work | None:
        if identifier.scheme is Scheme.PMID:
            return (await self._ncbi.record(identifier.value)).work
        if identifier.scheme is Scheme.PMCID:
            article = await self._ncbi.article(identifier.value)
            pmid = article.work.pmid
            return (_joined(await self._ncbi.record(pmid), article) if pmid else article).work
        return None

    async def prepare(self, identifiers: Sequence[Identifier]) -> None:
        pmids = [each.value for each in identifiers if each.scheme is Scheme.PMID]
        await optional(self._ncbi.preload(pmids))

    def title_indexes(self) -> Sequence[TitleIndex]:
        return [TitleIndex("Europe PMC", self._ncbi.titled)]

    async def _citation(self, pmid: str, ask: Ask) -> Citable:
        record = await self._ncbi.record(pmid, ask.refresh)
        pmcid = record.work.pmcid
        if not ask.targeted:
            offer = Front(full_text=link(pmc_url(pmcid)) if pmcid else None)
            return await self._present(record, offer)
        if not pmcid:
            return await self._elsewhere(record, Front(info=say("PMC has no full text of it")))
        try:
            record = _joined(record, await self._ncbi.article(pmcid))
        except ParkourError as error:
            warning = say("PMC's full text was not read: {}", error.cause)
            return await self._elsewhere(record, Front(warning=warning))
        if record.body:
            return await self._present(record, Front())
        return await self._elsewhere(record, Front(info=_CLOSED))

    async def _elsewhere(self, record: PubMedRecord, front: Front) -> Citable:
        """The record, with the open copies that are not PMC's."""
        work = record.work
        openness = await openness_of(self.context, work.doi) if work.doi else None
        registered = await optional(self.context.crossref.record(work.doi)) if work.doi else None
        found = copies_of(work, openness, registered.url if registered else "")
        copies = tuple(each for each in found if each.url != pmc_url(work.pmcid))
        if not copies or isinstance(openness, ParkourError):
            front += why_no_copy(openness)
        return replace(await self._present(record, front), copies=copies)

    async def _article(self, pmcid: str, refresh: bool) -> Citable:
        """Only PubMed's record knows of retractions."""
        article = await self._ncbi.article(pmcid)
        front = Front(info=None if article.body else _CLOSED)
        if pmid := article.work.pmid:
            if record := await optional(self._ncbi.record(pmid, refresh)):
                article = _joined(record, article)
            else:
                front += Front(warning=say("PubMed's retraction notices not checked"))
        return await self._present(article, front)

    async def _present(self, record: PubMedRecord, front: Front) -> Citable:
        version = record.version if record.body else None
        front = Front(api=record.api, version=version, warning=record.warning) + front
        citable = await present(
            self.context, record.work, front, fields=record.fields, body=record.body
        )
        return replace(citable, version=version or citable.version)


def _joined(record: PubMedRecord, article: PubMedRecord) -> PubMedRecord:
    """PubMed's record with the article's own abstract, which keeps its formulas, and its text."""
    own = article.work
    abstract = own.abstract or record.work.abstract
    work = replace(record.work, abstract=abstract, pmcid=own.pmcid, doi=record.work.doi or own.doi)
    return replace(article, work=work, fields=record.fields + article.fields)
