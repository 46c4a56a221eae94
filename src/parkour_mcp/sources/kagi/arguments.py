"""What `kagi_search` takes, and the request that it becomes."""

from __future__ import annotations

import re
from datetime import date
from typing import Any, Literal

from pydantic import Field

from parkour_mcp.envelope import Front, Reply, echo, joined, say
from parkour_mcp.errors import BadInput
from parkour_mcp.toolspec import Arguments

MAX_PAGE = 10
LENSES = (
    "forums",
    "programming",
    "news 360",
    "fediverse forums",
    "usenet/archive",
    "academic",
    "pdfs",
    "kagi documentation",
)
_OPT_IN_LENSES = ("cyber security", "small web", "recipes")


class SearchArguments(Arguments):
    query: str = Field(
        max_length=2000,
        description='Words; also site: filetype: intitle: inurl: "phrase" +must -not (A OR B) *',
    )
    limit: int = Field(5, description="Results to show")
    page: int | None = Field(None, ge=1, le=MAX_PAGE, description="1-10")
    workflow: Literal["search", "images", "videos", "news", "podcasts"] | None = Field(
        None, description="Kind of result"
    )
    lens_id: str | None = Field(
        None, description="forums, programming, academic… (kagi://lenses), or a lens id or URL"
    )
    region: str | None = Field(None, description="Country code: us, de, ca_fr (kagi://regions)")
    after: str | None = Field(None, description="YYYY-MM-DD, inclusive")
    before: str | None = Field(None, description="YYYY-MM-DD, inclusive")


def request_for(given: SearchArguments) -> dict[str, Any]:
    """Checked before it is sent, since Kagi can charge for a filter that it misreads.

    `limit` is not sent: it only trims a page that costs the same whole.
    """
    if not given.query.strip():
        raise BadInput(say("query is empty"), say("give the words to search for"))
    region = (given.region or "").strip().lower().replace("-", "_")
    if region and not re.fullmatch(r"[a-z]{2}(?:_[a-z]{2})?", region):
        cause = say("{} is not a region code", echo(given.region or ""))
        raise BadInput(cause, say("use a two-letter country code such as gb, or leave it out"))
    after, before = _day(given.after), _day(given.before)
    if after and before and after > before:
        raise BadInput(say("after is later than before"), say("swap them, or leave one out"))
    lens = (given.lens_id or "").strip()
    spelled = re.sub("[-_]", " ", lens.lower())
    request = {
        "query": given.query.strip(),
        "page": given.page if given.page != 1 else None,
        "workflow": given.workflow if given.workflow != "search" else None,
        "lens_id": spelled if spelled in LENSES + _OPT_IN_LENSES else lens,
        "filters": _present({"region": region, "after": after, "before": before}),
    }
    return _present(request)


def _present(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}


def _day(text: str | None) -> str:
    try:
        return date.fromisoformat(text.strip()).isoformat() if text else ""
    except ValueError:
        cause = say("{} is not a date", echo(text or ""))
        raise BadInput(cause, say("write after and before as YYYY-MM-DD")) from None


async def regions() -> Reply:
    return Reply(
        Front(
            region=say("an ISO 3166-1 alpha-2 country code, such as us, gb, de or jp"),
            with_language=say("some countries have variants: ca_fr, be_fr, ch_fr, es_ca"),
            note=say("Kagi publishes no list; it rejects a code that it does not know, and int"),
        )
    )


async def lenses() -> Reply:
    return Reply(
        Front(
            built_in=joined(map(echo, LENSES)),
            enabled_per_account=joined(map(echo, _OPT_IN_LENSES)),
            shared=say("a lens's id, or its URL: https://kagi.com/lenses/<id>"),
            note=say("an unknown lens is silently ignored; lenses are reliable in web search only"),
        )
    )
