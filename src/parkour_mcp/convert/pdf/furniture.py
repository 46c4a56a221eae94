"""Running headers, footers and page numbers."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from parkour_mcp.convert.pdf.model import Line, PdfPage

_MARGIN = 0.15  # of the page's height
_FOLIO = re.compile(r"^\W*(\d{1,5})\b|\b(\d{1,5})(?: ?(?:/|of) ?\d{1,5})?\W*$")
_BARE_FOLIO = re.compile(r"[-–— ]*((?!19\d\d|20\d\d)\d{1,4}|[ivxl]{1,7})[-–— ]*")  # but no year
_AUTHORS_OWN = re.compile(
    r"[.:]$|^(?:chapter|section|part|step|question|exercise|table|figure) \d+$", re.IGNORECASE
)
_LEAST_REPEATS = 3

_Key = tuple[int, str]
"""A height on the page, and a text in which a number is relative to the page's own."""


def drop_furniture(pages: Sequence[PdfPage], body_size: float) -> dict[int, str]:
    """What stands apart at an edge, and repeats at that height or counts the pages.

    Gives the page numbers that were printed there, by position.
    """
    rows = [(page, row) for page in pages for row in _edge_rows(page, body_size)]
    seen = Counter(key for page, row in rows for key in set(_keys(page, row)))
    least = max(2, min(_LEAST_REPEATS, len(pages)))
    folios: dict[int, str] = {}
    for page, row in rows:
        repeats = {
            what: sum(seen[height + off, what] for off in (-1, 0, 1))
            for height, what in _keys(page, row)
        }
        bare = len(row) == 1 and _BARE_FOLIO.fullmatch(row[0].text)
        counting = [what for what, count in repeats.items() if count >= least and "\n" in what]
        if counting:
            folios[page.number] = str(int(counting[0].partition("\n")[0]) + page.number)
        elif bare and (len(pages) == 1 or bare[1].isalpha()):
            folios.setdefault(page.number, bare[1])
        if (bare or max(repeats.values()) >= least) and len(row) < len(page.lines):
            dropped = set(map(id, row))
            page.lines = [line for line in page.lines if id(line) not in dropped]
    return folios


def page_labels(pages: Sequence[PdfPage], folios: dict[int, str]) -> list[str]:
    """The file's own labels, else the printed numbers, else the positions."""
    if any(page.label not in ("", str(page.number + 1)) for page in pages):
        return [page.label or str(page.number + 1) for page in pages]
    return [folios.get(page.number) or _implied(page.number, folios) for page in pages]


def _implied(number: int, folios: dict[int, str]) -> str:
    """The first page of an article or a chapter often has no number, but counts."""
    for step in (1, -1, 2, -2):
        neighbour = folios.get(number + step, "")
        if neighbour.isdecimal() and int(neighbour) > step:
            return str(int(neighbour) - step)
    return str(number + 1)


def _keys(page: PdfPage, row: list[Line]) -> Iterator[_Key]:
    height = round((row[0].y - page.box.top) / 2)
    yield height, " ".join(line.text for line in row)
    for line in row:
        # A sentence or a heading that happens to count along with the pages is the author's.
        if len(line.text) < 120 and not _AUTHORS_OWN.search(line.text):
            for found in _FOLIO.finditer(line.text):
                rest = line.text[: found.start()] + line.text[found.end() :]
                yield height, f"{int(found[1] or found[2]) - page.number}\n{rest}"


def _edge_rows(page: PdfPage, body_size: float) -> Iterator[list[Line]]:
    rows: list[list[Line]] = []
    for line in sorted(page.lines, key=lambda line: line.y):
        if not rows or line.y - rows[-1][0].y > 3:
            rows.append([])
        rows[-1].append(line)
    margin = _MARGIN * page.box.height
    for edge, inward in ((page.box.top, rows), (page.box.bottom, rows[::-1])):
        for count in range(min(3, len(inward) - 1), 0, -1):
            last, following = inward[count - 1][0], inward[count][0]
            if abs(last.y - edge) < margin and abs(following.y - last.y) > 1.7 * last.style.size:
                small = (r for r in inward[:count] if r[0].style.size < 1.15 * body_size)
                yield from (row for row in small if len(row) <= 4)
                break
