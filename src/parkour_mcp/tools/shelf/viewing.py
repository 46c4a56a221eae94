"""The shelf as a table, as its quotations, and as a file."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import TypeVar

from parkour_mcp.clock import Clock
from parkour_mcp.envelope import Front, Reply, echo, joined, say
from parkour_mcp.envelope.tokens import fenced_tokens
from parkour_mcp.errors import BadInput
from parkour_mcp.memo import Memo
from parkour_mcp.scholar.exports import FILES, STYLES, failures, selection_for, stand_ins
from parkour_mcp.scholar.shelf.rows import Numbered, Rows
from parkour_mcp.scholar.shelf.selection import Selection, parse_selection
from parkour_mcp.scholar.shelf.shelves import summary
from parkour_mcp.scholar.shelf.tables import quotation_list, tables
from parkour_mcp.sources.common.listing import BUDGET
from parkour_mcp.tools.paging import continuation, fitting, past_the_end
from parkour_mcp.tools.shelf.call import Call

T = TypeVar("T")

_EXPORT_BUDGET = 20_000  # tokens; Claude Code refuses an answer of more than 25,000
_ALIASES = {"bib": "bibtex", "csl": "csl-json", "csl_json": "csl-json", "csljson": "csl-json"}
_OF_ONE_WORK = r"(?is)quot(?:ation|e)s\s+(\S.*)"


async def listed(call: Call) -> Reply:
    return await call.shelf.read(partial(_listed, call))


def _listed(call: Call, rows: Rows) -> Reply:
    counts = rows.counts()
    front = Front(shelf=summary(counts))
    named = re.fullmatch(_OF_ONE_WORK, call.query)
    if row := named and rows.find(named[1]):
        one = rows.numbered_entry(row)
        return _quotations(call, [one], len(one.entry.quotations), front)
    selection = parse_selection(call.query, call.now, all_has_retracted=True)
    if selection.quoted_only:
        selection = replace(selection, retracted=True)
        return _quotations(call, rows.chosen(selection), rows.tally(selection).quotations, front)
    tally = rows.tally(selection)
    if counts.retracted and not selection.retracted:
        front += Front(see_also=say("the retracted works: {}", call.then("list", "retracted")))
    if tally.quotations:
        front += Front(see_also=say("their quotations: {}", call.then("list", "quotations")))
    if not tally.entries:
        return Reply(front + _nothing(call, rows))
    coming = rows.chosen(selection, _start(call, tally.entries))
    page = _fitting(coming, tables, BUDGET)
    front += Front(alert=failures(tally)) + _onward(call, len(page), tally.entries)
    return Reply(front, tables(page))


def _quotations(call: Call, entries: Iterable[Numbered], total: int, front: Front) -> Reply:
    if not total:
        hint = say("a quotation is kept when quote= finds it exact, or by the action keep")
        return Reply(front + Front(note=say("no quotation is kept"), hint=hint))
    coming = islice(_one_by_one(entries), _start(call, total), None)
    page = _fitting(coming, quotation_list, BUDGET)
    front += Front(quotations=total) + _onward(call, len(page), total)
    return Reply(front, quotation_list(page))


def _one_by_one(entries: Iterable[Numbered]) -> Iterator[Numbered]:
    """One work's quotations may fill several answers."""
    for number, entry in entries:
        yield from (Numbered(number, replace(entry, quotations=(q,))) for q in entry.quotations)


class Exporting:
    def __init__(self, clock: Clock) -> None:
        # A reference list is made whole, so its later parts are taken from the same one.
        self._lists: Memo[list[str]] = Memo(clock, 2)

    async def run(self, call: Call) -> Reply:
        return await call.shelf.read(partial(self._export, call))

    def _export(self, call: Call, rows: Rows) -> Reply:
        name, selection = _wanted(call)
        tally = rows.tally(selection)
        front = Front(format=echo(name), entries=tally.entries, alert=failures(tally))
        if left_out := rows.tally(replace(selection, retracted=True)).entries - tally.entries:
            every = call.then("export", f"{call.query or name} with_retracted")
            front += Front(note=say("{} retracted left out; to include them: {}", left_out, every))
        front += Front(note=stand_ins(name, tally))
        if not tally.entries:
            return Reply(front + _nothing(call, rows), FILES[name]([]) if name in FILES else "")
        start = _start(call, tally.entries)
        if name in STYLES:
            whole = self._reference_list(call, rows, name, selection)
            lines = _fitting(whole[start:], "\n".join, _EXPORT_BUDGET)
            return Reply(front + _onward(call, len(lines), len(whole)), "\n".join(lines))
        coming = (each.entry for each in rows.chosen(selection, start))
        page = _fitting(coming, FILES[name], _EXPORT_BUDGET)
        return Reply(front + _onward(call, len(page), tally.entries), FILES[name](page))

    def _reference_list(self, call: Call, rows: Rows, name: str, selection: Selection) -> list[str]:
        key = (call.shelf.name, call.query)
        lines = self._lists.get(key) if call.given.offset else None
        if lines is None:
            lines = STYLES[name]([each.entry for each in rows.chosen(selection)])
            self._lists.put(key, lines)
        return lines


def _wanted(call: Call) -> tuple[str, Selection]:
    """The format may stand anywhere among the options, and is BibTeX if there is none."""
    formats = [*FILES, *STYLES]
    words = [_ALIASES.get(word, word) for word in re.findall(r"[^\s,;]+", call.query.lower())]
    name = next((word for word in words if word in formats), "bibtex")
    options = " ".join(word for word in words if word != name)
    try:
        selection = parse_selection(options, call.now, all_has_retracted=False)
    except BadInput as error:
        hint = say("give one format ({}); {}", joined(map(echo, formats)), error.hint or say(""))
        raise BadInput(error.cause, hint) from None
    return name, selection_for(name, selection)


def _nothing(call: Call, rows: Rows) -> Front:
    if rows.counts().tracked:
        return Front(note=say("no entry matches"), hint=call.then("list", "all"))
    hint = say("open a paper, a DOI or an RFC, or use the action add with identifiers")
    return Front(note=say("the shelf is empty"), hint=hint)


def _start(call: Call, total: int) -> int:
    if (start := call.given.offset) >= total:
        raise past_the_end(start, total, say("entries"), call.then(call.given.action, call.query))
    return start


def _fitting(coming: Iterable[T], write: Callable[[Sequence[T]], str], budget: int) -> list[T]:
    """Whole entries within the budget, so that each part is a valid file."""
    return fitting(coming, lambda each: fenced_tokens(write([each])), budget)


def _onward(call: Call, shown: int, total: int) -> Front:
    start = call.given.offset
    if (end := start + shown) >= total:
        return Front()
    shown_part = say("showing entries {} to {} of {}", start + 1, end, total)
    return continuation(shown_part, end, call.then(call.given.action, call.query))
