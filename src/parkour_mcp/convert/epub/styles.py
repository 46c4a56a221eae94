"""Books raise, lower, strike and hide text by class: without that, 10³ would read as 103."""

from __future__ import annotations

import re

from parkour_mcp.convert.epub.book import Book
from parkour_mcp.convert.html.stylesheet import CSS_COMMENT

_RULE = re.compile(r"(?<![^{}])([^{}]*+)\{([^{}]*+)\}")
_SELECTOR = re.compile(r"(?:span)?\.([\w-]+)")
_MEANINGS = {
    "vertical-align:super": r"vertical-align: ?(?:super|0*\.?[1-9])|(?<![\w-])top: ?-",
    "vertical-align:sub": r"vertical-align: ?(?:sub|-)|(?<![\w-])top: ?0*\.?[1-9]",
    "text-decoration:line-through": "line-through",
    "display:block": "display: ?block",
    "display:none": "display: ?none",
}
_LONGEST_RULE = 2000


def class_styles(book: Book) -> dict[str, str]:
    """The style that says the same as each class that changes a text's meaning."""
    styles: dict[str, str] = {}
    for path in book.stylesheets():
        sheet = CSS_COMMENT.sub("", book.archive.read(path).decode("utf-8", "replace"))
        for selectors, declared in _RULE.findall(sheet):
            rule = " ".join(declared[:_LONGEST_RULE].split())
            if meant := [style for style, sign in _MEANINGS.items() if re.search(sign, rule)]:
                names = (_SELECTOR.fullmatch(each.strip()) for each in selectors.split(","))
                styles |= {name[1]: ";".join(meant) for name in names if name}
    return styles
