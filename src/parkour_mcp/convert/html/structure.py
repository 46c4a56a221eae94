"""Rewriting markup that the Markdown writer would flatten or misread."""

from __future__ import annotations

import re

from turbohtml import Element, Text

from parkour_mcp.convert.html.tree import ANY_HEADING, HEADINGS, drop, has_text, parent_of, words

_RENAMED = {
    **dict.fromkeys(("center", "fieldset", "legend", "hgroup", "dialog", "form", "search"), "div"),
    **dict.fromkeys(("tt", "kbd", "samp"), "code"),
    # ecmarkup, in which the ECMAScript specifications are written
    **dict.fromkeys(("emu-production", "emu-note", "emu-table", "emu-figure"), "div"),
    "emu-t": "code",
    "emu-mods": "sub",
}
_PARSER_DEPTH = 500
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_PERMALINK_MARKS = frozenset(
    ("", "¶", "#", "§", "🔗", "⚓", "⚓︎", "∞", "permalink", "link", "anchor")
)
_PERMALINKS = (
    "a.headerlink,a.pilcrow,a.self,a.self-link,a.anchor,a.doc-anchor,a.hash-link,a.header-anchor,"
    "a.anchor-link,a.permalink"
)
_NOTE_LABEL = re.compile(r"[\[(]?\s*((?:[a-z]+ )?\d{1,4}|[a-z]{1,2}|[*†‡])\s*[\])]?", re.IGNORECASE)
_NOTE_LINKS = "sup > a[href*='#'],a[role=doc-noteref],a.footnote-reference,a.footnote-ref"
_BACKLINKS = "[role=doc-backlink],.footnote-backref,.footnote-back,.reversefootnote"


def normalise(body: Element) -> None:
    _refill_headings(body)
    _write_grammar(body)
    _bracket_margin_notes(body)
    for element in list(body.iter_elements(_RENAMED)):
        element.tag = _RENAMED[element.tag]
    for element in body.select("[role=heading][aria-level]"):
        if (tag := f"h{element.attr('aria-level')}") in HEADINGS:
            element.tag = tag
    _list_api_entries(body)
    _drop_permalinks(body)
    _open_linked_cards(body)
    _label_footnotes(body)
    _letter_lists(body)


def _refill_headings(body: Element) -> None:
    """Past its depth limit the parser leaves elements empty, with their text after them."""
    for heading in list(body.iter_elements(HEADINGS)):
        text = None if len(heading) else heading.next_sibling
        if isinstance(text, Text) and sum(1 for _ in heading.ancestors) >= _PARSER_DEPTH:
            heading.append(text)


def _bracket_margin_notes(body: Element) -> None:
    """LaTeXML, which renders arXiv's papers, writes a footnote in the middle of its sentence."""
    for note in body.select("span.ltx_note"):
        drop(note.select(".ltx_note_mark,.ltx_tag_note,.ltx_note_type"))
        note.insert(0, Text(" [note: "))
        note.append(Text("]"))


def _write_grammar(body: Element) -> None:
    """Alternatives of a production are told apart by layout alone."""
    for alternative in body.iter_elements("emu-rhs"):
        production = parent_of(alternative)
        if production and "collapsed" not in production.attrs:
            alternative.insert(0, Element("br"))


def _list_api_entries(body: Element) -> None:
    """Sphinx's definitions become headings; rustdoc's signatures move ahead of their badges."""
    for term in body.select("dl[class] > dt[id]"):
        if term.select_one(".sig-name,.descname"):
            depth = sum(1 for up in term.ancestors if isinstance(up, Element) and up.tag == "dd")
            term.tag = "h6"
            term.attrs["data-entry-depth"] = str(depth)
            for description in term.next_siblings:
                if isinstance(description, Element) and description.tag == "dd":
                    description.attrs["data-entry"] = ""
    for description in body.select("dd[data-entry]"):
        description.tag = "div"
    for signature in body.select(".code-header"):
        if holder := parent_of(signature):
            holder.insert(0, signature)


def _drop_permalinks(body: Element) -> None:
    inside = [
        link for heading in body.iter_elements(HEADINGS) for link in heading.select("a,button")
    ]
    for link in [*inside, *body.select(_PERMALINKS)]:
        is_mark = words(link).strip("\u200b").lower() in _PERMALINK_MARKS
        if link.tag == "button":
            link.tag = "span"
            link.attrs.pop("id", None)
            is_mark = is_mark or words(link).lower().startswith("copy")
        if is_mark and not link.select_one("img[alt]:not([alt=''])"):
            link.clear()  # its id may still be a link's target


def _open_linked_cards(body: Element) -> None:
    """A link around blocks would flatten them. It moves into the card's heading."""
    for inner in list(body.iter_elements((*HEADINGS, "pre", "table"))):
        link = inner.closest("a[href]")
        if link is None:
            continue
        href = link.attr("href") or ""
        link.tag = "div"
        heading = link.select_one(ANY_HEADING)
        if heading is None:
            link.append(Element("a", {"href": href}, [Text("link")]))
        elif not href.startswith("#"):
            heading.wrap_children(Element("a", {"href": href}))


def _label_footnotes(body: Element) -> None:
    labels: dict[str, str] = {}
    for link in body.select(_NOTE_LINKS):
        if label := _NOTE_LABEL.fullmatch(words(link)):
            labels[(link.attr("href") or "").partition("#")[2]] = name = label[1].replace(" ", "-")
            link.tag = "span"
            link.text = f"[^{name}]"
    if not labels:
        return
    drop(link for link in body.select(_BACKLINKS) if not re.search(r"[^\W\d]{2}", link.text))
    for notes in body.select("ol:has(> li[id])"):
        items = notes.select(":scope > li")
        if all(item.attr("id") in labels for item in items):
            notes.tag = "div"
            for item in items:
                item.tag = "div"
                _prefix(item, f"[^{labels[item.attr('id') or '']}]: ")


def _letter_lists(body: Element) -> None:
    """Markdown only counts in digits, but a text that says "see (b)" needs its letters."""
    for ordered in list(body.iter_elements("ol")):
        kind, start = ordered.attr("type") or "", ordered.attr("start") or "1"
        if kind in ("a", "A", "i", "I"):
            ordered.tag = "ul"
            first = int(start) if re.fullmatch("[0-9]{1,6}", start) else 1
            for number, item in enumerate(ordered.select(":scope > li"), first):
                label = _counted(number, kind.lower())
                _prefix(item, f"({label.upper() if kind.isupper() else label}) ")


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
