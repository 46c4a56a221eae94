"""The store's tables, and the steps from each released version to the next."""

from __future__ import annotations

import sqlite3
from datetime import UTC, datetime

from parkour_mcp.scholar.shelf.entry import Entry
from parkour_mcp.scholar.shelf.record import Record
from parkour_mcp.scholar.versions import is_stand_in

APPLICATION_ID = 0x504B5253  # "PKRS"
_UNDATED = datetime.fromtimestamp(0, UTC)


def decoded(record: str) -> Entry:
    try:
        return Record.model_validate_json(record).entry(_UNDATED)
    except ValueError:
        raise sqlite3.DatabaseError from None


def searchable(entry: Entry) -> tuple[int, str, bool, int]:
    """The last four columns. They repeat the record, so that choosing entries decodes none."""
    added = int(entry.added.timestamp())
    return added, entry.verdict, is_stand_in(entry.work), len(entry.quotations)


def _to_version_1(database: sqlite3.Connection) -> None:
    database.execute(
        """CREATE TABLE entries (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            shelf TEXT NOT NULL,
            key TEXT NOT NULL COLLATE NOCASE,
            confirmed INTEGER NOT NULL,
            retracted INTEGER NOT NULL,
            record TEXT NOT NULL,
            UNIQUE (shelf, key)
        )"""
    )
    database.execute(
        """CREATE TABLE names (
            shelf TEXT NOT NULL,
            name TEXT NOT NULL,
            entry INTEGER NOT NULL REFERENCES entries (id) ON DELETE CASCADE,
            PRIMARY KEY (shelf, name)
        )"""
    )
    database.execute("CREATE INDEX names_by_entry ON names (entry)")
    database.execute(f"PRAGMA application_id = {APPLICATION_ID}")


def _to_version_2(database: sqlite3.Connection) -> None:
    """No record is rewritten."""
    for column in (
        "added INTEGER NOT NULL DEFAULT 0",
        "verdict TEXT NOT NULL DEFAULT ''",
        "stands_in INTEGER NOT NULL DEFAULT 0",
        "quotations INTEGER NOT NULL DEFAULT 0",
    ):
        database.execute(f"ALTER TABLE entries ADD COLUMN {column}")
    fill = "UPDATE entries SET added = ?, verdict = ?, stands_in = ?, quotations = ? WHERE id = ?"
    for row, record in database.execute("SELECT id, record FROM entries").fetchall():
        try:
            entry = decoded(record)
        except sqlite3.DatabaseError:  # one damaged record must not lock the other shelves
            continue
        database.execute(fill, (*searchable(entry), row))
    database.execute(
        """CREATE INDEX entries_in_order
        ON entries (shelf, id, confirmed, retracted, added, verdict, stands_in, quotations)"""
    )


_STEPS = (_to_version_1, _to_version_2)
VERSION = len(_STEPS)


def upgrade(database: sqlite3.Connection, version: int) -> None:
    """From 0 for a new file. Within the caller's transaction, so a kill leaves the old version."""
    for step in _STEPS[version:]:
        step(database)
    database.execute(f"PRAGMA user_version = {VERSION}")
