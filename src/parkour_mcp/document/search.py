"""BM25 over the slices of one document or several, with operators and exact spellings.

A term's rarity is counted over all the documents together, so their scores are on one scale.
"""

from __future__ import annotations

import difflib
import math
import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from parkour_mcp.document.indexed import Indexed
from parkour_mcp.document.query import Group, Term, exact_name, parse_query
from parkour_mcp.document.slices import Slice
from parkour_mcp.document.terms import Weights, phrase, rarity
from parkour_mcp.document.words import STOP_WORDS, UNSPACED_RUN, split_humps

Scores = dict[int, float]
"""By a slice's place among those of all the documents."""

_WORD_PAIR = 0.4  # the weight of two query words that stand together in the text
_PARTIAL = 0.3  # the weight of a part of a compound, a single character or a near spelling
_NEIGHBOUR = 0.15  # the share that a hit gets of the better hit next to it in its section
_CLOSE = 0.85  # hits this close to the best one keep their order, whatever their neighbours
_PUNCTUATION = "?!.,;:'’`*¿¡。，、？！；：「」『』（）《》"


class Hit(NamedTuple):
    document: int
    """Its place among those that were searched."""
    slice: int
    score: float


def rank(documents: Sequence[Indexed], phrasings: Sequence[str]) -> list[Hit]:
    """Best first. Several phrasings count as one query."""
    return _Ranker(documents).rank(phrasings)


class _Ranker:
    def __init__(self, documents: Sequence[Indexed]) -> None:
        self._documents = documents
        self._firsts = list(accumulate((len(each.slices) for each in documents), initial=0))
        self._size = self._firsts.pop()
        self._matched: dict[str, Scores] = {}

    def rank(self, phrasings: Sequence[str]) -> list[Hit]:
        scores = _sum((self._phrasing(each), 1.0) for each in phrasings)
        best = max(scores.values(), default=0.0)

        def lift(place: int) -> float:
            is_close = scores[place] >= _CLOSE * best
            return _NEIGHBOUR * (best if is_close else self._best_neighbour(place, scores))

        lifted = ((place, score + lift(place)) for place, score in scores.items())
        ordered = sorted(lifted, key=lambda hit: (-hit[1], hit[0]))
        return [Hit(*self._locate(place), score) for place, score in ordered]

    def _locate(self, place: int) -> tuple[int, int]:
        document = bisect_right(self._firsts, place) - 1
        return document, place - self._firsts[document]

    def _slice(self, place: int) -> Slice:
        document, number = self._locate(place)
        return self._documents[document].slices[number]

    def _best_neighbour(self, place: int, scores: Scores) -> float:
        _, _, part, parts, _ = self._slice(place)
        before = scores.get(place - 1, 0.0) if part > 1 else 0.0
        return max(before, scores.get(place + 1, 0.0) if part < parts else 0.0)

    def _phrasing(self, query: str) -> Scores:
        scores = self._group(parse_query(query, self._is_spelt))
        if name := exact_name(query):
            self._favour_definitions(name, scores)
        return scores

    def _favour_definitions(self, name: str, scores: Scores) -> None:
        """Uses of a name repeat it more often than its definition does."""
        best = max(scores.values(), default=1.0)
        for first, document in zip(self._firsts, self._documents, strict=True):
            for place in (first + number for number in document.defining(name)):
                scores[place] = scores.get(place, 0.0) + (1 + _NEIGHBOUR) * best

    def _group(self, group: Group) -> Scores:
        required = [self._node(node) for node in group.must]
        telling = [node for node in group.should if not _is_stop_word(node)]
        optional = [self._node(node) for node in (telling if telling or required else group.should)]
        total = _sum((scores, 1.0) for scores in required + optional)
        for first, second in pairwise(group.should):
            if isinstance(first, Term) and isinstance(second, Term):
                if _is_stop_word(first) and _is_stop_word(second):
                    continue
                for number, score in self._match(phrase(f"{first.text} {second.text}")).items():
                    if number in total:
                        total[number] += score * _WORD_PAIR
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
            words = " ".join(map(phrase, node.text.split()))
            near = self._match(f"NEAR({words}, {node.gap + len(node.text.split()) - 2})")
            return dict.fromkeys(near, math.log(2 + self._size / (1 + len(near))))
        if node.fuzzy:
            near = self._near(node.text, most=4, likeness=0.72)
            return _sum([(self._match(phrase(node.text)), 1.0), (near, 0.5)])
        text = node.text.strip(_PUNCTUATION)
        if not re.search(r"[^\W_]", text):
            return self._literal(node.text)
        if not (node.quoted or exact) and UNSPACED_RUN.search(text):
            return self._unspaced(text)
        return self._word(text, strict=node.quoted or exact)

    def _word(self, text: str, strict: bool) -> Scores:
        """A word, a phrase, or a name with symbols in it, whose exact spelling ranks first."""
        text = re.sub(r"['’]s$", "", text)
        scores = self._match(phrase(text))
        if re.search(r"[^\w\s'’]|_", text) and (literal := self._literal(text)):
            if strict or len(re.sub(r"\W", "", text)) == 1:  # `C++` must not find every `C`
                scores = {number: score for number, score in scores.items() if number in literal}
            return _sum([(scores, 0.5), (literal, 1.0)])
        if scores or strict:
            return scores
        return self._approximately(text)

    def _approximately(self, word: str) -> Scores:
        """A word that is not there as written: its parts together, its start, a part, a typo."""
        parts = re.findall(r"[^\W_]+", split_humps(word))
        if len(parts) > 1 and (together := self._match(phrase(" ".join(parts)))):
            return together
        # Covers the start of a camelCase name, and endings that the English stemmer does not know.
        start = phrase(word[: max(5, len(word) - 2)]) + "*"
        if len(word) >= 5 and (begun := self._match(start)):
            return _sum([(begun, 2 * _PARTIAL)])
        telling = [part for part in parts if part.lower() not in STOP_WORDS and part != word]
        if telling:
            return _sum((self._match(phrase(part)), 2 * _PARTIAL) for part in telling)
        return self._near(word, most=1, likeness=0.82) if len(word) >= 6 and word.isalpha() else {}

    def _unspaced(self, text: str) -> Scores:
        """Chinese, Japanese and the like: overlapping pairs of characters stand in for words."""
        parts: list[tuple[Scores, float]] = []
        for index, run in enumerate(UNSPACED_RUN.split(text)):
            if index % 2 == 0:
                parts += [(self._match(phrase(word)), 1.5) for word in re.findall(r"\w+", run)]
                continue
            pairs = [(self._match(phrase(a + b)), 1.0) for a, b in dict.fromkeys(pairwise(run))]
            if len(run) > 2 or not any(scores for scores, _ in pairs):
                pairs += [(self._match(phrase(char)), _PARTIAL) for char in dict.fromkeys(run)]
            parts += pairs
        return _sum(parts)

    def _near(self, word: str, most: int, likeness: float) -> Scores:
        """Words of the documents that are spelt nearly so, and start alike."""
        word = word.lower()[:40]
        known = list({stem: None for each in self._documents for stem in each.terms.stems(word[0])})
        # The index holds stems, so the word is also tried without what may be its ending.
        forms = [word, *(word[:-cut] for cut in (2, 4) if len(word) - cut >= 6)]
        matches = (difflib.get_close_matches(form, known, most, likeness) for form in forms)
        near: list[str] = next(filter(None, matches), [])
        return _sum((self._match(phrase(each) + "*"), 2 * _PARTIAL) for each in near)

    def _literal(self, text: str) -> Scores:
        weights = self._pooled(each.terms.literal(text) for each in self._documents)
        return _sum([(weights, math.log(1 + self._size / max(1, len(weights))))])

    def _is_spelt(self, text: str) -> bool:
        return any(each.terms.is_spelt(text) for each in self._documents)

    def _match(self, expression: str) -> Scores:
        if expression not in self._matched:
            weights = self._pooled(each.terms.match(expression) for each in self._documents)
            self._matched[expression] = _sum([(weights, rarity(len(weights), self._size))])
        return self._matched[expression]

    def _pooled(self, by_document: Iterable[Weights]) -> Scores:
        return {
            first + number: weight
            for first, weights in zip(self._firsts, by_document, strict=True)
            for number, weight in weights.items()
        }


def _is_stop_word(node: Term | Group) -> bool:
    if not isinstance(node, Term) or node.quoted:
        return False
    word = node.text.strip(_PUNCTUATION)
    shouted = len(word) > 1 and word.isupper()  # WHO, IT and DES are names
    return not shouted and (word.lower() in STOP_WORDS or not word)


def _sum(parts: Iterable[tuple[Scores, float]]) -> Scores:
    total: Scores = {}
    for scores, weight in parts:
        for number, score in scores.items():
            total[number] = total.get(number, 0.0) + score * weight
    return total
