"""Crossref's record of a DOI, and the one retraction check."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, replace

from parkour_mcp.calls import SIDE_DEADLINE, time_left
from parkour_mcp.clock import Clock
from parkour_mcp.envelope import Safe, say
from parkour_mcp.errors import BadReply, NotFound, ParkourError, UnexpectedShape, Unreachable
from parkour_mcp.memo import Memo
from parkour_mcp.net.client import Client
from parkour_mcp.net.response import Model, Response
from parkour_mcp.net.service import Service
from parkour_mcp.scholar.csl import Item
from parkour_mcp.scholar.identifiers import ARXIV_DOI, RFC_DOI, doi_path
from parkour_mcp.scholar.versions import cited_doi, is_journal_doi, merge, plausibly_one
from parkour_mcp.scholar.work import Work, WorkKind

CROSSREF = Service(
    say("Crossref"),
    interval=0.2,
    limit_hint=say("setting MCP_CONTACT_EMAIL raises Crossref's limits"),
    wants_contact=True,
)
_SEARCHING = replace(CROSSREF, interval=1.0)  # lists have a slower pace than single records
_WORKS = "https://api.crossref.org/works"
_CANDIDATES = 5
_MOST_VERSIONS = 3  # of one work, that a check looks up
_SELF_REPORTING = ("arxiv", "pubmed", "ietf")
"""Sources whose records come with their own notices."""
_NEVER_RETRACTED = (WorkKind.SOFTWARE, WorkKind.DATASET)  # unless they have a DOI
_QUEUE_LIMIT = 12.0
_FAILURE_KEPT = 60.0  # so that reading on in a paper does not wait for Crossref at every call


class _Reply(Model):
    message: Item


class _Items(Model):
    items: list[Item]


class _ListReply(Model):
    message: _Items


@dataclass(frozen=True)
class Checked:
    work: Work
    """With Crossref's notices, and as its journal version if it has one."""
    gap: Safe | None = None
    """Why the check could not be made."""
    failed: bool = False
    """Whether that is a fault that may pass, as opposed to a work that Crossref does not cover."""


class Crossref:
    def __init__(self, http: Client, clock: Clock) -> None:
        self._http = http
        self._records: Memo[Work | ParkourError] = Memo(clock)
        self._faults: Memo[ParkourError] = Memo(clock)
        self.one_at_a_time = asyncio.Lock()
        """Crossref's public pool allows one request at once."""
        self._one_search_waiting = asyncio.Lock()  # or a record would queue behind them all

    async def record(self, doi: str) -> Work:
        """Raises NotFound for a DOI of another agency too. Recent outcomes are remembered."""
        outcome = self._known(doi)
        if outcome is None:
            try:
                async with asyncio.timeout(min(_QUEUE_LIMIT, time_left() - 1)), self.one_at_a_time:
                    outcome = self._known(doi) or await self._fetch(doi)
            except TimeoutError:
                outcome = Unreachable(say("timed out waiting for Crossref"), say("try again later"))
                self._records.put(doi, outcome, _FAILURE_KEPT)
        if isinstance(outcome, ParkourError):
            raise outcome.with_traceback(None)
        return outcome

    async def resembling(self, citation: str) -> list[Work]:
        """Candidates only: for a work that Crossref lacks, the first is confidently another."""
        asked: dict[str, str | int] = {"query.bibliographic": citation, "rows": _CANDIDATES}
        response = await self.list_works(asked)
        works = [item.work() for item in response.json(_ListReply).message.items]
        if not all(work.doi for work in works):
            raise UnexpectedShape(CROSSREF.name, "A hit has no DOI.")
        return works

    async def whole_record(self, doi: str) -> Response | None:
        """With what a Work does not hold, such as its references. None if there is none."""
        async with self.one_at_a_time:
            return await self._get(doi)

    async def list_works(self, asked: Mapping[str, str | int | None]) -> Response:
        async with self._one_search_waiting, self.one_at_a_time:
            return await self._http.get(_WORKS, params=asked, service=_SEARCHING)

    def forget_faults(self) -> None:
        """Let the next check try again where that is quick. A timeout is still remembered."""
        self._faults.clear()

    async def check(self, work: Work) -> Checked:
        """Look for notices on the work and on its journal version. Never raises."""
        if work.doi.startswith(RFC_DOI):
            return Checked(work)
        asked: list[str] = []
        errors: list[ParkourError] = []
        while len(asked) < _MOST_VERSIONS and (doi := _next_doi(work, asked)):
            asked.append(doi)
            try:
                work = _with_record(work, doi, await self.record(doi))
            except ParkourError as error:
                errors.append(error)
        if faults := [error for error in errors if not isinstance(error, NotFound)]:
            return Checked(work, faults[0].cause, failed=True)
        if asked and len(errors) == len(asked):
            return Checked(work, say("Crossref has no record of this work"))
        if not asked and work.source not in _SELF_REPORTING and work.kind not in _NEVER_RETRACTED:
            return Checked(work, say("it has no DOI that Crossref covers"))
        return Checked(work)

    def _known(self, doi: str) -> Work | ParkourError | None:
        return self._records.get(doi) or self._faults.get(doi)

    async def _fetch(self, doi: str) -> Work | ParkourError:
        outcome: Work | ParkourError
        try:
            async with asyncio.timeout(SIDE_DEADLINE):
                outcome = await self._request(doi)
        except ParkourError as error:
            outcome = error
        if isinstance(outcome, Work | NotFound):
            self._records.put(doi, outcome)
        else:
            self._faults.put(doi, outcome, _FAILURE_KEPT)
        return outcome

    async def _get(self, doi: str) -> Response | None:
        response = await self._http.get(
            f"{_WORKS}/{doi_path(doi)}", service=CROSSREF, tolerate=(404,)
        )
        return None if response.status == 404 else response

    async def _request(self, doi: str) -> Work:
        response = await self._get(doi)
        if response is None:
            raise NotFound(say("Crossref has no such DOI"), say("check the DOI"))
        item = response.json(_Reply).message
        if not (item.doi or item.title or item.updated_by):
            raise BadReply(say("Crossref answered without a record"), say("try again later"))
        if not all(update.type for update in item.updated_by):  # one may be a retraction
            raise UnexpectedShape(CROSSREF.name, "An update has no type.")
        return item.work(doi)


def _next_doi(work: Work, asked: list[str]) -> str | None:
    """Its own DOI, then its journal version's. arXiv's own DOIs are not Crossref's."""
    is_preprint = work.kind is WorkKind.PREPRINT or not is_journal_doi(work.doi)
    wanted = (work.doi, cited_doi(work), *(work.other_dois[:1] if is_preprint else ()))
    return next((d for d in wanted if d and d not in asked and not d.startswith(ARXIV_DOI)), None)


def _with_record(work: Work, doi: str, record: Work) -> Work:
    if doi == work.doi or plausibly_one(work, record):
        return merge(work, record)
    # Authors type a preprint's journal DOI themselves, and some give that of the whole volume.
    return replace(work, other_dois=tuple(other for other in work.other_dois if other != doi))
