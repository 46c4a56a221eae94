"""A chart as a table of the values that it was last drawn from."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from parkour_mcp.convert.office.blocks import TextBlock, table
from parkour_mcp.convert.office.display import displayed
from parkour_mcp.convert.office.package import NOTHING, PackagePart, child, integer, is_true, value
from parkour_mcp.envelope.fence import one_line

_Points = dict[int, str]


class _Series(NamedTuple):
    name: str
    categories: _Points
    values: _Points


def chart(part: PackagePart) -> list[TextBlock]:
    root = part.tree()
    title = _text(child(root, "chart", "title"))
    caption = f"Chart: {title}" if title else "Chart"
    axes = [_text(child(each, "title")) for each in child(root, "chart", "plotArea")]
    named = f" (axes: {'; '.join(filter(None, axes))})" if any(axes) else ""
    series = [*_classic_series(root), *_newer_series(root)]
    if not any(each.values for each in series):
        return [TextBlock(f"{caption}{named} [its values are not stored in the chart]")]
    groups: dict[tuple[tuple[int, str], ...], list[_Series]] = {}
    for each in series:  # those of a scatter chart may each have their own x values
        groups.setdefault(tuple(each.categories.items()), []).append(each)
    tables = (table(part.package, _rows(group), caption) for group in groups.values())
    labels = "; ".join(filter(None, (_text(child(each, "tx")) for each in root.iter("dLbl"))))
    return [TextBlock(caption + named), *tables, TextBlock(labels and f"Labels: {labels}")]


def _rows(group: list[_Series]) -> Iterator[list[str]]:
    yield ["", *(each.name or f"Series {number}" for number, each in enumerate(group, 1))]
    categories = group[0].categories
    for index in sorted(set(categories).union(*(each.values for each in group))):
        category = categories.get(index, "") if categories else str(index + 1)
        yield [category, *(each.values.get(index, "") for each in group)]


def _classic_series(root: Element) -> Iterator[_Series]:
    from_1904 = is_true(value(root, "date1904"))
    for series in root.iter("ser"):
        name = _text(child(series, "tx"))
        points = {each.tag: _points(each, from_1904) for each in series if each.tag != "tx"}
        categories = points.get("cat") or points.get("xVal", {})
        yield _Series(name, categories, points.get("val") or points.get("yVal", {}))
        if sizes := points.get("bubbleSize"):
            yield _Series(f"{name} (size)", categories, sizes)


def _newer_series(root: Element) -> Iterator[_Series]:
    """Waterfalls, treemaps and histograms keep their data apart from their series."""
    names = {value(each, "dataId"): _text(child(each, "tx")) for each in root.iter("series")}
    for data in child(root, "chartData").iterfind("data"):
        categories, values = (_points(child(data, tag), False) for tag in ("strDim", "numDim"))
        yield _Series(names.get(data.get("id", ""), ""), categories, values)


def _points(source: Element, from_1904: bool) -> _Points:
    """Categories may have levels, the innermost first. A group is named at its first point."""
    code = next(source.iter("formatCode"), NOTHING).text
    levels = [
        {
            integer(point.get("idx")): _point(point, level.get("formatCode", code), from_1904)
            for point in level.iter("pt")
        }
        for level in list(source.iter("lvl")) or [source]
    ]
    points = levels[0]
    for level in levels[1:4]:
        group = ""
        for index in sorted(points):
            group = one_line(level.get(index, group), 100)
            points[index] = " / ".join(filter(None, (group, points[index])))
    return points


def _point(point: Element, code: str | None, from_1904: bool) -> str:
    stored = one_line(point.findtext("v") or point.text or "")
    return displayed(stored, point.get("formatCode", code), from_1904) if code else stored


def _text(element: Element) -> str:
    paragraphs = ("".join(t.text or "" for t in each.iter("t")) for each in element.iter("p"))
    cached = (each.text or "" for each in element.iter("v"))
    return one_line(" ".join(paragraphs)) or one_line(" ".join(cached))
