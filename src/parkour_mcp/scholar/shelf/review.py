"""Between the shelf and the verifier."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from parkour_mcp.scholar.notices import describe
from parkour_mcp.scholar.references import Reference
from parkour_mcp.scholar.shelf.entry import Entry, label
from parkour_mcp.scholar.shelf.rows import Rows
from parkour_mcp.scholar.verify import Status, Verdict
from parkour_mcp.scholar.work import Kind


def reference_to(entry: Entry) -> Reference:
    work = entry.work
    identifier = next(iter(work.identifiers), None)
    if work.kind is Kind.PREPRINT and work.arxiv:  # its title need not be its journal version's
        identifier = next(each for each in work.identifiers if each.value == work.arxiv)
    return Reference(label(work) or entry.key, identifier, work.title)


def reconcile(rows: Rows, verdicts: Iterable[Verdict], now: datetime) -> list[Verdict]:
    """Shelved works learn what the check found, and a retraction that the shelf knows stands."""
    reconciled = []
    for verdict in verdicts:
        if verdict.work and rows.matching(verdict.work):
            rows.put(Entry(verdict.work, now))
        row = rows.find(str(verdict.reference.identifier or verdict.reference.label))
        retraction = rows.get(row).work.retraction if row else None
        if retraction and not verdict.status.is_bad:
            remark = str(describe(retraction))
            verdict = replace(verdict, status=Status.RETRACTED, remark=remark, may_pass=False)
        reconciled.append(verdict)
    return reconciled
