"""The heading tree, in windows."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from parkour_mcp.document import Section, Span
from parkour_mcp.envelope import Front, NextCall, echo, say
from parkour_mcp.selections.found import Listing
from parkour_mcp.selections.misses import missed
from parkour_mcp.selections.view import View, entry
from parkour_mcp.selections.windows import Window, root_named

_HUGE = 500_000  # tokens; an offset lifts the size limit that a plain read of so much may meet


@dataclass(frozen=True)
class Outline:
    window: int = 0
    depth: int | None = None
    under: str | None = None

    def take(self, view: View) -> Listing:
        sections, front = view.document.sections, Front()
        if not sections:
            return _no_headings(view)
        if self.under:
            root, front = root_named(view, self.under)
            if root is None:
                return missed(view, [self.under])
            sections = [root, *view.document.descendants(root)]
        deepest = self._deepest(sections)
        listed = [section for section in sections if section.depth <= deepest]
        window = Window.of(len(listed), self.window)
        again = view.outline(depth=self.depth, under=echo(self.under) if self.under else None)
        front += Front(total_sections=len(sections)) + window.front(again)
        front += _advice(view, again, window, collapsed=len(listed) < len(sections))
        shown = window.cut(listed)
        lines = _lines(view, shown, sections[0].depth, _hidden_below(sections, deepest))
        return Listing(front, lines, [Span(each.own.start, each.own.start + 1) for each in shown])

    def _deepest(self, sections: list[Section]) -> float:
        """A lone root, such as the page's title, does not count as a level."""
        top = sections[0].depth
        lone = all(section.depth > top for section in sections[1:])
        return math.inf if self.depth is None else top + self.depth - (0 if lone else 1)


def _hidden_below(sections: list[Section], deepest: float) -> Counter[int]:
    hidden: Counter[int] = Counter()
    holder = 0
    for section in sections:
        if section.depth <= deepest:
            holder = section.number
        else:
            hidden[holder] += 1
    return hidden


def _lines(view: View, shown: Sequence[Section], top: int, hidden: Counter[int]) -> list[str]:
    above = view.document.path(shown[0])[:-1] if shown[0].depth > top else []
    lines = [f"(under {' > '.join(above)[:300]})"] if above else []
    for section in shown:
        more = f" [+{hidden[section.number]}]" if hidden[section.number] else ""
        lines.append(entry(section, section.depth - top) + more)
    return lines


def _advice(view: View, again: NextCall, window: Window, collapsed: bool) -> Front:
    hints = []
    if window.total > 2 and "depth" not in again.arguments:
        hints.append(say("for an overview: {}", again.but(depth=1)))
    if collapsed:
        hints.append(say('[+N] counts hidden subsections; list them with under="#anchor"'))
    hints.append(say("read an entry by adding section=<its name> to {}", view.fetch()))
    return sum((Front(hint=hint) for hint in hints), Front())


def _no_headings(view: View) -> Listing:
    size = view.document.tokens
    read = view.fetch(offset=0 if size > _HUGE else None)
    front = Front(
        total_sections=0,
        note=say("the document has no headings; its size is ~{} tokens", size),
        hint=say("read it, or add search=<words>: {}", read),
    )
    return Listing(front)
