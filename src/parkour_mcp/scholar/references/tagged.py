"""RIS, and EndNote's tagged format: a tag opens a line, and other lines continue the last one."""

from __future__ import annotations

import re

from parkour_mcp.scholar.references.reference import Reference, described, reference
from parkour_mcp.scholar.text import plain

RIS_START = r"(?m)^[ \t]{0,20}TY[ \t\xa0]{1,4}[-–—]"
ENDNOTE_START = r"(?m)^%0 [A-Z]"
Record = dict[str, list[list[str]]]
"""For each tag, the lines of each of its values."""


def read_ris(text: str) -> list[Reference]:
    references = []
    for number, record in enumerate(_records(text, r"([A-Z][A-Z0-9])\s{1,4}[-–—](?!\S)", "TY"), 1):
        database = " ".join(_values(record, "DB", "DP")).lower()
        numbers = _values(record, "AN")
        if re.search("pubmed|medline|nlm", database):
            numbers += [f"PMID:{each}" for each in numbers]
        titles = _values(record, "TI", "T1", "CT", "BT")
        others = [*numbers, *_values(record, "M3", "UR", "L3", "LK", "C2")]
        key = _first(_values(record, "ID"))
        doi = _first(_values(record, "DO", "DI"))
        found = reference(key or f"entry {number}", plain(_first(titles)), doi, others)
        date = _first(_values(record, "PY", "Y1", "DA"))
        references.append(described(found, key, _values(record, "AU", "A1"), date))
    return references


def read_endnote(text: str) -> list[Reference]:
    references = []
    for number, record in enumerate(_records(text, r"%(\S)(?!\S)", "0"), 1):
        key, title, doi, date = (_first(_values(record, tag)) for tag in "FTRD")
        others = _values(record, "U", "M", "2", "J")
        found = reference(key or f"entry {number}", plain(title), doi, others)
        references.append(described(found, key, _values(record, "A"), date))
    return references


def _records(text: str, tag_pattern: str, opening: str) -> list[Record]:
    """A record that lacks its first or its last tag is still read."""
    records: list[Record] = []
    record: Record | None = None
    lines: list[str] = []
    for line in map(str.strip, text.split("\n")):
        tag = re.match(tag_pattern, line)
        if not tag:
            lines.append(line)
            continue
        lines = [line[tag.end() :]]
        if tag[1] == "ER":
            record = None
            continue
        if record is None or tag[1] == opening:
            records.append(record := {})
        record.setdefault(tag[1], []).append(lines)
    return records


def _values(record: Record, *tags: str) -> list[str]:
    values = (" ".join(lines).strip() for tag in tags for lines in record.get(tag, ()))
    return list(filter(None, values))


def _first(values: list[str]) -> str:
    return values[0] if values else ""
