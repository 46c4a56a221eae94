"""Images that illustrate the text stay. Thumbnails, icons, avatars and repeats go."""

from __future__ import annotations

import re
from bisect import bisect_right

from turbohtml import Element

from parkour_mcp.convert.html.content.boxes import Box
from parkour_mcp.convert.html.content.layout import Layout, vocabulary

_ORNAMENT = re.compile(r"avatar|\blogo\b|\bicon\b|badge|thumb|\bstars?\b|headshot|profile", re.I)
_SMALL = 100


def drop_decoration(layout: Layout, kept: set[Box]) -> None:
    seen: set[str] = set()
    for image in list(layout.root.element.iter_elements("img")):
        description = (image.attr("alt") or "").strip()
        if not description:
            continue
        box = layout.box_of(image)
        if _is_a_word(image, box):
            continue
        if description in seen or _is_ornament(image) or not _illustrates(image, box, layout, kept):
            image.extract()
        else:
            seen.add(description)


def _is_a_word(image: Element, box: Box) -> bool:
    """A tick in a table, or a symbol in a sentence."""
    return box.tag in ("table", "p") and box.own > 0 and not image.closest("a")


def _texts_beside(box: Box, layout: Layout) -> list[Box]:
    after = bisect_right(layout.texts, box.start, key=lambda text: text.start)
    return layout.texts[max(0, after - 2) : after + 2]


def _is_ornament(image: Element) -> bool:
    width = image.attr("width") or ""
    if len(width) < 5 and width.isdecimal() and int(width) <= _SMALL:
        return True
    return bool(_ORNAMENT.search(f"{image.attr('class') or ''} {image.attr('alt')}"))


def _illustrates(image: Element, box: Box, layout: Layout, kept: set[Box]) -> bool:
    holder = next(up for up in box.lineage() if up.size)
    if holder in layout.records and holder.linked > 0.15 * holder.size:
        return False
    beside = _texts_beside(box, layout)
    if layout.is_technical or (holder.tag == "figure" and not image.closest("a")):
        return not kept.isdisjoint(beside)
    by_prose = any(text in kept and text.own_prose for text in beside)
    return by_prose and not _repeats(image.attr("alt") or "", beside)


def _repeats(description: str, beside: list[Box]) -> bool:
    words = vocabulary(description)
    labels = (vocabulary(text.text) for text in beside if text.own < 200)
    return any(len(words & label) >= 0.7 * len(words) for label in labels)
