"""A site's index as one small SQLite file, built in a worker and kept as bytes."""

from __future__ import annotations

import re
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from parkour_mcp.document import Payload
from parkour_mcp.document.terms import TOKENIZER
from parkour_mcp.document.words import camel_case_parts, indexable
from parkour_mcp.errors import ParkourError
from parkour_mcp.net.urls import is_web
from parkour_mcp.sites import addresses
from parkour_mcp.sites.kind import Entry, Start

MOST_ENTRIES = 300_000
ENTRY_BITS = 20
"""An entry's row number is its page's number, shifted by this, plus its own."""

_SCHEMA = f"""
CREATE VIRTUAL TABLE titles USING fts5(head, body, content='', tokenize='{TOKENIZER}');
CREATE VIRTUAL TABLE pages USING fts5(head, body, content='', tokenize='{TOKENIZER}');
CREATE VIRTUAL TABLE entries USING fts5(head, body, content='', tokenize='{TOKENIZER}');
CREATE TABLE names(last TEXT, term TEXT, is_title INTEGER, page INTEGER, anchor TEXT);
"""
_BYTES_A_PAGE = 250  # besides its address and its title
_LONGEST_TITLE = 160
_NAME = re.compile(r"[^\s(<,=\[]+")
_QUALIFIER = re.compile(r"\.|::|#")
# What reading a file of another shape than its name promises can raise.
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, RecursionError, zlib.error)

Reading = tuple[Callable[[Sequence[Payload], Start], Iterable[Entry]], Sequence[Payload]]
"""A kind's `entries`, and its files."""


class ListedPage(NamedTuple):
    url: str
    title: str
    entries: int
    """How much the index says about it."""


@dataclass(frozen=True)
class SiteIndex:
    pages: Sequence[ListedPage]
    database: bytes
    counts: Sequence[int]
    """How many entries each of the readings gave."""

    @property
    def weight(self) -> int:
        listed = sum(len(page.url) + len(page.title) + _BYTES_A_PAGE for page in self.pages)
        return len(self.database) + listed

    @contextmanager
    def connected(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(":memory:")) as db:
            db.deserialize(self.database)
            yield db


def build(readings: Sequence[Reading], start: Start, bound: str, is_one_edition: bool) -> SiteIndex:
    read = [_sound_entries(reading, start, bound) for reading in readings]
    pages = _by_page(entry for entries in read for entry in entries)
    others = set() if is_one_edition else addresses.other_editions(pages, start.url)
    pages = {url: entries for url, entries in pages.items() if url not in others}
    listed = [ListedPage(url, _title(entries), len(entries)) for url, entries in pages.items()]
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(_SCHEMA)
        for number, (page, entries) in enumerate(zip(listed, pages.values(), strict=True)):
            _insert(db, number, f"{page.title} {path_words(page.url, bound)}", entries)
        db.commit()
        return SiteIndex(listed, db.serialize(), [len(entries) for entries in read])


def path_words(url: str, root: str) -> str:
    path = urlsplit(url).path.removeprefix(urlsplit(root).path)
    return re.sub(r"(?:\bindex)?\.(?:html?|mdx?)\b", "", unquote(path))


def name_parts(name: str) -> list[str]:
    """`Vec::retain(f)` is `vec` and `retain`."""
    bare = _NAME.search(name)
    return _QUALIFIER.split(bare[0].strip(".:!").lower()) if bare else [""]


def _sound_entries(reading: Reading, start: Start, bound: str) -> list[Entry]:
    """Those that are pages of this site, as far as the files can be read."""
    entries_in, files = reading
    entries: list[Entry] = []
    is_ours: dict[str, bool] = {}
    with suppress(ParkourError, *_MALFORMED):
        for entry in entries_in(files, start):
            url = entry.url.partition("#")[0]
            if url not in is_ours:
                is_ours[url] = (
                    is_web(url) and addresses.is_within(url, bound) and addresses.is_page(url)
                )
            if is_ours[url] and all(isinstance(field, str) for field in entry):
                entries.append(entry)
    return entries


def _by_page(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    """Under the first spelling of each page's address."""
    spellings: dict[str, list[Entry]] = {}
    for entry in dict.fromkeys(islice(entries, MOST_ENTRIES)):
        spellings.setdefault(entry.url.partition("#")[0], []).append(entry)
    first: dict[str, str] = {}
    pages: dict[str, list[Entry]] = {}
    for url, alike in spellings.items():
        pages.setdefault(first.setdefault(addresses.page_key(url), url), []).extend(alike)
    return pages


def _title(entries: list[Entry]) -> str:
    titled = [entry for entry in entries if entry.title]
    whole = next((entry for entry in titled if "#" not in entry.url), titled and titled[0])
    return whole.title[:_LONGEST_TITLE] if whole else ""


def _insert(db: sqlite3.Connection, page: int, title: str, entries: list[Entry]) -> None:
    heads = [_searchable(f"{entry.term} {entry.title}") for entry in entries]
    texts = [_searchable(entry.text) for entry in entries]
    words = indexable(" ".join(entry.words for entry in entries))
    db.execute("INSERT INTO titles(rowid, head) VALUES (?, ?)", (page, _searchable(title)))
    whole = (page, " ".join(dict.fromkeys(heads)), " ".join([*texts, words]))
    db.execute("INSERT INTO pages(rowid, head, body) VALUES (?, ?, ?)", whole)
    rows = zip(range(page << ENTRY_BITS, (page + 1) << ENTRY_BITS), heads, texts, strict=False)
    db.executemany("INSERT INTO entries(rowid, head, body) VALUES (?, ?, ?)", rows)
    db.executemany("INSERT INTO names VALUES (?, ?, ?, ?, ?)", _names(page, entries))


def _names(page: int, entries: list[Entry]) -> Iterator[tuple[str, str, bool, int, str]]:
    for entry in entries:
        if term := indexable(entry.term or entry.title)[:_LONGEST_TITLE]:
            anchor = entry.url.partition("#")[2].encode("utf-8", "replace").decode()
            yield name_parts(term)[-1], term, not entry.term, page, anchor


def _searchable(text: str) -> str:
    return indexable(f"{text} {camel_case_parts(text)}")
