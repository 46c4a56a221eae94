"""Which pages to read for a question, by what the site's index says of them."""

from __future__ import annotations

import math
import re
import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from parkour_mcp.document.query import wanted_words
from parkour_mcp.document.terms import TOKENIZER, Weights, phrase, rarity, weights_in
from parkour_mcp.document.words import STOP_WORDS, UNSPACED_RUN, indexable, split_humps
from parkour_mcp.sites.index import ENTRY_BITS, ListedPage, SiteIndex, name_parts

# What a page gets for a word in its title, anywhere in it, and in its best entry.
_TITLE, _PAGE, _ENTRY = 0.6, 1.0, 0.6
_PAIR = 0.4  # the weight of two words of the question that stand together
_JOINED = 1.0  # the weight of two that the site writes as one: `gamecontroller`
_PART = 0.5  # the weight of a part of a name
_START = 0.5  # the weight of a word that only starts with the question's
_LEAST_START = 3  # letters
_SIZE = 0.08  # a page that the index says much about is likelier to be the one
MOST_DEFINITIONS = 3
_NEXT_DEFINITION = 0.99  # keeps their order
_STEMMER = f"""
CREATE VIRTUAL TABLE word USING fts5(text, tokenize='{TOKENIZER}');
CREATE VIRTUAL TABLE stem USING fts5vocab(word, row);
"""
_NAMED = "SELECT term, is_title, page, anchor FROM names WHERE last = ?"


class Candidate(NamedTuple):
    url: str
    title: str
    score: float
    """1 for the best, and 0 for a page that has none of the words."""
    is_release_notes: bool = False
    defined_at: str | None = None
    """The anchor, which may be empty, at which the index says that the name is defined."""


def choose(index: SiteIndex, phrasings: Sequence[str]) -> dict[str, Candidate]:
    """All of the pages by their keys, those that the index says most about first."""
    with index.connected() as db:
        scores = _Scorer(db, index).scores(_terms(phrasings))
    best = max(scores.values(), default=1.0)
    return {
        page.key: Candidate(page.url, page.title, scores[number] / best, page.is_release_notes)
        for number, page in sorted(enumerate(index.pages), key=lambda each: -each[1].entries)
    }


def defining(index: SiteIndex, name: str) -> list[Candidate]:
    """The pages on which the index has this very name or, failing that, the thing it is part of."""
    *qualifiers, last = parts = name_parts(indexable(name))
    with index.connected() as db:
        places = _places(db, index, name, parts)
        if qualifiers and not places:
            owners = _places(db, index, name[: -len(last)].rstrip(".:#"), qualifiers)
            places = [(page, "") for page, _ in owners[:1]]
    pages: dict[str, Candidate] = {}
    for page, anchor in places:
        score = _NEXT_DEFINITION ** len(pages)
        pages.setdefault(page.url, Candidate(page.url, page.title, score, defined_at=anchor))
    return list(pages.values())[:MOST_DEFINITIONS]


def is_plain_word(name: str) -> bool:
    """Such a name may be a topic too."""
    return name.isalpha() and split_humps(name) == name


def _places(
    db: sqlite3.Connection, index: SiteIndex, name: str, parts: list[str]
) -> list[tuple[ListedPage, str]]:
    """With their anchors, the nearest in spelling first. A qualifier may be in the address."""
    *qualifiers, last = parts
    found = []
    for term, is_title, number, anchor in db.execute(_NAMED, (last,)):
        page = index.pages[number]
        around = set(re.split(r"\W+", f"{term} {page.url} {page.title}".lower()))
        is_prose = " " in term.partition("(")[0].strip() and is_plain_word(name)
        if around.issuperset(qualifiers) and not (is_prose or page.is_release_notes):
            misspelt = (name not in term, name[-len(last) :] not in term)
            distance = (*misspelt, is_title, len(name_parts(term)), -page.entries)
            found.append((distance, page, anchor))
    return [(page, anchor) for _, page, anchor in sorted(found, key=lambda each: each[0])]


def _terms(phrasings: Sequence[str]) -> dict[str, float]:
    """Words and phrases with their weights. One that several phrasings use counts for each."""
    terms: dict[str, float] = defaultdict(float)
    for phrasing in phrasings:
        words = wanted_words(phrasing)
        own = {" ".join(pair): _PAIR for pair in pairwise(words) if not all(map(_is_idle, pair))}
        own |= {"".join(pair): _JOINED for pair in pairwise(words) if not any(map(_is_idle, pair))}
        for word in [word for word in words if not _is_idle(word)] or words:
            own |= {part: _PART for part in _parts(word) if part not in own} | {word: 1.0}
        for term, weight in own.items():
            terms[term] += weight
    return terms


def _is_idle(word: str) -> bool:
    return word.lower() in STOP_WORDS and not (len(word) > 1 and word.isupper())


def _parts(word: str) -> list[str]:
    pairs = ["".join(pair) for run in UNSPACED_RUN.findall(word) for pair in pairwise(run)]
    parts = re.findall(r"[^\W_]{2,}", split_humps(UNSPACED_RUN.sub(" ", word)))
    return pairs + [part for part in parts if not _is_idle(part)]


class _Scorer:
    def __init__(self, db: sqlite3.Connection, index: SiteIndex) -> None:
        self._db = db
        db.executescript(_STEMMER)
        self._pages = index.pages
        self._sizes = dict.fromkeys(("titles", "pages"), len(index.pages))
        self._sizes["entries"] = sum(page.entries for page in index.pages)

    def scores(self, terms: dict[str, float]) -> dict[int, float]:
        """By the page's number."""
        pages: Weights = defaultdict(float)
        entries: Weights = defaultdict(float)
        for term, weight in terms.items():
            forms = self._forms(term)
            in_titles, in_pages, in_entries = (self._match(table, forms) for table in self._sizes)
            weight *= rarity(len(in_titles.keys() | in_pages.keys()), len(self._pages))
            _add(pages, in_titles, _TITLE * weight)
            _add(pages, in_pages, _PAGE * weight)
            _add(entries, in_entries, _ENTRY * weight)
        ascending = sorted(entries, key=entries.__getitem__)
        best_entries = {entry >> ENTRY_BITS: entries[entry] for entry in ascending}
        _add(pages, best_entries, 1.0)
        for page in pages:
            pages[page] *= 1 + _SIZE * math.log(self._pages[page].entries)
        return pages

    def _match(self, table: str, forms: dict[str, float]) -> Weights:
        weights: Weights = {}
        for form, share in forms.items():
            found = weights_in(self._db, table, form, self._sizes[table])
            if table == "pages":  # a word only counts as being there, which is all that Sphinx says
                found = dict.fromkeys(found, 1.0)
            weights |= {row: share * weight for row, weight in found.items()}
        return weights

    def _forms(self, term: str) -> dict[str, float]:
        """What to ask FTS5 for, with weights; a later one overrides an earlier.

        Sphinx lists stems, which SQLite stems again: `databas` is stored as `databa`.
        """
        if not term.isalpha() or UNSPACED_RUN.search(term):
            return {phrase(term): 1.0}
        self._db.execute("DELETE FROM word")
        self._db.execute("INSERT INTO word VALUES (?)", (indexable(term),))
        stems = [stem for (stem,) in self._db.execute("SELECT term FROM stem")]
        begun = {f"{phrase(term)}*": _START} if len(term) >= _LEAST_START else {}
        return begun | dict.fromkeys(map(phrase, [*stems, term.lower()]), 1.0)


def _add(total: Weights, part: Weights, factor: float) -> None:
    for row, weight in part.items():
        total[row] += factor * weight
