"""Code blocks: the highlighters' many spellings become one <pre> of plain text."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import islice, pairwise

from turbohtml import Element, Text

from parkour_mcp.convert.html.census import Census
from parkour_mcp.convert.html.nesting import outermost
from parkour_mcp.convert.html.tree import (
    ANY_HEADING,
    classes,
    drop,
    element_after,
    first_inside,
    is_inline,
    parent_of,
    text_after,
    text_before,
    words,
)

_GUTTER = re.compile(
    r"gutter|line-?n(?:os?|ums?|umbers?)\b|\b(?:lnt?|lnum|nums|blob-num|ln-numbers)\b"
)
_MAY_BE_GUTTER = (
    "[class*=line],[class*=ln],.gutter,.select-none,[data-nosnippet],[style*=user-select],"
    "[aria-hidden=true],button"
)
_LANGUAGE = re.compile(
    r"(?:^|\s)(?:language-|lang-|highlight-(?:source-)?|brush:\s*|sourcecode\s+|highlight\s+|hljs\s+)"
    r"([a-z][\w+#-]{0,19})|^(rust|idl)\b"
)
_NO_LANGUAGE = ("default", "none", "text", "plaintext", "plain", "undefined", "notranslate", "hljs")
_LINE_TAGS = ("br", "div", "p", "li", "tr", "pre", "sup", "sub", "button", "del", "s", "strike")
_INLINE_WRAPPERS = "code,tt,kbd,samp,b,strong,i,em"
_AROUND_CODE = "pre,.code,.highlight,.code-block,.codeblock,.hljs,.sourceCode"
_DEEPEST_COLUMN = 3
_LINE = re.compile(r"(?:^|\s)(?:line|code-line|token-line|cm-line|ec-line)(?:\s|$)")


def tidy_code(census: Census) -> None:
    for table in census.tagged("table"):
        first = first_inside(table, "td")
        if first and _may_be_gutter(first):
            _drop_gutter_column(table)
    for pre in [
        *census.tagged("pre", "xmp", "listing"),
        *census.marked("div.fragment:has(> .line)"),
        *filter(_is_listing, census.marked("code")),
    ]:
        pre.tag = "pre"
        pre.attrs["data-language"] = _language(pre)
        while wrapper := pre.closest(_INLINE_WRAPPERS):  # they would run its lines together
            wrapper.tag = "div"
        if first_inside(pre, _LINE_TAGS) or pre.select_one(_MAY_BE_GUTTER):
            _flatten(pre)
        if next(pre.stripped_strings, "")[:1].isdigit():
            drop(_column_of_numbers(pre) or _leading_numbers(pre))
        if not pre.select_one("[id],a[name]"):
            pre.text = pre.text  # spares later passes the highlighter's many spans


def _may_be_gutter(cell: Element) -> bool:
    if _GUTTER.search(classes(cell)) or cell.select_one("pre"):
        return True
    return cell.text.strip() == "1" and cell.closest(_AROUND_CODE) is not None


def _is_listing(code: Element) -> bool:
    """A <code> of several lines that stands alone. In a cell, it must be indented too."""
    if code.select_one("pre") or code.closest(f"pre,th,dt,{ANY_HEADING}"):
        return False
    if code.closest("td") and "\xa0\xa0" not in code.text:
        return False
    return not (text_before(code) + text_after(code)).strip()


def _column_of_numbers(pre: Element) -> list[Element]:
    """An element with nothing but a number for each line of its neighbour."""
    for column in (pre, *islice(pre.iter_elements(), _DEEPEST_COLUMN)):
        numbers, code = column.text.split(), element_after(column)
        if code and _count_up(numbers) and len(numbers) == len(code.text.strip("\n").split("\n")):
            return [column]
    return []


def _leading_numbers(pre: Element) -> list[Element]:
    """The elements that open each line with its number. A highlighter marks a number that is
    data in the same way, but data never runs straight on into the next word."""
    numbers: list[Element] = []
    at_start, runs_on = True, False
    for text in pre.descendants:
        if isinstance(text, Text) and text.data:
            if at_start and text.data.strip().isdecimal() and (holder := parent_of(text)):
                numbers.append(holder)
                after = holder.next_sibling
                runs_on |= after is not None and (not is_inline(after) or after.text[:1].isalnum())
            at_start = text.data.endswith("\n") or (at_start and text.data.isspace())
    is_every_line = len(numbers) == len(pre.text.strip("\n").split("\n")) == len(set(numbers))
    is_gutter = runs_on and is_every_line and _count_up([each.text.strip() for each in numbers])
    return numbers if is_gutter else []


def _count_up(numbers: list[str]) -> bool:
    if len(numbers) < 2 or not all(each.isdecimal() and len(each) < 8 for each in numbers):
        return False
    return all(int(after) == int(before) + 1 for before, after in pairwise(numbers))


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
        first_inside(pre, "code"),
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
    named = _GUTTER.search(classes(element)) or element.matches(
        "[data-nosnippet],[aria-hidden=true],.select-none"
    )
    only_digits = re.fullmatch(r"[\d ]*", words(element))
    return bool(only_digits and (unselectable or named) and not _LINE.search(classes(element)))


def _flatten(pre: Element) -> None:
    """Drop line numbers, and give lines that only markup separates a real line break."""
    drop(filter(_is_gutter, pre.select(_MAY_BE_GUTTER)))
    for shifted in pre.select("sup,sub"):
        shifted.insert(0, Text("^" if shifted.tag == "sup" else "_"))
    for line_break in pre.select("br"):
        line_break.replace_with(Text("\n"))
    for struck in outermost(pre.select("del,s,strike")):
        if not struck.text.startswith("-"):  # a diff says so itself
            struck.text = re.sub(r"\S(?:.*\S)?", r"~~\g<0>~~", struck.text)
    for line in reversed(pre.select("div,p,li,tr,pre,span[class*=line]")):
        if line.tag != "span" or _LINE.search(classes(line)):
            following = line.next_sibling
            breaks_next = following is not None and following.text.startswith("\n")
            if not (line.text.endswith("\n") or breaks_next):
                line.append(Text("\n"))
