"""Between the shelf and the verifier."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from parkour_mcp.scholar.notices import describe
from parkour_mcp.scholar.references import Reference
from parkour_mcp.scholar.shelf.entry import Entry, label
from parkour_mcp.scholar.shelf.links import are_two_articles
from parkour_mcp.scholar.shelf.pasted import as_given
from parkour_mcp.scholar.shelf.record import VERDICTS
from parkour_mcp.scholar.shelf.rows import Outcome, Rows
from parkour_mcp.scholar.titles import is_cited_as
from parkour_mcp.scholar.verify import RefVerdict, Status
from parkour_mcp.scholar.versions import as_described
from parkour_mcp.scholar.work import PASTED, WEB, Work, WorkKind

_IN_NO_REGISTRY = (WorkKind.WEBPAGE, WorkKind.SOFTWARE, WorkKind.OTHER)
"""These are never searched for by their titles, which may be private."""


def reference_to(entry: Entry) -> Reference:
    work = as_described(entry.work)  # a preprint's title need not be its journal version's
    name, identifier = label(entry.work) or entry.key, next(iter(work.identifiers), None)
    if identifier or work.kind in _IN_NO_REGISTRY:
        return Reference(name, identifier, work.title)
    return Reference(
        name,
        title=work.title,
        authors=tuple(author.inverted for author in work.authors),
        year=str(work.year or ""),
        venue=work.venue,
        url=work.url,  # a private one keeps the title from the registries
        is_paper=work.kind in (WorkKind.ARTICLE, WorkKind.CONFERENCE_PAPER),
        is_searchable=True,
    )


def shelve(rows: Rows, verdict: RefVerdict, now: datetime) -> tuple[RefVerdict, Outcome | None]:
    """Add the work, if it is real, under the key that its owner already cites it by."""
    if verdict.work is None:
        return verdict, None
    key = verdict.reference.key
    entry, outcome = _put(rows, verdict, verdict.work, now)
    if key and key != entry.key:
        if rows.rekey(entry, key):
            said = f"its key was {entry.key} and is now {key}"
        else:
            said = f"its key is {entry.key}, as yours is taken or unusable"
        verdict = replace(verdict, remark=f"{verdict.remark}; {said}")
    return verdict, outcome


def _put(rows: Rows, verdict: RefVerdict, work: Work, now: datetime) -> tuple[Entry, Outcome]:
    reference = verdict.reference
    given = None if reference.identifier else as_given(reference, now)
    earlier = rows.matching(given.work) if given else []
    if given and work.source == PASTED:
        is_suspect = _is_suspect(verdict) and not any(rows.get(row).confirmed for row in earlier)
        return rows.put(replace(given, verdict=Status.NO_MATCH.value if is_suspect else ""))
    accessed = now.date() if work.source == WEB else None
    return rows.put(Entry(work, now, reference.key, accessed=accessed), earlier)


def _is_suspect(verdict: RefVerdict) -> bool:
    """A paper that is in no registry may be invented, and the shelf must not vouch for it."""
    return verdict.reference.is_paper and verdict.is_doubtful


def reconcile(rows: Rows, verdicts: Iterable[RefVerdict], now: datetime) -> list[RefVerdict]:
    """Shelved works learn what the check found, and a retraction that the shelf knows stands."""
    reconciled = []
    for verdict in verdicts:
        found = verdict.work if verdict.work and verdict.work.source != PASTED else None
        by_title = _found_by_title(rows, verdict)
        if found and (by_title or _is_shelved(rows, found)):
            rows.put(Entry(found, now), by_title)
        if row := _row(rows, verdict.reference, found):
            entry = rows.get(row)
            if (standing := _standing(entry, verdict)) != entry.verdict:
                rows.rewrite(row, replace(entry, verdict=standing))
            if entry.work.retraction and (verdict.status is Status.DIFFERS or not verdict.is_bad):
                remark = str(describe(entry.work.retraction))
                verdict = replace(verdict, status=Status.RETRACTED, remark=remark, may_pass=False)
        reconciled.append(verdict)
    return reconciled


def _row(rows: Rows, reference: Reference, found: Work | None) -> int | None:
    if reference.identifier:
        return rows.find(str(reference.identifier))
    return next(iter(rows.matching(found)), None) if found else rows.find(reference.label)


def _found_by_title(rows: Rows, verdict: RefVerdict) -> list[int]:
    """The entry without an identifier that the verdict is about, if a registry has its work."""
    reference = verdict.reference
    is_sure = verdict.status in (Status.FOUND, Status.RETRACTED) and not reference.identifier
    row = rows.find(reference.label) if is_sure else None
    return [row] if row and reference_to(rows.get(row)) == reference else []


def _is_shelved(rows: Rows, work: Work) -> bool:
    return any(not are_two_articles(work, rows.get(row).work) for row in rows.matching(work))


def _standing(entry: Entry, verdict: RefVerdict) -> str:
    """A pasted reference with a wrong title says nothing of a shelved one with the right title."""
    if verdict.work and verdict.work.source != PASTED:
        return "" if is_cited_as(verdict.work.title, entry.work.title) else entry.verdict
    own, given = reference_to(entry), verdict.reference
    if own == given and _is_suspect(verdict) and entry.work.source == PASTED:
        return "" if entry.confirmed else Status.NO_MATCH.value
    is_about_it = given.identifier and given.identifier == own.identifier
    if verdict.status is Status.OTHER_TITLE:
        is_about_it = is_about_it and given.title == own.title
    said: str = verdict.status.value
    return said if is_about_it and said in VERDICTS else entry.verdict
