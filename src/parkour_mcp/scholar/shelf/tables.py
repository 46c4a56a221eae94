"""Entries as Markdown: tables of the active and the retracted ones, or their quotations."""

from __future__ import annotations

from collections.abc import Sequence

from parkour_mcp.document import table
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.scholar.shelf.entry import Entry, label
from parkour_mcp.scholar.shelf.quotations import KeptQuotation
from parkour_mcp.scholar.shelf.rows import Numbered

_ACTIVE = ("#", "Score", "Status", "Title", "DOI", "Source", "Key", "Quotations", "Notes")
_RETRACTED = ("#", "Title", "DOI", "Retracted", "Notice", "Source", "Quotations", "Notes")
_UNLESS_EMPTY = ("Quotations", "Notes")


def quotation_list(entries: Sequence[Numbered]) -> str:
    """An entry that is given several times in a row gets one heading."""
    blocks, last = [], 0
    for number, entry in entries:
        blocks += [_heading(number, entry)] if number != last else []
        blocks += map(_quotation, entry.quotations)
        last = number
    return "\n\n".join(blocks)


def _heading(number: int, entry: Entry) -> str:
    work = entry.work
    about = ", ".join(filter(None, (entry.key, label(work), "RETRACTED" * bool(work.retraction))))
    return f"## {number}. {one_line(work.title, 200)} ({about})"


def _quotation(kept: KeptQuotation) -> str:
    page = kept.page and f"{'pp.' if '-' in kept.page else 'p.'} {kept.page}"
    about = filter(None, (kept.id, kept.place, page, f"checked {kept.checked}", kept.link))
    lines = [f"> {kept.text}", " · ".join(about)]
    lines += [f"The source has: {kept.passage}"] if kept.passage else []
    return "\n".join([*lines, *(f"Caution: {each}" for each in kept.cautions)])


def tables(entries: Sequence[Numbered]) -> str:
    rows = [_cells(number, entry) for number, entry in entries]
    active = _table([row for row in rows if "Retracted" not in row], _ACTIVE)
    retracted = _table([row for row in rows if "Retracted" in row], _RETRACTED)
    return "\n\n".join(filter(None, (active, retracted and "## Retracted", retracted)))


def _table(rows: list[dict[str, object]], columns: Sequence[str]) -> str:
    shown = [name for name in columns if name not in _UNLESS_EMPTY or any(r[name] for r in rows)]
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
        "Quotations": len(entry.quotations) or "",
        "Notes": entry.notes,
    }
    if notice := work.retraction:
        cells |= {"Retracted": notice.date or "yes", "Notice": notice.doi}
    return cells
