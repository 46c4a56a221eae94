"""A typed search in arXiv's syntax. arXiv joins bare words with OR, which nobody expects."""

from __future__ import annotations

import re
from itertools import groupby

_OPERATORS = ("AND", "OR", "ANDNOT")
_TOKEN = (
    r"(?:\b(ti|au|abs|co|jr|cat|rn|id|all|submittedDate|lastUpdatedDate):\s*)?"
    r'("[^"]+"|\[[^\[\]]* TO [^\[\]]*\]|[()]|\w[\w.+*?/\'’-]*)'
)
_WORDY = ("ti", "au", "abs", "co", "jr")
_STOP_WORDS = ("a", "an", "and", "are", "for", "in", "is", "of", "on", "or", "the", "to", "with")


def spelled(typed: str, joiner: str = "AND") -> str:
    """`ti:neap tides OR au:meer` as `(ti:neap AND ti:tides) OR au:meer`."""
    tokens = _with_fields(typed)
    if len(tokens) < 2:
        return typed.strip()
    runs = [list(run) for _, run in groupby(tokens, lambda token: ":" in token)]
    parts: list[str] = []
    for run in runs:
        for part in [_joined(run, joiner, len(runs) > 1)] if ":" in run[0] else run:
            follows_operand = parts and parts[-1] not in (*_OPERATORS, "(")
            if follows_operand and part not in (*_OPERATORS, ")"):
                parts.append(joiner)
            parts.append(part)
    return " ".join(parts)


def _with_fields(typed: str) -> list[str]:
    """A field reaches over the words after it, or over the brackets that it opens."""
    tokens: list[str] = []
    scopes, field = ["all"], "all"
    for named, text in re.findall(_TOKEN, typed):
        if text == "(":
            scopes.append(named or scopes[-1])
        elif text == ")" and len(scopes) > 1:
            scopes.pop()
        if text in ("(", ")") or (text in _OPERATORS and not named):
            tokens.append(text)
            field = scopes[-1]
            continue
        tokens.append(f"{named or field}:{text}")
        if named:
            field = named if named in _WORDY and text[0] != '"' else scopes[-1]
    return tokens


def _joined(terms: list[str], joiner: str, among_others: bool) -> str:
    def is_telling(term: str) -> bool:
        field, _, word = term.partition(":")
        return field == "au" or word.lower() not in _STOP_WORDS

    kept = list(filter(is_telling, terms)) or terms
    text = f" {joiner} ".join(kept)
    return f"({text})" if among_others and len(kept) > 1 else text
