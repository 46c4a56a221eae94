"""What the `shelf` commands do."""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from parkour_mcp.app import App
from parkour_mcp.cli.progress import progress_bar
from parkour_mcp.drafts.files import read_text
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.errors import ParkourError
from parkour_mcp.scholar.exports import failures, selection_for, stand_ins, written
from parkour_mcp.scholar.references import Reference, read_references
from parkour_mcp.scholar.shelf.entry import Entry
from parkour_mcp.scholar.shelf.review import reconcile, reference_to
from parkour_mcp.scholar.shelf.rows import Rows, Tally
from parkour_mcp.scholar.shelf.selection import Selection, parse_time
from parkour_mcp.scholar.shelf.shelves import Shelf
from parkour_mcp.scholar.shelf.store import StoreError
from parkour_mcp.scholar.shelf.tables import quotation_list, tables
from parkour_mcp.scholar.verify import RefVerdict, Status


async def run(app: App, options: argparse.Namespace) -> int:
    action = {"list": _list, "export": _export, "verify": _verify}[options.action]
    async with app:
        try:
            return await action(app, app.context.shelves.open(options.shelf), options)
        except ParkourError as error:
            _tell(f"error: {error.cause}\n{error.hint or ''}".rstrip())
            return 2


async def _list(app: App, shelf: Shelf, options: argparse.Namespace) -> int:
    kinds = Selection(active=options.which != "retracted", retracted=options.which != "active")
    selection = replace(_narrowed(app, kinds, options), quoted_only=options.which == "quotations")
    await _tell_if_empty(shelf)
    if chosen := await shelf.read(lambda rows: list(rows.chosen(selection))):
        print((quotation_list if selection.quoted_only else tables)(chosen), flush=True)
    return 0


async def _export(app: App, shelf: Shelf, options: argparse.Namespace) -> int:
    kinds = selection_for(options.format, Selection(retracted=options.with_retracted))
    selection = _narrowed(app, kinds, options)

    def read(rows: Rows) -> tuple[list[Entry], Tally, Tally]:
        entries = [each.entry for each in rows.chosen(selection)]
        return entries, rows.tally(selection), rows.tally(replace(selection, retracted=True))

    await _tell_if_empty(shelf)
    entries, tally, with_retracted = await shelf.read(read)
    print(written(options.format, entries), end="", flush=True)
    if left_out := with_retracted.entries - tally.entries:
        _tell(f"{left_out} retracted left out; --with-retracted includes them")
    for caution in filter(None, (failures(tally), stand_ins(options.format, tally))):
        _tell(str(caution))
    return 0


async def _verify(app: App, shelf: Shelf, options: argparse.Namespace) -> int:
    if options.file:
        references = read_references(read_text(Path(options.file)))
    else:
        await _tell_if_empty(shelf)
        references = [reference_to(entry) for entry in await shelf.read(Rows.entries)]
    verdicts = await _with_progress(app, references)
    try:
        now = app.context.clock.now()
        verdicts = await shelf.change(lambda rows: reconcile(rows, verdicts, now))
    except StoreError as error:
        _tell(f"the shelf was not updated: {error.cause}")
    for verdict in verdicts:
        print(verdict)
    counts = Counter(verdict.status for verdict in verdicts)
    tally = (f"{counts[status]} {status.value}" for status in Status if counts[status])
    print(", ".join(tally) or "nothing to check", flush=True)
    return _exit_status(verdicts, options.strict)


def _exit_status(verdicts: Sequence[RefVerdict], is_strict: bool) -> int:
    if any(each.is_bad or (is_strict and each.is_doubtful) for each in verdicts):
        return 1
    if is_strict:
        return 3 if any(each.status is Status.NOT_CHECKED for each in verdicts) else 0
    failed = (each.may_pass and each.reference.identifier for each in verdicts)
    return 3 if any(failed) or any(each.reference.unreadable for each in verdicts) else 0


async def _with_progress(app: App, references: Sequence[Reference]) -> list[RefVerdict]:
    verdicts: list[RefVerdict] = []
    with progress_bar() as draw:
        draw(0, len(references))
        async for verdict in app.verifier.verdicts(references):
            verdicts.append(verdict)
            draw(len(verdicts), len(references))
    return verdicts


async def _tell_if_empty(shelf: Shelf) -> None:
    if not (await shelf.read(Rows.counts)).tracked:
        _tell(f"the shelf {shelf.name} is empty")
        # A desktop client starts the server in a directory of its own choosing.
        for name, count in await shelf.read(Rows.other_shelves):
            _tell(f'  --shelf "{one_line(name)}" has {count}')


def _narrowed(app: App, selection: Selection, options: argparse.Namespace) -> Selection:
    since = parse_time(options.since, app.context.clock.now()) if options.since else None
    return replace(selection, confirmed_only=options.confirmed, since=since)


def _tell(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
