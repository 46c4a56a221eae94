"""A very long manual as a series of small trees.

One tree of a 15 MB page takes over 100 MB, and getting that memory is slower than the parsing. A
piece of the source is parsed, and cut before its last chapter, which may be incomplete. The next
piece starts with that chapter, inside the same wrappers.
"""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from html import escape
from itertools import islice
from typing import NamedTuple

import turbohtml
from turbohtml import Element, Node

from parkour_mcp.convert.html.content import manual
from parkour_mcp.convert.html.metadata import Metadata, read_metadata
from parkour_mcp.convert.html.tree import HEADINGS, child_elements, has_text

PIECE = 1_000_000  # characters
# Other wrappers change how their content is parsed, shown or nested.
_PLAIN = ":is(html,body,div,main):not([hidden],[style])"


class Indivisible(Exception):
    """The page must be read as one tree. This can turn out after some parts."""


class Part(NamedTuple):
    body: Element
    text: Element
    """What holds the chapters."""
    metadata: Metadata
    """From the first piece."""


def cut(utf8: bytes) -> Iterator[Part]:
    """Only a page that starts as a manual, in plain wrappers, can be cut."""
    stream = io.TextIOWrapper(io.BytesIO(utf8), "utf-8-sig", "replace")
    source = stream.read(PIECE)
    metadata, wrappers = _first_piece(source)
    if not wrappers or not all(each.matches(_PLAIN) for each in wrappers):
        raise Indivisible
    opening, depth = "<!doctype html>" + "".join(map(_start_tag, wrappers)), len(wrappers)
    begun = False
    while more := stream.read(max(PIECE // 2, len(source) // 2)):
        if (start := _cut_off_the_end(wrappers, source)) is not None:
            yield Part(wrappers[1], wrappers[-1], metadata)
            source, begun = opening + source[start:], True
        elif not begun:
            raise Indivisible
        source += more
        wrappers.clear()  # frees this tree's memory for the next
        wrappers += _reopened(turbohtml.parse(source), depth)
        if manual.holder_of_all_chapters(wrappers[-1]) != wrappers[-1]:
            raise Indivisible  # what seemed to be the whole text was its first chapter
    yield Part(wrappers[1], wrappers[-1], metadata)


def _first_piece(source: str) -> tuple[Metadata, list[Element]]:
    """Also the elements from the root down to the manual's text, if it is a manual."""
    page = turbohtml.parse(source)
    metadata, body = read_metadata(page), next(page.iter_elements("body"), None)
    text = manual.find(body, metadata) if body else None
    lineage = [text, *text.ancestors] if text else []
    wrappers = [each for each in reversed(lineage) if isinstance(each, Element)]
    return replace(metadata, scripts=[]), wrappers  # a script would keep the tree alive


def _start_tag(element: Element) -> str:
    kept = (f' {name}="{escape(element.attr(name) or "")}"' for name in ("class", "role"))
    return f"<{element.tag}{''.join(kept)}>"


def _reopened(page: turbohtml.Document, depth: int) -> list[Element]:
    inward = (each for each in page.iter_elements() if each.tag != "head")
    return list(islice(inward, depth))


def _cut_off_the_end(wrappers: list[Element], source: str) -> int | None:
    """Remove the last chapter and all after it. Returns where that starts in the source."""
    first = _last_chapter(wrappers[-1])
    if first is None or first.position is None:
        return None
    rest: list[Node] = [first]
    for element in [first, *wrappers[1:]]:
        rest += element.next_siblings
    # The parser moves stray content out of a table, to stand before it.
    if any(each.position and each.position < first.position for each in rest):
        return None
    for node in rest:
        node.extract()
    line, column = first.position
    lines = re.compile(rf"(?:[^\n]*+\n){{{line - 1}}}+").match(source)
    assert lines
    return lines.end() + column


def _last_chapter(text: Element) -> Element | None:
    """With the empty anchors that lead to it."""
    chapters = (each for each in reversed(child_elements(text)) if _has_heading(each))
    first = next(chapters, None)
    for sibling in first.previous_siblings if first else ():
        if has_text(sibling):
            return first
        if isinstance(sibling, Element) and sibling.position:
            first = sibling
    return None  # nothing would be left


def _has_heading(element: Element) -> bool:
    return element.tag in HEADINGS or next(element.iter_elements(HEADINGS), None) is not None
