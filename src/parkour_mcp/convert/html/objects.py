"""What is not text leaves its words, or a marker with its address: frames, media and drawings."""

from __future__ import annotations

import turbohtml
from turbohtml import Element

from parkour_mcp.convert.html.tree import has_text, pixels, words
from parkour_mcp.envelope.fence import one_line

MARKER = "parkour-marker"
"""An element without text. Like an image, it has `alt` and `src`; its `kind` names what it was."""
DRAWING, FORMULA = "drawing", "formula"
FRAMES_AND_MEDIA = {
    "iframe": "frame",
    "object": "embedded file",
    "embed": "embedded file",
    "video": "video",
    "audio": "audio",
}

_ADDRESSES = ("data-src", "data-lazy-src", "src", "data")
_BEACON = 10  # pixels
_SMALLEST_DRAWING = 100  # pixels
_INITIALS = 2  # characters, as in an avatar
_LONGEST_TITLE = 200
_LONGEST_LABELS = 4000


def become_marker(element: Element, kind: str, description: str, address: str = "") -> None:
    """In place, so that what hides the element still does."""
    element.clear()
    element.tag = MARKER
    element.attrs.update({"kind": kind, "alt": description, "src": address})


def open_srcdoc(frames: list[Element]) -> bool:
    """A frame's own source becomes a part of the page. Returns whether there was any."""
    inline = [each for each in frames if each.tag == "iframe" and each.attr("srcdoc")]
    for frame in inline:
        inner = turbohtml.parse(frame.attr("srcdoc") or "", positions=False).select_one("body")
        if inner is not None and has_text(inner):
            frame.clear()
            frame.tag = "div"
            frame.extend(inner.children)
    return bool(inline)


def mark_frame_or_medium(element: Element) -> None:
    holders = (element, *element.iter_elements(("source", "embed")))
    given = ((holder.attr(name) or "").strip() for holder in holders for name in _ADDRESSES)
    address = next((each for each in given if each and not each.startswith("about:")), "")
    title = element.attr("title") or element.attr("aria-label") or ""
    if element.tag == "object" and words(element):
        title = f"{title} {words(element)}"  # its text stands in for it
    sizes = (pixels(element, side) for side in ("width", "height"))
    is_beacon = any(size is not None and size <= _BEACON for size in sizes)
    is_backdrop = element.matches("video[autoplay][muted]:not([controls]),[aria-hidden=true]")
    if is_beacon or is_backdrop or not address:
        element.extract()
    else:
        become_marker(element, FRAMES_AND_MEDIA[element.tag], one_line(title), address)


def mark_drawing(drawing: Element) -> bool:
    """An <svg> or <canvas>, unless it is an ornament. Returns whether it got a marker."""
    labels = list(filter(None, map(_label, drawing.iter_elements(("text", "foreignObject")))))
    is_unspoken = drawing.attr("aria-hidden") == "true" and len(labels) < 2
    if is_unspoken or drawing.closest("a,button"):
        return False
    title = name_of(drawing)
    is_large = (pixels(drawing, "width") or 0) >= _SMALLEST_DRAWING
    is_lettered = len("".join(labels)) > _INITIALS
    if not (is_lettered or (title and is_large) or drawing.matches("figure > *,figure > div > *")):
        return False
    if drawing.tag == "canvas":
        labels.append(words(drawing))
    description = "; ".join(filter(None, (title, *labels)))
    become_marker(drawing, DRAWING, one_line(description, _LONGEST_LABELS))
    return True


def name_of(picture: Element) -> str:
    title = picture.select_one(":scope > title")
    name = picture.attr("aria-label") or picture.attr("title") or (title.text if title else "")
    return one_line(name, _LONGEST_TITLE)


def _label(label: Element) -> str:
    """Its lines are placed by their coordinates, with no spaces in between."""
    return " ".join(label.stripped_strings) if label.select_one("[x],[dy],br,p") else words(label)
