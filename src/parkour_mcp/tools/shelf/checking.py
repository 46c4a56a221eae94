"""`verify` and `add`: the actions that look references up."""

from __future__ import annotations

import asyncio
from collections import Counter
from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import replace
from functools import partial

from parkour_mcp.calls import time_left
from parkour_mcp.clock import DAY, Clock
from parkour_mcp.envelope import Front, Reply, Safe, joined, say
from parkour_mcp.envelope.safe import MAX_ECHO
from parkour_mcp.envelope.tokens import fenced_tokens
from parkour_mcp.errors import BadInput
from parkour_mcp.memo import Memo
from parkour_mcp.scholar.references import Reference, read_references
from parkour_mcp.scholar.shelf.review import reconcile, reference_to, shelve
from parkour_mcp.scholar.shelf.rows import Counts, Outcome, Rows
from parkour_mcp.scholar.shelf.shelves import summary
from parkour_mcp.scholar.shelf.store import StoreError
from parkour_mcp.scholar.verify import RefVerdict, Status, Verifier
from parkour_mcp.sources.common.listing import BUDGET
from parkour_mcp.tools.paging import continuation, past_the_end, short_name
from parkour_mcp.tools.shelf.adding import Adding
from parkour_mcp.tools.shelf.call import Call

_BATCH = "batch:"
_BATCHES_KEPT = 8


class Checking:
    def __init__(self, verifier: Verifier, adding: Adding, clock: Clock) -> None:
        self._adding = adding
        self._verifier = verifier
        self._batches: Memo[list[Reference]] = Memo(clock, _BATCHES_KEPT)

    async def run(self, call: Call) -> Reply:
        references, query = await self._references(call)
        start = call.given.offset
        if not references:
            hint = say("give identifiers, BibTeX or RIS as the query")
            return Reply(Front(note=say("the shelf is empty"), hint=hint))
        if start >= len(references):
            again = call.then(call.given.action, query)
            raise past_the_end(start, len(references), say("entries"), again)
        verdicts, counts, stored = await _store(call, await self._judge(call, references[start:]))
        rows = (f"{number}. {verdict}" for number, verdict in enumerate(verdicts, start + 1))
        end, total = start + len(verdicts), len(references)
        if counts and not query:  # entries that have just merged move the rest up
            end, total = max(start, end - max(total - counts.tracked, 0)), counts.tracked
        front = stored + _findings(verdicts) + _onward(call, query, verdicts, end, total)
        if call.given.action == "add" and not any(verdict.work for verdict in verdicts):
            advice = None if "hint" in front else say("check the identifiers and titles")
            front += Front(error=say("nothing was added"), hint=advice)
        return Reply(front, "\n".join(rows), is_error="error" in front)

    async def _references(self, call: Call) -> tuple[list[Reference], str]:
        """And the query by which a later call names them."""
        query = call.query
        if query.lower() in ("", "all", "shelf") and call.given.action == "verify":
            return [reference_to(entry) for entry in await call.shelf.read(Rows.entries)], ""
        if query.startswith(_BATCH):
            if references := self._batches.get(query):
                return references, query
            hint = say("give the bibliography again, with the same offset")
            raise BadInput(say("that batch is no longer remembered"), hint)
        read = self._adding.references if call.given.action == "add" else read_references
        references = await asyncio.to_thread(read, query)
        if len(query) > MAX_ECHO:
            query = short_name(_BATCH, query)
            self._batches.put(query, references, DAY)
        return references, query

    async def _judge(self, call: Call, references: Sequence[Reference]) -> list[RefVerdict]:
        verdicts: list[RefVerdict] = []
        room = BUDGET
        async with aclosing(self._verifier.verdicts(references)) as coming:
            async for verdict in coming:
                if call.given.action == "add":
                    verdict = await self._adding.completed(verdict)
                verdicts.append(verdict)
                if (room := room - fenced_tokens(f"1000. {verdict}\n")) < 0:
                    break
        return verdicts


async def _store(
    call: Call, verdicts: list[RefVerdict]
) -> tuple[list[RefVerdict], Counts | None, Front]:
    def add(rows: Rows) -> tuple[list[RefVerdict], Counts, Front]:
        shelved = [shelve(rows, verdict, call.now) for verdict in verdicts]
        final = reconcile(rows, (verdict for verdict, _ in shelved), call.now)
        status = _added([outcome for _, outcome in shelved])
        return final, rows.counts(), Front(status=status, shelf=summary(rows.counts()))

    def store(rows: Rows) -> tuple[list[RefVerdict], Counts]:
        return reconcile(rows, verdicts, call.now), rows.counts()

    shelf = replace(call.shelf, patience=min(call.shelf.patience, time_left() / 2))
    if call.given.action == "add" and any(verdict.work for verdict in verdicts):
        return await shelf.grow(add)
    try:
        return *(await shelf.change(store)), Front()
    except StoreError as error:
        return verdicts, None, Front(warning=say("the shelf was not updated: {}", error.cause))


def _added(outcomes: Sequence[Outcome | None]) -> Safe:
    new, refused = outcomes.count(Outcome.NEW), outcomes.count(None)
    known = len(outcomes) - new - refused
    parts = [say("added {}", new)]
    parts += [say("{} already on the shelf", known)] if known else []
    parts += [say("{} not added", refused)] if refused else []
    return joined(parts)


def _findings(verdicts: Sequence[RefVerdict]) -> Front:
    counts = Counter(verdict.status for verdict in verdicts)
    tally = {status: say("{} {}", counts[status], status) for status in Status if counts[status]}
    faults = Counter(verdict.status for verdict in verdicts if verdict.is_bad)
    bad = [say("{} {}", faults[status], status) for status in Status if faults[status]]
    found = (v.work for v in verdicts if v.work and v.status is Status.FOUND)
    doubted = sum(bool(work.doubts) for work in found)
    front = Front(
        result=joined(tally.values()),
        alert=say("do not cite as they stand: {}", joined(bad)) if bad else None,
    )
    if counts[Status.NO_SUCH] or counts[Status.OTHER_TITLE]:
        front += Front(hint=say("search for those titles; a work that is nowhere may be invented"))
    if odd := sum(verdict.needs_a_look for verdict in verdicts):
        front += Front(warning=say("{} found with a remark on venue or standing", odd))
    if unsure := sum(verdict.is_doubtful for verdict in verdicts):
        caution = say(
            "{} without an identifier could not be borne out; look at each before citing it, though"
            " books, reports and web pages are often in no registry",
            unsure,
        )
        front += Front(warning=caution)
    doubts = say("{} under an expression of concern or partly retracted", doubted)
    return front + Front(alert=doubts if doubted else None)


def _onward(call: Call, query: str, verdicts: Sequence[RefVerdict], end: int, total: int) -> Front:
    again = partial(call.then, call.given.action, query)
    front = Front()
    if end < total:
        left_out = say("the last {} of {} entries are not checked yet", total - end, total)
        front += continuation(left_out, end, again())
    failed = (at for at, verdict in enumerate(verdicts, call.given.offset) if verdict.may_pass)
    if (first := next(failed, None)) is not None:
        front += Front(hint=say("a service failed; in a minute, try {}", again(first)))
    return front
