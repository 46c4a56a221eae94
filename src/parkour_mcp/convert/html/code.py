"""Code blocks: the highlighters' many spellings become one <pre> of plain text."""

from __future__ import annotations

import re
from functools import lru_cache

from turbohtml import Element, Text

from parkour_mcp.convert.html.census import Census
from parkour_mcp.convert.html.tree import classes, drop, parent_of, words

_GUTTER = re.compile(
    r"gutter|line-?n(?:os?|ums?|umbers?)\b|\b(?:lnt?|lnum|nums|blob-num|ln-numbers)\b"
)
_MAY_BE_GUTTER = "[class*=line],[class*=ln],.gutter,[data-nosnippet],[style*=user-select],button"
_LANGUAGE = re.compile(
    r"(?:^|\s)(?:language-|lang-|highlight-(?:source-)?|brush:\s*|sourcecode\s+|highlight\s+|hljs\s+)"
    r"([a-z][\w+#-]{0,19})|^(rust|idl)\b"
)
_NO_LANGUAGE = ("default", "none", "text", "plaintext", "plain", "undefined", "notranslate", "hljs")
_LINE_TAGS = ("br", "div", "p", "li", "tr", "sup", "sub", "button")
_LINE = re.compile(r"(?:^|\s)(?:line|code-line|token-line|cm-line|ec-line)(?:\s|$)")


def tidy_code(census: Census) -> None:
    for table in census.tagged("table"):
        first = next(table.iter_elements("td"), None)
        if first and (_GUTTER.search(classes(first)) or first.select_one("pre")):
            _drop_gutter_column(table)
    for pre in [
        *census.tagged("pre", "xmp", "listing"),
        *census.marked("div.fragment:has(> .line)"),
    ]:
        pre.tag = "pre"
        pre.attrs["data-language"] = _language(pre)
        if next(pre.iter_elements(_LINE_TAGS), None) or pre.select_one(_MAY_BE_GUTTER):
            _flatten(pre)
        if not pre.select_one("[id],a[name]"):
            pre.text = pre.text  # spares later passes the highlighter's many spans


def _drop_gutter_column(table: Element) -> None:
    rows = [row.select(":scope > td") for row in table.iter_elements("tr")]
    if not rows or any(len(cells) != 2 for cells in rows):
        return
    numbers = " ".join(" ".join(cells[0].stripped_strings) for cells in rows).split()
    if not all(number.isdigit() for number in numbers):
        return
    if len(rows) == 1 and rows[0][1].select_one("pre"):
        rows[0][1].tag = "div"
        table.replace_with(rows[0][1])
    else:
        for cells in rows:
            _flatten(cells[1])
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
            if name := _language_named(declared, element.attr("class") or ""):
                return name
    return ""


@lru_cache(maxsize=256)
def _language_named(declared: str | None, class_names: str) -> str:
    found = _LANGUAGE.search(class_names.lower())
    name = (declared or (found and (found[1] or found[2])) or "").lower()
    return name if name not in _NO_LANGUAGE and re.fullmatch(r"[\w+#-]{1,20}", name) else ""


def _is_gutter(element: Element) -> bool:
    if element.tag == "button":
        return True
    unselectable = re.search(r"user-select:\s*none", element.attr("style") or "")
    named = _GUTTER.search(classes(element)) or "data-nosnippet" in element.attrs
    only_digits = re.fullmatch(r"[\d ]*", words(element))
    return bool(only_digits and (unselectable or named) and not _LINE.search(classes(element)))


def _flatten(pre: Element) -> None:
    """Drop line numbers, and give lines that only markup separates a real line break."""
    drop(filter(_is_gutter, pre.select(_MAY_BE_GUTTER)))
    for shifted in pre.select("sup,sub"):
        shifted.insert(0, Text("^" if shifted.tag == "sup" else "_"))
    for line_break in pre.select("br"):
        line_break.replace_with(Text("\n"))
    for line in reversed(pre.select("div,p,li,tr,span[class*=line]")):
        if line.tag != "span" or _LINE.search(classes(line)):
            following = line.next_sibling
            breaks_next = following is not None and following.text.startswith("\n")
            if not (line.text.endswith("\n") or breaks_next):
                line.append(Text("\n"))
