"""Code blocks: the highlighters' many spellings become one <pre> of plain text."""

from __future__ import annotations

import re
from functools import lru_cache

from turbohtml import Element, Text

from parkour_mcp.convert.html.census import Census
from parkour_mcp.convert.html.tree import classes, drop, parent_of, words

_GUTTER = re.compile(r"gutter|line-?n(?:os?|ums?|umbers?)\b|\blnt?\b|blob-num|ln-numbers")
_INLINE_GUTTERS = (
    ".linenos,.lineno,.line-number,.linenumber,.ln,.lnt,.gutter,.line-numbers-rows,"
    ".react-syntax-highlighter-line-number,[data-nosnippet],button"
)
_LANGUAGE = re.compile(
    r"(?:^|\s)(?:language-|lang-|highlight-(?:source-)?|brush:\s*|sourcecode\s+|highlight\s+|hljs\s+)"
    r"([a-z][\w+#-]{0,19})|^(rust|idl)\b"
)
_NO_LANGUAGE = ("default", "none", "text", "plaintext", "plain", "undefined", "notranslate", "hljs")
_LINE_TAGS = ("br", "div", "p", "li", "tr", "sup", "button")
_LINE_MARKUP = re.compile("line|ln|gutter|nosnippet")
_LINE = re.compile(r"(?:^|\s)(?:line|code-line|token-line|cm-line|ec-line)(?:\s|$)")


def tidy_code(census: Census) -> None:
    for table in census.tagged("table"):
        if table.select_one("pre") or re.search(r"highlight|hljs-ln", classes(table)):
            _drop_gutter_column(table)
    for pre in census.tagged("pre", "xmp", "listing"):
        pre.tag = "pre"
        pre.attrs["data-language"] = _language(pre)
        if next(pre.iter_elements(_LINE_TAGS), None) or _LINE_MARKUP.search(pre.inner_html):
            _flatten(pre)
        if not pre.select_one("[id],a[name]"):
            pre.text = pre.text  # spares later passes the highlighter's many spans


def _drop_gutter_column(table: Element) -> None:
    rows = [row.select(":scope > td") for row in table.iter_elements("tr")]
    if not rows or any(len(cells) != 2 for cells in rows):
        return
    numbers = " ".join(" ".join(cells[0].stripped_strings) for cells in rows).split()
    named = bool(_GUTTER.search(classes(rows[0][0])))
    counting = rows[0][0].select_one("pre") and all(number.isdigit() for number in numbers)
    if not (named or counting):
        return
    if len(rows) == 1 and rows[0][1].select_one("pre"):
        rows[0][1].tag = "div"
        table.replace_with(rows[0][1])
    else:
        code = "\n".join(cells[1].text.rstrip("\n") for cells in rows)
        table.replace_with(Element("div" if table.closest("pre") else "pre", None, [Text(code)]))


def _language(pre: Element) -> str:
    parent = parent_of(pre)
    for element in (
        next(pre.iter_elements("code"), None),
        pre,
        parent,
        parent and parent_of(parent),
    ):
        if element is not None:
            declared = element.attr("data-language") or element.attr("data-lang")
            if name := _language_named(declared, classes(element)):
                return name
    return ""


@lru_cache(maxsize=256)
def _language_named(declared: str | None, class_names: str) -> str:
    found = _LANGUAGE.search(class_names)
    name = (declared or (found and (found[1] or found[2])) or "").lower()
    return name if name not in _NO_LANGUAGE and re.fullmatch(r"[\w+#-]{1,20}", name) else ""


def _flatten(pre: Element) -> None:
    """Drop line numbers, and give lines that only markup separates a real line break."""
    drop(
        each
        for each in pre.select(_INLINE_GUTTERS)
        if each.tag == "button" or re.fullmatch(r"[\d ]*", words(each))
    )
    for power in pre.select("sup"):
        power.insert(0, Text("^"))
    for line_break in pre.select("br"):
        line_break.replace_with(Text("\n"))
    for line in reversed(pre.select("div,p,li,tr,span[class*=line]")):
        if line.tag != "span" or _LINE.search(classes(line)):
            following = line.next_sibling
            breaks_next = following is not None and following.text.startswith("\n")
            if not (line.text.endswith("\n") or breaks_next):
                line.append(Text("\n"))
