"""A progress bar, for a person at a terminal."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_BAR = 30
_COUNTS = 20  # characters


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None]]:
    """Gives a function that draws so many done of so many. The bar is wiped at the end."""

    def draw(done: int, total: int) -> None:
        _write(f"[{'#' * (_BAR * done // max(total, 1)):-<{_BAR}}] {done}/{total}")

    try:
        yield draw
    finally:
        _write("")


def _write(line: str) -> None:
    if sys.stderr.isatty():
        print(f"\r{line:<{_BAR + _COUNTS}}\r", end="", file=sys.stderr, flush=True)
