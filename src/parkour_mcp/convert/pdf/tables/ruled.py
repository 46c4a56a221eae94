"""The areas that rules divide into cells."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from parkour_mcp.convert.pdf.model import CAPTION, Line, PdfPage, lines_in
from parkour_mcp.convert.pdf.rect import Rect
from parkour_mcp.convert.pdf.rules import TOUCHING, Rule
from parkour_mcp.convert.pdf.tables.phrases import levels_of

_MOST_CROSSINGS = 200_000  # a page with more is graph paper


def ruled_areas(page: PdfPage) -> Iterator[Rect]:
    """Around each set of touching rules that has a vertical one inside it. The smallest first."""
    if len(page.horizontals) * len(page.verticals) > _MOST_CROSSINGS:
        return
    areas = []
    for horizontals, verticals in _meshes(page):
        area = Rect.around(
            [Rect(rule.start, rule.at, rule.end, rule.at) for rule in horizontals]
            + [Rect(rule.at, rule.start, rule.at, rule.end) for rule in verticals]
        )
        inner = area.grown(-2 * TOUCHING)
        if any(inner.left < rule.at < inner.right for rule in verticals):
            areas.append(area)
    yield from sorted(areas, key=lambda area: area.area)


def _meshes(page: PdfPage) -> list[tuple[set[Rule], set[Rule]]]:
    meshes: list[tuple[set[Rule], set[Rule]]] = []
    for rule in page.horizontals:
        near = page.verticals.within(rule.start - TOUCHING, rule.end + TOUCHING)
        met = {each for each in near if each.start - TOUCHING <= rule.at <= each.end + TOUCHING}
        if met:
            joined = [mesh for mesh in meshes if not met.isdisjoint(mesh[1])]
            meshes = [mesh for mesh in meshes if met.isdisjoint(mesh[1])]
            meshes.append(
                ({rule}.union(*(m[0] for m in joined)), met.union(*(m[1] for m in joined)))
            )
    return meshes


def without_titles(area: Rect, lines: Sequence[Line], page: PdfPage) -> Rect:
    """A frame may hold the caption and the notes too, above and below the inner rules."""
    within = page.verticals.within(area.left + 2 * TOUCHING, area.right - 2 * TOUCHING)
    inner = [rule for rule in within if rule.start < area.bottom and rule.end > area.top]
    top = min((rule.start for rule in inner), default=area.top)
    bottom = max((rule.end for rule in inner), default=area.bottom)

    def has_cells(part: Rect) -> bool:
        levels = levels_of(lines_in(part, lines), page.verticals)
        return any(len(level) > 1 and not CAPTION.match(level[0].text) for level in levels)

    return area._replace(
        top=area.top if has_cells(area._replace(bottom=top)) else max(top, area.top),
        bottom=area.bottom if has_cells(area._replace(top=bottom)) else min(bottom, area.bottom),
    )
