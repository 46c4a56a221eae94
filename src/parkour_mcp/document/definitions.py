"""Definitions that have no heading, and the names that people take from a term."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from parkour_mcp.document.regions import Span

_LONGEST_TERM = 300
_OPTION = re.compile(r"(?:^|[,|/ ])(--?|\+)(\[no-\]|\(no-\))?([\w?#@][\w.+-]*)")
_ALTERNATIVES = re.compile(r"\s*[,|]\s+")
_PARAMETERS = re.compile(r"\s*[(\[=].*|\s+[<{].*|:\s.*|:$")
_CODE_NAME = re.compile(r"[\\$.:@]\w\S*|\w+[_.]\w\S*")


class Definition(NamedTuple):
    """An entry of a definition list. It is found by name or id, and stays out of the outline."""

    terms: tuple[str, ...]
    start: int
    meaning: int
    """Where the terms end."""
    end: int

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    def moved(self, by: int, after: int = 0) -> Definition:
        """As it lies once `by` characters have been put in at the offset `after`."""
        start, meaning = (at + by if at >= after else at for at in (self.start, self.meaning))
        return Definition(self.terms, start, meaning, self.end + by * (self.end > after))


def names_in(term: str) -> Iterator[str]:
    """`-f, --[no-]force=<when>` is `-f`, `--force` and `--no-force`; `limit (int)` is `limit`."""
    term = term[:_LONGEST_TERM]
    yield term
    if term.startswith(("-", "+")):
        for dashes, negation, word in _OPTION.findall(term):
            yield dashes + word.rstrip(".")
            if negation:
                yield f"{dashes}no-{word}"
        return
    for name in _ALTERNATIVES.split(_PARAMETERS.sub("", term)):
        words = name.split()
        yield name
        if words and _CODE_NAME.fullmatch(words[0]):
            yield words[0]
        if words and f"{words[-1]}(" in term:  # `char *strdup(const char *)`
            yield words[-1].lstrip("*&")
