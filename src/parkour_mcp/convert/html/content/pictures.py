"""Pictures and frames that illustrate the text stay. Thumbnails, icons, avatars and repeats go."""

from __future__ import annotations

import re
from bisect import bisect_right
from itertools import takewhile

from turbohtml import Element

from parkour_mcp.convert.html import images
from parkour_mcp.convert.html.content.boxes import Box
from parkour_mcp.convert.html.content.layout import Layout, vocabulary
from parkour_mcp.convert.html.content.names import SUSPECT, kinds_of
from parkour_mcp.convert.html.fields import CHOICES, FIELD
from parkour_mcp.convert.html.objects import MARKER
from parkour_mcp.convert.html.tree import pixels

_ORNAMENT = re.compile(r"avatar|\blogo\b|\bicon\b|badge|thumb|\bstars?\b|headshot|profile", re.I)
_SMALL = 100  # pixels
_MANY_CHOICES = 300  # characters


def drop_decoration(layout: Layout, kept: set[Box]) -> None:
    seen: set[str] = set()
    for picture in list(layout.root.element.iter_elements(("img", MARKER))):
        if picture.tag == "img" and not images.is_shown(picture):
            continue
        box, name = layout.box_of(picture), _name(picture)
        if _is_a_word(picture, box):
            continue
        if picture.tag == MARKER:
            stays = _is_part_of_the_text(picture, box, layout, kept)
        else:
            stays = name not in seen and not _is_ornament(picture)
            stays = stays and _illustrates(picture, box, layout, kept)
        if stays:
            seen.add(name)
        else:
            picture.extract()


def _name(picture: Element) -> str:
    """What a repeat has in common. A paper's figures may all say "Refer to caption"."""
    described = None if picture.closest("figure:has(figcaption)") else picture.attr("alt")
    return described or picture.attr("src") or ""


def _is_a_word(image: Element, box: Box) -> bool:
    """A tick in a table, or a symbol in a sentence."""
    return box.tag in ("table", "p") and box.own > 0 and not image.closest("a")


def _is_part_of_the_text(marker: Element, box: Box, layout: Layout, kept: set[Box]) -> bool:
    if marker.attr("kind") in (CHOICES, FIELD):
        return box in kept and len(marker.attr("alt") or "") < _MANY_CHOICES
    holder = next(up for up in box.lineage() if up.size)
    wrappers = takewhile(lambda up: up is not holder, box.lineage())
    kinds = layout.kinds[holder].union(*(kinds_of(up.element) for up in wrappers))
    return not kinds & SUSPECT and not kept.isdisjoint(_texts_beside(box, layout))


def _texts_beside(box: Box, layout: Layout) -> list[Box]:
    after = bisect_right(layout.texts, box.start, key=lambda text: text.start)
    return layout.texts[max(0, after - 2) : after + 2]


def _is_ornament(image: Element) -> bool:
    if (width := pixels(image, "width")) is not None and width <= _SMALL:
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
    return bool(words) and any(len(words & label) >= 0.7 * len(words) for label in labels)
