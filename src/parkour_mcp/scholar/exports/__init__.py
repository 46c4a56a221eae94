"""Shelf entries as files for reference managers."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from parkour_mcp.envelope import Safe, joined, say
from parkour_mcp.scholar.exports import backup, bibtex, csl_json, ris
from parkour_mcp.scholar.shelf.entry import Entry
from parkour_mcp.scholar.shelf.selection import Selection
from parkour_mcp.scholar.verify import Status
from parkour_mcp.scholar.versions import as_described, doi_rank

FORMATS: dict[str, Callable[[Sequence[Entry]], str]] = {
    "bibtex": bibtex.write,
    "ris": ris.write,
    "json": backup.write,
    "csl-json": csl_json.write,
}


def selection_for(name: str, selection: Selection) -> Selection:
    """Our JSON is a backup, not a bibliography: it keeps retracted works, in their own bucket."""
    return replace(selection, retracted=True) if name == "json" else selection


def failures(entries: Sequence[Entry]) -> Safe | None:
    counts = Counter(entry.verdict for entry in entries)
    said = [say("{} {}", counts[status.value], status) for status in Status if counts[status.value]]
    return say("failed verification, do not cite as they stand: {}", joined(said)) if said else None


def stand_ins(name: str, entries: Sequence[Entry]) -> Safe | None:
    """Of works whose journal DOI is known, but not yet the record that goes with it."""
    ranks = ((doi_rank(each.work.doi), doi_rank(as_described(each.work).doi)) for each in entries)
    count = sum(shelved == 3 > described for shelved, described in ranks) if name != "json" else 0
    said = say("{} cited as the preprint until verify gets the journal version's record", count)
    return said if count else None
