"""Which texts stay: the signals are weighed, and then what is too costly to lose comes back."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, islice, pairwise
from math import exp

from parkour_mcp.convert.html.content.boxes import Box
from parkour_mcp.convert.html.content.layout import Layout
from parkour_mcp.convert.html.content.names import SUSPECT
from parkour_mcp.convert.html.content.records import PRICE
from parkour_mcp.convert.html.content.signals import signals
from parkour_mcp.convert.html.content.weights import WEIGHTS

_RECALL_WEIGHT = 0.9  # beta squared of the F-score; what comes back then adds to the recall
_LIKELY = 0.5
_FLOW = frozenset(("p", "pre", "ul", "ol", "dl", "table", "blockquote", "figure", "details"))
_RUNNING_TEXT = 200
_COLUMN = 1000
_COLUMN_DEPTH = 3
_BESIDE_TEXT = SUSPECT | {"<aside>", "byline", "<form>"}
_COPY = 300


def choose(layout: Layout) -> set[Box]:
    kept = _likeliest({box: _chance(found) for box, found in signals(layout).items()})
    for also_wanted in (
        _further_columns,
        _running_text,
        _first_to_last_paragraph,
        _code_tables_and_notes,
        _speakers,
        _catalogue,
    ):
        kept |= set(also_wanted(layout, kept))
    kept -= set(_copies(layout, kept))
    return kept | _headings(layout, kept)


def _chance(found: list[str]) -> float:
    return 1 / (1 + exp(-sum(WEIGHTS.get(signal, 0) for signal in found) / 100))


def _likeliest(chances: dict[Box, float]) -> set[Box]:
    """Cut where the expected F-score peaks, so a page with only weak texts keeps its best."""
    ranked = sorted(chances, key=chances.__getitem__, reverse=True)
    hits = list(accumulate(chances[box] * box.own for box in ranked))
    sizes = accumulate(box.own for box in ranked)
    wanted = _RECALL_WEIGHT * hits[-1]
    scores = [hit / (size + wanted) for hit, size in zip(hits, sizes, strict=True)]
    least = min(_LIKELY, chances[ranked[scores.index(max(scores))]])
    return {box for box in ranked if chances[box] >= least}


def _further_columns(layout: Layout, kept: set[Box]) -> Iterator[Box]:
    """A text that a wide picture interrupts goes on in another block like its first."""
    article = layout.around_title(layout.prose[layout.root] / 2, "article")
    prose: Counter[tuple[object, ...]] = Counter()
    paragraphs = [box for box in layout.texts if box.tag == "p" and box.own_prose]
    for box in paragraphs:
        prose[_column(box)] += box.own_prose if box in kept else 0
    for box in paragraphs:
        in_article = article is not None and article.holds(box) and box not in layout.records
        if (in_article or prose[_column(box)] >= _COLUMN) and not layout.kinds[box] & _BESIDE_TEXT:
            yield box


def _column(paragraph: Box) -> tuple[object, ...]:
    """Equal for the paragraphs of like blocks, in like wrappers, under one ancestor."""
    block, *above = islice(paragraph.lineage(), 1, 1 + _COLUMN_DEPTH)
    return above[-1] if above else None, block.tag, block.element.attr("class") or block


def _running_text(layout: Layout, kept: set[Box]) -> Iterator[Box]:
    """The lists, tables and short lines among an author's paragraphs."""
    prose: Counter[Box | None] = Counter()
    for box in kept:
        prose[box.parent if box.tag in ("p", "pre") else box] += box.own_prose
    running: set[Box | None] = set()
    for box in layout.boxes:
        flows = box.tag in _FLOW or box.level or not box.linked
        joins = box.parent in running or (flows and prose[box.parent] >= _RUNNING_TEXT)
        if joins and not box.kinds & SUSPECT:
            running.add(box)
            yield box


def _first_to_last_paragraph(layout: Layout, kept: set[Box]) -> list[Box]:
    """Everything from a long text's first paragraph to its last; all of a technical one."""
    if layout.is_thread or layout.is_product or layout.catalogue:
        return []
    if layout.is_technical:
        region = layout.densest(layout.amount, 0.85)
    elif layout.is_long_read and not layout.is_listing:
        region = layout.densest(layout.prose, 0.7)
    else:
        return []
    inside = list(filter(region.holds, layout.texts))
    if region is layout.root or not layout.is_technical:
        ends = [index for index, box in enumerate(inside) if box in kept and box.own_prose]
        inside = inside[ends[0] : ends[-1]] if ends else []
    return [box for box in inside if not layout.kinds[box] & SUSPECT]


def _code_tables_and_notes(layout: Layout, _: set[Box]) -> Iterator[Box]:
    """Code, data tables, notes and a manual's list of chapters are never page furniture."""
    for box in layout.texts:
        kinds = layout.kinds[box]
        is_data = box.tag == "table" and 2 * box.own_linked < box.own
        if (box.tag == "pre" or is_data or kinds & {"note", "chapters"}) and not kinds & SUSPECT:
            yield box


def _speakers(layout: Layout, kept: set[Box]) -> list[Box]:
    """In a conversation, who wrote each post, and when."""
    if not layout.is_thread:
        return []
    heard = {layout.records.get(box) for box in kept - layout.signatures} - {None}
    return [box for box in layout.signatures if layout.records.get(box) in heard]


def _catalogue(layout: Layout, _: set[Box]) -> Iterator[Box]:
    """The name and the price of every item in a shop's list."""
    names: dict[Box, Box] = {}
    for box in layout.texts:
        record = layout.records.get(box)
        if record and record in layout.catalogue and "<button>" not in layout.kinds[box]:
            if PRICE.search(box.text):
                yield box
            elif record not in names or box.own_linked > names[record].own_linked:
                names[record] = box
    yield from names.values()


def _copies(layout: Layout, kept: set[Box]) -> Iterator[Box]:
    """A layout for phones says again what the layout for desktops has said."""
    if layout.is_thread or layout.is_technical:
        return  # a reply quotes what it answers, and a reference repeats itself
    seen: set[str] = set()
    copied: Counter[Box | None] = Counter()
    for box in layout.texts:
        if box in kept:
            copied[box] = box.own if box.text in seen else 0
            seen.add(box.text)
    for box in reversed(layout.boxes):
        copied[box.parent] += copied[box]
    end = 0
    for box in layout.boxes:
        is_block = box.children and box.prose >= _COPY and box not in layout.records
        if is_block and copied[box] == box.size:
            end = max(end, box.end)
        if box.start < end:
            yield box


def _headings(layout: Layout, kept: set[Box]) -> set[Box]:
    """The title, and each heading that stands before a text that stays."""
    found = set(filter(layout.title.holds, layout.texts)) if layout.title else set()
    for following, box in pairwise(reversed(layout.texts)):
        heads = box.level and (not following.level or following.level > box.level)
        if heads and (following in kept or following in found) and not layout.kinds[box] & SUSPECT:
            found.add(box)
    return found
