"""`check`: a draft's links, references and quotations."""

from __future__ import annotations

import argparse
import asyncio
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from parkour_mcp.app import App
from parkour_mcp.cli.progress import progress_bar
from parkour_mcp.drafts import files, report
from parkour_mcp.drafts.checkup import Checkup
from parkour_mcp.drafts.draft import Grade
from parkour_mcp.drafts.reading import read_draft
from parkour_mcp.envelope import Front, Reply, say
from parkour_mcp.errors import BadInput, ParkourError
from parkour_mcp.library import Address, Need
from parkour_mcp.scholar.references import read_references
from parkour_mcp.settings import Settings

if TYPE_CHECKING:
    from parkour_mcp.cli.reading import Commands

_EXIT_CODES = (
    "Exits with 1 if there is a problem, and with 2 if the draft cannot be read. What could not be"
    " checked is neither a pass nor a problem."
)
_CONVERTED = (b"%PDF", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")
_SIGNATURE = 8  # bytes
_REDRAW = 0.2  # seconds


def register(commands: Commands) -> None:
    check = commands.add_parser(
        "check", help="check a draft's links, references and quotations", epilog=_EXIT_CODES
    )
    check.add_argument(
        "file",
        type=Path,
        metavar="FILE",
        help="Markdown, text, LaTeX, Word or PDF; - is standard input",
    )
    check.add_argument(
        "--bib", action="append", default=[], type=Path, help="a bibliography that it does not name"
    )
    check.add_argument(
        "--strict",
        action="store_true",
        help="a book or report without a match is a problem too; exit with 3 if any is not checked",
    )
    check.set_defaults(run=_run)


def _run(options: argparse.Namespace) -> int:
    return asyncio.run(run(App(Settings.from_environment(), local_files=True), options))


async def run(app: App, options: argparse.Namespace) -> int:
    async with app:
        try:
            return await _check(app, options)
        except ParkourError as error:
            print(app.toolbox.answer(error.reply()).text, file=sys.stderr, flush=True)
            return 2


async def _check(app: App, options: argparse.Namespace) -> int:
    whole, cautions = await _assembled(app, options.file)
    if not whole.text.strip():
        raise BadInput(say("the draft has no text"), say("check the path"), front=cautions)
    paths = [*options.bib, *files.bibliographies(whole.text, options.file.parent)]
    entries = [each for path in paths for each in read_references(files.read_text(path))]
    checkup = app.check_draft.start(read_draft(whole.text, entries))
    await _to_the_end(checkup)
    assessments = checkup.assessments(options.strict)
    reply = Reply(
        report.counts(assessments) + cautions, "\n".join(report.rows(assessments, whole.place))
    )
    print(app.toolbox.answer(reply).text, flush=True)
    grades = {each.grade for each in assessments}
    if Grade.PROBLEM in grades:
        return 1
    return 3 if options.strict and Grade.NOT_CHECKED in grades else 0


async def _assembled(app: App, path: Path) -> tuple[files.Assembled, Front]:
    """And what its converter warns of."""
    is_binary = path.is_file() and files.first_bytes(path, _SIGNATURE).startswith(_CONVERTED)
    if not (is_binary or path.suffix.lower() in (".html", ".htm")):
        return files.from_text(files.read_text(path), path.parent), Front()
    need = Need(targeted=True, is_met_by=lambda _: False)  # so that scanned pages are read
    opened = await app.library.open(Address(path.resolve().as_uri(), file=path), need)
    return files.from_document(opened.document), opened.front.only("warning")


async def _to_the_end(checkup: Checkup) -> None:
    work = asyncio.create_task(checkup.advance())
    with progress_bar() as draw:
        while not work.done():
            draw(*checkup.progress)
            await asyncio.wait([work], timeout=_REDRAW)
    work.result()
