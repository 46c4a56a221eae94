"""Wording and frontmatter that the views share."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from typing import Any

from parkour_mcp.document import Builder, Document, Format
from parkour_mcp.envelope import FETCH, Front, NextCall, Safe, link, say
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.net.response import Response
from parkour_mcp.sources.common.listing import more_results
from parkour_mcp.sources.github.api import Pages, next_page

FROM_API = Front(api=say("GitHub"))


def finish(
    builder: Builder, front: Front, whole: Front | None = None, format: Format = Format.MARKDOWN
) -> Document:
    """`whole` is said only when the document is read from its top."""
    document = builder.build(FROM_API + front, format)
    # The title's own slug would repeat it in every outline.
    headings = [h._replace(anchor="top") if h.start == 0 else h for h in document.headings]
    whole = (whole or Front()) + document.whole_front
    return replace(document, headings=headings, whole_front=whole)


def list_document(title: str, rows: Iterable[str], kind: Safe, whole: Front) -> Document:
    builder, text = Builder(title), "\n".join(rows)
    builder.text(text)
    is_empty = not text and "warning" not in whole  # a list that failed to load may not be
    return finish(builder, Front(type=kind), Front(note=say("none") if is_empty else None) + whole)


def fetch(url: str) -> NextCall:
    return NextCall(FETCH, url=link(url))


def more(response: Response, url: str) -> Front:
    """A hint to read `url`, if the API has another page."""
    return more_results(fetch(url) if next_page(response) else None)


def unloaded(what: Safe, pages: Pages[Any], url: str) -> Front:
    """Announce the rest of a list. `url` shows it when it is given the page's number."""
    if pages.resume is None:
        return Front()
    rest = fetch(f"{url}?page={pages.resume}" if pages.resume > 1 else url)
    why = pages.why or say("a call loads {} pages", len(pages.loaded))
    if not pages.loaded:
        again = rest.but(refresh=True)
        return Front(warning=say("{} were not loaded ({}); try again: {}", what, why, again))
    return Front(warning=say("later {} were not loaded ({}); they are at {}", what, why, rest))


def row(name: str, *details: object) -> str:
    """One line of a list; details that are empty are left out."""
    given = present(*details)
    return one_line(f"{name} ({given})" if given else name)


def present(*details: object) -> str:
    return ", ".join(str(each) for each in details if each)


def day(time: datetime | None) -> str:
    return time.date().isoformat() if time else ""


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def size(length: int) -> str:
    for unit, scale in (("GB", 10**9), ("MB", 10**6), ("kB", 10**3)):
        if length >= scale:
            return f"{min(length, 10**18) / scale:.1f} {unit}"
    return f"{length} B"
