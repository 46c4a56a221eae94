"""A very long manual as a series of small trees.

One tree of a 15 MB page takes over 100 MB, and getting that memory is slower than the parsing. A
piece of the source is parsed, and cut before its last chapter, which may be incomplete. The next
piece starts with that chapter, inside the same wrappers. Wherever a part alone might read otherwise
than in the whole page, the page is read whole instead.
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

from parkour_mcp.convert.html import callouts, outline
from parkour_mcp.convert.html.content import manual
from parkour_mcp.convert.html.metadata import Metadata, read_metadata
from parkour_mcp.convert.html.tree import child_elements, first_heading, has_text

PIECE = 1_000_000  # characters
# Other wrappers change how their content is parsed, shown or nested.
_PLAIN = f":is(html,body,div,main):not([hidden],[style],{outline.SECTION})"
# What these show depends on their neighbours.
_WIDGET = "nav,aside,details,[hidden],[role],[style],[class*=tab],[class*=toc],[class*=contents]"
_FAR_REACHING = (
    "style,base,[aria-controls],"
    "a:is(sup > [href*='#'],[role=doc-noteref],.footnote-reference,.footnote-ref)"
)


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
            yield _standing_alone(Part(wrappers[1], wrappers[-1], metadata))
            source, begun = opening + source[start:], True
        elif not begun:
            raise Indivisible
        source += more
        wrappers.clear()  # frees this tree's memory for the next
        wrappers += _reopened(turbohtml.parse(source), depth)
        if manual.holder_of_all_chapters(wrappers[-1]) != wrappers[-1]:
            raise Indivisible  # what seemed to be the whole text was its first chapter
    yield _standing_alone(Part(wrappers[1], wrappers[-1], metadata))


def _standing_alone(part: Part) -> Part:
    """It must not style the other parts, nor refer to a footnote or a panel in one."""
    wanted: set[str] = set()
    for element in part.body.select(_FAR_REACHING):
        if element.tag not in ("style", "base"):
            wanted.update(_pointed_at(element))
        elif element.text not in part.metadata.styles and not element.closest("svg"):
            raise Indivisible
    if wanted and not wanted <= {each.attr("id") for each in part.body.select("[id]")}:
        raise Indivisible
    return part


def _pointed_at(element: Element) -> list[str]:
    return (element.attr("aria-controls") or (element.attr("href") or "").partition("#")[2]).split()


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
    before = next((each for each in first.preceding if isinstance(each, Element)), None)
    if before and before.position and before.position >= first.position:
        return None  # the repeat of a tag that was left open has the place of the original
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
    chapters = (each for each in reversed(child_elements(text)) if _is_chapter(each))
    first = next(chapters, None)
    for sibling in first.previous_siblings if first else ():
        if has_text(sibling):
            return first
        if isinstance(sibling, Element) and sibling.position:
            first = sibling
    return None  # nothing would be left


def _is_chapter(element: Element) -> bool:
    heading = first_heading(element)
    if heading is None or not has_text(heading) or element.matches(_WIDGET):
        return False
    if callouts.is_named_as_one(element) or callouts.box_titled_by(heading):
        return False
    # The parser repeats a tag that was left open, such as <s>, in each later block.
    start = heading.position
    if not start or any((each.position or (0, 0)) < start for each in heading.iter_elements()):
        return False
    return element in (heading, *outline.opened_by(heading))
