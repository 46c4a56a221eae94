"""Joining lines. Whether a word keeps its hyphen is learnt from the rest of the document."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable

from parkour_mcp.convert.pdf.model import BREAK

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
_LEAST_WORD = 3


class Joiner:
    def __init__(self, lines: Iterable[str]) -> None:
        whole = re.sub(rf"(?<!\w)\w++[{BREAK}-]\n\w+", " ", "\n".join(lines).lower())
        self._counts = Counter(_WORD.findall(whole))
        for compound in [word for word in self._counts if "-" in word]:
            self._counts.update(compound.split("-"))

    def join(self, lines: Iterable[str]) -> str:
        written: list[str] = []
        for line in filter(None, lines):
            if written:
                written[-1] = self.ending(written[-1], line)
            written.append(line)
        return "".join(written).replace(BREAK, "-")

    def ending(self, line: str, following: str) -> str:
        """The line as it must end for the following one to be appended."""
        if line.endswith((BREAK, "-")) and line[-2:-1].isalnum():
            return line[:-1] + self._hyphen(line[-80:-1].rpartition(" ")[2], following)
        in_url = "://" in line[-200:].rpartition(" ")[2] and line.endswith(("/", "_", "="))
        dash = line.endswith(("—", "–")) and line[-2:-1] != " "
        unspaced = _UNSPACED.match(line[-1]) or _UNSPACED.match(following[0])
        return line if dash or unspaced or (in_url and _is_path(following)) else line + " "

    def _hyphen(self, before: str, following: str) -> str:
        head, tail = re.findall(r"[^\W\d_]+", before[-40:]), re.match(r"[^\W\d_]+", following)
        if not head or not tail or not before[-1].isalpha() or "/" in before:
            return "-"
        first, second = head[-1].lower(), tail[0].lower()
        closed, hyphenated = self._counts[first + second], self._counts[f"{first}-{second}"]
        if closed or hyphenated:
            return "" if closed > hyphenated else "-"
        if second in ("and", "or", "und", "oder") and self._counts[first]:
            return "- "  # as in "pre- and post-war"
        if tail[0][0].isupper() != head[-1].isupper() or len(first) == 1:
            return "-"
        both_words = all(len(w) >= _LEAST_WORD and self._counts[w] for w in (first, second))
        return "-" if both_words or "-" in before or following.startswith(f"{tail[0]}-") else ""


def _is_path(line: str) -> bool:
    return bool(re.search(r"[/._-]\w", line.partition(" ")[0]))
