"""The shelf as a table, and as a file."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from parkour_mcp.envelope import Front, Reply, echo, say
from parkour_mcp.envelope.tokens import fenced_tokens
from parkour_mcp.errors import BadInput
from parkour_mcp.scholar.exports import FORMATS, failures, selection_for, stand_ins
from parkour_mcp.scholar.shelf.entry import Entry
from parkour_mcp.scholar.shelf.selection import Selection, parse_selection
from parkour_mcp.scholar.shelf.shelves import summary
from parkour_mcp.scholar.shelf.tables import numbering, tables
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
    write = partial(tables, numbers=numbering(entries))
    page, more = _page(call, chosen, write, BUDGET)
    return Reply(front + Front(alert=failures(chosen)) + more, write(page))


async def export(call: Call) -> Reply:
    name, selection = _wanted(call)
    entries = await call.shelf.read(lambda rows: rows.entries())
    chosen = selection.of(entries)
    front = Front(format=echo(name), entries=len(chosen), alert=failures(chosen))
    if left_out := len(replace(selection, retracted=True).of(entries)) - len(chosen):
        every = call.then("export", f"{call.query or name} with_retracted")
        front += Front(note=say("{} retracted left out; to include them: {}", left_out, every))
    front += Front(note=stand_ins(name, chosen))
    if not chosen:
        front += _nothing(call, entries)
    if not chosen and name in ("bibtex", "ris"):
        return Reply(front)
    page, more = _page(call, chosen, FORMATS[name], _EXPORT_BUDGET)
    return Reply(front + more, FORMATS[name](page))


def _wanted(call: Call) -> tuple[str, Selection]:
    """The format may stand anywhere among the options, and is BibTeX if there is none."""
    words = [_ALIASES.get(word, word) for word in re.findall(r"[^\s,;]+", call.query.lower())]
    name = next((word for word in words if word in FORMATS), "bibtex")
    options = " ".join(word for word in words if word != name)
    try:
        selection = parse_selection(options, call.now, all_has_retracted=False)
    except BadInput as error:
        hint = say("give one format (bibtex, ris, json or csl-json); {}", error.hint or say(""))
        raise BadInput(error.cause, hint) from None
    return name, selection_for(name, selection)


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
