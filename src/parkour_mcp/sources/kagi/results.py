"""A page of results as an answer."""

from __future__ import annotations

import html
import re

from parkour_mcp.envelope import Front, NextCall, Reply, Safe, echo, say
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.sources.common.listing import listing
from parkour_mcp.sources.kagi.api import SERVICE, KagiResult, KagiResults
from parkour_mcp.sources.kagi.arguments import (
    LENSES,
    MAX_PAGE,
    SearchArguments,
)

MAX_LIMIT = 1024
_FULL_PAGE = 10  # Kagi gives no total; a page with fewer results is taken to be the last
_SNIPPET = 400
_MOST_RELATED = 8
_KINDS = {"images": "image", "videos": "video", "podcasts": "podcast"}
_ANSWERS = ("direct_answer", "weather", "package_tracking")
# Only emphasis is stripped: `vector<int>` in a snippet is text.
_EMPHASIS = re.compile(r"</?(?:strong|b|em|i|mark)>")


def reply(given: SearchArguments, lens: str | None, data: KagiResults, free_for: int) -> Reply:
    front = Front(api=SERVICE.name, query=echo(given.query))
    workflow = given.workflow or "search"
    wanted = _KINDS.get(workflow, workflow)
    kinds = [kind for kind in (*_ANSWERS, wanted) if kind in data]
    if wanted not in data:
        kinds += [kind for kind in data if kind not in (*_ANSWERS, "related_search")]
        other = say("nothing of the kind asked for; these results are of other kinds")
        front += Front(info=other if kinds else None)
    if lens and lens not in LENSES:
        front += Front(note=say("Kagi silently ignores a lens that this account does not have"))
    results = [(each, "" if kind == wanted else kind) for kind in kinds for each in data[kind]]
    limit = min(max(given.limit, 1), MAX_LIMIT)
    rows = [_row(number, *each) for number, each in enumerate(results[:limit], 1)]
    front += Front(hint=_more(given, len(rows), len(results), free_for))
    listed = listing(rows, front, empty=say("use fewer or other words, or drop a filter"))
    related = data.get("related_search", ())[:_MOST_RELATED]
    if titles := "; ".join(_text(each.title, 80) for each in related):
        return Reply(listed.front, f"{listed.body}\n\nRelated searches: {titles}")
    return listed


def _row(number: int, result: KagiResult, kind: str) -> str:
    facts = [
        one_line(kind.replace("_", " "), 40),
        one_line(result.url, 2000),
        one_line(result.time)[:10],
    ]
    facts += ["paywalled"] * (result.props.paywalled is True)
    facts += ["AI-generated"] * (result.props.ai_generated is True)
    lines = (
        f"{number}. {_text(result.title, 200)}",
        " · ".join(filter(None, facts)),
        _text(str(result.props.question), 200),
        _text(result.snippet, _SNIPPET),
    )
    return "\n".join(filter(None, lines))


def _text(markup: str, limit: int) -> str:
    return one_line(html.unescape(_EMPHASIS.sub("", markup)), limit)


def _more(given: SearchArguments, shown: int, held: int, free_for: int) -> Safe | None:
    """`limit` cuts a page short, so the rest of this page comes before the next."""
    values = given.model_dump(exclude_none=True)
    again = NextCall(
        "kagi_search", **{k: echo(v) if isinstance(v, str) else v for k, v in values.items()}
    )
    if shown < held:
        whole = again.but(limit=held)
        return say("all {} results of this page, free for the next {} s: {}", held, free_for, whole)
    page = given.page or 1
    if held < _FULL_PAGE or page == MAX_PAGE:
        return None
    return say("the next page is a new search, which is charged: {}", again.but(page=page + 1))
