"""BM25 over slices. FTS5 scores each term; operators and literal symbols are applied here."""

from __future__ import annotations

import difflib
import math
import re
import sqlite3
import threading
import weakref
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise

from parkour_mcp.document.model import Document, Format
from parkour_mcp.document.names import defines
from parkour_mcp.document.query import MAX_TERMS, Group, Term, parse_query
from parkour_mcp.document.slices import Slice
from parkour_mcp.document.words import (
    LINK_TARGET,
    STOP_WORDS,
    UNSPACED_RUN,
    camel_case_parts,
    indexable,
    split_humps,
)

Scores = dict[int, float]

_SCHEMA = """CREATE VIRTUAL TABLE slices USING fts5(
    body, heading, content='', tokenize='porter unicode61 remove_diacritics 2')"""
_VOCABULARY = "CREATE VIRTUAL TABLE IF NOT EXISTS vocabulary USING fts5vocab(slices, row)"
_INSERT = "INSERT INTO slices(rowid, body, heading) VALUES "
_BATCH = 330  # older SQLite takes 999 values in a statement
_MATCH = "SELECT rowid, -bm25(slices, 1.0, 1.5) FROM slices WHERE slices MATCH ?"
_WORDS_FROM = "SELECT term FROM vocabulary WHERE term >= ? AND term <= ? || char(1114111)"
_FTS5_LEAST_RARITY = 1e-6
_NEIGHBOURS = 0.4  # the weight of two query words that stand together in the text
_PARTIAL = 0.3  # the weight of a part of a compound, a single character or a near spelling
_PUNCTUATION = "?!.,;:'’`*¿¡。，、？！；：「」『』（）《》"
_REMEMBERED = 16
_MOST_LITERALS = 20_000


class SearchIndex:
    def __init__(self, document: Document, slices: list[Slice]) -> None:
        self._document = document
        self._slices = slices
        self._lock = threading.Lock()
        self._answers: dict[str, list[tuple[int, float]]] = {}
        self._db = sqlite3.connect(":memory:", check_same_thread=False, isolation_level=None)
        weakref.finalize(self, self._db.close)
        self._db.execute(_SCHEMA)
        self._rows = _rows(document, slices)
        self._batch = list(islice(self._rows, _BATCH))

    def fill(self) -> None:
        """Index the slices now, and not at the first search."""
        with self._lock:
            # Many rows a statement, since SQLite lets other threads run for all of one.
            while batch := self._batch:
                self._db.execute(_INSERT + ",".join(["(?, ?, ?)"] * len(batch)), [*chain(*batch)])
                self._batch = list(islice(self._rows, _BATCH))

    def search(self, query: str) -> list[tuple[int, float]]:
        """Slice numbers with their scores, best first."""
        self.fill()
        with self._lock:
            if query not in self._answers:
                if len(self._answers) >= _REMEMBERED:
                    self._answers.clear()
                scores = self._group(parse_query(query, self._is_spelt))
                self._favour_definitions(query.strip(" `()"), scores)
                self._answers[query] = sorted(scores.items(), key=lambda hit: (-hit[1], hit[0]))
            return self._answers[query]

    def _favour_definitions(self, name: str, scores: Scores) -> None:
        """Uses of a name repeat it more often than its definition does."""
        if " " in name or not scores:
            return
        best = max(scores.values())
        for number in scores:
            _, section, part, _ = self._slices[number]
            if section and part == 1 and defines(section, name):
                scores[number] += best

    def _group(self, group: Group) -> Scores:
        required = [self._node(node) for node in group.must]
        telling = [node for node in group.should if not _is_stop_word(node)]
        optional = [self._node(node) for node in (telling if telling or required else group.should)]
        total = _sum((scores, 1.0) for scores in required + optional)
        for first, second in pairwise(group.should):
            if isinstance(first, Term) and isinstance(second, Term):
                if _is_stop_word(first) and _is_stop_word(second):
                    continue
                for number, score in self._match(_phrase(f"{first.text} {second.text}")).items():
                    if number in total:
                        total[number] += score * _NEIGHBOURS
        excluded = {number for node in group.must_not for number in self._node(node, exact=True)}
        return {
            number: score
            for number, score in total.items()
            if number not in excluded and all(number in scores for scores in required)
        }

    def _node(self, node: Term | Group, exact: bool = False) -> Scores:
        if isinstance(node, Group):
            return self._group(node)
        if node.gap:
            words = " ".join(map(_phrase, node.text.split()[:MAX_TERMS]))
            near = self._match(f"NEAR({words}, {node.gap + len(node.text.split()) - 2})")
            return dict.fromkeys(near, math.log(2 + len(self._slices) / (1 + len(near))))
        if node.fuzzy:
            near = self._near(node.text, most=4, likeness=0.72)
            return _sum([(self._match(_phrase(node.text)), 1.0), (near, 0.5)])
        text = node.text.strip(_PUNCTUATION)
        if not re.search(r"[^\W_]", text):
            return self._literal(node.text)
        if not (node.quoted or exact) and UNSPACED_RUN.search(text):
            return self._unspaced(text)
        return self._word(text, strict=node.quoted or exact)

    def _word(self, text: str, strict: bool) -> Scores:
        """A word, a phrase, or a name with symbols in it, whose exact spelling ranks first."""
        text = re.sub(r"['’]s$", "", text)
        scores = self._match(_phrase(text))
        if re.search(r"[^\w\s'’]|_", text) and (literal := self._literal(text)):
            if strict or len(re.sub(r"\W", "", text)) == 1:  # `C++` must not find every `C`
                scores = {number: score for number, score in scores.items() if number in literal}
            return _sum([(scores, 0.5), (literal, 1.0)])
        if scores or strict:
            return scores
        return self._approximately(text)

    def _approximately(self, word: str) -> Scores:
        """A word that is not there as written: its parts together, its start, a part, a typo."""
        parts = re.findall(r"[^\W_]+", split_humps(word))[:MAX_TERMS]
        if len(parts) > 1 and (together := self._match(_phrase(" ".join(parts)))):
            return together
        # Covers the start of a camelCase name, and endings that the English stemmer does not know.
        start = _phrase(word[: max(5, len(word) - 2)]) + "*"
        if len(word) >= 5 and (begun := self._match(start)):
            return _sum([(begun, 2 * _PARTIAL)])
        telling = [part for part in parts if part.lower() not in STOP_WORDS and part != word]
        if telling:
            return _sum((self._match(_phrase(part)), 2 * _PARTIAL) for part in telling)
        return self._near(word, most=1, likeness=0.82) if len(word) >= 6 and word.isalpha() else {}

    def _unspaced(self, text: str) -> Scores:
        """Chinese, Japanese and the like: overlapping pairs of characters stand in for words."""
        parts: list[tuple[Scores, float]] = []
        for index, run in enumerate(UNSPACED_RUN.split(text[: 2 * MAX_TERMS])):
            if index % 2 == 0:
                parts += [(self._match(_phrase(word)), 1.5) for word in re.findall(r"\w+", run)]
                continue
            pairs = [(self._match(_phrase(a + b)), 1.0) for a, b in dict.fromkeys(pairwise(run))]
            if len(run) > 2 or not any(scores for scores, _ in pairs):
                pairs += [(self._match(_phrase(char)), _PARTIAL) for char in dict.fromkeys(run)]
            parts += pairs
        return _sum(parts)

    def _near(self, word: str, most: int, likeness: float) -> Scores:
        """Words of the document that are spelt nearly so, and start alike."""
        word = word.lower()[:40]
        self._db.execute(_VOCABULARY)
        known = [row[0] for row in self._db.execute(_WORDS_FROM, (word[0], word[0]))]
        # The index holds stems, so the word is also tried without what may be its ending.
        forms = [word, *(word[:-cut] for cut in (2, 4) if len(word) - cut >= 6)]
        matches = (difflib.get_close_matches(form, known, most, likeness) for form in forms)
        near: list[str] = next(filter(None, matches), [])
        return _sum((self._match(_phrase(each) + "*"), 2 * _PARTIAL) for each in near)

    def _literal(self, text: str) -> Scores:
        """The index drops symbols, so these are counted in the text itself."""
        before = r"(?<![^\W_]" + "." * len(text) + ")" if text[:1].isalnum() else ""
        after = r"(?![^\W_])" if text[-1:].isalnum() else ""
        pattern = re.escape(text) + before + after if text else "(?!)"
        source = self._document.text
        found = re.search(pattern, source)
        counts: Counter[int] = Counter()
        matches = re.finditer(pattern, source, 0 if found else re.IGNORECASE)
        for _, match in zip(range(_MOST_LITERALS), matches, strict=False):
            counts[bisect_right(self._slices, match.start(), key=_start) - 1] += 1
        counts.pop(-1, None)
        rarity = math.log(1 + len(self._slices) / max(1, len(counts)))
        return {number: rarity * 2.2 * count / (count + 1.2) for number, count in counts.items()}

    def _is_spelt(self, text: str) -> bool:
        pattern = rf"{re.escape(text)}(?<![^\s`\[|(*]{'.' * len(text)})(?![\w-])"
        return bool(re.search(pattern, self._document.text))

    def _match(self, expression: str) -> Scores:
        """FTS5 gives no weight to a word in half of the slices, which is often the very subject.

        Its rarity factor is exchanged for Lucene's, which stays above zero.
        """
        rows = self._db.execute(_MATCH, (expression,)).fetchall()
        odds = (len(self._slices) - len(rows) + 0.5) / (len(rows) + 0.5)
        factor = math.log(1 + odds) / max(math.log(odds), _FTS5_LEAST_RARITY)
        return {number: score * factor for number, score in rows}


def _rows(document: Document, slices: list[Slice]) -> Iterator[tuple[int, str, str]]:
    text, kind = document.text, document.format
    for number, (span, section, _, _) in enumerate(slices):
        body = text[span.start : span.end]
        heading = section.heading.title[:200] if section else ""
        if kind.is_markdown:
            body = LINK_TARGET.sub("]", body)
        elif kind is not Format.TEXT:
            body = f"{body}\n{camel_case_parts(body)}"
            heading = f"{heading} {camel_case_parts(heading)}"
        yield number, indexable(body), indexable(heading)


def _start(each: Slice) -> int:
    return each.span.start


def _phrase(text: str) -> str:
    return '"' + indexable(text).replace('"', '""') + '"'


def _is_stop_word(node: Term | Group) -> bool:
    plain = isinstance(node, Term) and not node.quoted
    word = node.text.strip(_PUNCTUATION) if isinstance(node, Term) else ""
    shouted = len(word) > 1 and word.isupper()  # WHO, IT and DES are names
    return plain and not shouted and (word.lower() in STOP_WORDS or not word)


def _sum(parts: Iterable[tuple[Scores, float]]) -> Scores:
    total: Scores = {}
    for scores, weight in parts:
        for number, score in scores.items():
            total[number] = total.get(number, 0.0) + score * weight
    return total
