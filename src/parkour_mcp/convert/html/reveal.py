"""From a parsed page to the text that a person can see: the passes, in order."""

from __future__ import annotations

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
from parkour_mcp.convert.html.tree import STRUCK, drop

_NEVER_SHOWN = ("script", "style", "template", "map", "datalist", "rp", "link", "meta", "noembed")
_DRAWINGS = ("svg", "canvas")
_TAGS = {
    *(*_NEVER_SHOWN, *_DRAWINGS, *STRUCK, *maths.TAGS, *fields.TAGS, *objects.FRAMES_AND_MEDIA),
    *("title", "img", "sup", "small", "rt"),
}
_LABELLED = ":is(i,span):empty:is([title],[aria-label])"
_WITH_ATTRIBUTES = (
    f"[style],[hidden],[role],[aria-controls],[aria-expanded],dialog,noscript,{_LABELLED}"
)


class _Candidates:
    """The elements that the passes look at. Each search of a large page is slow, so two serve."""

    def __init__(self, body: Element, tagged: list[Element]) -> None:
        self._tagged = tagged
        self.styled = body.select(f"[class],{_WITH_ATTRIBUTES}")
        self.marked = [each for each in self.styled if each.matches(_WITH_ATTRIBUTES)]
        self.looks = sort_by_look(self.styled)

    def tagged(self, *tags: str) -> list[Element]:
        return [each for each in self._tagged if each.tag in tags]

    def with_role(self, *roles: str) -> list[Element]:
        return [each for each in self.marked if each.attr("role") in roles]


def reveal(
    body: Element,
    omissions: Omissions | None = None,
    styles: StyleRules | None = None,
    is_whole: bool = True,
) -> None:
    """`is_whole` is false for a part of a long page."""
    omissions, tagged = omissions or Omissions(), list(body.iter_elements(_TAGS))
    if objects.open_srcdoc(tagged):
        tagged = list(body.iter_elements(_TAGS))
    maths.write_maths(body, tagged)  # first, since a formula's source is hidden
    if styles:
        styles.apply(body)
    found = _Candidates(body, tagged)
    _unfold(body, found)
    slight_drawings = _replace_non_text(found)
    unseen = hidden.find(found.marked)
    omissions.remove(hidden.without_the_page(body, unseen) if is_whole else unseen, Why.HIDDEN)
    hidden.drop_spoken(found.looks[Look.SPOKEN], omissions)
    _name_icons(found, slight_drawings)
    _follow_styles(found)


def _unfold(body: Element, found: _Candidates) -> None:
    looks = found.looks
    drop([*found.tagged(*_NEVER_SHOWN), *looks[Look.WIDGET]])
    for grid in found.with_role("table", "grid"):
        appearance.build_table(grid)
    panels = found.with_role("tabpanel") + looks[Look.PANEL]
    unfolding.label_tabs(found.with_role("tablist") + looks[Look.TABS], panels)
    unfolding.place_streamed(body, found.marked)
    unfolding.keep_titles_of_panels(found.marked)
    tooltips = [*looks[Look.TOOLTIP], *found.with_role("tooltip")]
    notes.open_pop_ups(
        looks[Look.NOTE], looks[Look.POP_UP] + list(filter(hidden.is_hidden, tooltips))
    )


def _replace_non_text(found: _Candidates) -> list[Element]:
    """Returns the drawings that are too slight for a marker, and may be icons."""
    maths.write_katex(found.looks[Look.KATEX])
    for image in found.tagged("img"):
        images.prepare(image)
    for field in found.tagged(*fields.TAGS):
        fields.show_value(field)
    for medium in outermost(found.tagged(*objects.FRAMES_AND_MEDIA)):
        objects.mark_frame_or_medium(medium)
    return [each for each in outermost(found.tagged(*_DRAWINGS)) if not objects.mark_drawing(each)]


def _name_icons(found: _Candidates, drawings: list[Element]) -> None:
    labelled = [each for each in found.marked if each.matches(f"{_LABELLED},[role=img]")]
    undescribed = [each for each in found.tagged("img") if not (each.attr("alt") or "").strip()]
    icons.name_icons([*drawings, *found.looks[Look.ICON], *labelled, *undescribed])
    drop(found.tagged("title", *_DRAWINGS))


def _follow_styles(found: _Candidates) -> None:
    looks = found.looks
    for masked in looks[Look.MASKED]:
        appearance.unmask(masked)
    appearance.follow_styles(looks)
    styled_apart = [*found.tagged("sup", "small"), *looks[Look.RAISED], *looks[Look.CENTS]]
    spacing.mark_cents([*styled_apart, *spacing.parts_of_prices(looks[Look.PRICE])])
    spacing.set_apart(looks, found.styled)
    former = filter(appearance.is_one_amount, outermost(looks[Look.FORMER_PRICE]))
    for struck in (*outermost(looks[Look.STRUCK]), *outermost(found.tagged(*STRUCK)), *former):
        appearance.strike(struck)
    notes.gather_readings(found.tagged("rt"))
