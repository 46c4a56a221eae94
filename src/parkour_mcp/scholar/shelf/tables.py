"""Entries as Markdown tables: the active ones, then the retracted ones."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from parkour_mcp.document import table
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.scholar.shelf.entry import Entry, label

_ACTIVE = ("#", "Score", "Status", "Title", "DOI", "Source", "Key", "Notes")
_RETRACTED = ("#", "Title", "DOI", "Retracted", "Notice", "Source", "Notes")


def numbering(shelf: Sequence[Entry]) -> dict[str, int]:
    """By key. An entry has one number, whichever part of the shelf is listed."""
    return {entry.key: number for number, entry in enumerate(shelf, 1)}


def tables(entries: Sequence[Entry], numbers: Mapping[str, int]) -> str:
    rows = [_cells(numbers[entry.key], entry) for entry in entries]
    active = _table([row for row in rows if "Retracted" not in row], _ACTIVE)
    retracted = _table([row for row in rows if "Retracted" in row], _RETRACTED)
    return "\n\n".join(filter(None, (active, retracted and "## Retracted", retracted)))


def _table(rows: list[dict[str, object]], columns: Sequence[str]) -> str:
    shown = [name for name in columns if name != "Notes" or any(row[name] for row in rows)]
    return table([shown, *([row[name] for name in shown] for row in rows)]) if rows else ""


def _cells(number: int, entry: Entry) -> dict[str, object]:
    work = entry.work
    doubts = (notice.change.value for notice in work.doubts)
    status = dict.fromkeys(filter(None, (entry.verdict, "confirmed" * entry.confirmed, *doubts)))
    cells: dict[str, object] = {
        "#": number,
        "Score": "" if entry.score is None else entry.score,
        "Status": ", ".join(status),
        "Title": one_line(work.title, 200),
        "DOI": label(work),
        "Source": work.source,
        "Key": entry.key,
        "Notes": entry.notes,
    }
    if notice := work.retraction:
        cells |= {"Retracted": notice.date or "yes", "Notice": notice.doi}
    return cells
