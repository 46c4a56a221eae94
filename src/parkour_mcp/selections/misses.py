"""The answer when a section is not found: the nearest ones."""

from __future__ import annotations

import re

from parkour_mcp.document import places
from parkour_mcp.envelope import Front, echo, say
from parkour_mcp.selections.found import Listing
from parkour_mcp.selections.view import View, entry, reference


def missed(view: View, names: list[str]) -> Listing:
    words = re.sub(r"[#>_\s-]+", " ", names[0]).strip()
    search = view.fetch(search=echo(words)) if words else view.fetch()
    nearest = view.indexed.names.nearest(names[0])
    front = Front(sections_not_found=[echo(name) for name in names]) + view.document.whole_front
    if places.names_a_figure(names[0]):
        front += Front(hint=say("its figures and tables: {}", view.outline(show=say("figures"))))
    elif places.names_pages(names[0]) and not view.document.pages:
        front += Front(note=say("this copy has no pages; a PDF of it would"))
    if nearest:
        front += Front(hint=say("the nearest: {}", view.fetch(section=reference(nearest[0]))))
    front += Front(hint=say("search the text: {}", search))
    if not nearest and view.document.sections:
        front += Front(see_also=view.outline())
    lines = candidates(view, names) if nearest else _top_sections(view)
    return Listing(front, lines, is_advice=True)


def candidates(view: View, names: list[str]) -> list[str]:
    near = {s.number: s for name in names[:5] for s in view.indexed.names.nearest(name)}
    lines = [
        entry(section, title="" if section.heading.entry else view.place(section.own, section))
        for section in near.values()
    ]
    return ["Nearest sections:", *lines] if lines else []


def _top_sections(view: View) -> list[str]:
    top = [section for section in view.document.sections if section.depth <= 1][:40]
    return ["Sections:", *(entry(section, section.depth) for section in top)] if top else []
