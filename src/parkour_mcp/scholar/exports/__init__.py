"""Shelf entries as files for reference managers, and as reference lists."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from parkour_mcp.envelope import Safe, joined, say
from parkour_mcp.scholar.exports import apa, backup, bibtex, csl_json, ieee, ris, vancouver
from parkour_mcp.scholar.shelf.entry import Entry
from parkour_mcp.scholar.shelf.rows import Tally
from parkour_mcp.scholar.shelf.selection import Selection
from parkour_mcp.scholar.verify import Status

FILES: dict[str, Callable[[Sequence[Entry]], str]] = {
    "bibtex": bibtex.write,
    "ris": ris.write,
    "json": backup.write,
    "csl-json": csl_json.write,
}
STYLES: dict[str, Callable[[Sequence[Entry]], list[str]]] = {
    "apa": apa.references,
    "ieee": ieee.references,
    "vancouver": vancouver.references,
}
"""Each gives a line for a reference. Its order, number or letter depends on the others."""


def written(name: str, entries: Sequence[Entry]) -> str:
    if name in FILES:
        return FILES[name](entries)
    return "".join(f"{line}\n" for line in STYLES[name](entries))


def selection_for(name: str, selection: Selection) -> Selection:
    """Our JSON is a backup, not a bibliography: it keeps retracted works, in their own bucket."""
    return replace(selection, retracted=True) if name == "json" else selection


def failures(tally: Tally) -> Safe | None:
    counts = tally.verdicts
    said = [say("{} {}", counts[each.value], each) for each in Status if each.value in counts]
    return say("failed verification, do not cite as they stand: {}", joined(said)) if said else None


def stand_ins(name: str, tally: Tally) -> Safe | None:
    count = tally.stand_ins if name != "json" else 0
    said = say("{} cited as the preprint until verify gets the journal version's record", count)
    return said if count else None
