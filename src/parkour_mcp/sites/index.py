"""A site's index as one small SQLite file, built in a worker and kept as bytes."""

from __future__ import annotations

import re
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import chain, islice
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from parkour_mcp.document import Payload
from parkour_mcp.document.terms import TOKENIZER
from parkour_mcp.document.words import camel_case_parts, indexable
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.errors import ParkourError
from parkour_mcp.sites import addresses
from parkour_mcp.sites.kind import IndexEntry, Start

MOST_ENTRIES = 200_000
MOST_PAGES = 30_000
ENTRY_BITS = 20
"""An entry's row number is its page's number, shifted by this, plus its own."""

_SCHEMA = f"""
CREATE VIRTUAL TABLE titles USING fts5(head, body, content='', tokenize='{TOKENIZER}');
CREATE VIRTUAL TABLE pages USING fts5(head, body, content='', tokenize='{TOKENIZER}');
CREATE VIRTUAL TABLE entries USING fts5(head, body, content='', tokenize='{TOKENIZER}');
CREATE TABLE names(last TEXT, term TEXT, is_title INTEGER, page INTEGER, anchor TEXT);
"""
_BYTES_A_PAGE = 280  # besides its texts
_TEXT_A_PAGE = 1000  # characters; an index with more is taken to have the pages' words
_LONGEST_TITLE = 160
_NAME = re.compile(r"[^\s(<,=\[]+")
QUALIFIER = re.compile(r"\.|::|#")
# What reading a file of another shape than its name promises can raise.
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, RecursionError, zlib.error)

Gathered = tuple[Callable[[Sequence[Payload], Start], Iterable[IndexEntry]], Sequence[Payload]]
"""A kind's `entries`, and its files."""


class ListedPage(NamedTuple):
    url: str
    key: str
    title: str
    entries: int
    """How much the index says about it."""
    is_release_notes: bool


@dataclass(frozen=True)
class SiteIndex:
    pages: Sequence[ListedPage]
    database: bytes
    counts: Sequence[int]
    """How many entries each kind gave."""
    has_text: bool
    is_cut: bool
    """Whether the files list more than is kept."""

    @cached_property
    def weight(self) -> int:
        listed = sum(2 * len(page.url) + len(page.title) + _BYTES_A_PAGE for page in self.pages)
        return len(self.database) + listed

    @contextmanager
    def connected(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(":memory:")) as db:
            db.deserialize(self.database)
            yield db


def build(
    gathered: Sequence[Gathered], start: Start, bound: str, is_one_version: bool
) -> SiteIndex:
    read = [list(islice(_sound_entries(each, start, bound), MOST_ENTRIES)) for each in gathered]
    pages = _by_page(chain.from_iterable(read))
    others = addresses.other_editions(pages, start.url, is_one_version)
    # A list of pages is no answer. The first file may be the front page, which can be one.
    others |= {each.url for _, files in gathered for each in files[1:] if each.extension == ".html"}
    ours = [(url, entries) for url, entries in pages.items() if url not in others]
    listed = [_listed(url, entries, bound) for url, entries in ours[:MOST_PAGES]]
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(_SCHEMA)
        for number, (page, (_, entries)) in enumerate(zip(listed, ours, strict=False)):
            _insert(db, number, f"{page.title} {_path_words(page.url, bound)}", entries)
        db.commit()
        database = db.serialize()
    said = sum(len(entry.text) + len(entry.words) for _, entries in ours for entry in entries)
    return SiteIndex(
        listed,
        database,
        [len(entries) for entries in read],
        has_text=said > _TEXT_A_PAGE * len(ours),
        is_cut=len(ours) > MOST_PAGES or any(len(entries) == MOST_ENTRIES for entries in read),
    )


def name_parts(name: str) -> list[str]:
    """`Vec::retain(f)` is `vec` and `retain`."""
    bare = _NAME.search(name)
    return QUALIFIER.split(bare[0].strip(".:!").lower()) if bare else [""]


def _sound_entries(gathered: Gathered, start: Start, bound: str) -> Iterator[IndexEntry]:
    """Those that are pages of this site, as far as the files can be read."""
    entries_in, files = gathered
    is_ours = cache(partial(addresses.is_page_in, folder=bound))
    with suppress(ParkourError, *_MALFORMED):
        for entry in entries_in(files, start):
            if is_ours(entry.url.partition("#")[0]) and all(type(each) is str for each in entry):
                yield entry


def _by_page(entries: Iterable[IndexEntry]) -> dict[str, list[IndexEntry]]:
    """Under the first spelling of each page's address."""
    spellings: dict[str, list[IndexEntry]] = {}
    for entry in dict.fromkeys(entries):
        spellings.setdefault(entry.url.partition("#")[0], []).append(entry)
    first: dict[str, str] = {}
    pages: dict[str, list[IndexEntry]] = {}
    for url, alike in spellings.items():
        pages.setdefault(first.setdefault(addresses.page_key(url), url), []).extend(alike)
    return pages


def _listed(url: str, entries: list[IndexEntry], bound: str) -> ListedPage:
    """Its title is that of the whole page, or else that of its first part."""
    titles = sorted((each for each in entries if each.title), key=lambda each: "#" in each.url)
    title = one_line(titles[0].title, _LONGEST_TITLE) if titles else ""
    is_notes = addresses.is_release_notes(url, title, bound)
    return ListedPage(url, addresses.page_key(url), title, len(entries), is_notes)


def _path_words(url: str, bound: str) -> str:
    path = urlsplit(url).path.removeprefix(urlsplit(bound).path)
    return re.sub(r"(?:\bindex)?\.(?:html?|mdx?)\b", "", unquote(path))


def _insert(db: sqlite3.Connection, page: int, title: str, entries: list[IndexEntry]) -> None:
    heads = [_searchable(f"{entry.term} {entry.title}") for entry in entries]
    texts = [indexable(entry.text) for entry in entries]
    words = indexable(" ".join(entry.words for entry in entries))
    db.execute("INSERT INTO titles(rowid, head) VALUES (?, ?)", (page, _searchable(title)))
    whole = (page, " ".join(dict.fromkeys(heads)), " ".join([*texts, words]))
    db.execute("INSERT INTO pages(rowid, head, body) VALUES (?, ?, ?)", whole)
    rows = zip(range(page << ENTRY_BITS, (page + 1) << ENTRY_BITS), heads, texts, strict=False)
    db.executemany("INSERT INTO entries(rowid, head, body) VALUES (?, ?, ?)", rows)
    db.executemany("INSERT INTO names VALUES (?, ?, ?, ?, ?)", _names(page, entries))


def _names(page: int, entries: list[IndexEntry]) -> Iterator[tuple[str, str, bool, int, str]]:
    for entry in entries:
        if term := indexable(entry.term or entry.title)[:_LONGEST_TITLE]:
            anchor = entry.url.partition("#")[2].encode("utf-8", "replace").decode()
            yield name_parts(term)[-1], term, not entry.term, page, anchor


def _searchable(text: str) -> str:
    return indexable(f"{text} {camel_case_parts(text)}")
