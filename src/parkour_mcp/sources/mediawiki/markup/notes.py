"""A wiki's footnotes and author-date citations, under the labels that a reader sees."""

from __future__ import annotations

import copy
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from urllib.parse import unquote

from turbohtml import Element, Text

from parkour_mcp.convert.html import page
from parkour_mcp.convert.html.positions import Ids
from parkour_mcp.convert.html.tree import child_elements, has_text
from parkour_mcp.sources.mediawiki.markup.results import References

_MARKERS = "sup.reference,.mw-ref"
_LISTS = "ol.references,ol.mw-references,ol.mw-subreference-list"
_PREFIX = "CITEREF"
_MAX_LABEL = 40
_MAX_ENTRIES = 20  # for one label, however many lists repeat it


class WikiNotes:
    """Making one rewrites the tree: markers become `[^1]`, and notes start with `[^1]: `."""

    def __init__(self, body: Element) -> None:
        self._body = body
        self._ids = {each.attr("id") or "": each for each in reversed(body.select("[id]"))}
        self._notes: dict[Element, str] = {}
        self._parents: dict[Element, Element] = {}
        lists = body.select(_LISTS)
        self._write_lists(lists, self._write_markers())
        self._holders = {up for each in lists for up in each.ancestors}
        self.labels = list(dict.fromkeys(self._notes.values()))

    def lie_in(self, element: Element) -> bool:
        return element in self._holders

    def resolve(self, labels: Sequence[str], keys: Sequence[str], url: str) -> References:
        notes: dict[str, list[Element]] = {}
        for note, label in self._notes.items():
            notes.setdefault(_folded(label) or label, []).append(note)
        names = [name for name, each in reversed(self._ids.items()) if _is_citation(name, each)]
        spellings = self._spellings(names)
        found_notes = {label: notes.get(_folded(label) or _label(label)) for label in labels}
        found_names = {key: _citation_name(key, spellings) for key in keys}
        return References(
            {
                label: _texts(self._with_sources(found[:_MAX_ENTRIES]), url)
                for label, found in found_notes.items()
                if found
            },
            {key: _texts([self._citation(name)], url) for key, name in found_names.items() if name},
            self.labels,
            [name.removeprefix(_PREFIX) for name in names],
            any(len(found) > 1 for found in found_notes.values() if found),
        )

    def _write_markers(self) -> dict[Element, str]:
        """The number in a note's id is not its label: only its marker has that."""
        marked: dict[Element, str] = {}
        for marker in self._body.select(_MARKERS):
            marker.tag = "span"  # without a link it is a page locator, which is no exponent
            whole = _label(marker.text)
            for link in marker.select("a[href*='#']"):
                label = _label(link.text)
                if not 0 < len(label) <= _MAX_LABEL:
                    continue
                if note := self._ids.get(self._target(link)):
                    marked.setdefault(note, label)
                # French wikis bracket the link, not its text.
                (marker if whole == label else link).text = f"[^{label}]"
                link.tag = "span"
        return marked

    def _write_lists(self, lists: list[Element], marked: dict[Element, str]) -> None:
        for notes in lists:
            notes.tag = "div"
            nested = notes.has_class("mw-subreference-list")
            parent = notes.closest("[data-note]") if nested else None
            stem = f"{self._notes[parent]}." if parent in self._notes else ""
            for number, note in enumerate(child_elements(notes), 1):
                # The parent of sub-references may have no marker of its own.
                stated = _label(note.attr("data-mw-footnote-number") or "")
                label = (marked.pop(note, "") or stated or f"{stem}{number}")[:_MAX_LABEL]
                self._notes[note] = note.attrs["data-note"] = label
                note.tag = "div"
                note.insert(0, Text(f"[^{label}]: "))
                if parent and stem:
                    self._parents[note] = parent
        for note, holder in reversed(self._parents.items()):
            holder.insert_after(note)
        # What is left are notes that templates write by hand, outside any list.
        for target, label in marked.items():
            self._notes.setdefault(target, label)

    def _target(self, link: Element) -> str:
        fragment = (link.attr("href") or "").partition("#")[2]
        return fragment if fragment in self._ids else unquote(fragment)

    def _spellings(self, names: list[str]) -> dict[str, str]:
        """A citation's id by the id itself, with or without its prefix, and by its links' text."""
        spellings = {_folded(name.removeprefix(_PREFIX)): name for name in reversed(names)}
        known = set(names)
        for link in self._body.select("a[href^='#']"):
            if (name := self._target(link)) in known:
                spellings.setdefault(_folded(link.text), name)
        spellings.pop("", None)
        return spellings | {name.removeprefix(_PREFIX): name for name in names}

    def _with_sources(self, notes: list[Element]) -> Iterator[Element]:
        """A note such as "Smith 2003, p. 4" is of little use without the entry that it names."""
        for note in notes:
            for each in filter(None, (self._parents.get(note), note)):
                by_hand = "data-note" not in each.attrs
                yield _entry(each, f"[^{self._notes[each]}]") if by_hand else each
                names = dict.fromkeys(map(self._target, each.select("a[href^='#']")))
                cited = [n for n in names if n in self._ids and _is_citation(n, self._ids[n])]
                yield from map(self._citation, cited[:_MAX_ENTRIES])

    def _citation(self, name: str) -> Element:
        return _entry(self._ids[name], f"#{name}")


def _entry(target: Element, name: str) -> Element:
    """A copy of the list item or paragraph that an id marks, unless that holds other entries."""
    holder = target.closest("li,dd,p,[data-note]")
    if holder is None or (has_text(target) and len(holder.select("cite,li,dd")) > 1):
        holder = target
    entry = copy.deepcopy(holder)
    entry.tag = "div"
    entry.insert(0, Text(f"{name}: "))
    return entry


def _is_citation(name: str, element: Element) -> bool:
    return name.startswith(_PREFIX) or element.has_class("citation")


def _citation_name(key: str, spellings: dict[str, str]) -> str | None:
    bare = re.sub(f"(?i)^{_PREFIX}", "", unquote(key).rpartition("#")[2].strip())
    return spellings.get(bare) or spellings.get(_folded(bare))


def _label(text: str) -> str:
    return "-".join(re.sub(r"[\[\]()^\u200b-\u200f]", "", text).split())


def _folded(text: str) -> str:
    """`[note 3]`, `Note-3` and `note ۳` are one label; `1.1` is not `11`."""
    plain = unicodedata.normalize("NFKD", text.casefold())
    kept = re.sub(r"[^\w.]|_|(?<!\d)\.|\.(?!\d)", "", plain)
    return "".join(str(unicodedata.digit(char, char)) for char in kept)


def _texts(elements: Iterable[Element], url: str) -> list[str]:
    bodies = (Element("body", None, [copy.deepcopy(each)]) for each in elements)
    return list(dict.fromkeys(page.write(b, url, url, Ids.IF_FEW).text.strip() for b in bodies))
