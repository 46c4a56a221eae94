"""What frontmatter says of a work's retractions and corrections."""

from __future__ import annotations

from parkour_mcp.envelope import Front, Safe, ident, joined, say
from parkour_mcp.scholar.identifiers import safe_doi
from parkour_mcp.scholar.work import Change, Notice, Work

_MAX_LISTED = 3


def announce(work: Work, gap: Safe | None) -> Front:
    """`gap` is why the check could not be made, if it could not."""
    front = Front()
    if retraction := work.retraction:
        front += Front(alert=say("{}; do not cite it as evidence", describe(retraction)))
    for change in Change:
        notices = [each for each in work.notices if each.change is change][:_MAX_LISTED]
        said = joined(map(describe, notices), "; ") if notices else None
        if change in (Change.CONCERN, Change.PARTIAL_RETRACTION) and not retraction:
            front += Front(alert=said)
        elif change in (Change.CORRECTION, Change.REINSTATEMENT):
            front += Front(note=said)
    if gap and not retraction:
        front += Front(note=say("retraction status not checked: {}", gap))
    return front


def describe(notice: Notice) -> Safe:
    """`RETRACTED 2010-02-06 (notice 10.1016/..., source retraction-watch)`"""
    what = {
        Change.RETRACTION: say("RETRACTED"),
        Change.WITHDRAWAL: say("WITHDRAWN"),
    }.get(notice.change, say("{} published", notice.change))
    if date := ident(notice.date, r"[0-9-]{4,10}"):
        what = say("{} {}", what, date)
    source = ident(notice.source, r"publisher|retraction-watch|pubmed|arxiv|openalex")
    details = [
        *([say("notice {}", safe_doi(notice.doi))] if notice.doi else []),
        *([say("source {}", source)] if source else []),
    ]
    return say("{} ({})", what, joined(details)) if details else what
