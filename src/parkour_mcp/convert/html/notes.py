"""Notes, readings and lettered lists: what stands beside the text, and Markdown would lose."""

from __future__ import annotations

import re
from itertools import islice, takewhile
from string import ascii_lowercase

from turbohtml import Element, Node, Text

from parkour_mcp.convert.html.census import Census
from parkour_mcp.convert.html.tree import ANY_HEADING, drop, has_text, is_inline, text_before, words
from parkour_mcp.convert.numerals import numeral

NOTE = "parkour-note"
"""A note that stands in the middle of its sentence."""

_MARK = re.compile(r"\[?(\d{1,4}|[*†‡])\]?")
_LABEL = re.compile(r"[\[(]?\s*((?:[a-z]+ )?\d{1,4}|[a-z]{1,2}|[*†‡])\s*[\])]?", re.IGNORECASE)
_NOTE_LINKS = "a[role=doc-noteref],a.footnote-reference,a.footnote-ref"
_BACKLINKS = "[role=doc-backlink],.footnote-backref,.footnote-back,.reversefootnote"
_WORD = re.compile(r"[^\W\d]{2}")


def bracket_margin_notes(census: Census) -> None:
    """LaTeXML, which renders arXiv's papers, writes a footnote in the middle of its sentence."""
    for note in census.marked("span.ltx_note"):
        drop(note.select(".ltx_note_mark,.ltx_tag_note,.ltx_note_type"))
        note.tag = NOTE


def open_pop_ups(named: list[Element], unfolding: list[Element]) -> None:
    """Notes that a click or the pointer shows, whether their markup hides them or not."""
    for element in named:
        if element.tag in ("span", "sup", "cite") and element.parent is not None:
            _open_pop_up(element)
        elif has_text(element):
            _show(element)
    for element in unfolding:
        if element.tag == "span" and text_before(element).strip():
            _show(element).tag = NOTE


def _open_pop_up(element: Element) -> None:
    parts = [child for child in element.children if has_text(child)]
    first = parts[0] if parts else None
    mark = _MARK.fullmatch(words(first)) if first else None
    if first is None or element.closest(NOTE) or not text_before(element).strip():
        return
    if mark and len(parts) <= 2 and not (first.select_one("a[href]") or first.matches("a[href]")):
        first.replace_with(Text(f"[^{mark[1]}]"))
        element.tag = "span"
        for note in parts[1:]:
            _show(note if isinstance(note, Element) else note.wrap(Element("span"))).tag = NOTE
    elif not mark and _WORD.search(element.text) and not element.select_one("[class*=note i]"):
        _show(element).tag = NOTE


def _show(element: Element) -> Element:
    for name in ("style", "hidden"):
        element.attrs.pop(name, None)
    return element


def gather_readings(readings: list[Element]) -> None:
    """Ruby follows its line, so that the line can be searched and quoted as it is printed."""
    gathered: dict[Node, dict[str, None]] = {}
    ends: dict[Node, Node] = {}
    for reading in readings:
        base = (each for each in islice(reading.previous_siblings, 3) if has_text(each))
        word = next(map(words, base), "")
        if has_text(reading) and reading.parent is not None:
            line = gathered.setdefault(_end_of_line(reading, ends), {})
            line[f"{word} ({words(reading)})".lstrip()] = None
    for end, line in gathered.items():
        heading = end.closest(ANY_HEADING)
        listed = Text(f" [readings: {', '.join(line)}]")
        if (heading or end).parent is not None:
            (heading or end).insert_after(Element("p", None, [listed]) if heading else listed)
    drop(readings)


def _end_of_line(node: Node, ends: dict[Node, Node]) -> Node:
    while isinstance(node.parent, Element) and is_inline(node.parent):
        node = node.parent
    if node not in ends:
        line = [node, *takewhile(is_inline, node.next_siblings)]
        ends.update(dict.fromkeys(line, line[-1]))
    return ends[node]


def label_footnotes(census: Census) -> None:
    raised = [link for sup in census.tagged("sup") for link in sup.select(":scope > a[href*='#']")]
    labels: dict[str, str] = {}
    for link in [*raised, *census.marked(_NOTE_LINKS)]:
        if label := _LABEL.fullmatch(words(link)):
            labels[(link.attr("href") or "").partition("#")[2]] = name = label[1].replace(" ", "-")
            link.tag = "span"
            link.text = f"[^{name}]"
    if not labels:
        return
    drop(link for link in census.marked(_BACKLINKS) if not _WORD.search(link.text))
    for notes in census.tagged("ol"):
        items = notes.select(":scope > li")
        if items and all(item.attr("id") in labels for item in items):
            notes.tag = "div"
            for item in items:
                item.tag = "div"
                _prefix(item, f"[^{labels[item.attr('id') or '']}]: ")


def letter_lists(census: Census) -> None:
    """Markdown only counts upward in digits, but a text that says "see (b)" needs its letters."""
    for ordered in census.tagged("ol"):
        kind = ordered.attr("type") or ""
        step = -1 if "reversed" in ordered.attrs else 1
        if kind in ("a", "A", "i", "I") or step < 0 or ordered.select_one("li[value]"):
            ordered.tag = "ul"
            items = ordered.select(":scope > li")
            number = _integer(ordered.attr("start"), len(items) if step < 0 else 1)
            for item in items:
                number = _integer(item.attr("value"), number)
                label = _counted(number, kind.lower())
                _prefix(item, f"({label.upper() if kind.isupper() else label}) ")
                number += step


def _integer(value: str | None, default: int) -> int:
    return int(value) if value and re.fullmatch("[0-9]{1,6}", value) else default


def _counted(number: int, kind: str) -> str:
    """After z, a browser's letters are not Word's, so digits are written."""
    if kind == "a" and number <= len(ascii_lowercase):
        return numeral(number, "lowerLetter")
    return numeral(number, "lowerRoman" if kind == "i" else "decimal")


def _prefix(item: Element, label: str) -> None:
    first = item.select_one(":scope > p:first-child")
    opens_it = first and not any(map(has_text, first.previous_siblings))
    (first if first and opens_it else item).insert(0, Text(label))
