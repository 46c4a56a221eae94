"""Shelf entries as files for reference managers."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from parkour_mcp.scholar.exports import backup, bibtex, csl_json, ris
from parkour_mcp.scholar.shelf.entry import Entry
from parkour_mcp.scholar.shelf.selection import Selection

FORMATS: dict[str, Callable[[Sequence[Entry]], str]] = {
    "bibtex": bibtex.write,
    "ris": ris.write,
    "json": backup.write,
    "csl-json": csl_json.write,
}


def selection_for(name: str, selection: Selection) -> Selection:
    """Our JSON is a backup, not a bibliography: it keeps retracted works, in their own bucket."""
    return replace(selection, retracted=True) if name == "json" else selection
