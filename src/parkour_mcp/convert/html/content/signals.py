"""Evidence for and against each text. Each pass names what it sees, and decides nothing."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from parkour_mcp.convert.html.content.boxes import Box
from parkour_mcp.convert.html.content.layout import Layout, vocabulary
from parkour_mcp.convert.html.content.names import SURROUNDING
from parkour_mcp.convert.html.content.records import PRICE

Signals = Iterator[tuple[Box, str]]

_SHAPES = {"p": "paragraph", "pre": "code", "table": "table", "h2": "heading", "h3": "heading"}
_SHAPES |= dict.fromkeys(("ul", "ol", "dl"), "list")
_SMALL_PRINT = re.compile(
    r"©|rights reserved|privacy (?:policy|notice)|terms (?:of|and|&)|cookies|your browser"
    r"|newsletter|subscribe|sign (?:in|up)|log ?in|affiliate|your (?:cart|email|inbox)|add to"
)
_LEADS_ELSEWHERE = re.compile(
    r"^(?:related|recommended|similar|popular|trending|latest|recent|more (?:from|like|in|on|to)"
    r"|more (?:stor|artic)|read (?:more|next)|keep reading|explore more|up next|share|follow us"
    r"|about the author|leave a|stay (?:in|up|conn)|categories|tags|most (?:read|popular))"
    r"|also (?:like|bought|viewed|love|enjoy)|you (?:may|might)|bought together|pairs? well"
    r"|newsletter|subscribe|sign up|contents$|on this page|in this article"
)
_OPINIONS = re.compile(r"\b(?:reviews|comments?|responses|ratings)\b")


def signals(layout: Layout) -> dict[Box, list[str]]:
    found = {box: ["any", *layout.kinds[box]] for box in layout.texts}
    passes = _wording, _kind_of_page, _links, _neighbours, _regions, _order, _repetition, _captions
    for look in passes:
        for box, signal in look(layout):
            found[box].append(signal)
    return found


def _wording(layout: Layout) -> Signals:
    for box in layout.texts:
        text = box.text
        yield box, _SHAPES.get(box.tag, "other")
        yield from ((box, f"over {size}") for size in (40, 200) if box.own > size)
        if text.endswith(("...", "…", "[…]")):
            yield box, "cut short"
        elif text[-1] in ".!?。:”":
            yield box, "sentence"
        if box.own < 60 and PRICE.search(text):
            yield box, "price"
        if box.own < 400 and _SMALL_PRINT.search(text.lower()):
            yield box, "small print"
        words = vocabulary(text)
        if len(words & layout.topic) >= 2:
            yield box, "on topic"
        if len(layout.summary) > 5 and len(words & layout.summary) > 0.7 * len(layout.summary):
            yield box, "summary"


def _kind_of_page(layout: Layout) -> Signals:
    for box in layout.texts:
        if layout.is_product:
            yield box, "on product page"
        if not layout.is_thread:
            continue
        is_label = box.own < 40 and box.tag != "p" and box.text[-1] not in ".!?"
        if is_label and box not in layout.signatures:
            yield box, "label in thread"
        if layout.kinds[box] & {"profile", "signature"}:
            yield box, "profile in thread"


def _links(layout: Layout) -> Signals:
    """Link density of the text, and of the smallest group and area around it."""
    where = " in listing" if layout.is_listing else ""
    around = {layout.root: (layout.root, layout.root)}
    for box in layout.boxes:
        group, area = around[box.parent or box]
        if box.children:
            group, area = box if box.size >= 150 else group, box if box.size >= 800 else area
        around[box] = group, area
        if not box.own:
            continue
        if box.own_linked > 0.8 * box.own:
            yield box, "link" + where
        if group.linked > 0.3 * group.size:
            yield box, "some links" + where
        if group.linked > 0.65 * group.size:
            yield box, "mostly links" + where
        if area.linked > 0.3 * area.size:
            yield box, "linked area" + (" of product" if layout.is_product else where)


def _neighbours(layout: Layout) -> Signals:
    texts = layout.texts
    paragraphs: Counter[Box | None] = Counter()
    for box in texts:
        paragraphs[box.parent] += box.prose if box.tag == "p" else 0
    for index, box in enumerate(texts):
        if paragraphs[box.parent] > 300:
            yield box, "among paragraphs"
        if box.level and any(after.prose for after in texts[index + 1 : index + 3]):
            yield box, "heads prose"


def _regions(layout: Layout) -> Signals:
    prose = layout.prose[layout.root]
    long = " of long read" if layout.is_long_read else ""
    regions = {
        "main": layout.main,
        "article": layout.around_title(0.3 * prose, "article"),
        "opening": layout.around_title(min(prose / 4, 300)),
        "core" + long: layout.densest(layout.prose, 0.55),
        "prose" + long: layout.densest(layout.prose, 0.85),
        "bulk": layout.densest(layout.amount, 0.7),
    }
    for name, region in regions.items():
        if region is None:
            continue
        for box in layout.texts:
            side = "in" if region.holds(box) else "before" if box.start < region.start else "after"
            yield box, f"{side} {name}"


def _order(layout: Layout) -> Signals:
    total = layout.prose[layout.root]
    prose = since_title = 0
    for box in layout.texts:
        if layout.title and box.start < layout.title.start:
            yield box, "before title"
        elif layout.title and since_title < 600:
            since_title += box.own
            yield box, "near title"
        if total and not layout.is_listing and prose > 0.9 * total:
            yield box, "past the prose" if prose >= total else "late"
        prose += 0 if layout.kinds[box] & SURROUNDING else box.own_prose


def _repetition(layout: Layout) -> Signals:
    counts = Counter(box.text for box in layout.texts)
    refrain = "refrain in listing" if layout.is_listing and not layout.is_thread else "refrain"
    seen: set[str] = set()
    for box in layout.texts:
        record = layout.records.get(box)
        series = record.parent if record else None
        chief = series is not None and layout.amount[series] > 0.4 * layout.amount[layout.root]
        if series:
            linked = series.linked > 0.15 * series.size
            yield box, "chief record" if chief else "linked record" if linked else "record"
        if chief and box.own_linked > 0.8 * box.own:
            yield box, "link of chief record"
        if box.text in seen and box.own > 40:
            yield box, "said before"
        if counts[box.text] >= 3:
            yield box, refrain
        if not layout.kinds[box] & SURROUNDING:
            seen.add(box.text)


def _captions(layout: Layout) -> Signals:
    """A heading such as "You may also like" speaks for its siblings, up to the next of its rank."""
    captioned: dict[Box, str] = {}
    for box in layout.boxes:
        inherited = current = captioned.get(box, "")
        if inherited and box.own:
            yield box, inherited
        rank = 6
        for child in box.children:
            heading = _leading_heading(child)
            if heading and (signal := _caption_signal(heading, layout)):
                current, rank = signal, heading.level
            elif heading and heading.level <= rank:
                current, rank = inherited, 6
            if current and 2 * layout.amount[child] < layout.amount[layout.root]:
                captioned[child] = current


def _leading_heading(box: Box) -> Box | None:
    """The box as a heading, which may be wrapped with a "see all" link."""
    for _ in range(4):
        if box.level or box.size > 80 or not box.children:
            break
        box = box.children[0]
    return box if box.level else None


def _caption_signal(heading: Box, layout: Layout) -> str:
    text = heading.text.lower()
    if heading is layout.title or len(text) > 50:
        return ""
    if _LEADS_ELSEWHERE.search(text):
        return "captioned elsewhere"
    return "captioned opinions" if _OPINIONS.search(text) and not layout.is_thread else ""
