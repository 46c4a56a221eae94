"""The heading tree, in windows."""

from __future__ import annotations

import math
from collections import Counter

from parkour_mcp.document import Section, Span
from parkour_mcp.envelope import Front, NextCall, Reply, echo, say
from parkour_mcp.reading.select.misses import missed
from parkour_mcp.reading.select.view import View, entry

WINDOW = 100


def outline(view: View, window: int, depth: int | None, under: str | None) -> Reply:
    document = view.document
    if not document.sections:
        return _no_headings(view)
    sections, front = document.sections, Front()
    if under:
        found = view.indexed.names.find(under)
        root = document.section_at(found) if isinstance(found, int) else found and found[0]
        if not root:
            return missed(view, [under])
        sections = [root, *document.descendants(root)]
        if isinstance(found, list) and len(found) > 1:
            front += Front(note=say("{} sections have that name; this is the first", len(found)))
    top = sections[0].depth
    # A lone root, such as the page's title, does not count as a level.
    lone = all(section.depth > top for section in sections[1:])
    deepest = math.inf if depth is None else top + depth - (0 if lone else 1)
    listed = [section for section in sections if section.depth <= deepest]
    windows = math.ceil(len(listed) / WINDOW)
    chosen = min(max(window + windows if window < 0 else window, 0), windows - 1)
    if not -windows <= window < windows:
        front += Front(note=say("slice {} is out of range; showing slice {}", window, chosen))
    shown = listed[chosen * WINDOW : (chosen + 1) * WINDOW]
    front += Front(total_sections=len(sections))
    if windows > 1:
        front += Front(slice=chosen, total_slices=windows)
    again = view.outline(depth=depth, under=echo(under) if under else None)
    front += _advice(view, again, chosen, windows, collapsed=len(listed) < len(sections))
    body = "\n".join(_lines(view, shown, top, _hidden_below(sections, deepest)))
    return Reply(
        view.front + front, view.titled(body, [Span(s.own.start, s.own.start + 1) for s in shown])
    )


def _hidden_below(sections: list[Section], deepest: float) -> Counter[int]:
    hidden: Counter[int] = Counter()
    holder = 0
    for section in sections:
        if section.depth <= deepest:
            holder = section.number
        else:
            hidden[holder] += 1
    return hidden


def _lines(view: View, shown: list[Section], top: int, hidden: Counter[int]) -> list[str]:
    above = view.document.path(shown[0])[:-1] if shown[0].depth > top else []
    lines = [f"(under {' > '.join(above)[:300]})"] if above else []
    for section in shown:
        more = f" [+{hidden[section.number]}]" if hidden[section.number] else ""
        lines.append(entry(section, section.depth - top) + more)
    return lines


def _advice(view: View, again: NextCall, chosen: int, windows: int, collapsed: bool) -> Front:
    hints = []
    if chosen + 1 < windows:
        hints.append(say("next window: {}", again.but(slice=chosen + 1)))
    if windows > 2 and "depth" not in again.arguments:
        hints.append(say("for an overview: {}", again.but(depth=1)))
    if collapsed:
        hints.append(say('[+N] counts hidden subsections; list them with under="#anchor"'))
    hints.append(say("read an entry by adding section=<its name> to {}", view.fetch()))
    return sum((Front(hint=hint) for hint in hints), Front())


def _no_headings(view: View) -> Reply:
    size = view.document.tokens
    front = Front(
        total_sections=0,
        note=say("the document has no headings; its size is ~{} tokens", size),
        hint=say(
            "read it, or add search=<words>: {}", view.fetch(offset=0 if size > 500_000 else None)
        ),
    )
    return Reply(view.front + front, view.titled(""))
