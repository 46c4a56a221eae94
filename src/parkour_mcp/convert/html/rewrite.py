"""From a cleaned tree to a Document: the rewriting passes in order, then the writer."""

from __future__ import annotations

from turbohtml import Element

from parkour_mcp.convert.html import callouts, captions, code, notes, structure, tables
from parkour_mcp.convert.html.census import Census
from parkour_mcp.convert.html.omissions import Omissions
from parkour_mcp.convert.html.positions import Ids, PositionMarks
from parkour_mcp.convert.html.writer import Writer
from parkour_mcp.document import Document

_PASSES = (
    code.tidy_code,
    structure.refill_headings,
    structure.break_grammar_lines,
    structure.rename,
    structure.lead_with_signatures,
    structure.drop_permalinks,
    structure.open_linked_cards,
    callouts.demote_headings,
    notes.bracket_margin_notes,
    notes.label_footnotes,
    notes.letter_lists,
    tables.unwrap_layout_tables,
    captions.join_captions,
)


def write(
    body: Element, base_url: str, page_url: str, ids: Ids, omissions: Omissions | None = None
) -> Document:
    census = Census(body, also=(*structure.RENAMED, *captions.PICTURES))
    for rewrite in _PASSES:
        rewrite(census)
    positions = PositionMarks(body, ids, census)
    positions.mark_omissions(omissions.places if omissions else {})
    return positions.extract(Writer(base_url, page_url, positions).write(body))
