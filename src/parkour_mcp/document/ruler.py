"""Lines and tokens at any offset of a text, from a mark every few thousand characters.

A table of every line's start would take several times the memory of a text with short lines.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable
from functools import cached_property
from itertools import accumulate

from parkour_mcp.document.regions import Span
from parkour_mcp.envelope.tokens import tokens

_STEP = 4096


class Ruler:
    """Lines count from 1."""

    def __init__(self, text: str) -> None:
        self._text = text

    def line_at(self, offset: int) -> int:
        mark = min(offset, len(self._text)) // _STEP
        return self._breaks[mark] + self._text.count("\n", mark * _STEP, offset) + 1

    def line_start(self, number: int) -> int:
        """The text's length, for a line past its end."""
        mark = max(0, bisect_left(self._breaks, number - 1) - 1)
        at = mark * _STEP
        for _ in range(number - 1 - self._breaks[mark]):
            at = self._text.find("\n", at) + 1
            if not at:
                return len(self._text)
        return at

    def tokens_in(self, span: Span) -> int:
        first, last = -(-span.start // _STEP), span.end // _STEP
        if first >= last:
            return tokens(self._text[span.start : span.end])
        edges = self._text[span.start : first * _STEP] + self._text[last * _STEP : span.end]
        return self._tokens[last] - self._tokens[first] + tokens(edges)

    @cached_property
    def _breaks(self) -> list[int]:
        return self._before_each_mark(lambda piece: piece.count("\n"))

    @cached_property
    def _tokens(self) -> list[int]:
        return self._before_each_mark(tokens)

    def _before_each_mark(self, count: Callable[[str], int]) -> list[int]:
        pieces = (self._text[at : at + _STEP] for at in range(0, len(self._text), _STEP))
        return list(accumulate(map(count, pieces), initial=0))
