"""Reading a bibliography: BibTeX, RIS, EndNote's tagged format or a list of identifiers."""

from __future__ import annotations

import re

from parkour_mcp.envelope import say
from parkour_mcp.errors import BadInput
from parkour_mcp.scholar.references import bibtex, lists, tagged
from parkour_mcp.scholar.references.reference import Reference
from parkour_mcp.scholar.references.text import unwrapped

__all__ = ["MAX_SIZE", "Reference", "read_references"]

MAX_SIZE = 20_000_000
_FORMS = say("give BibTeX, RIS, or identifiers such as DOIs, arXiv:1706.03762, PMID:1 or RFC9110")


def read_references(text: str) -> list[Reference]:
    text = unwrapped(text)
    if re.match(r'<\?xml|<xml|\{\\rtf|%PDF|PK|(?:\[\s*)?\{\s*"', text):
        raise BadInput(say("XML, JSON and documents cannot be read as a bibliography"), _FORMS)
    starts = {
        bibtex.read: re.search(bibtex.START, text),
        tagged.read_ris: re.search(tagged.RIS_START, text),
        tagged.read_endnote: re.search(tagged.ENDNOTE_START, text),
    }
    found = {reader: start.start() for reader, start in starts.items() if start}
    references = min(found, key=found.__getitem__, default=lists.read)(text)
    if not references:
        raise BadInput(say("there are no references in it"), _FORMS)
    return references
