"""Footnotes and lettered lists: numbering that the text refers to, and Markdown would lose."""

from __future__ import annotations

import re

from turbohtml import Element, Text

from parkour_mcp.convert.html.census import Census
from parkour_mcp.convert.html.tree import drop, has_text, words

_LABEL = re.compile(r"[\[(]?\s*((?:[a-z]+ )?\d{1,4}|[a-z]{1,2}|[*†‡])\s*[\])]?", re.IGNORECASE)
_NOTE_LINKS = "a[role=doc-noteref],a.footnote-reference,a.footnote-ref"
_BACKLINKS = "[role=doc-backlink],.footnote-backref,.footnote-back,.reversefootnote"
_WORD = re.compile(r"[^\W\d]{2}")
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")


def bracket_margin_notes(census: Census) -> None:
    """LaTeXML, which renders arXiv's papers, writes a footnote in the middle of its sentence."""
    for note in census.marked("span.ltx_note"):
        drop(note.select(".ltx_note_mark,.ltx_tag_note,.ltx_note_type"))
        note.insert(0, Text(" [note: "))
        note.append(Text("]"))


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
    if kind == "a" and 1 <= number <= 26:
        return chr(ord("a") + number - 1)
    if kind == "i" and 1 <= number < 40:
        return "x" * (number // 10) + _ROMAN_UNITS[number % 10]
    return str(number)


def _prefix(item: Element, label: str) -> None:
    first = item.select_one(":scope > p:first-child")
    opens_it = first and not any(map(has_text, first.previous_siblings))
    (first if first and opens_it else item).insert(0, Text(label))
