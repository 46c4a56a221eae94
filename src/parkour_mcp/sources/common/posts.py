"""One page of a forum's posts as a Document: a front page, a profile, search results."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from parkour_mcp.document import Builder, Document
from parkour_mcp.document.thread import quoted, signature, when
from parkour_mcp.envelope import FETCH, Front, NextCall, Safe, link, say
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.envelope.safe import MAX_LINK
from parkour_mcp.sources.common.listing import more_results


@dataclass(frozen=True)
class PostRow:
    id: str
    title: str
    url: str
    """Where its discussion is read."""
    author: str
    time: datetime | None = None
    score: int | None = None
    details: Sequence[str] = ()
    target: str = ""
    """What it links to."""
    text: str = ""
    """A comment's words. A post's are read at its URL."""


def posts_page(
    title: str, rows: Sequence[PostRow], front: Front, *, empty: Safe, next_url: str | None
) -> Document:
    """`empty` is the way forward when there are no rows."""
    builder = Builder(title)
    for row in rows:
        details = [
            f"by {signature(row.author)}",
            f"score {row.score}" if row.score is not None else "",
            when(row.time) if row.time else "",
            *row.details,
        ]
        lines = [", ".join(filter(None, details)), row.url, row.target and f"Link: {row.target}"]
        builder.heading(row.title or "[no title]", 2, row.id)
        builder.text("\n".join(one_line(line) for line in lines if line))
        builder.text(quoted(row.text))
    if next_url and len(next_url) > MAX_LINK:
        builder.text(f"Next page: {next_url}")
        front += Front(hint=say("the next page's URL is at the end of the text"))
    elif next_url:
        front += more_results(NextCall(FETCH, url=link(next_url)))
    elif not rows:
        front += Front(note=say("no results"), hint=empty)
    return builder.build(front)


def counted(number: int | None, noun: str) -> str:
    return "" if number is None else f"{number} {noun}{'' if number == 1 else 's'}"


def page_number(text: str | None, first: int = 1) -> int:
    """A number from a URL's query; anything else means the first."""
    valid = text is not None and text.isascii() and text.isdigit() and len(text) < 7
    return max(first, int(text or 0)) if valid else first
