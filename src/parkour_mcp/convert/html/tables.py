"""Data tables become pipe tables with their spans resolved; layout tables are unwrapped."""

from __future__ import annotations

import re
from collections.abc import Mapping
from itertools import zip_longest

from turbohtml import Element, Text

from parkour_mcp.convert.html.census import Census
from parkour_mcp.convert.html.tree import (
    ANY_HEADING,
    CODE_LINE_END,
    child_elements,
    has_text,
    parent_of,
    unmarked,
    words,
)
from parkour_mcp.convert.notation import ABOVE, LEFT, LONGEST_REPEATED, joined_header
from parkour_mcp.document.markup import table_of_cells
from parkour_mcp.envelope import say
from parkour_mcp.errors import Unreadable

MAX_COLUMNS = 200
MAX_SPANNED_CELLS = 500_000
_LONG_CELL = 2500


def unwrap_layout_tables(census: Census) -> None:
    tables = census.tagged("table")
    for table in [each for each in tables if _is_layout(each) or _label_listings(each)]:
        for row in _rows(table):
            group = parent_of(row)
            # An equation and its number, or a bullet and its text, belong on one line.
            inline = not row.select_one(f"p,div,table,ul,ol,pre,br,{ANY_HEADING}")
            for cell in _cells(row):
                cell.tag = "span" if inline else "div"
                cell.append(Text(" "))
            row.tag = "div"
            if group:
                group.tag = "div"
        for caption in table.select(":scope > caption"):
            caption.tag = "p"
        table.tag = "div"


def _label_listings(table: Element) -> bool:
    """A pipe table cannot hold lines of code, so each cell follows the name of its column."""
    if not any(map(_is_block, table.iter_elements("pre"))):
        return False
    head, *rows = _rows(table)
    names = [words(cell) for cell in _cells(head)] if _names_columns(head) else []
    for row in rows:
        cells = _cells(row)
        for name, cell in zip(names, cells, strict=True) if len(cells) == len(names) else ():
            if name and has_text(cell):
                cell.insert(0, Element("b", None, [Text(name.removesuffix(":") + ":")]))
                cell.insert(1, Text(" "))
    are_all_named = names and all(len(_cells(row)) == len(names) for row in rows)
    if are_all_named and not head.select_one("[id]"):
        head.extract()
    return True


def _is_layout(table: Element) -> bool:
    if table.attr("role") in ("presentation", "none") or table.has_class("ltx_eqn_table"):
        return True
    rows = _rows(table)
    if not any(len(_cells(row)) > 1 for row in rows):
        return True
    has_header = any(cell.tag == "th" for row in rows for cell in _cells(row))
    if any(map(_is_block, table.select(f"td :is(table,pre,{ANY_HEADING})"))):
        return not has_header or len(rows) == 1 or bool(table.select_one("td :is(h1,h2)"))
    if has_header:
        return False
    cells = (cell for row in rows for cell in _cells(row))
    return len(rows) == 1 or any(len(cell.text) > _LONG_CELL for cell in cells)


def _is_block(element: Element) -> bool:
    return element.tag != "pre" or "\n" in element.text.strip()


def _rows(table: Element) -> list[Element]:
    groups = child_elements(table)
    groups.sort(key=lambda group: {"thead": 0, "tfoot": 2}.get(group.tag, 1))
    rows = (
        row for group in groups for row in ([group] if group.tag == "tr" else child_elements(group))
    )
    return [row for row in rows if row.tag == "tr"]


def _cells(row: Element) -> list[Element]:
    return [cell for cell in child_elements(row) if cell.tag in ("td", "th")]


def cell_text(markdown: str) -> str:
    """A cell's blocks on one line."""
    if "\n" in markdown:
        lines = (line.rstrip(" " + CODE_LINE_END) for line in markdown.split("\n"))
        kept = (
            line for line in lines if line and not re.fullmatch(r"`{3,}\S*|\\|(?:\|---)+\|", line)
        )
        markdown = "<br>".join(kept)
    return markdown.replace("|", "\\|")


def pipe_table(table: Element, texts: Mapping[Element, str]) -> tuple[str, str]:
    """Its caption and its rows. `texts` holds the Markdown of each cell and of the caption."""
    rows = _rows(table)
    if table.select_one("[colspan],[rowspan]"):
        grid = _with_one_header(rows, _grid(rows, texts))
    else:
        grid = [[texts.get(cell, "") for cell in _cells(row)] for row in rows]
    grid = [row for row in grid if any(row)]
    caption = "".join(
        texts.get(each, "") for each in child_elements(table) if each.tag == "caption"
    )
    if not grid:
        return caption, ""
    width = max(map(len, grid))
    if width * len(grid) > MAX_SPANNED_CELLS + 4 * sum(map(len, grid)):
        raise _too_many_cells()
    if not (_is_head(rows[0]) or _is_bold(grid[0])):
        grid.insert(0, [])  # the first row is data
    return caption, table_of_cells(grid, width)


def _is_head(row: Element) -> bool:
    group = parent_of(row)
    return (group is not None and group.tag == "thead") or all(map(_may_name, _cells(row)))


def _may_name(cell: Element) -> bool:
    return cell.tag == "th" or not cell.text.strip()


def _with_one_header(rows: list[Element], grid: list[list[str]]) -> list[list[str]]:
    heads = 0
    while heads < len(rows) - 1 and _names_columns(rows[heads]):
        heads += 1
    if heads < 2 or not any(_span(cell, "colspan") > 1 for cell in _cells(rows[0])):
        return grid
    columns = zip_longest(*grid[:heads], fillvalue="")
    header = [joined_header(text for text in column if text != ABOVE) for column in columns]
    return [header, *grid[heads:]]


def _names_columns(row: Element) -> bool:
    cells = _cells(row)
    return len(cells) > 1 and all(map(_may_name, cells))


def _is_bold(row: list[str]) -> bool:
    return all(text.startswith("**") for text in row if text)


def _grid(rows: list[Element], texts: Mapping[Element, str]) -> list[list[str]]:
    grid: list[list[str]] = []
    hanging: dict[int, tuple[int, str]] = {}  # column: (the last row that it covers, its text)
    spanned = 0
    for number, row in enumerate(rows):
        if number and row.parent != rows[number - 1].parent:
            hanging = {}  # a span ends with its row group
        hanging = {column: held for column, held in hanging.items() if held[0] >= number}
        line: list[str] = []
        for cell in _cells(row):
            while len(line) in hanging:
                line.append(hanging[len(line)][1])
            text = texts.get(cell, "")
            short = len(unmarked(text)) <= LONGEST_REPEATED
            across = min(_span(cell, "colspan") or 1, max(1, MAX_COLUMNS - len(line)))
            down = _span(cell, "rowspan") or len(rows)  # zero means to the end
            for index in range(across):
                if down > 1:
                    hanging[len(line)] = (number + down - 1, text if short else ABOVE)
                line.append(text if index == 0 or short else LEFT)
            spanned += across - 1
        line += [
            hanging.get(column, (0, ""))[1]
            for column in range(len(line), max(hanging, default=-1) + 1)
        ]
        spanned += len(hanging)
        if spanned > MAX_SPANNED_CELLS:
            raise _too_many_cells()
        grid.append(line)
    return grid


def _span(cell: Element, name: str) -> int:
    value = cell.attr(name)
    found = re.match(r"\s*([0-9]{1,9})", value) if value else None
    return int(found[1]) if found else 1


def _too_many_cells() -> Unreadable:
    cause = say("a table's spans expand to more than {} cells", MAX_SPANNED_CELLS)
    return Unreadable(cause, say("look for the same data in another format"))
