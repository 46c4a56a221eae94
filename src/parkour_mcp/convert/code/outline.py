"""A source file as a Document whose sections are its definitions."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator

from parkour_mcp.convert.code.comments import extent, last_token, summary
from parkour_mcp.convert.code.definitions import CodeDefinition, definitions
from parkour_mcp.convert.code.languages import Language, languages_of
from parkour_mcp.convert.code.parsing import Parsed, Unparsed, likeliest, parse
from parkour_mcp.document import Document, Format, Heading, Payload
from parkour_mcp.envelope import Front, echo, say

_REST_OF_LINE = re.compile(rb"[;, \t]{0,80}(?:(?://|#|/\*)[^\n]{0,200})?(?:\n|\Z)")


def outlined(payload: Payload) -> Document:
    text = payload.text()
    source = text.encode(errors="replace")
    language = likeliest(languages_of(payload.name) or [Language("unknown", "")], source)
    front = Front(language=echo(language.name))
    try:
        parsed = parse(language, source)
    except Unparsed as failure:
        info = say("no definitions are listed and slices follow lines, because {}", failure.reason)
        return Document(text, format=Format.CODE, front=front + Front(info=info))
    # Not the tree's rows: it may have been parsed with some lines joined.
    breaks = [found.start() for found in re.finditer(b"\n", source)]
    headings = _in_characters(list(_headings(parsed, source, breaks)), source)
    front += Front(definitions=len(headings)) + _parse_errors(parsed, breaks)
    return Document(text, format=Format.CODE, headings=headings, front=front)


def _parse_errors(parsed: Parsed, breaks: list[int]) -> Front:
    if not parsed.errors:
        return Front()
    count, line = len(parsed.errors), bisect_left(breaks, parsed.errors[0].start_byte) + 1
    where = say("L{}", line) if count == 1 else say("{} places, from L{},", count, line)
    return Front(info=say("{} did not parse; a definition there may be missing or cut", where))


def _headings(parsed: Parsed, source: bytes, breaks: list[int]) -> Iterator[Heading]:
    """With offsets in bytes."""
    floor = 0
    for definition in definitions(parsed, source):
        start, end, comments = extent(definition.node, source)
        rest = _REST_OF_LINE.match(source, end) if source[end - 1 : end] != b"\n" else None
        floor = max(floor, _line_start(source, start))
        doc = summary(definition.docstring, comments, source)
        yield Heading(
            definition.name,
            definition.depth + 1,
            floor,
            anchor=_qualified(definition),
            entry=_entry(definition, breaks) + (f" — {doc}" if doc else ""),
            end=rest.end() if rest else end,
        )


def _line_start(source: bytes, offset: int) -> int:
    """The start of the line, unless other code comes first on it."""
    before = source[max(0, offset - 200) : offset].rpartition(b"\n")[2]
    return offset if before.strip() else offset - len(before)


def _entry(definition: CodeDefinition, breaks: list[int]) -> str:
    start, end = definition.node.start_byte, last_token(definition.node).end_byte
    first, last = (bisect_left(breaks, at) + 1 for at in (start, max(start, end - 1)))
    trait = f"{definition.trait} for " if definition.trait else ""
    lines = f"L{first}" if first == last else f"L{first}-{last}"
    name = "" if definition.name == definition.kind else f" {trait}{definition.name}"
    return f"{definition.kind}{name} ({lines})"


def _qualified(definition: CodeDefinition) -> str:
    return f"{definition.parent.name}.{definition.name}" if definition.parent else definition.name


def _in_characters(headings: list[Heading], source: bytes) -> list[Heading]:
    if source.isascii():
        return headings
    at = dict(_characters_before((n for h in headings for n in (h.start, h.end or 0)), source))
    return [h._replace(start=at[h.start], end=at[h.end or 0]) for h in headings]


def _characters_before(offsets: Iterable[int], source: bytes) -> Iterator[tuple[int, int]]:
    count = previous = 0
    for offset in sorted(set(offsets)):
        count += len(source[previous:offset].decode(errors="ignore"))
        previous = offset
        yield offset, count
