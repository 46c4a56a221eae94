"""Markdown's own marks: writing code and tables, and finding the regions of what others wrote.

This is for converters and sources, whose input is Markdown. What reads a finished Document asks
its regions instead.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from parkour_mcp.document.regions import Region, Role, Span
from parkour_mcp.envelope.fence import one_line

_FENCE = re.compile(r"^[ \t>]*(?:(?:[-*+:]|\d+[.)]) +)*(`{3,}|~{3,})(.*)$", re.M)
_TABLE = re.compile(
    r"^[ >]*+(\|.*\n[ >]*+\|(?: *+:?-++:? *+\|)++ *+(?:\n[ >]*+\|.*)*+)(?=\n|\Z)", re.M
)
_ITEM = r"(?:[-*+]|\d{1,9}[.)]) .*"
_LIST = re.compile(rf"\n({_ITEM}(?:\n\n?(?:{_ITEM}|[ \t].*))*+)")
_NOTE = re.compile(r"\n(\[\^([^\]\s]{1,80})\]: .*(?:\n\n?[ \t].*)*+)")
_LINK = re.compile(
    r"\[(?P<label>(?:[^\[\]\n]++|\[[^\[\]\n]*+\])*+)\]"
    r"""\((?P<target>(?:[^\s()]++|\([^\s()]*+\))*+)(?: "[^"\n]*+")?\)"""
)


def code_block(code: str, language: str = "") -> str:
    """A fenced block that no run of backticks in the code can close."""
    longest = max(map(len, re.findall("`{3,}", code))) if "```" in code else 2
    ticks = "`" * (longest + 1)
    return f"{ticks}{language}\n{code.strip(chr(10))}\n{ticks}"


def table(rows: Sequence[Sequence[object]]) -> str:
    """A pipe table whose first row is the header."""
    lines = [
        "| " + " | ".join(one_line(str(cell)).replace("|", "\\|") for cell in row) + " |"
        for row in rows
    ]
    return "\n".join([lines[0], "|" + "---|" * len(rows[0]), *lines[1:]])


def regions_in(markdown: str) -> Iterator[Region]:
    code = list(_code_blocks(markdown))
    yield from code
    for start, end in _between(code, len(markdown)):
        if markdown.find("|", start, end) >= 0:
            tables = _TABLE.finditer(markdown, start, end)
            yield from (Region(Role.TABLE, *found.span(1)) for found in tables)
    yield from prose_regions(markdown, code)


def prose_regions(markdown: str, code: Sequence[Region]) -> Iterator[Region]:
    """The lists, footnotes, links and images that lie outside these code blocks."""
    for start, end in _between(code, len(markdown)):
        # A pattern that starts with a line break is found ten times sooner than one with `^`.
        prose, shift = "\n" + markdown[start:end], start - 1
        for found in _LIST.finditer(prose):
            yield Region(Role.LIST, found.start(1) + shift, found.end() + shift)
        for found in _NOTE.finditer(prose):
            yield Region(Role.NOTE, found.start(1) + shift, found.end() + shift, found[2])
        yield from _links(markdown, start, end)


def _links(markdown: str, start: int, end: int) -> Iterator[Region]:
    for found in _LINK.finditer(markdown, start, end):
        (opening, closing), (label, target) = found.span(), found.groups()
        if opening and markdown[opening - 1] == "!":
            yield Region(Role.FIGURE, opening - 1, closing, label, target)
            continue
        yield Region(Role.LINK, opening, closing, label, target)
        if "![" in label:
            yield from _links(markdown, *found.span("label"))


def _code_blocks(markdown: str) -> Iterator[Region]:
    if "```" not in markdown and "~~~" not in markdown:
        return
    opened = None
    for fence in _FENCE.finditer(markdown):
        if opened is None:
            opened = None if "`" in fence[2] else fence
        elif fence[1].startswith(opened[1]) and not fence[2].strip():
            yield Region(Role.CODE, opened.start(1), fence.end(1))
            opened = None
    if opened:
        yield Region(Role.CODE, opened.start(1), len(markdown))


def _between(regions: Sequence[Region], length: int) -> Iterator[Span]:
    start = 0
    for region in regions:
        yield Span(start, region.start)
        start = region.end
    yield Span(start, length)
