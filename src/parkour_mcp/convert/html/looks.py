"""How an element looks, by its style or by a class whose name says so."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from enum import Enum, auto
from functools import lru_cache

from turbohtml import Element

POP_UP = "pop-up"
"""The `display` or `visibility` of what a style sheet hides until it is clicked or pointed at."""


class Look(Enum):
    HIDDEN = auto()
    FADED = auto()
    TINY = auto()
    POP_UP = auto()
    SPOKEN = auto()
    """For screen readers alone."""
    WIDGET = auto()
    """A pop-up that a generator of specifications or API manuals adds."""
    TABS = auto()
    PANEL = auto()
    STRUCK = auto()
    FORMER_PRICE = auto()
    PRICE = auto()
    RAISED = auto()
    LOWERED = auto()
    CENTS = auto()
    SPREAD = auto()
    """Its children stand apart."""
    APART = auto()
    KEEPS_LINES = auto()
    LETTERED = auto()
    ICON = auto()
    NOTE = auto()
    TOOLTIP = auto()
    KATEX = auto()
    MASKED = auto()
    """Text that Cloudflare took for an e-mail address."""


_CLASSES = {
    Look.SPOKEN: r"(?:\w\w?-)?(?:sr-only|visually-?hidden|screen-?reader-(?:text|only)|offscreen)",
    Look.WIDGET: "mdn-anno|dfn-panel|ttc",
    Look.TABS: "tabbed-labels",
    Look.PANEL: "tabbed-block",
    Look.STRUCK: r"(?:\S*[-_])?(?<!no-)(?:line|strike)-?(?:through|thru)|strikeout|strike|struck",
    Look.FORMER_PRICE: r"(?:old|was|compare(?:-at)?)[-_]?price|\S*price[-_]*(?:old|was|compare)",
    Look.PRICE: r"(?:\S*[-_])?price",
    Look.RAISED: "sup|superscript|align-super",
    Look.LOWERED: "subscript|align-sub",
    Look.CENTS: r"(?:\S*[-_]|price)?(?:cents?|pence|fraction|decimals?|minor)(?:[-_]\S*)?",
    Look.SPREAD: r"(?:d-|(?:sm|md|lg):)?(?:inline-)?(?:flex|grid)",
    Look.APART: r"(?:d-)?block|m[lrsex]-[1-9]\S*|(?:float|pull)-(?:left|right|start|end)",
    Look.ICON: (
        r"\S*icon\S*|fa[bsr]?|(?:fa|bi|mdi|ti|ri|ion|ic)-\S+|check|checkmark|tick|cross|yes|no"
        r"|(?:\S*[-_])?(?:dot|circle|indicator|status|sprite|star|flag)(?:[-_]\S*)?"
    ),
    Look.TOOLTIP: r"\S*(?:tooltip|pop-?up|popover|note)\S*|fn[-_]\S+",
    Look.NOTE: r"\S*(?:foot|side|margin)[-_]?note\S*",
    Look.KATEX: "katex",
    Look.MASKED: "__cf_email__",
}
_STYLES = {
    Look.HIDDEN: "display:none|visibility:(?:hidden|collapse)",
    Look.FADED: "(?:opacity:0|height:0(?:px)?;overflow:hidden)(?:;|$)",
    Look.TINY: r"font-size:0(?:\.0*)?(?:px|pt|r?em|%)?(?:[;!]|$)",
    Look.POP_UP: f"(?:display|visibility):{POP_UP}",
    Look.SPOKEN: r"(?:left|top|text-indent):-(?:\d{4}|999)|clip:rect\((?:[01](?:px)?,?){4}\)",
    Look.STRUCK: "text-decoration[^;]*line-through",
    Look.RAISED: r"vertical-align:super|top:-0?\.[3-9]\d*r?em",
    Look.LOWERED: "vertical-align:sub",
    Look.CENTS: "vertical-align:(?:text-)?top|font-size:",
    Look.SPREAD: "display:(?:inline-)?(?:flex|grid)",
    Look.APART: (
        "display:(?:block|table|list-item|flex|grid)|float:(?:left|right)"
        r"|(?:margin-left|margin-right|padding-left|padding-right|width|min-width):[0.]*[1-9]"
    ),
    Look.KEEPS_LINES: "white-space:pre(?!-line)",
    Look.LETTERED: "list-style(?:-type)?:(?:lower|upper)-",
}
_BY_CLASS = {look: re.compile(rf"(?<!\S)(?:{names})(?!\S)") for look, names in _CLASSES.items()}
_BY_STYLE = {look: re.compile(f";(?:{style})") for look, style in _STYLES.items()}
_LONGEST_CLASS = 400


def sort_by_look(elements: Iterable[Element]) -> defaultdict[Look, list[Element]]:
    found: defaultdict[Look, list[Element]] = defaultdict(list)
    for element in elements:
        for look in _looks(element.attr("class"), element.attr("style")):
            found[look].append(element)
    return found


def looks_of(element: Element) -> frozenset[Look]:
    return _looks(element.attr("class"), element.attr("style"))


@lru_cache(maxsize=4096)
def _looks(names: str | None, style: str | None) -> frozenset[Look]:
    found: list[Look] = []
    if names:
        names = names[:_LONGEST_CLASS].lower()
        found += [look for look, pattern in _BY_CLASS.items() if pattern.search(names)]
    if style:
        style = ";" + "".join(style.lower().split())
        found += [look for look, pattern in _BY_STYLE.items() if pattern.search(style)]
    return frozenset(found)
