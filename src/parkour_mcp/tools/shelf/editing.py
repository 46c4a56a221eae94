"""The actions that change the shelf without asking any service."""

from __future__ import annotations

import asyncio
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from parkour_mcp.envelope import Front, Reply, Safe, echo, joined, say
from parkour_mcp.envelope.fence import one_line, visible
from parkour_mcp.errors import BadInput, NotFound
from parkour_mcp.scholar.exports import backup
from parkour_mcp.scholar.references.reference import words_in
from parkour_mcp.scholar.shelf.entry import Entry
from parkour_mcp.scholar.shelf.quotations import MAX_QUOTATIONS, QUOTATION_ID
from parkour_mcp.scholar.shelf.record import MAX_NOTES
from parkour_mcp.scholar.shelf.rows import Outcome, Rows
from parkour_mcp.scholar.shelf.shelves import summary
from parkour_mcp.scholar.verify import Status
from parkour_mcp.tools.shelf.call import Call

_ID_THEN_TEXT = r"(?is)((?:(?:doi|pmid|arxiv|rfc|isbn):? )?\S+)\s*(.*)"
_NUMBER = r"#?([1-9][0-9]{0,5})\.?"


async def confirm(call: Call) -> Reply:
    return await _edit(call, _listed(call), say("confirmed"), _confirmed)


def _confirmed(entry: Entry) -> Entry:
    """The user's word settles a doubt that only a search by title has raised."""
    verdict = "" if entry.verdict == Status.NO_MATCH.value else entry.verdict
    return replace(entry, confirmed=True, verdict=verdict)


async def score(call: Call) -> Reply:
    name, text = _id_and_text(call, say("8"))
    if not re.fullmatch(r"[-+]?[0-9]{1,9}", text):
        raise BadInput(say("the score {} is not a whole number", echo(text)), say("write ID 8"))
    done = say("scored {}", int(text))
    return await _edit(call, [name], done, partial(replace, score=int(text)))


async def note(call: Call) -> Reply:
    name, text = _id_and_text(call, say('the note, which replaces the last one ("" erases it)'))
    if len(text) > MAX_NOTES:
        raise BadInput(say("the note is over {} characters", MAX_NOTES), say("shorten it"))
    notes = "" if text == '""' else visible(text)
    return await _edit(call, [name], say("note saved"), partial(replace, notes=notes))


async def remove(call: Call) -> Reply:
    names = _listed(call)
    quotations = [name.lower() for name in names if re.fullmatch(QUOTATION_ID, name)]
    if not quotations:
        return await _edit(call, names, say("removed"), None)
    if len(quotations) < len(names):
        cause = say("works and quotations are not removed in one call; nothing was removed")
        raise BadInput(cause, say("start with {}", call.then("remove", " ".join(quotations))))
    return await call.shelf.change(partial(_remove_quotations, call, quotations))


def _remove_quotations(call: Call, ids: list[str], rows: Rows) -> Reply:
    found = {name: rows.quoting(name) for name in ids}
    missing = [echo(name) for name, holders in found.items() if not holders]
    absent = say("no such quotation: {}", joined(missing[:10]))
    if len(missing) == len(found):
        raise NotFound(absent, say("see what is there: {}", call.then("list", "quotations")))
    for row in {row for holders in found.values() for row in holders}:
        entry = rows.get(row)
        left = tuple(each for each in entry.quotations if each.id not in found)
        rows.rewrite(row, replace(entry, quotations=left))
    status = say("quotations removed: {}; their sources stay", len(found) - len(missing))
    return Reply(Front(status=status, warning=absent if missing else None))


async def clear(call: Call) -> Reply:
    if call.query.lower() not in ("", "all"):
        cause = say("clear empties the whole shelf and takes no query; nothing was removed")
        raise BadInput(cause, say("use remove for single works, or clear without a query"))
    count = await call.shelf.change(Rows.clear)
    return Reply(Front(status=say("cleared; {} removed", count)))


async def restore(call: Call) -> Reply:
    entries = await asyncio.to_thread(backup.read, call.query, call.now)

    def merge(rows: Rows) -> Reply:
        outcomes = Counter(_merged(rows, entry) for entry in entries)
        counts = joined(say("{} {}", outcomes[outcome], outcome) for outcome in Outcome)
        return Reply(Front(status=say("imported: {}", counts), shelf=summary(rows.counts())))

    reply = await (call.shelf.grow(merge) if entries else call.shelf.read(merge))
    check = say("imported records are unchecked until {}", call.then("verify"))
    return reply.plus(Front(hint=check if entries else None))


def _merged(rows: Rows, entry: Entry) -> Outcome:
    stored, outcome = rows.put(entry)
    if len(stored.quotations) > max(MAX_QUOTATIONS, len(entry.quotations)):
        cause = say("nothing was imported: a work would have over {} quotations", MAX_QUOTATIONS)
        raise BadInput(cause, say("import it into another shelf"), detail=stored.work.title)
    return outcome


async def _edit(
    call: Call, names: list[str], done: Safe, change: Callable[[Entry], Entry] | None
) -> Reply:
    """Without `change`, the entries are removed."""

    def apply(rows: Rows) -> Reply:
        found = {name: _row(rows, name, by_number=change is not None) for name in names}
        missing = [echo(name) for name, row in found.items() if row is None]
        absent = say("not on the shelf: {}", joined(missing[:10]))
        if len(missing) == len(found):
            raise NotFound(absent, say("see what is there: {}", call.then("list", "all")))
        targets = set(filter(None, found.values()))
        retracted = change and any(rows.get(row).work.retraction for row in targets)
        # A number may be out of date, so the answer shows which work it reached.
        reached = [
            f"{name}: {one_line(rows.get(row).work.title, 200)}"
            for name, row in found.items()
            if row and re.fullmatch(_NUMBER, name)
        ]
        gone = 0 if change else sum(len(rows.get(row).quotations) for row in targets)
        for row in targets:
            if change:
                rows.rewrite(row, change(rows.get(row)))
            else:
                rows.delete(row)
        front = Front(
            status=done if len(names) == 1 else say("{} {}", done, len(targets)),
            warning=absent if missing else None,
            note=say("a retracted work stays retracted") if retracted else None,
            info=say("quotations removed with their source: {}", gone) if gone else None,
            shelf=summary(rows.counts()),
        )
        return Reply(front, "\n".join(reached[:50]))

    return await call.shelf.change(apply)


def _row(rows: Rows, name: str, by_number: bool) -> int | None:
    row, number = rows.find(visible(name)), re.fullmatch(_NUMBER, name)
    if row or not number:
        return row
    if not by_number:
        cause = say(
            "remove takes no list numbers, as each removal shifts them; nothing was removed"
        )
        raise BadInput(cause, say("give the entry's DOI or Key; a PubMed id is written PMID:123"))
    return rows.numbered(int(number[1]))


def _listed(call: Call) -> list[str]:
    if names := words_in(call.query):
        return names
    hint = say("give DOIs or other identifiers, as in {}", call.then("list", "all"))
    raise BadInput(say("query is empty"), hint)


def _id_and_text(call: Call, what: Safe) -> tuple[str, str]:
    found = re.fullmatch(_ID_THEN_TEXT, call.query)
    if not found or not found[2]:
        hint = say("write the work's DOI or other identifier, a space, then {}", what)
        raise BadInput(say("query needs two parts"), hint)
    return found[1], found[2]
