"""Reading a bibliography, in whichever form a program exported it or a person typed it."""

from __future__ import annotations

import re

from parkour_mcp.envelope import say
from parkour_mcp.errors import BadInput
from parkour_mcp.scholar.references import bibtex, lists, records
from parkour_mcp.scholar.references.reference import Reference
from parkour_mcp.scholar.references.tagged import DIALECTS
from parkour_mcp.scholar.references.text import as_typed, unwrapped

__all__ = ["MAX_SIZE", "Reference", "read_references"]

MAX_SIZE = 20_000_000
_ZIP = "PK\x03\x04"
_DOCUMENT = r"<\?xml|<xml|\{\\rtf|%PDF"
_FORMS = say(
    "give a reference list, BibTeX, RIS, CSL-JSON, or identifiers such as DOIs, arXiv:1706.03762,"
    " PMID:1 or RFC9110"
)


def read_references(text: str) -> list[Reference]:
    typed = as_typed(unwrapped(text))
    if text.startswith(_ZIP) or re.match(_DOCUMENT, typed):
        raise BadInput(say("XML and documents cannot be read as a bibliography"), _FORMS)
    references = _read(typed)
    if not references:
        raise BadInput(say("there are no references in it"), _FORMS)
    return references


def _read(text: str) -> list[Reference]:
    if (items := records.read_csl(text)) is not None:
        return items
    if (rows := records.read_table(text)) is not None:
        return rows
    readers = {bibtex.read: bibtex.START} | {each.read: each.start for each in DIALECTS}
    starts = {reader: re.search(start, text) for reader, start in readers.items()}
    found = {reader: start.start() for reader, start in starts.items() if start}
    return min(found, key=found.__getitem__, default=lists.read)(text)
