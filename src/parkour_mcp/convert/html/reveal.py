"""From a parsed page to the text that a person can see: the passes, in order."""

from __future__ import annotations

from collections import defaultdict

from turbohtml import Element

from parkour_mcp.convert.html import (
    appearance,
    fields,
    hidden,
    icons,
    images,
    maths,
    notes,
    objects,
    spacing,
    unfolding,
)
from parkour_mcp.convert.html.looks import Look, sort_by_look
from parkour_mcp.convert.html.nesting import outermost
from parkour_mcp.convert.html.omissions import Omissions, Why
from parkour_mcp.convert.html.stylesheet import StyleRules
from parkour_mcp.convert.html.tree import drop

_NEVER_SHOWN = ("script", "style", "template", "map", "datalist", "rp", "link", "meta", "noembed")
_DRAWINGS = ("svg", "canvas")
_STRUCK = ("del", "s", "strike")
_TAGS = {
    *(*_NEVER_SHOWN, *_DRAWINGS, *_STRUCK, *maths.TAGS, *fields.TAGS, *objects.FRAMES_AND_MEDIA),
    *("title", "img", "sup", "small", "rt"),
}
_MARKED = (
    "[class],[style],[hidden],[role],[aria-controls],dialog,noscript,i:is([title],[aria-label])"
)


class _Found:
    """Each search of a large page is slow, so two serve all the passes."""

    def __init__(self, body: Element) -> None:
        self.in_order = list(body.iter_elements(_TAGS))
        if objects.open_srcdoc(self.in_order):
            self.in_order = list(body.iter_elements(_TAGS))

    def tagged(self, *tags: str) -> list[Element]:
        return [each for each in self.in_order if each.tag in tags]


def reveal(
    body: Element,
    omissions: Omissions | None = None,
    styles: StyleRules | None = None,
    is_whole: bool = True,
) -> None:
    """`is_whole` is false for a part of a long page."""
    omissions, found = omissions or Omissions(), _Found(body)
    maths.write_maths(body, found.in_order)  # first, since a formula's source is hidden
    drop(found.tagged(*_NEVER_SHOWN))
    if styles:
        styles.apply(body)
    marked = body.select(_MARKED)
    looks = sort_by_look(marked)
    roles = _sort_by_role(marked)
    maths.write_katex(looks[Look.KATEX])
    drop(looks[Look.WIDGET])
    for grid in (*roles["table"], *roles["grid"]):
        appearance.build_table(grid)
    unfolding.label_tabs(roles["tablist"] + looks[Look.TABS], roles["tabpanel"] + looks[Look.PANEL])
    notes.open_pop_ups(looks[Look.NOTE], looks[Look.POP_UP])
    for image in found.tagged("img"):
        images.prepare(image)
    drawings = _replace_non_text(found)

    unseen = _unseen(body, marked)
    omissions.remove(hidden.without_the_page(body, unseen) if is_whole else unseen, Why.HIDDEN)
    hidden.drop_spoken(looks, omissions)

    labelled = [each for each in marked if each.tag == "i"]
    undescribed = [each for each in found.tagged("img") if not (each.attr("alt") or "").strip()]
    icons.name_icons([*drawings, *looks[Look.ICON], *roles["img"], *labelled, *undescribed])
    drop(found.tagged("title", *_DRAWINGS))
    _follow_styles(found, looks, marked)


def _sort_by_role(marked: list[Element]) -> defaultdict[str, list[Element]]:
    roles: defaultdict[str, list[Element]] = defaultdict(list)
    for element in marked:
        if role := element.attr("role"):
            roles[role].append(element)
    return roles


def _replace_non_text(found: _Found) -> list[Element]:
    """Returns the drawings that are too slight for a marker, and may be icons."""
    for field in found.tagged(*fields.TAGS):
        fields.show_value(field)
    for medium in outermost(found.tagged(*objects.FRAMES_AND_MEDIA)):
        objects.mark_frame_or_medium(medium)
    return [each for each in outermost(found.tagged(*_DRAWINGS)) if not objects.mark_drawing(each)]


def _unseen(body: Element, marked: list[Element]) -> list[Element]:
    # Most have nothing but a class, which says nothing here.
    candidates = [
        each
        for each in marked
        if len(each.attrs) > 1 or "class" not in each.attrs or each.tag in ("dialog", "noscript")
    ]
    unfolding.place_streamed(body, candidates)
    return hidden.find(candidates)


def _follow_styles(
    found: _Found, looks: defaultdict[Look, list[Element]], marked: list[Element]
) -> None:
    for masked in looks[Look.MASKED]:
        appearance.unmask(masked)
    appearance.follow_styles(looks)
    spacing.mark_cents([*found.tagged("sup", "small"), *looks[Look.RAISED], *looks[Look.CENTS]])
    spacing.set_apart(looks, marked)
    for struck in (*outermost(looks[Look.STRUCK]), *outermost(found.tagged(*_STRUCK))):
        appearance.strike(struck)
    notes.gather_readings(found.tagged("rt"))
