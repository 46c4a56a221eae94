"""Short ways to name a work."""

from parkour_mcp.envelope.fence import one_line
from parkour_mcp.scholar.work import Work


def quoted_title(work: Work) -> str:
    return f"“{one_line(work.title, 200)}”"


def byline(work: Work) -> str:
    names = [str(author) for author in (work.authors or work.editors)[:4]]
    return ", ".join(names) if len(names) <= 3 else f"{names[0]} et al."


def placement(work: Work) -> str:
    """`The Lancet 351(9103), 637-641`"""
    volume = work.volume + (f"({work.issue})" if work.issue else "")
    place = " ".join(filter(None, (work.venue, work.number, volume)))
    return ", ".join(filter(None, (place, work.pages)))
