"""The shelf as a table, and as a file."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from parkour_mcp.envelope import Front, Reply, echo, say
from parkour_mcp.envelope.tokens import fenced_tokens
from parkour_mcp.errors import BadInput
from parkour_mcp.scholar.exports import FORMATS, selection_for
from parkour_mcp.scholar.shelf.entry import Entry
from parkour_mcp.scholar.shelf.selection import parse_selection
from parkour_mcp.scholar.shelf.shelves import summary
from parkour_mcp.scholar.shelf.tables import tables
from parkour_mcp.sources.common.listing import BUDGET
from parkour_mcp.tools.shelf.call import Call

_EXPORT_BUDGET = 20_000  # tokens; Claude Code refuses an answer of more than 25,000
_ALIASES = {"bib": "bibtex", "csl": "csl-json", "csl_json": "csl-json", "csljson": "csl-json"}


async def listed(call: Call) -> Reply:
    selection = parse_selection(call.query, call.now, all_has_retracted=True)
    entries, counts = await call.shelf.read(lambda rows: (rows.entries(), rows.counts()))
    chosen = selection.of(entries)
    front = Front(shelf=summary(counts))
    if counts.retracted and not selection.retracted:
        front += Front(see_also=say("the retracted works: {}", call.then("list", "retracted")))
    if not chosen:
        return Reply(front + _nothing(call, entries))
    page, more = _page(call, chosen, tables, BUDGET)
    return Reply(front + more, tables(page, call.given.offset + 1))


async def export(call: Call) -> Reply:
    name, options = re.split(r"\s|$", call.query.lower() or "bibtex", maxsplit=1)
    name = _ALIASES.get(name, name)
    if name not in FORMATS:
        hint = say("the formats are bibtex, ris, json and csl-json")
        raise BadInput(say("unknown format {}", echo(name)), hint)
    selection = selection_for(name, parse_selection(options, call.now, all_has_retracted=False))
    entries = await call.shelf.read(lambda rows: rows.entries())
    chosen = selection.of(entries)
    front = Front(format=echo(name), entries=len(chosen))
    if left_out := len(replace(selection, retracted=True).of(entries)) - len(chosen):
        every = call.then("export", f"{call.query or name} with_retracted")
        front += Front(note=say("{} retracted left out; to include them: {}", left_out, every))
    if not chosen:
        front += _nothing(call, entries)
    if not chosen and name in ("bibtex", "ris"):
        return Reply(front)
    page, more = _page(call, chosen, FORMATS[name], _EXPORT_BUDGET)
    return Reply(front + more, FORMATS[name](page))


def _nothing(call: Call, entries: Sequence[Entry]) -> Front:
    if entries:
        return Front(note=say("no entry matches"), hint=call.then("list", "all"))
    hint = say("open a paper, a DOI or an RFC, or use the action add with identifiers")
    return Front(note=say("the shelf is empty"), hint=hint)


def _page(
    call: Call, chosen: Sequence[Entry], write: Callable[[Sequence[Entry]], str], budget: int
) -> tuple[Sequence[Entry], Front]:
    """Whole entries within the budget, so that each part is a valid file."""
    start = end = call.given.offset
    if start and start >= len(chosen):
        cause = say("offset {} is past the last of {} entries", start, len(chosen))
        raise BadInput(cause, call.then(call.given.action, call.query))
    for entry in chosen[start:]:
        budget -= fenced_tokens(write([entry]))
        if budget < 0 and end > start:
            break
        end += 1
    if end == len(chosen):
        return chosen[start:], Front()
    return chosen[start:end], Front(
        truncated=say("showing entries {} to {} of {}", start + 1, end, len(chosen)),
        next_offset=end,
        hint=say("continue with {}", call.then(call.given.action, call.query, end)),
    )
