"""One shelf's rows, within one transaction."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from enum import Enum
from functools import reduce
from typing import NamedTuple

from parkour_mcp.scholar.shelf.entry import Entry, citation_keys, is_key, name_of, names, page_name
from parkour_mcp.scholar.shelf.links import are_two_articles, are_two_preprints, owns_pubmed_id
from parkour_mcp.scholar.shelf.record import to_record
from parkour_mcp.scholar.shelf.schema import decoded, searchable
from parkour_mcp.scholar.shelf.selection import Selection
from parkour_mcp.scholar.versions import as_cited
from parkour_mcp.scholar.work import Work

_CHOSEN = """FROM entries WHERE shelf = :shelf
    AND CASE WHEN retracted THEN :retracted ELSE :active END
    AND confirmed >= :confirmed_only AND quotations >= :quoted_only
    AND (:since IS NULL OR added >= :since)"""


class Counts(NamedTuple):
    tracked: int
    confirmed: int
    retracted: int


class Tally(NamedTuple):
    """Of the entries that a selection holds."""

    entries: int
    verdicts: Mapping[str, int]
    stand_ins: int
    quotations: int


class Numbered(NamedTuple):
    number: int
    """An entry has one, whichever part of the shelf is listed."""
    entry: Entry


class Outcome(Enum):
    NEW = "new"
    UPDATED = "updated"
    UNCHANGED = "unchanged"


class Rows:
    def __init__(self, connection: sqlite3.Connection, shelf: str) -> None:
        self._run = connection.execute
        self._shelf = shelf
        self._keys: set[str] | None = None

    def counts(self) -> Counts:
        query = "SELECT count(*), total(confirmed), total(retracted) FROM entries WHERE shelf = ?"
        return Counts(*map(int, self._run(query, (self._shelf,)).fetchone()))

    def other_shelves(self) -> list[tuple[str, int]]:
        query = "SELECT shelf, count(*) FROM entries WHERE shelf != ? GROUP BY shelf"
        return self._run(query, (self._shelf,)).fetchall()

    def entries(self) -> list[Entry]:
        query = "SELECT record FROM entries WHERE shelf = ? ORDER BY id"
        return [decoded(record) for (record,) in self._run(query, (self._shelf,))]

    def tally(self, selection: Selection) -> Tally:
        query = f"SELECT verdict, count(*), sum(stands_in), sum(quotations) {_CHOSEN} GROUP BY 1"
        groups = self._run(query, self._values(selection)).fetchall()
        entries, stand_ins, quotations = (sum(each[at] for each in groups) for at in (1, 2, 3))
        return Tally(entries, {each[0]: each[1] for each in groups}, stand_ins, quotations)

    def chosen(self, selection: Selection, skip: int = 0) -> Iterator[Numbered]:
        """Decoded one by one, so that a part of a long shelf costs only itself."""
        query = f"SELECT id, record {_CHOSEN} ORDER BY id LIMIT -1 OFFSET :skip"
        number = last = 0
        for row, record in self._run(query, self._values(selection) | {"skip": skip}):
            number += self._count_between(last, row)
            last = row
            yield Numbered(number, decoded(record))

    def numbered_entry(self, row: int) -> Numbered:
        return Numbered(self._count_between(0, row), self.get(row))

    def quoting(self, quotation_id: str) -> list[int]:
        query = "SELECT id FROM entries WHERE shelf = ? AND quotations AND instr(record, ?)"
        return [row for (row,) in self._run(query, (self._shelf, f'"id": "{quotation_id}"'))]

    def find(self, typed: str) -> int | None:
        """The row that an identifier, a URL or a citation key names."""
        return self._named(page_name(typed)) or self._named(name_of(typed)) or self._keyed(typed)

    def numbered(self, number: int) -> int | None:
        """The row that lists show with this number."""
        query = "SELECT id FROM entries WHERE shelf = ? ORDER BY id LIMIT 1 OFFSET ?"
        return next((row for (row,) in self._run(query, (self._shelf, number - 1))), None)

    def matching(self, work: Work) -> list[int]:
        return sorted(set(filter(None, map(self._named, names(work)))))

    def get(self, row: int) -> Entry:
        found = self._run("SELECT record FROM entries WHERE id = ?", (row,)).fetchone()
        return decoded(found[0] if found else "")

    def put(self, entry: Entry, also: Iterable[int] = ()) -> tuple[Entry, Outcome]:
        """Add an entry, merging it with all that are the same work, and with the rows `also`."""
        work = self._without_false_links(entry.work)
        known = {row: self.get(row) for row in sorted({*self.matching(work), *also})}
        merged = reduce(Entry.joined, [*known.values(), replace(entry, work=work)])
        merged = replace(merged, work=as_cited(merged.work))
        if [to_record(each) for each in known.values()] == [to_record(merged)]:
            return merged, Outcome.UNCHANGED
        for row in known:
            self.delete(row)
        stored = self._insert(min(known, default=None), merged)
        return stored, Outcome.UPDATED if known else Outcome.NEW

    def rewrite(self, row: int, entry: Entry) -> None:
        self.delete(row)
        self._insert(row, entry)

    def rekey(self, entry: Entry, key: str) -> bool:
        """Give a shelved entry another key, unless that is unusable or another entry's."""
        row = self._keyed(entry.key)
        is_free = key.lower() == entry.key.lower() or key.lower() not in self._taken()
        if row and is_free and is_key(key):
            self.rewrite(row, replace(entry, key=key))
            return True
        return False

    def delete(self, row: int) -> None:
        if self._keys is not None:
            self._keys.discard(self.get(row).key.lower())
        self._run("DELETE FROM entries WHERE id = ?", (row,))

    def clear(self) -> int:
        return self._run("DELETE FROM entries WHERE shelf = ?", (self._shelf,)).rowcount

    def _count_between(self, after: int, up_to: int) -> int:
        query = "SELECT count(*) FROM entries WHERE shelf = ? AND id > ? AND id <= ?"
        return int(self._run(query, (self._shelf, after, up_to)).fetchone()[0])

    def _values(self, selection: Selection) -> dict[str, object]:
        since = selection.since and selection.since.timestamp()
        return vars(selection) | {"shelf": self._shelf, "since": since}

    def _taken(self) -> set[str]:
        if self._keys is None:
            query = "SELECT key FROM entries WHERE shelf = ?"
            self._keys = {key.lower() for (key,) in self._run(query, (self._shelf,))}
        return self._keys

    def _named(self, name: str) -> int | None:
        query = "SELECT entry FROM names WHERE shelf = ? AND name = ?"
        return next((row for (row,) in self._run(query, (self._shelf, name))), None)

    def _keyed(self, key: str) -> int | None:
        query = "SELECT id FROM entries WHERE shelf = ? AND key = ?"
        return next((row for (row,) in self._run(query, (self._shelf, key))), None)

    def _without_false_links(self, work: Work) -> Work:
        """Two works stay two. A PubMed id that both claim is taken from one of them."""

        def holds(doi: str) -> bool:
            row = self._named(name_of(doi))
            return not (row and are_two_preprints(work, self.get(row).work))

        work = replace(work, other_dois=tuple(filter(holds, work.other_dois)))
        for name in (f"pmid:{work.pmid}", work.pmcid.lower()):
            row = self._named(name)
            holder = self.get(row) if row else None
            if not (row and holder and are_two_articles(work, holder.work)):
                continue
            if owns_pubmed_id(work, holder.work):
                self.rewrite(row, replace(holder, work=replace(holder.work, pmid="", pmcid="")))
            else:
                return replace(work, pmid="", pmcid="")
        return work

    def _insert(self, row: int | None, entry: Entry) -> Entry:
        taken = self._taken()
        key = next(key for key in citation_keys(entry, len(taken)) if key.lower() not in taken)
        taken.add(key.lower())
        entry = replace(entry, key=key)
        record = json.dumps(to_record(entry), ensure_ascii=False)
        values = (row, self._shelf, key, entry.confirmed, bool(entry.work.retraction), record)
        insert = "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        row = self._run(insert, (*values, *searchable(entry))).lastrowid
        for name in names(entry.work):
            self._run("INSERT OR IGNORE INTO names VALUES (?, ?, ?)", (self._shelf, name, row))
        return entry
