"""Formats in which a tag opens a line and other lines continue the last one.

They are RIS, EndNote's, PubMed's `.nbib` and Web of Science's plain text.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from parkour_mcp.scholar.references.reference import Reference, reference

_Record = dict[str, list[list[str]]]
"""For each tag, the lines of each of its values."""
_PAPER = r"(?i)e?jour|conf|cpaper|[jc]$"


@dataclass(frozen=True)
class Dialect:
    """From `opening` on, each field names tags, the best first."""

    start: str
    """Shows that a text is in this dialect."""
    tag: str
    opening: str
    """A record has it once."""
    kind: str
    title: str
    authors: str
    date: str
    venue: str
    doi: str
    others: str
    closing: str = ""
    key: str = ""
    pmid: str = ""
    has_a_name_a_line: bool = False

    def read(self, text: str) -> list[Reference]:
        records = (each for each in self._records(text) if self._is_work(each))
        return [self._reference(record, number) for number, record in enumerate(records, 1)]

    def _records(self, text: str) -> Iterator[_Record]:
        """A record that lacks its first or its last tag is still read."""
        record: _Record = {}
        lines: list[str] = []
        for line in text.split("\n"):
            tag = re.match(self.tag, line)
            if not tag:
                lines.append(line.strip())
                continue
            name, lines = tag[1].upper(), [line[tag.end() :].strip()]
            if name == self.closing or (name == self.opening and name in record):
                yield record
                record = {}
            if name != self.closing:
                record.setdefault(name, []).append(lines)
        yield record

    def _is_work(self, record: _Record) -> bool:
        """Not a file's header or its end mark."""
        return bool(_values(record, f"{self.opening} {self.title} {self.doi} {self.authors}"))

    def _reference(self, record: _Record, number: int) -> Reference:
        def first(tags: str) -> str:
            return next(iter(_values(record, tags)), "")

        # PubMed marks what each of an article's ids is: `10.1000/a [doi]`, `S0140 [pii]`.
        dois = (each.removesuffix(" [doi]") for each in _values(record, self.doi))
        is_from_pubmed = re.search("(?i)pubmed|medline|nlm", " ".join(_values(record, "DB DP")))
        pmid = first(self.pmid) or (first("AN") if is_from_pubmed else "")
        return reference(
            first(self.key) or f"entry {number}",
            key=first(self.key),
            title=first(self.title),
            doi=next((each for each in dois if not re.search(r" \[\w+\]$", each)), ""),
            others=[f"PMID:{pmid}", *_values(record, self.others)],
            authors=self._authors(record),
            date=first(self.date),
            venue=first(self.venue),
            is_paper=bool(re.match(_PAPER, first(self.kind))),
        )

    def _authors(self, record: _Record) -> list[str]:
        tag = next((each for each in self.authors.split() if each in record), "")
        if self.has_a_name_a_line:
            return [line for lines in record.get(tag, ()) for line in lines]
        return [name for value in _values(record, tag) for name in value.split(";")]


def _values(record: _Record, tags: str) -> list[str]:
    values = (" ".join(lines).strip() for tag in tags.split() for lines in record.get(tag, ()))
    return list(filter(None, values))


DIALECTS = (
    Dialect(
        start=r"(?m)^[ \t]{0,20}PMID- ?[0-9]+\s*^[ \t]{0,20}[A-Z]{2,4} {0,2}- ",
        tag=r" {0,4}([A-Z]{2,4}) {0,2}-(?!\S)",
        opening="PMID",
        kind="PT",
        title="TI BTI",
        authors="FAU AU",
        date="DP",
        venue="TA JT",
        doi="LID AID",
        others="",
        pmid="PMID",
    ),
    Dialect(
        start=r"(?mi)^[ \t]{0,20}(?:TY|TI|T1|ER)[ \t]{1,4}[-–—](?!\S)",
        tag=r"\s*([A-Z][A-Z0-9]|[a-z][a-z0-9](?=\s\s))\s{1,4}[-–—](?!\S)",
        opening="TY",
        closing="ER",
        kind="TY",
        key="ID",
        title="TI T1 CT BT",
        authors="AU A1",
        date="PY Y1 DA",
        venue="JF JO T2 JA J2",
        doi="DO DI",
        others="AN M3 UR L3 LK C2",
    ),
    Dialect(
        start=r"(?m)^%0 [A-Z]",
        tag=r"\s*%(\S)(?!\S)",
        opening="0",
        kind="0",
        key="F",
        title="T",
        authors="A",
        date="D",
        venue="J B",
        doi="R",
        others="U M 2 J",
    ),
    Dialect(
        start=r"(?m)^PT [A-Z][ \t]*$",
        tag=r"([A-Z][A-Z0-9])(?!\S)",
        opening="PT",
        closing="ER",
        kind="PT",
        title="TI",
        authors="AF AU",
        date="PY",
        venue="SO JI",
        doi="DI",
        others="",
        pmid="PM",
        has_a_name_a_line=True,
    ),
)
