"""Dropping what a person does not see, and keeping what one click would show."""

from __future__ import annotations

import re
from itertools import takewhile

from turbohtml import Element, Node, Text

from parkour_mcp.convert.html import appearance
from parkour_mcp.convert.html.nesting import outermost
from parkour_mcp.convert.html.tree import classes, drop, words

NOT_TEXT = (
    *("script", "style", "template", "svg", "canvas", "iframe", "object", "embed", "audio"),
    *("video", "map", "select", "datalist", "textarea", "rp", "link", "meta", "title", "noembed"),
    "input",
)
_HIDING_STYLE = re.compile(
    r"(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)"
    r"|(?:left|top|text-indent)\s*:\s*-(?:\d{4,}|999))",
    re.IGNORECASE,
)
_TINY_FONT = re.compile(r"(?:^|;)\s*font-size\s*:\s*0(?:\.0*)?(?:px|pt|r?em|%)?\s*(?:[;!]|$)")
_FADED = re.compile(
    r"(?:^|;)\s*(?:opacity:\s*0|height:\s*0(?:px)?;\s*overflow:\s*hidden)\s*(?:;|$)"
)
_ANIMATED = re.compile("transform|transition|animation|filter|will-change")
_READER_ONLY = ".sr-only,.visually-hidden,.visuallyhidden,.screen-reader-text,.screen-reader-only"
_OPENS_ON_CLICK = re.compile(
    r"(?:^|[\s_-])(?:tabs?|tabpanel|accordion|collapse|faq|spoiler|answer)"
)
_STREAMED = re.compile(r"\w*S:[0-9a-f]+")  # React sends late content hidden, and moves it by script
_FOLDED_WIDGETS = ".mdn-anno,.dfn-panel"  # the pop-ups that specification tools add
_TAB_LISTS = "[role=tablist],.tabbed-labels"
_PANELS = "[role=tabpanel],.tabbed-block"
_CANDIDATES = (
    "[hidden],[style],[aria-controls],dialog,noscript,i:is([title],[aria-label]),"
    "[role]:is([role=table],[role=grid],[role=img],[role=tablist],[role=tabpanel]),"
    # One test for a hyphen spares most elements a test for each of these names.
    f".visuallyhidden,[class*='-']:is(.tabbed-labels,.tabbed-block,{_FOLDED_WIDGETS},{_READER_ONLY})"
)
_THIN = 200


def drop_unseen(body: Element, is_whole: bool) -> None:
    # One search of the whole page, which is then sorted: each search of a large page is slow.
    found = body.select(_CANDIDATES)
    drop(_matching(found, _FOLDED_WIDGETS))
    found = [each for each in found if each.parent is not None]
    for element in found:
        _show_meaning(element)
    _label_tabs(_matching(found, _TAB_LISTS), _matching(found, _PANELS))
    _place_streamed(body, _matching(found, "div[hidden][id]"))
    controlled = {name for each in found for name in (each.attr("aria-controls") or "").split()}
    hidden = [each for each in found if _is_hidden(each) and not _can_open(each, controlled)]
    hidden = [_blank_cell(each) or each for each in hidden]
    if is_whole:
        _drop_unless_it_is_the_page(body, outermost(hidden))
    else:
        drop(hidden)
    drop(each for each in _matching(found, _READER_ONLY) if not _says_more(each))


def _show_meaning(element: Element) -> None:
    role, style = element.attr("role"), element.attr("style")
    if role in ("table", "grid"):
        appearance.build_table(element)
    elif role == "img" or element.tag == "i":
        appearance.name_icon(element)
    if style:
        appearance.follow_style(element, style.lower())


def _says_more(spoken: Element) -> bool:
    """Whether a text for screen readers holds what the visible one does not."""
    if spoken.closest("th,td") or appearance.prefer_spoken(spoken):
        return True
    heading = spoken.closest("h1,h2,h3")
    return heading is not None and words(heading) == words(spoken)


def _matching(elements: list[Element], selector: str) -> list[Element]:
    return [each for each in elements if each.matches(selector)]


def drop_non_text(elements: list[Element]) -> None:
    for element in [each for each in elements if each.tag in NOT_TEXT]:
        if element.tag == "input":
            if element.matches(":is(li,td) > [type=checkbox]"):
                element.replace_with(Text("[x] " if element.checked else "[ ] "))
        elif element.matches("textarea[readonly]"):
            element.tag = "pre"
        elif element.tag == "object" and words(element):
            element.tag = "span"  # its text stands in for it
        else:
            if element.tag == "svg" and element.attr("aria-label"):
                appearance.name_icon(element)
            element.extract()


def _label_tabs(tab_lists: list[Element], all_panels: list[Element]) -> None:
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
            tabs.extract()


def _place_streamed(body: Element, candidates: list[Element]) -> None:
    streamed = [each for each in candidates if _STREAMED.fullmatch(each.attr("id") or "")]
    main = body.select_one("main") if streamed else None
    around = set(main.ancestors) if main else set()
    for late in streamed:
        del late.attrs["hidden"]
        if main and late not in around and not late.closest("main"):
            main.append(late)


def _is_hidden(element: Element) -> bool:
    if "hidden" in element.attrs:
        return element.attr("hidden") != "until-found"
    style = element.attr("style") or ""
    if element.matches("noscript,dialog:not([open])") or _HIDING_STYLE.search(style):
        return True
    # What a script fades in has a class, data or an animation to find it by.
    if _FADED.search(style) and len(element.attrs) == 1 and not _ANIMATED.search(style):
        return True
    # Layouts set a zero font on wrappers whose children set their own.
    return bool(_TINY_FONT.search(style)) and not element.select_one(":not(b,i,em,strong,u)")


def _blank_cell(element: Element) -> Element | None:
    """An invisible cell keeps its place, or the columns would shift: only its content goes."""
    if element.tag in ("td", "th") and "visibility" in (element.attr("style") or ""):
        return element.wrap_children(Element("span"))
    return None


def _can_open(element: Element, controlled: set[str]) -> bool:
    if element.attr("role") in ("dialog", "menu", "listbox", "tooltip"):
        return False
    if element.tag in ("dialog", "noscript"):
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
