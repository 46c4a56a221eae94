"""Excel workbooks: a section for each sheet, with its values as they are displayed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from parkour_mcp.convert.archive import limits
from parkour_mcp.convert.archive.zipped import Zip
from parkour_mcp.convert.office import blocks
from parkour_mcp.convert.office.blocks import BlockWriter, TextBlock
from parkour_mcp.convert.office.drawings import Drawings
from parkour_mcp.convert.office.package import (
    Omission,
    Package,
    PackagePart,
    child,
    integer,
    is_true,
)
from parkour_mcp.convert.office.xlsx.cells import Cells
from parkour_mcp.convert.office.xlsx.grid import SheetGrid
from parkour_mcp.document import Document, Format, Payload
from parkour_mcp.envelope import Front, Safe, joined, say
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.errors import Unreadable

_SHEETS, _ROWS, _COLUMNS = say("sheets"), say("rows"), say("columns")
_ALL_ZERO = say("every formula has 0 stored: the workbook seems never to have been calculated")


def convert(payload: Payload, format: Format = Format.XLSX) -> Document:
    package = Package(Zip(payload.body, format))
    main = package.main("xl/workbook.xml")
    if main.path.endswith(".bin"):
        raise Unreadable(say("a binary Excel workbook (.xlsb) cannot be read"), limits.ELSEWHERE)
    workbook = main.required_tree()
    cells = Cells(main, is_true(child(workbook, "workbookPr").get("date1904")))
    people = {
        each.get("id"): each.get("displayName", "")
        for part in main.of_kind("person")
        for each in part.tree()
    }
    writer, hidden = BlockWriter(package), Counter[Safe]()
    for sheet in child(workbook, "sheets"):
        name, part = one_line(sheet.get("name", "")), main.related(sheet.get("id"))
        is_hidden = sheet.get("state", "visible") != "visible"
        writer.heading(name, 1, line=f"{name} (hidden sheet)" if is_hidden else "")
        if is_hidden and not payload.full_page:
            hidden[_SHEETS] += 1
            writer.left_out("hidden sheet")
            continue
        try:
            grid = SheetGrid(part, cells)
        except limits.Damaged:
            package.omitted.append(Omission.DAMAGED)
            writer.add([TextBlock("[this sheet is missing or damaged]")])
            continue
        rows, columns = (0, 0) if payload.full_page else grid.drop_hidden()
        hidden += Counter({_ROWS: rows, _COLUMNS: columns})
        writer.add(grid.blocks(name))
        if rows or columns:
            writer.left_out("hidden rows or columns")
        writer.add(_drawings(part, grid.sheet))
        writer.add(_comments(part, cells, people))
    return writer.finish(format, package.title(), _hidden(hidden) + _formulas(cells, workbook))


def _drawings(part: PackagePart, sheet: Element) -> Iterator[TextBlock]:
    part.package.omitted += [Omission.OBJECT] * len(child(sheet, "oleObjects"))
    for named in sheet.findall("drawing"):
        drawing = part.related(named.get("id"))
        yield from Drawings(drawing).read(drawing.tree())


def _comments(
    part: PackagePart, cells: Cells, people: dict[str | None, str]
) -> Iterator[TextBlock]:
    """A thread has a copy among the plain notes, for older versions of Excel."""
    for notes in map(PackagePart.tree, part.of_kind("comments")):
        authors = dict(enumerate(each.text or "" for each in child(notes, "authors")))
        for each in child(notes, "commentList"):
            if not (author := authors.get(integer(each.get("authorId")), "")).startswith("tc="):
                yield blocks.comment(author, "", _on(each), cells.rich_text(child(each, "text")))
    for threads in map(PackagePart.tree, part.of_kind("threadedComment")):
        for each in threads.findall("threadedComment"):
            author = people.get(each.get("personId"), "")
            yield blocks.comment(author, each.get("dT", ""), _on(each), each.findtext("text", ""))


def _on(comment: Element) -> str:
    return f"on {one_line(comment.get('ref', ''))}"


def _hidden(counts: Counter[Safe]) -> Front:
    listed = joined(say("{} ({})", kind, count) for kind, count in counts.items())
    note = say("hidden {} are left out; full_page=true keeps them", listed)
    return Front(note=note if counts else None)


def _formulas(cells: Cells, workbook: Element) -> Front:
    if count := cells.without_value:
        return Front(warning=say("formulas with no stored value ({}) are shown as =…", count))
    is_due = is_true(child(workbook, "calcPr").get("fullCalcOnLoad"))
    return Front(
        warning=_ALL_ZERO if is_due and cells.with_zero and not cells.with_other_value else None
    )
