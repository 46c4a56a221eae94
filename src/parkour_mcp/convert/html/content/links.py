"""Link targets cost more than their text, so each is given once, without tracking parameters."""

from __future__ import annotations

import re

from turbohtml import Element

from parkour_mcp.convert.html.content.boxes import Box
from parkour_mcp.convert.html.content.layout import Layout
from parkour_mcp.convert.html.tree import HEADINGS

_TRACKING = re.compile(r"utm_\w+|gclid|fbclid|msclkid|srsltid|mc_[ce]id|_gl|_ga|p[df]_rd_\w+")
_CREDITS = frozenset(("byline", "profile", "reviews"))
_LISTS = ("ul", "ol", "dl", "table")


def thin_links(layout: Layout) -> None:
    """A card links to its item several times, and every card links to the same labels."""
    on_page: set[tuple[str, object]] = set()
    in_section: set[str] = set()
    for element in list(layout.root.element.iter_elements(("a", *HEADINGS))):
        target, label = element.attr("href"), next(element.stripped_strings, "")
        if element.tag != "a":
            in_section.clear()
        elif target and label and not target.startswith("#"):
            box = layout.box_of(element)
            keys = {(target, label), (target, layout.records.get(box, label))}
            if box.own_prose and box.tag not in _LISTS:  # a section may be read by itself
                repeated = target + label in in_section
            else:  # each entry of an index needs its link
                is_entry = box.tag in _LISTS or "#" in target or box not in layout.records
                repeated = (not is_entry and bool(keys & on_page)) or _is_credit(box, layout)
            on_page |= keys
            in_section.add(target + label)
            _retarget(element, None if repeated else _without_tracking(target))


def _is_credit(box: Box, layout: Layout) -> bool:
    """The line of a card or post that links to its writer's profile, its ratings or itself."""
    about = box in layout.signatures or bool(layout.kinds.get(box, set()) & _CREDITS)
    return about and box in layout.records and (layout.is_thread or not box.level)


def _retarget(link: Element, target: str | None) -> None:
    if target is None:
        del link.attrs["href"]
    else:
        link.attrs["href"] = target


def _without_tracking(url: str) -> str:
    address, mark, fragment = url.partition("#")
    path, _, query = address.partition("?")
    given = query.split("&")
    kept = [pair for pair in given if not _TRACKING.fullmatch(pair.partition("=")[0])]
    if kept == given:
        return url
    return f"{path}{'?' if kept else ''}{'&'.join(kept)}{mark}{fragment}"
