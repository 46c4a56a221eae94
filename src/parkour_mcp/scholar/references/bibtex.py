"""BibTeX and biblatex files. A broken entry is reported, and the next one is still read."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise

from parkour_mcp.envelope.fence import one_line
from parkour_mcp.scholar.references.reference import BibtexEntry, Reference, reference
from parkour_mcp.scholar.tex import untexed

START = r"(?<![\w.\\])@[ \t]{0,3}([A-Za-z]{2,30})(\s{0,20}\{|\()"
BETWEEN_NAMES = r"(?i)\sand\s(?![^{}]*\})"
_MAX_VALUE = 4000  # also bounds macros that are made of macros
_PAPERS = ("article", "inproceedings", "conference")
_NOT_WORKS = ("preamble", "set", "xdata", "control")
_FIELD = r"([^\s=,{}\"#%][^\n=,{}\"#%]{0,100})\s*=\s*"  # Scopus puts spaces in names


class _Broken(Exception):
    pass


def read(text: str) -> list[Reference]:
    text = re.sub(r"(?m)^[ \t]*%[ \t%]*@.*", "", text)  # an entry that was commented out
    starts = list(re.finditer(START, text))
    # An entry never runs past the next that opens a line, so a missing brace costs only one.
    walls = [each.start() for each in starts if _opens_line(text, each.start())]
    stretches = pairwise(dict.fromkeys([0, *walls, len(text)]))
    parser = _Parser()
    return [each for start, end in stretches for each in parser.entries(text[start:end])]


def first_entry(text: str) -> tuple[str, dict[str, str]]:
    """Its key and its fields, still in TeX. Both are empty if it cannot be read."""
    parser = _Parser()
    found = parser.entries(text[:20_000])
    return (found[0].key, parser.first_fields) if found and not found[0].unreadable else ("", {})


def first_field(fields: Mapping[str, str], *names: str) -> str:
    """The first of these that holds something, out of TeX."""
    return untexed(next(filter(None, map(fields.get, names)), ""))


def _opens_line(text: str, at: int) -> bool:
    return not text[max(at - 20, 0) : at].rpartition("\n")[2].strip()


class _Parser:
    def __init__(self) -> None:
        self.first_fields: dict[str, str] = {}
        self._macros: dict[str, str] = {}
        self._count = 0
        self._text = ""
        self._at = 0

    def entries(self, text: str) -> list[Reference]:
        self._text, self._at = text, 0
        references = []
        while start := re.compile(START).search(text, self._at):
            self._at = start.end()
            kind, closer = start[1].lower(), ")" if start[2] == "(" else "}"
            if found := self._entry(kind, closer, start.start()):
                references.append(found)
        return references

    def _entry(self, kind: str, closer: str, start: int) -> Reference | None:
        is_work = kind not in ("string", "comment", *_NOT_WORKS)
        # EndNote writes no key, or one with spaces.
        key = self._take(r"\s*+([^=,{}\n]{0,200}+)\s*+,") if is_work else None
        self._count += is_work
        name = key[1].strip() if key else ""
        label = name or f"entry {self._count}"
        try:
            if kind == "string":
                self._macros |= self._fields(closer)
            elif is_work:
                fields = self._fields(closer)
                self.first_fields = self.first_fields or fields
                whole = BibtexEntry(kind, fields, self._text[start : self._at])
                return replace(_reference(label, name, kind, fields), bibtex=whole)
            else:
                self._group(closer)
        except _Broken as fault:
            if is_work:
                return Reference(one_line(label, 80), unreadable=str(fault))
        return None

    def _fields(self, closer: str) -> dict[str, str]:
        fields: dict[str, str] = {}
        while True:
            self._take(r"(?:[\s,]|%[^\n]*)*+")
            if self._take(re.escape(closer)):
                return fields
            name = self._take(_FIELD)
            if name is None:
                rest = one_line(self._text[self._at : self._at + 40])
                raise _Broken(f"a field was expected at: {rest}" if rest else "it is not closed")
            fields.setdefault(name[1].strip().lower(), self._value())

    def _value(self) -> str:
        value = ""
        while True:
            if opener := self._take(r'[{"]'):
                value += self._group("}" if opener[0] == "{" else '"')
            elif word := self._take(r'[^\s,#{}")]+'):
                value += self._macros.get(word[0].lower(), word[0])
            value = value[:_MAX_VALUE]
            if not self._take(r"\s*+#\s*"):
                return value

    def _group(self, closer: str) -> str:
        start, depth = self._at, 0
        for mark in re.compile(r'\\"|[{}")]').finditer(self._text, start):
            if mark[0] == closer and not depth:
                self._at = mark.end()
                return self._text[start : mark.start()]
            depth += {"{": 1, "}": -1}.get(mark[0], 0)
        self._at = len(self._text)
        raise _Broken("a brace or a quotation mark is not closed")

    def _take(self, pattern: str) -> re.Match[str] | None:
        found = re.compile(pattern).match(self._text, self._at)
        self._at = found.end() if found else self._at
        return found


def _reference(label: str, key: str, kind: str, fields: dict[str, str]) -> Reference:
    def literal(name: str) -> str:
        """Without the escapes that reference managers put even into DOIs and URLs."""
        value = re.sub(r"\\(?:url|href|doi)\b", " ", fields.get(name, ""))
        return untexed(value.replace("~", "%7E" if "://" in value else " "))

    archive = (literal("archiveprefix") or literal("eprinttype")).lower()
    prefix = {"": "arXiv:", "arxiv": "arXiv:", "pubmed": "PMID:"}.get(archive, "other:")
    is_rfc = re.search("(?i)rfc|request for comments", literal("type") + literal("series"))
    others = [
        prefix + literal("eprint").removeprefix("arXiv:"),
        literal("volume").replace("abs/", "arXiv:"),  # DBLP
        "PMID:" + literal("pmid"),
        "RFC:" + literal("number") if is_rfc else "",
        *map(literal, ("url", "journal", "journaltitle", "howpublished", "note", "pmcid")),
    ]
    title = ": ".join(filter(None, (fields.get("title"), fields.get("subtitle"))))
    venues = (fields.get(name) for name in ("journal", "journaltitle", "booktitle"))
    return reference(
        label,
        key=key,
        title=untexed(title),
        doi=literal("doi"),
        others=others,
        authors=map(untexed, _names(fields.get("author", ""))),
        date=literal("year") or literal("date"),
        venue=_venue(next(filter(None, venues), "")),
        is_paper=kind in _PAPERS,
    )


def _names(field: str) -> list[str]:
    names = re.split(rf"{BETWEEN_NAMES}|;\s", field)
    return [*names[:-1], "others"] if len(field) == _MAX_VALUE else names  # it was cut short


def _venue(field: str) -> str:
    """Astronomers write `\\apj`, which a style file spells out."""
    return "" if re.fullmatch(r"\W*\\\w+\W*", field) else untexed(field)
