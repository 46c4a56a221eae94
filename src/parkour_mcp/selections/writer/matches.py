"""The lines that hold a text, under their places, with a table's header once."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from parkour_mcp.document import Document, Role, Span
from parkour_mcp.document.cutting import table_header
from parkour_mcp.envelope import Front, Reply, say
from parkour_mcp.envelope.tokens import fenced_tokens
from parkour_mcp.selections.found import Match, Matches
from parkour_mcp.selections.view import Scope


def write_matches(scope: Scope, found: Matches, room: int) -> Reply:
    blocks: list[str] = []
    for block in _blocks(scope, found.matches):
        room -= fenced_tokens(block) + 2
        if room < 0 and blocks:
            break
        blocks.append(block)
    front, reached, total = found.front, found.skip + len(blocks), found.total
    if reached < total:
        front += Front(
            truncated=say("showing matches {}-{} of {}", found.skip + 1, reached, total),
            next_offset=reached,
            hint=say("continue with {}", found.again.but(offset=reached)),
        )
    return Reply(front, scope.titled("\n".join(blocks).lstrip("\n")))


def _blocks(scope: Scope, matches: Sequence[Match]) -> Iterator[str]:
    last_place, last_table = "", None
    for number, span in matches:
        view = scope.views[number]
        document, section = view.document, view.document.section_at(span.start)
        place = view.place(span, section) if view is scope else view.citation(span, section)
        block = f"\n--- {place or 'outside any section'} ---\n" if place != last_place else ""
        table = document.regions.at(Role.TABLE, span.end - 1)
        if table and (number, table) != last_table:
            block += table_header(document, table, span.start)
        last_place, last_table = place, (number, table)
        yield block + _line(document, span)


def _line(document: Document, span: Span) -> str:
    text = document.text
    cut_before = span.start > 0 and text[span.start - 1] != "\n"
    cut_after = span.end < len(text) and text[span.end] != "\n"
    line = "…" * cut_before + text[span.start : span.end] + "…" * cut_after
    return line if document.format.is_markdown else f"L{document.line_at(span.start)}: {line}"
