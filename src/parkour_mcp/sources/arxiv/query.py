"""A typed search in arXiv's syntax. arXiv joins bare words with OR, which nobody expects."""

from __future__ import annotations

import re
from itertools import groupby

_OPERATORS = ("AND", "OR", "ANDNOT")
_FIELD = (
    "ti|au|abs|co|jr|cat|rn|id|all|submittedDate|lastUpdatedDate|author|abstract|(?i:doi|title)"
)
_DOI = r'10\.[0-9]{4,9}/(?:[^\s()"]|\([^\s()"]*\))+'
_TOKEN = (
    rf"(?:\b({_FIELD}):\s*)?"
    rf'("[^"]+"|\[[^\[\]]* TO [^\[\]]*\]|[()]|{_DOI}|\w[\w.+*?/\'’-]*)'
)
_ALIASES = {"title": "ti", "author": "au", "abstract": "abs", "doi": "doi"}
_WORDY = ("ti", "au", "abs", "co", "jr")
# Lucene's English list. arXiv's index drops them, so each matches nothing and empties an AND.
_STOP_WORDS = frozenset(
    """a an and are as at be but by for if in into is it no not of on or such that the their then
    there these they this to was will with""".split()  # noqa: SIM905
)
# Archives with subjects. Papers from before an archive was split still have its bare name.
_SPLIT_LATER = ("astro-ph", "cond-mat", "q-bio")
_SPLIT = ("cs", "econ", "eess", "math", "nlin", "physics", "q-fin", "stat")


def spelled(typed: str, joiner: str = "AND") -> str:
    """`ti:neap tides OR au:meer` as `(ti:neap AND ti:tides) OR au:meer`."""
    tokens = _without_stop_words(_with_fields(typed))
    if not tokens or tokens == [f"all:{typed.strip()}"]:
        return typed.strip()
    runs = [list(run) for _, run in groupby(tokens, _is_term)]
    parts: list[str] = []
    for run in runs:
        for part in [_joined(run, joiner, len(runs) > 1)] if _is_term(run[0]) else run:
            if _ends_in_operand(parts) and part not in (*_OPERATORS, ")"):
                parts.append(joiner)
            parts.append(part)
    return " ".join(parts)


def category(typed: str) -> str | None:
    """`cat:` matches exactly, so a whole archive needs a wildcard."""
    found = re.fullmatch(r"(?:cat:)?([a-zA-Z-]{2,12})(?:\.([a-zA-Z-]{2,12}|\*)|\*)?", typed.strip())
    if not found:
        return None
    archive, subject = found[1].lower(), found[2] or ""
    if subject:
        return f"cat:{archive}.{subject.upper() if len(subject) == 2 else subject.lower()}"
    if archive in _SPLIT_LATER or typed.strip().endswith("*"):
        return f"cat:{archive}*"
    return f"cat:{archive}.*" if archive in _SPLIT else f"cat:{archive}"


def _with_fields(typed: str) -> list[str]:
    """A field reaches over the words after it, or over the brackets that it opens."""
    tokens: list[str] = []
    scopes, field = ["all"], "all"
    for written, text in re.findall(_TOKEN, re.sub(r"\b(?:AND +)?NOT(?=[\s(])", "ANDNOT", typed)):
        named = _ALIASES.get(written.lower(), written)
        if text == "(":
            scopes.append(named or scopes[-1])
        elif text == ")" and len(scopes) > 1:
            scopes.pop()
        if text in ("(", ")") or (text in _OPERATORS and not named):
            tokens.append(text)
            field = scopes[-1]
            continue
        tokens.append(_term(named or field, text))
        if named:
            field = named if named in _WORDY and text[0] != '"' else scopes[-1]
    return tokens


def _term(field: str, text: str) -> str:
    text = text.rstrip("?.,;")  # a question's mark would be a wildcard for one more letter
    if field == "cat" and (code := category(text)):
        return code
    return f'{field}:"{text}"' if "(" in text and text[0] != '"' else f"{field}:{text}"


def _without_stop_words(tokens: list[str]) -> list[str]:
    """An operator or a pair of brackets that is left with nothing goes too."""
    if all(_is_stop_word(token) for token in tokens if _is_term(token)):
        return tokens
    kept: list[str] = []
    for token in (token for token in tokens if not _is_stop_word(token)):
        if token in (*_OPERATORS, ")") and kept and kept[-1] in _OPERATORS:
            kept.pop()
        if token == ")" and kept[-1:] == ["("]:
            kept.pop()
        elif token not in ("AND", "OR") or _ends_in_operand(kept):
            kept.append(token)
    return kept[:-1] if kept[-1] in _OPERATORS else kept


def _is_term(token: str) -> bool:
    return ":" in token


def _is_stop_word(token: str) -> bool:
    field, _, word = token.partition(":")
    return field != "au" and word.lower() in _STOP_WORDS


def _ends_in_operand(parts: list[str]) -> bool:
    return bool(parts) and parts[-1] not in (*_OPERATORS, "(")


def _joined(terms: list[str], joiner: str, among_others: bool) -> str:
    text = f" {joiner} ".join(terms)
    return f"({text})" if among_others and len(terms) > 1 else text
