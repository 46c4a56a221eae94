"""Which of one document's slices hold a term, and how heavily. FTS5 does the counting.

Nothing here depends on how rare a term is, so the answers of several documents can be pooled.
"""

from __future__ import annotations

import math
import re
import sqlite3
import threading
import weakref
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from parkour_mcp.document.escapes import unescaped
from parkour_mcp.document.formats import Format
from parkour_mcp.document.model import Document
from parkour_mcp.document.slices import Slice
from parkour_mcp.document.words import LINK_TARGET, camel_case_parts, indexable

Weights = dict[int, float]
"""By slice number: BM25's term weight, which rises with the count towards `_K1 + 1`."""

TOKENIZER = "porter unicode61 remove_diacritics 2"
_SCHEMA = f"CREATE VIRTUAL TABLE slices USING fts5(head, body, content='', tokenize='{TOKENIZER}')"
_VOCABULARY = "CREATE VIRTUAL TABLE IF NOT EXISTS vocabulary USING fts5vocab(slices, row)"
_INSERT = "INSERT INTO slices(rowid, body, head) VALUES "
_BATCH = 330  # older SQLite takes 999 values in a statement
_MATCH = "SELECT rowid, -bm25({0}, 1.5, 1.0) FROM {0} WHERE {0} MATCH ?"
_WORDS_FROM = "SELECT term FROM vocabulary WHERE term >= ? AND term <= ? || char(1114111)"
_SIZE = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
_K1 = 1.2  # how soon repeats stop counting; FTS5's own value
_FTS5_LEAST_RARITY = 1e-6
_MOST_LITERALS = 20_000


class TermIndex:
    def __init__(self, document: Document, slices: list[Slice]) -> None:
        self._document = document
        self._slices = slices
        self._lock = threading.Lock()
        self._db = sqlite3.connect(":memory:", check_same_thread=False, isolation_level=None)
        weakref.finalize(self, self._db.close)
        self._db.execute(_SCHEMA)
        self._rows = _rows(document, slices)
        self.size = 0
        """In bytes, once it is filled."""

    def fill(self) -> None:
        """Index the slices now, and not at the first search."""
        with self._lock:
            # Many rows a statement, since SQLite lets other threads run for all of one.
            while batch := list(islice(self._rows, _BATCH)):
                self._db.execute(_INSERT + ",".join(["(?, ?, ?)"] * len(batch)), [*chain(*batch)])
            self.size = self.size or self._db.execute(_SIZE).fetchone()[0]

    def match(self, expression: str) -> Weights:
        self.fill()
        with self._lock:
            return weights_in(self._db, "slices", expression, len(self._slices))

    def literal(self, text: str) -> Weights:
        """The index drops symbols, so these are counted in the text itself."""
        before = r"(?<![^\W_]" + "." * len(text) + ")" if text[:1].isalnum() else ""
        after = r"(?![^\W_])" if text[-1:].isalnum() else ""
        pattern = re.escape(text) + before + after if text else "(?!)"
        source = self._document.text
        matches = re.finditer(pattern, source, 0 if re.search(pattern, source) else re.IGNORECASE)
        counts = Counter(
            bisect_right(self._slices, match.start(), key=_start) - 1
            for match in islice(matches, _MOST_LITERALS)
        )
        counts.pop(-1, None)
        return {number: (_K1 + 1) * count / (count + _K1) for number, count in counts.items()}

    def is_spelt(self, text: str) -> bool:
        """Whether the document has this very text as a word of its own."""
        pattern = rf"{re.escape(text)}(?<![^\s`\[|(*]{'.' * len(text)})(?![\w-])"
        return bool(re.search(pattern, self._document.text))

    def stems(self, initial: str) -> list[str]:
        self.fill()
        with self._lock:
            self._db.execute(_VOCABULARY)
            return [row[0] for row in self._db.execute(_WORDS_FROM, (initial, initial))]


def phrase(text: str) -> str:
    """As FTS5 is asked for these words."""
    return '"' + indexable(text).replace('"', '""') + '"'


def weights_in(db: sqlite3.Connection, table: str, expression: str, size: int) -> Weights:
    """For one phrase, in a table of `size` rows with a head and a body.

    FTS5 multiplies by its own rarity factor, which is taken out.
    """
    rows = db.execute(_MATCH.format(table), (expression,)).fetchall()
    odds = (size - len(rows) + 0.5) / (len(rows) + 0.5)
    factor = math.log(odds) if odds > 1 else _FTS5_LEAST_RARITY
    return {number: score / factor for number, score in rows}


def rarity(holders: int, size: int) -> float:
    """Lucene's factor, which stays above zero.

    FTS5's gives no weight to a word in half of the slices, which is often the very subject.
    """
    return math.log(1 + (size - holders + 0.5) / (holders + 0.5))


def _rows(document: Document, slices: list[Slice]) -> Iterator[tuple[int, str, str]]:
    text, kind = document.text, document.format
    for number, (span, section, _, _, term) in enumerate(slices):
        body = text[span.start : span.end]
        heading = f"{section.heading.title[:200] if section else ''} {term}"
        if kind is Format.JSON:
            body = unescaped(body)
        if kind.is_markdown:
            body = LINK_TARGET.sub("]", body)
        elif kind is not Format.TEXT:
            body = f"{body}\n{camel_case_parts(body)}"
            heading = f"{heading} {camel_case_parts(heading)}"
        yield number, indexable(body), indexable(heading)


def _start(each: Slice) -> int:
    return each.span.start
