"""Requests to arXiv, at its pace."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import replace

from parkour_mcp.calls import optional, step
from parkour_mcp.envelope import Safe, ident, say
from parkour_mcp.errors import BadInput, BadReply, HttpError, NotFound, Unreachable
from parkour_mcp.memo import Memo
from parkour_mcp.net.client import MIB
from parkour_mcp.net.service import Service
from parkour_mcp.scholar.identifiers import ARXIV_DOI, arxiv_url
from parkour_mcp.scholar.titles import search_words
from parkour_mcp.scholar.work import Change, Notice, Work
from parkour_mcp.sources.arxiv import withdrawal
from parkour_mcp.sources.arxiv.feed import (
    DATACITE,
    ArxivFeed,
    ArxivPaper,
    DataCiteList,
    DataCiteRecord,
    read_feed,
)
from parkour_mcp.sources.arxiv.query import spelled
from parkour_mcp.sources.base import Context

TOOL = "arxiv"
_API = Service(say("arXiv"), interval=3.0, throttles_with=(406, 429))
_BATCH = 50
_CANDIDATES = 10
_DATACITE_SEARCH = 12.0  # seconds
_MISSING_KEPT = 120  # seconds
_SMALL = 200_000  # bytes; a larger feed is parsed in a worker


class ArxivApi:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._papers: Memo[ArxivPaper] = Memo(context.clock)
        self._missing: Memo[bool] = Memo(context.clock)
        self._html: Memo[bool] = Memo(context.clock)
        self._one_at_a_time = asyncio.Lock()

    async def query(self, params: Mapping[str, str | int]) -> ArxivFeed:
        with step(say("waiting for a turn at arXiv")):
            async with self._one_at_a_time:
                response = await self._context.http.get(
                    "https://export.arxiv.org/api/query",
                    params=params,
                    service=_API,
                    limit=30 * MIB,
                    tolerate=(400,),
                )
        if len(response.body) < _SMALL:
            return read_feed(response.body)
        return await self._context.workers.run(read_feed, response.body)

    async def paper(self, name: str, version: str = "", refresh: bool = False) -> ArxivPaper:
        asked = name + version
        paper = None if refresh else self._papers.get(asked)
        if paper is None and (refresh or not self._missing.get(asked)):
            paper = await self._fetch(name, version)
        if paper is None:
            raise NotFound(
                say("arXiv has no such paper or version: {}", _safe(asked)),
                say("check the id, leave out the version, or search arXiv for the title"),
            )
        paper = await self._with_withdrawal(paper)
        self._keep(paper, asked)
        return paper

    async def prefetch(self, names: Sequence[str]) -> None:
        """One request for many papers. arXiv leaves out those that do not exist."""
        unknown = (n for n in names if not self._papers.get(n) and not self._missing.get(n))
        wanted = list(dict.fromkeys(unknown))[:_BATCH]
        if len(wanted) < 2:
            return
        feed = await self.query({"id_list": ",".join(wanted), "max_results": len(wanted)})
        found = {paper.work.arxiv: paper for paper in feed.papers}
        for name in wanted:
            if name in found:
                self._keep(found[name], name)
            elif feed.total <= len(found):
                self._missing.put(name, True, _MISSING_KEPT)

    async def titled(self, title: str) -> list[Work]:
        """Papers whose titles have these words; from DataCite's copies if the API fails."""
        words = search_words(title)
        if not words:
            return []
        try:
            asked = spelled("ti:" + " ".join(words))
            papers = (await self.query({"search_query": asked, "max_results": _CANDIDATES})).papers
        except (HttpError, Unreachable, BadReply):
            copies = await optional(self._titled_at_datacite(words), _DATACITE_SEARCH)
            if copies is None:
                raise
            papers = copies
        return [(await self._with_withdrawal(paper)).work for paper in papers]

    async def has_html(self, name: str) -> bool | None:
        """None if arXiv does not say."""
        if (known := self._html.get(name)) is not None:
            return known
        url = "https://arxiv.org/html/" + name
        response = await optional(self._context.http.request("HEAD", url, tolerate=(404,)))
        if response is None or response.status not in (200, 404):
            return None
        self._html.put(name, response.status == 200)
        return response.status == 200

    async def _fetch(self, name: str, version: str) -> ArxivPaper | None:
        try:
            feed = await self.query({"id_list": name + version, "max_results": 1})
        except BadInput:  # arXiv refuses an id that it could never have issued
            return None
        except (HttpError, Unreachable, BadReply):
            if copy := await optional(self._from_datacite(name, version)):
                return copy
            raise
        return next((paper for paper in feed.papers if paper.work.arxiv == name), None)

    async def _from_datacite(self, name: str, version: str) -> ArxivPaper:
        url = f"https://api.datacite.org/dois/{ARXIV_DOI}{name}"
        response = await self._context.http.get(url, service=DATACITE)
        return response.json(DataCiteRecord).paper(name, version)

    async def _titled_at_datacite(self, words: Sequence[str]) -> list[ArxivPaper]:
        asked = {"query": f"titles.title:({' AND '.join(words)})", "prefix": "10.48550"}
        url = "https://api.datacite.org/dois"
        response = await self._context.http.get(url, params=asked, service=DATACITE)
        return response.json(DataCiteList).papers()

    async def _with_withdrawal(self, paper: ArxivPaper) -> ArxivPaper:
        words = (paper.comment, paper.work.abstract[:300])
        if paper.examined or not any(map(withdrawal.is_mentioned, words)):
            return paper
        page = await optional(self._context.http.get(arxiv_url(paper.name)))
        marked = withdrawal.is_marked(page.text) if page else None
        if marked is None and not withdrawal.is_stated(*words):
            is_mentioned = withdrawal.is_mentioned(paper.comment)
            doubt = "its comment mentions a withdrawal" if is_mentioned else ""
            return replace(paper, work=replace(paper.work, caveat=doubt))
        if marked is False:
            return replace(paper, work=replace(paper.work, caveat=""), examined=True)
        # Withdrawing a preprint does not retract a journal's article, so the two do not merge.
        notice = Notice(Change.WITHDRAWAL, paper.updated, source="arxiv")
        work = replace(paper.work, notices=(notice,), other_dois=(), caveat="")
        return replace(paper, work=work, examined=True)

    def _keep(self, paper: ArxivPaper, asked: str) -> None:
        for name in (asked, paper.name):
            if self._papers.get(name) is not paper:
                self._papers.put(name, paper)


def _safe(name: str) -> Safe:
    return ident(name, r"[a-z0-9./-]+") or say("that id")
