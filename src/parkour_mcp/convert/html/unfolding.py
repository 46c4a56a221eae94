"""Keeping what one click would show: tabs, folded boxes, and content that is sent late."""

from __future__ import annotations

import re
from itertools import takewhile

from turbohtml import Element, Node, Text

from parkour_mcp.convert.html.nesting import outermost
from parkour_mcp.convert.html.tree import (
    classes,
    drop,
    element_after,
    element_before,
    parent_of,
    words,
)

_OPENS_ON_CLICK = re.compile(
    r"(?:^|[\s_-])(?:tabs?(?!le)|tabpanel|accordion|collaps|faq|spoiler|answer|(?:read|show)-?more)"
)
_FOLDING_BOX = re.compile(
    r"(?:^|[\s_-])(?:accordion|collaps|faq|spoiler|fold|expand|toggle|callout)"
)
_TOGGLE = (
    "[aria-expanded],[onclick]:not(button,a),[data-toggle],[data-bs-toggle],"
    "[class*=toggle],[class*=accordion],[class*=collaps],[class*=expand],[class*=question]"
)
_INVITATION = re.compile(r"\b(?:show|more|expand|reveal|details|answer|solution|hint)\b|\?", re.I)
_LONGEST_TOGGLE = 200
_STREAMED = re.compile(r"\w*S:[0-9a-f]+")  # React sends late content hidden, and moves it by script


def can_unfold(hidden: Element, controlled: set[str]) -> bool:
    """`controlled` has the ids that some button says that it opens."""
    role = hidden.attr("role")
    if hidden.tag == "dialog" or role == "dialog":
        return hidden.select_one("article p") is not None  # it holds an article, or is in one
    if role in ("menu", "listbox", "tooltip", "alert", "status") or hidden.tag == "noscript":
        return False
    if role == "tabpanel" or hidden.attr("id") in controlled:
        return True
    if hidden.tag == "span":
        return False
    return bool(_OPENS_ON_CLICK.search(classes(hidden))) or _follows_its_toggle(hidden)


def _follows_its_toggle(hidden: Element) -> bool:
    title, box = element_before(hidden), parent_of(hidden)
    if title is None or box is None or len(label := words(title)) > _LONGEST_TOGGLE:
        return False
    if _FOLDING_BOX.search(classes(box)) or title.matches(_TOGGLE):
        return True
    return title.matches("button,[onclick],a[href^='#']") and bool(_INVITATION.search(label))


def keep_titles_of_panels(marked: list[Element]) -> None:
    """A question that unfolds its answer is text, although it is a button."""
    for button in marked:
        if button.tag == "button" and "aria-expanded" in button.attrs:
            panel = element_after(button)
            if panel is not None and (panel.tag == "p" or panel.select_one("p")):
                button.tag = "div"


def label_tabs(tab_lists: list[Element], all_panels: list[Element]) -> None:
    """Put each tab's name in front of its panel."""
    siblings: dict[Node | None, list[Element]] = {}
    first_inside: dict[Node, Element] = {}
    for panel in all_panels:
        siblings.setdefault(panel.parent, []).append(panel)
        for up in takewhile(lambda up: up not in first_inside, panel.ancestors):
            first_inside[up] = panel
    for tabs in outermost(tab_lists):
        first = next((first_inside[up] for up in tabs.ancestors if up in first_inside), None)
        panels = siblings.get(first.parent, []) if first else []
        labels = tabs.select("[role=tab],label")
        if labels and len(labels) == len(panels):
            by_id = {panel.attr("id"): panel for panel in panels}
            for label, in_order in zip(labels, panels, strict=True):
                panel = by_id.get(label.attr("aria-controls") or "", in_order)
                panel.insert(0, Element("p", None, [Element("b", None, [Text(words(label))])]))
                panel.attrs["role"] = "tabpanel"
            drop(labels if tabs in first_inside else [tabs])  # it may hold its panels


def place_streamed(body: Element, marked: list[Element]) -> None:
    late = (each for each in marked if each.matches("div[hidden][id]"))
    streamed = [each for each in late if _STREAMED.fullmatch(each.attr("id") or "")]
    main = body.select_one("main") if streamed else None
    around = set(main.ancestors) if main else set()
    for each in streamed:
        del each.attrs["hidden"]
        if main and each not in around and not each.closest("main"):
            main.append(each)
