"""What the export formats share."""

from __future__ import annotations

import re

from parkour_mcp.scholar.identifiers import doi_url
from parkour_mcp.scholar.notices import describe
from parkour_mcp.scholar.shelf.entry import Entry
from parkour_mcp.scholar.work import Work, WorkKind


def warning(entry: Entry) -> str:
    """What a reader of the bibliography must be told."""
    notice = entry.work.retraction or next(iter(entry.work.doubts), None)
    said = [
        str(describe(notice)) if notice else "",
        entry.verdict and f"UNVERIFIED: {entry.verdict}",
    ]
    return "; ".join(filter(None, said))


def address(work: Work) -> str:
    """A publisher's page moves; its DOI does not."""
    stable = work.doi and work.kind not in (WorkKind.PREPRINT, WorkKind.SOFTWARE, WorkKind.REPORT)
    return work.url if work.url and not stable else doi_url(work.doi) if work.doi else ""


def page_range(work: Work) -> tuple[str, str]:
    """The first page and the last, which is "" unless the pages are a simple range."""
    found = re.fullmatch(r"(\w{1,20}) ?[-–—]{1,2} ?(\w{1,20})", work.pages)
    return (found[1], found[2]) if found else (work.pages, "")
