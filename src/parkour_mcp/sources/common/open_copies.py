"""Where a paper's text may be read, for a call that wants more than its record."""

from __future__ import annotations

from parkour_mcp.calls import SIDE_DEADLINE, time_left
from parkour_mcp.envelope import Front, say
from parkour_mcp.errors import ParkourError
from parkour_mcp.scholar.copies import OpenCopy, TextVersion, best_first
from parkour_mcp.scholar.identifiers import arxiv_url
from parkour_mcp.scholar.openalex import OPENALEX
from parkour_mcp.scholar.openalex_records import Access
from parkour_mcp.scholar.work import Work, WorkKind
from parkour_mcp.sources.base import Context
from parkour_mcp.sources.common.attempts import attempt_within

Openness = Access | ParkourError | None
"""None if OpenAlex does not know the work."""


async def openness_of(context: Context, doi: str) -> Openness:
    seconds = min(SIDE_DEADLINE, time_left() - 1)
    return await attempt_within(context.openalex.access(doi), seconds, OPENALEX.name)


def copies_of(work: Work, openness: Openness, landing_page: str) -> tuple[OpenCopy, ...]:
    """`landing_page` is where its DOI leads. It is tried unless the work is known to be closed."""
    is_preprint = work.kind is WorkKind.PREPRINT
    copies = openness.copies(landing_page) if isinstance(openness, Access) else []
    if landing_page and (is_preprint or not isinstance(openness, Access)):
        copies.append(OpenCopy(landing_page, TextVersion.PUBLISHED))
    if is_preprint:  # OpenAlex lags behind the preprint servers, and calls some accepted
        copies = [OpenCopy(each.url, TextVersion.SUBMITTED) for each in copies]
    if work.arxiv:
        copies.append(OpenCopy(arxiv_url(work.arxiv), TextVersion.SUBMITTED))
    return best_first(copies)


def why_no_copy(openness: Openness) -> Front:
    if isinstance(openness, ParkourError):
        return Front(info=say("open access was not checked: {}", openness.cause))
    return Front(info=say("no open-access copy is known"))
