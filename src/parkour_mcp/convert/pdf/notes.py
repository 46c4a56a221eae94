"""Saying what of a PDF could not be read. The library tells of scans, since it may read them."""

from __future__ import annotations

import re
from collections.abc import Sequence

from parkour_mcp.convert.pdf.model import Block, PdfPage
from parkour_mcp.envelope import Front, Safe, numbered, say

_UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\x80-\x9f\ue000-\uf8ff\ufffd]")


def is_garbled(page: PdfPage) -> bool:
    """A font without a character map yields the numbers of its glyphs."""
    text = "".join(line.text for line in page.lines)
    return len(_UNMAPPED.findall(text)) > 0.15 * len(text)


def warnings(pages: Sequence[PdfPage], total: int, damaged: bool, is_xfa: bool) -> Front:
    said = []
    if total > len(pages):
        said.append(say("only the first {} of {} pages were read", len(pages), total))
    if damaged:
        said.append(say("the file is damaged or cut short, so text may be missing"))
    if is_xfa:
        said.append(say("it is an XFA form, whose fields and their values are not read"))
    if failed := _listed([page for page in pages if page.failed]):
        said.append(say("damaged and not read: {}", failed))
    if hidden := _listed([page for page in pages if page.had_hidden_text]):
        said.append(
            say("hidden text, which no reader of the PDF can see, was left out: {}", hidden)
        )
    if garbled := _listed([page for page in pages if is_garbled(page)]):
        said.append(say("garbled, because a font does not say what its letters are: {}", garbled))
    return sum((Front(warning=each) for each in said), Front())


def doubtful_tables(pages: Sequence[PdfPage], blocks: Sequence[Block]) -> Front:
    numbers = sorted({block.page for block in blocks if block.in_doubt})
    if not (listed := _listed([pages[number] for number in numbers])):
        return Front()
    way = say('see it with section="page={}" and picture=true', numbers[0] + 1)
    return Front(note=say("the grid of a table is in doubt on {}; {}", listed, way))


def blank_pages(pages: Sequence[PdfPage]) -> Front:
    bare = (page for page in pages if not (page.lines or page.annotations))
    blank = _listed([page for page in bare if not (page.pictured or page.failed)])
    return Front(note=blank and say("no text was found on {}", blank))


def _listed(pages: Sequence[PdfPage]) -> Safe | None:
    return numbered("page", [page.number + 1 for page in pages]) if pages else None
