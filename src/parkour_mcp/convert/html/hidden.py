"""Dropping what a person does not see, and keeping what one click would show."""

from __future__ import annotations

import re

from turbohtml import Element, Text

from parkour_mcp.convert.html.tree import classes, drop, words

_NEVER_TEXT = (
    *("script", "style", "template", "svg", "canvas", "iframe", "object", "embed", "audio"),
    *("video", "map", "select", "datalist", "textarea", "rp", "link", "meta", "title", "noembed"),
)
_HIDING_STYLE = re.compile(
    r"(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)"
    r"|(?:left|top|text-indent)\s*:\s*-\d{4,})",
    re.IGNORECASE,
)
_TINY_FONT = re.compile(r"(?:^|;)\s*font-size\s*:\s*0(?:\.0*)?(?:px|pt|r?em|%)?\s*(?:[;!]|$)")
_READER_ONLY = ".sr-only,.visually-hidden,.visuallyhidden,.screen-reader-text,.screen-reader-only"
_OPENS_ON_CLICK = re.compile(
    r"(?:^|[\s_-])(?:tabs?|tabpanel|accordion|collapse|faq|spoiler|answer)"
)
_STREAMED = re.compile(r"\w*S:[0-9a-f]+")  # React sends late content hidden, and moves it by script
_FOLDED_WIDGETS = ".mdn-anno,.dfn-panel"  # the pop-ups that specification tools add
_THIN = 200


def label_tabs(body: Element) -> None:
    """Put each tab's name in front of its panel."""
    for tabs in body.select("[role=tablist],.tabbed-labels"):
        labels = tabs.select("[role=tab],label")
        holder = next((up for up in tabs.ancestors if up.select_one(_PANELS)), None)
        panels = _panels_of(holder) if isinstance(holder, Element) else []
        if labels and len(labels) == len(panels):
            for label, panel in zip(labels, panels, strict=True):
                panel.insert(0, Element("p", None, [Element("b", None, [Text(words(label))])]))
            tabs.extract()


_PANELS = "[role=tabpanel],.tabbed-block"


def _panels_of(holder: Element) -> list[Element]:
    panels = holder.select(_PANELS)
    return [panel for panel in panels if panel.parent == panels[0].parent]


def drop_unseen(body: Element) -> None:
    for box in body.select("li > input[type=checkbox]"):
        box.replace_with(Text("[x] " if box.checked else "[ ] "))
    drop(list(body.iter_elements(_NEVER_TEXT)))
    drop(body.select(_FOLDED_WIDGETS))
    _place_streamed(body)
    controlled = {
        name
        for each in body.select("[aria-controls]")
        for name in (each.attr("aria-controls") or "").split()
    }
    candidates = body.select("[hidden],[style],dialog:not([open])")
    hidden = [each for each in candidates if _is_hidden(each) and not _can_open(each, controlled)]
    _drop_unless_it_is_the_page(body, [*hidden, *body.iter_elements("noscript")])
    drop(each for each in body.select(_READER_ONLY) if not each.closest("h1,h2,h3,th,td"))


def _place_streamed(body: Element) -> None:
    for late in body.select("div[hidden][id]"):
        if _STREAMED.fullmatch(late.attr("id") or ""):
            del late.attrs["hidden"]
            main = body.select_one("main")
            if main and not late.select_one("main") and not late.closest("main"):
                main.append(late)


def _is_hidden(element: Element) -> bool:
    if "hidden" in element.attrs:
        return element.attr("hidden") != "until-found"
    style = element.attr("style") or ""
    if element.tag == "dialog" or _HIDING_STYLE.search(style):
        return True
    # Layouts set a zero font on wrappers whose children set their own.
    return bool(_TINY_FONT.search(style)) and not element.select_one("*")


def _can_open(element: Element, controlled: set[str]) -> bool:
    if element.attr("role") in ("dialog", "menu", "listbox", "tooltip") or element.tag == "dialog":
        return False
    if element.attr("role") == "tabpanel" or element.attr("id") in controlled:
        return True
    return element.tag != "span" and bool(_OPENS_ON_CLICK.search(classes(element)))


def _drop_unless_it_is_the_page(body: Element, hidden: list[Element]) -> None:
    """Some pages hide all of their text until a script runs, or have it only in <noscript>."""
    if not hidden:
        return
    largest = max(hidden, key=lambda each: len(each.text))
    size = len(words(largest))
    is_page = size > _THIN and (largest.tag == "noscript" or largest.select_one("h1,main,article"))
    drop(each for each in hidden if each != largest)
    if not (is_page and len(words(body)) - size < max(_THIN, size // 10)):
        largest.extract()
