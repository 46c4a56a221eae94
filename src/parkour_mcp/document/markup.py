"""Markdown's own marks: writing code and tables, and finding the regions of what others wrote.

This is for converters and sources, whose input is Markdown. What reads a finished Document asks
its regions instead.
"""

from __future__ import annotations

import html
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter

from parkour_mcp.document.regions import Region, Role, Span
from parkour_mcp.envelope.fence import one_line

_FENCE = re.compile(r"^[ \t>]*(?:(?:[-*+:]|\d+[.)]) +)*(`{3,}|~{3,})(.*)$", re.M)
_CELL_RULE = r" *+:?-++:? *+"
# Found by the rule under its header. The pipes at the ends of a row are optional.
_TABLE = re.compile(
    rf"^[ >]*+((?=.*\|).++\n[ >]*+(?=.*\|)\|?{_CELL_RULE}(?:\|{_CELL_RULE})*+\|? *+"
    r"(?:\n(?=.*\|).++)*+)(?=\n|\Z)",
    re.M,
)
_ITEM = r"(?:[-*+]|\d{1,9}[.)]) .*"
_LIST = re.compile(rf"\n({_ITEM}(?:\n\n?(?:{_ITEM}|[ \t].*))*+)")
_NOTE = re.compile(r"\[\^(?<!.\[\^)([^\]\s]{1,80})\]: .*(?:\n\n?[ \t].*)*+")
_LINK = re.compile(
    r"\[(?P<label>[^\[\]\n]*+(?:\[[^\[\]\n]*+\][^\[\]\n]*+)*+)\]"
    r"""\((?P<target>[^\s()]*+(?:\([^\s()]*+\)[^\s()]*+)*+)(?: "[^"\n]*+")?\)"""
)
_ENTITY = re.compile(r"&#?\w{1,10};")


def code_block(code: str, language: str = "") -> str:
    """A fenced block that no run of backticks in the code can close."""
    longest = max(map(len, re.findall("`{3,}", code))) if "```" in code else 2
    ticks = "`" * (longest + 1)
    return f"{ticks}{language}\n{code.strip(chr(10))}\n{ticks}"


def table(rows: Sequence[Sequence[object]]) -> str:
    """A pipe table whose first row is the header."""
    cells = [[one_line(str(cell)).replace("|", "\\|") for cell in row] for row in rows]
    return table_of_cells(cells, len(rows[0]))


def table_of_cells(rows: Iterable[list[str]], width: int) -> str:
    """Each is one line, with its pipes escaped. Short rows are filled up."""
    lines = [f"| {' | '.join(row + [''] * (width - len(row)))} |" for row in rows]
    lines.insert(1, "|" + "---|" * width)
    return "\n".join(lines)


def without_entities(text: str) -> str:
    """Only whole ones are read: `&region=` in an address is none."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def regions_in(markdown: str) -> Iterator[Region]:
    code = list(code_in(markdown, Span(0, len(markdown))))
    yield from code
    for span in _between(code, len(markdown)):
        yield from tables_in(markdown, span)
    yield from prose_regions(markdown, code)


def prose_regions(markdown: str, code: Sequence[Region]) -> list[Region]:
    """The lists, footnotes, links and images that lie outside these code blocks."""
    spans = list(_between(code, len(markdown)))
    regions = list(footnotes_in(markdown, spans))
    for span in spans:
        # A pattern that starts with a line break is found ten times sooner than one with `^`.
        prose, shift = "\n" + markdown[span.start : span.end], span.start - 1
        lists = _LIST.finditer(prose)
        regions += [Region(Role.LIST, each.start(1) + shift, each.end() + shift) for each in lists]
        regions += links_in(markdown, span)
    return regions


def tables_in(markdown: str, span: Span) -> list[Region]:
    tables = _TABLE.finditer(markdown, *span) if markdown.find("|", *span) >= 0 else ()
    return [Region(Role.TABLE, *found.span(1)) for found in tables]


def footnotes_in(markdown: str, spans: Sequence[Span]) -> Iterator[Region]:
    """Those that start in these spans. Their later paragraphs may lie beyond."""
    for found in _NOTE.finditer(markdown):
        index = bisect_right(spans, found.start(), key=attrgetter("start")) - 1
        if index >= 0 and found.start() < spans[index].end:
            yield Region(Role.NOTE, *found.span(), found[1])


def links_in(markdown: str, span: Span) -> list[Region]:
    """And images. A specification has a hundred thousand links, and seldom an image."""
    link, made = Role.LINK, Region._make
    matches = _LINK.finditer(markdown, *span)
    found = [made((link, *each.span(), *each.groups())) for each in matches]
    if markdown.find("![", *span) < 0:
        return found
    return [region for each in found for region in _with_images(markdown, each)]


def _with_images(markdown: str, link: Region) -> list[Region]:
    if link.start and markdown[link.start - 1] == "!":
        return [link._replace(role=Role.FIGURE, start=link.start - 1)]
    label = Span(link.start + 1, link.start + 1 + len(link.label))
    return [link, *links_in(markdown, label)] if "![" in link.label else [link]


def code_in(markdown: str, span: Span) -> Iterator[Region]:
    if markdown.find("```", *span) < 0 and markdown.find("~~~", *span) < 0:
        return
    opened = None
    for fence in _FENCE.finditer(markdown, *span):
        if opened is None:
            opened = None if "`" in fence[2] else fence
        elif fence[1].startswith(opened[1]) and not fence[2].strip():
            yield Region(Role.CODE, opened.start(1), fence.end(1))
            opened = None
    if opened:
        yield Region(Role.CODE, opened.start(1), span.end)


def _between(regions: Sequence[Region], length: int) -> Iterator[Span]:
    start = 0
    for region in regions:
        yield Span(start, region.start)
        start = region.end
    yield Span(start, length)
