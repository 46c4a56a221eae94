"""The `arxiv` tool's lists: a search, and a category's newest papers."""

from __future__ import annotations

from typing import Literal

from pydantic import Field

from parkour_mcp.envelope import Front, NextCall, Reply, Safe, echo, ident, say
from parkour_mcp.errors import BadInput
from parkour_mcp.sources.arxiv.api import TOOL, ArxivApi
from parkour_mcp.sources.arxiv.query import category, spelled
from parkour_mcp.sources.common.listing import listing
from parkour_mcp.sources.common.papers import work_row
from parkour_mcp.toolspec import Arguments

_REACH = 10_000
_MAX_LIMIT = 100
_MOST_WITH_ABSTRACTS = 25


class ArxivArguments(Arguments):
    action: Literal["search", "paper", "category"] = Field(description="What to do")
    query: str = Field(max_length=2000, description="Search, paper id or URL, or category (cs.CL)")
    limit: int = Field(10, description="Up to 100")
    offset: int = Field(0, ge=0, description="Results to skip")
    sort_by: Literal["relevance", "submittedDate", "lastUpdatedDate"] | None = Field(
        None, description="Order of results"
    )
    sort_order: Literal["ascending", "descending"] = Field("descending", description="Direction")


async def search(api: ArxivApi, given: ArxivArguments) -> Reply:
    browsing = given.action == "category"
    query = _category(given.query) if browsing else spelled(given.query)
    if given.offset >= _REACH:
        cause = say("arXiv serves only the first {} results", _REACH)
        raise BadInput(cause, say("narrow the query, or reverse sort_order"))
    limit = min(max(given.limit, 1), _MAX_LIMIT, _REACH - given.offset)
    feed = await api.query(
        {
            "search_query": query,
            "start": given.offset,
            "max_results": limit,
            "sortBy": given.sort_by or ("submittedDate" if browsing else "relevance"),
            "sortOrder": given.sort_order,
        }
    )
    papers, is_short = feed.papers[:limit], limit <= _MOST_WITH_ABSTRACTS
    rows = [
        work_row(at, each.work, each.work.category, excerpt=each.work.abstract if is_short else "")
        for at, each in enumerate(papers, given.offset + 1)
    ]
    end = given.offset + len(rows)
    front = Front(api=say("arXiv"), query=echo(query), total_results=feed.total)
    if papers and (first := ident(papers[0].work.arxiv, r"[a-z0-9./-]+")):
        read = NextCall(TOOL, action=say("paper"), query=first)
        front += Front(hint=say("open one: {}", read))
    more = _again(given).but(offset=end) if end < min(feed.total, _REACH) else None
    return listing(rows, front, empty=_when_empty(given, query), more=more, skipped=given.offset)


def _category(typed: str) -> str:
    if code := category(typed):
        return code
    cause = say("{} is not an arXiv category", echo(typed))
    raise BadInput(cause, say("give a code such as cs.CL, math.GT or hep-th"))


def _again(given: ArxivArguments) -> NextCall:
    changed = given.model_dump(exclude_defaults=True).items()
    return NextCall(TOOL, **{k: echo(v) if isinstance(v, str) else v for k, v in changed})


def _when_empty(given: ArxivArguments, sent: str) -> Safe:
    if given.offset:
        return say("start from the top: {}", _again(given).but(offset=None))
    if given.action == "category":
        return say("check the code, such as cs.CL or hep-th")
    if (looser := spelled(given.query, "OR")) != sent:
        return say("no paper has all the words; try {}", _again(given).but(query=echo(looser)))
    return say("use fewer terms; fields are ti: au: abs: cat: and operators are in capitals")
