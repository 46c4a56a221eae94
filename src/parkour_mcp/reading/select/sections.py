"""Parts of a document by name: sections, anchors, lines and pages."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from urllib.parse import unquote

from parkour_mcp.document import Document, Format, Section, Span
from parkour_mcp.document.cutting import block_start
from parkour_mcp.document.indexed import Indexed
from parkour_mcp.envelope import Front, NextCall, Reply, echo, say
from parkour_mcp.envelope.tokens import fenced_tokens
from parkour_mcp.reading.select.misses import candidates, missed
from parkour_mcp.reading.select.passages import Passage, show
from parkour_mcp.reading.select.view import View, entry, reference

_LINES = re.compile(r"#?L([0-9]{1,9})(?:C[0-9]+)?(?:-L?([0-9]{1,9})(?:C[0-9]+)?)?")
_PAGES = re.compile(r"#?page[= ]([0-9]{1,9})(?:-([0-9]{1,9}))?(?:&.*)?", re.IGNORECASE)
_SMALL_SECTION = 800  # tokens; in a longer one, the answer starts at the anchor

Target = list[Section] | int | Span
"""The sections of that name, the offset of an anchor, or an exact range."""


@dataclass
class _Chosen:
    passages: list[Passage] = field(default_factory=list)
    front: Front = field(default_factory=Front)
    footer: list[str] = field(default_factory=list)


def find(indexed: Indexed, name: str) -> Target | None:
    document = indexed.document
    if document.locate and (span := document.locate(document, unquote(name.removeprefix("#")))):
        return span
    if document.pages and (pages := _PAGES.fullmatch(name)):
        return _range(pages, document.pages, document)
    if document.format is not Format.HTML and (lines := _LINES.fullmatch(name)):
        return _range(lines, document.line_starts, document)
    return indexed.names.find(name)


def is_stray(view: View, fragment: str) -> bool:
    """Whether a page's fragment is some tracker's or script's, and like no heading."""
    if view.document.format is not Format.HTML or find(view.indexed, fragment) is not None:
        return False
    return not view.indexed.names.nearest(fragment)


def _range(found: re.Match[str], starts: Sequence[int], document: Document) -> Span | None:
    first, last = sorted((max(1, int(found[1])), max(1, int(found[2] or found[1]))))
    if first > len(starts) or starts[first - 1] >= len(document.text):
        return None
    return Span(starts[first - 1], starts[last] if last < len(starts) else len(document.text))


def sections(view: View, names: list[str], expand: bool, offset: int, again: NextCall) -> Reply:
    targets = {name: find(view.indexed, name) for name in names}
    missing = [name for name, target in targets.items() if target is None]
    if len(missing) == len(targets):
        return missed(view, missing)
    chosen = _Chosen()
    for target in targets.values():
        if isinstance(target, Span):
            _take_range(view, target, chosen)
        elif isinstance(target, int):
            _take_anchor(view, target, chosen)
        elif target:
            _take_section(view, target, expand, again, chosen)
    if missing:
        chosen.front += Front(sections_not_found=[echo(name) for name in missing])
        chosen.footer += candidates(view, missing)
    return show(view, _in_order(chosen.passages), again, offset, chosen.front, chosen.footer)


def _take_section(
    view: View, found: list[Section], expand: bool, again: NextCall, chosen: _Chosen
) -> None:
    document, section = view.document, found[0]
    own = document.text[section.own.start : min(section.own.end, section.own.start + 2000)]
    bare = len(own) < 2000 and not re.search(r"\n.*[^\s*_-]", own)
    if bare and not expand and section.own != section.whole:
        chosen.front += Front(
            info=say("the heading has no text of its own, so its subsections follow")
        )
    span = section.whole if expand or bare else section.own
    chosen.passages.append(Passage(span, _context(view, section)))
    if span != section.whole:
        below = [each for each in document.descendants(section) if each.parent == section.number]
        chosen.footer += ["--- subsections, not shown ---", *map(entry, below)]
        chosen.front += Front(hint=say("with its subsections: {}", again.but(auto_expand=True)))
    if len(found) > 1:
        second = view.fetch(section=reference(found[1]))
        note = say(
            "{} sections have that name; this is the first. The next: {}", len(found), second
        )
        chosen.front += Front(note=note)
        others = (entry(each, title=view.place(each.own, each)) for each in found[1:])
        chosen.footer += ["--- other sections of that name ---", *others]


def _context(view: View, section: Section) -> str:
    """What a section lies under, and on which page."""
    parent = None if section.parent is None else view.document.sections[section.parent]
    if parent and parent.parent is None and parent.heading.title == view.document.title:
        parent = None
    place = view.place(section.own, parent)
    return f"--- in {place} ---" if place else ""


def _take_anchor(view: View, offset: int, chosen: _Chosen) -> None:
    document = view.document
    section = document.section_at(offset)
    first = document.sections[0].own.start if document.sections else len(document.text)
    start, end = section.own if section else (0, first if offset < first else len(document.text))
    small = min(_SMALL_SECTION, view.max_tokens // 2)
    if end - start < 8 * small and fenced_tokens(document.text[start:end]) <= small:
        chosen.passages.append(
            Passage(Span(start, end), _context(view, section) if section else "")
        )
        return
    span = Span(block_start(document.text, offset, start), end)
    place = view.place(Span(offset, offset), section)
    chosen.passages.append(Passage(span, f"--- in {place} ---" if place else ""))
    if span.start > start:
        earlier = view.fetch(section=reference(section) if section else None)
        chosen.front += Front(info=say("starts at the anchor; for the text before it: {}", earlier))


def _take_range(view: View, span: Span, chosen: _Chosen) -> None:
    document = view.document
    place = view.place(span, document.section_at(span.start))
    chosen.passages.append(Passage(span, f"--- in {place} ---" if place else ""))
    if not document.format.is_markdown:
        first, last = document.line_at(span.start), document.line_at(max(span.start, span.end - 1))
        chosen.front += Front(lines=say("L{}-{}", first, last))


def _in_order(passages: list[Passage]) -> list[Passage]:
    """In document order with overlaps merged, so that one offset can continue them all."""
    merged: list[Passage] = []
    for passage in sorted(passages):
        if merged and passage.span.start < merged[-1].span.end:
            start, end = merged[-1].span
            merged[-1] = Passage(Span(start, max(end, passage.span.end)), merged[-1].label)
        else:
            merged.append(passage)
    return merged
