"""The whole of a document, or its parts by name: sections, anchors, lines and pages."""

from __future__ import annotations

import re
from bisect import bisect_left
from dataclasses import dataclass, field, replace

from parkour_mcp.document import Format, Section, Span
from parkour_mcp.document.cutting import block_start
from parkour_mcp.document.indexed import Indexed
from parkour_mcp.document.scans import unread_scans
from parkour_mcp.envelope import Front, NextCall, Safe, echo, say
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.envelope.tokens import fenced_tokens
from parkour_mcp.selections.found import Listing, Passage, Passages
from parkour_mcp.selections.misses import candidates, missed
from parkour_mcp.selections.view import View, entry, reference

_SMALL_SECTION = 800  # tokens; in a longer one, the answer starts at the anchor
_ONE_LINE = 200  # characters
_LONGEST_BARE = 2000  # of a heading with no text of its own
_TEXT_LINE = re.compile(r"\n.*[^\s*_-]")  # a rule is none


@dataclass(frozen=True)
class Whole:
    offset: int = 0

    def take(self, view: View) -> Passages | Listing:
        document = view.document
        if not document.text or document.text.isspace():
            if unread_scans(document):
                return Listing(document.whole_front)
            return Listing(document.whole_front + Front(note=say("the document is empty")))
        front = document.whole_front if not self.offset else Front()
        return Passages([Passage(Span(0, len(document.text)))], view.fetch(), self.offset, front)


@dataclass(frozen=True)
class Sections:
    names: tuple[str, ...]
    expand: bool = False
    offset: int = 0
    address: Safe | None = None
    """Set if the one name is this address's #fragment."""

    def is_met_by(self, indexed: Indexed) -> bool:
        """Whether every name that could be an id is there."""
        return all(" " in name.strip() or indexed.find(name) is not None for name in self.names)

    def take(self, view: View) -> Passages | Listing:
        targets = {name: view.indexed.find(name) for name in self.names}
        missing = [name for name, target in targets.items() if target is None]
        if len(missing) == len(targets):
            return self._none_found(view, missing)
        again, chosen = self._again(view), _Chosen()
        for name, target in targets.items():
            if isinstance(target, Span) and self._is_a_way_in(view, target):
                _take_anchor(view, target.start, chosen)
            elif isinstance(target, Span):
                namesakes = view.indexed.names.definitions(name)
                for span in namesakes if target in namesakes else [target]:
                    _take_range(view, span, chosen)
            elif isinstance(target, int):
                _take_anchor(view, target, chosen)
            elif target:
                _take_section(view, target, self.expand, again, chosen)
        if missing:
            chosen.front += Front(sections_not_found=[echo(name) for name in missing])
            chosen.footer += candidates(view, missing)
        passages = _in_order(chosen.passages)
        passages += _not_yet_shown(chosen.referred, passages)
        return Passages(passages, again, self.offset, chosen.front, chosen.footer)

    def _is_a_way_in(self, view: View, target: Span) -> bool:
        """A link to a one-line definition leads, as in a browser, to what stands there."""
        on_a_page = self.address and view.document.format is Format.HTML
        return bool(on_a_page) and target.end - target.start < _ONE_LINE

    def _again(self, view: View) -> NextCall:
        expand = self.expand or None
        if self.address:
            return view.fetch(auto_expand=expand).but(url=self.address)
        asked = [echo(name) for name in self.names]
        return view.fetch(section=asked[0] if len(asked) == 1 else asked, auto_expand=expand)

    def _none_found(self, view: View, names: list[str]) -> Passages | Listing:
        """A page's fragment that is like no heading is some tracker's or script's."""
        on_a_page = self.address and view.document.format is Format.HTML
        if not on_a_page or view.indexed.names.nearest(names[0]):
            return missed(view, names)
        stray = Front(warning=say("the URL's #fragment names nothing here, so this is the top"))
        top = Whole(self.offset).take(view)
        return replace(top, front=stray + top.front)


@dataclass
class _Chosen:
    passages: list[Passage] = field(default_factory=list)
    front: Front = field(default_factory=Front)
    footer: list[str] = field(default_factory=list)
    referred: list[Passage] = field(default_factory=list)


def _take_section(
    view: View, found: list[Section], expand: bool, again: NextCall, chosen: _Chosen
) -> None:
    document, section = view.document, found[0]
    start, end = section.own
    bare = end - start < _LONGEST_BARE and not _TEXT_LINE.search(document.text, start, end)
    if bare and not expand and section.own != section.whole:
        chosen.front += Front(
            info=say("the heading has no text of its own, so its subsections follow")
        )
    span = section.whole if expand or bare else section.own
    if document.referred_to and (referred := document.referred_to(document, section)) is not None:
        chosen.passages.append(Passage(span, f"--- {view.place(span, section)} ---"))
        chosen.referred += [Passage(part, f"--- {one_line(name)} ---") for name, part in referred]
    else:
        chosen.passages.append(Passage(span, _context(view, section)))
    if span != section.whole:
        for later in document.own_spans(section)[1:]:
            chosen.passages.append(Passage(later, "--- after a subsection that is not shown ---"))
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
    return _label(view, section.own, parent)


def _label(view: View, span: Span, section: Section | None) -> str:
    place = view.place(span, section)
    return f"--- in {place} ---" if place else ""


def _take_anchor(view: View, offset: int, chosen: _Chosen) -> None:
    document = view.document
    section = document.section_at(offset)
    around = (span for span in document.own_spans(section) if span.start <= offset < span.end)
    start, end = next(around, section.whole if section else (0, len(document.text)))
    small = min(_SMALL_SECTION, view.budget // 2)
    if end - start < 8 * small and fenced_tokens(document.text[start:end]) <= small:
        chosen.passages.append(
            Passage(Span(start, end), _context(view, section) if section else "")
        )
        return
    span = Span(block_start(document, offset, start), end)
    chosen.passages.append(Passage(span, _label(view, Span(offset, offset), section)))
    if span.start > start:
        earlier = view.fetch(section=reference(section) if section else None)
        chosen.front += Front(info=say("starts at the anchor; for the text before it: {}", earlier))


def _take_range(view: View, span: Span, chosen: _Chosen) -> None:
    document = view.document
    chosen.passages.append(Passage(span, _label(view, span, document.section_at(span.start))))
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


def _not_yet_shown(referred: list[Passage], shown: list[Passage]) -> list[Passage]:
    """They keep their order. One that lies in another, or around what was asked for, goes."""
    asked = [passage.span for passage in shown]
    kept: set[Span] = set()
    reached = 0
    for span in sorted({each.span for each in referred}, key=lambda at: (at.start, -at.end)):
        before = bisect_left(asked, Span(span.end, 0))
        if span.start >= reached and not (before and asked[before - 1].end > span.start):
            kept.add(span)
            reached = span.end
    return list({each.span: each for each in referred if each.span in kept}.values())
