"""Between the shelf and the verifier."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from parkour_mcp.scholar.notices import describe
from parkour_mcp.scholar.references import Reference
from parkour_mcp.scholar.shelf.entry import Entry, label
from parkour_mcp.scholar.shelf.links import are_two_articles
from parkour_mcp.scholar.shelf.record import VERDICTS
from parkour_mcp.scholar.shelf.rows import Outcome, Rows
from parkour_mcp.scholar.titles import is_cited_as
from parkour_mcp.scholar.verify import Status, Verdict
from parkour_mcp.scholar.versions import as_described
from parkour_mcp.scholar.work import Work


def reference_to(entry: Entry) -> Reference:
    work = as_described(entry.work)  # a preprint's title need not be its journal version's
    return Reference(label(entry.work) or entry.key, next(iter(work.identifiers), None), work.title)


def shelve(rows: Rows, verdict: Verdict, now: datetime) -> tuple[Verdict, Outcome | None]:
    """Add the work, if it is real, under the key that its owner already cites it by."""
    if verdict.work is None:
        return verdict, None
    key = verdict.reference.key
    entry, outcome = rows.put(Entry(verdict.work, now, key))
    if key and key != entry.key:
        if rows.rekey(entry, key):
            said = f"its key was {entry.key} and is now {key}"
        else:
            said = f"its key is {entry.key}, as yours is taken or unusable"
        verdict = replace(verdict, remark=f"{verdict.remark}; {said}")
    return verdict, outcome


def reconcile(rows: Rows, verdicts: Iterable[Verdict], now: datetime) -> list[Verdict]:
    """Shelved works learn what the check found, and a retraction that the shelf knows stands."""
    reconciled = []
    for verdict in verdicts:
        if verdict.work and _is_shelved(rows, verdict.work):
            rows.put(Entry(verdict.work, now))
        if row := rows.find(str(verdict.reference.identifier or verdict.reference.label)):
            entry = rows.get(row)
            if (standing := _standing(entry, verdict)) != entry.verdict:
                rows.rewrite(row, replace(entry, verdict=standing))
            if entry.work.retraction and (verdict.status is Status.DIFFERS or not verdict.is_bad):
                remark = str(describe(entry.work.retraction))
                verdict = replace(verdict, status=Status.RETRACTED, remark=remark, may_pass=False)
        reconciled.append(verdict)
    return reconciled


def _is_shelved(rows: Rows, work: Work) -> bool:
    return any(not are_two_articles(work, rows.get(row).work) for row in rows.matching(work))


def _standing(entry: Entry, verdict: Verdict) -> str:
    """A pasted reference with a wrong title says nothing of a shelved one with the right title."""
    if verdict.work:
        return "" if is_cited_as(verdict.work.title, entry.work.title) else entry.verdict
    own, given = reference_to(entry), verdict.reference
    is_about_it = given.identifier and given.identifier == own.identifier
    if verdict.status is Status.OTHER_TITLE:
        is_about_it = is_about_it and given.title == own.title
    said: str = verdict.status.value
    return said if is_about_it and said in VERDICTS else entry.verdict
