"""As much of CommonMark's block structure as tells headings, prose and code apart."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

_MARKERS = re.compile(r"(?:[ \t]*(?:>|(?:[-*+]|[0-9]{1,9}[.)])(?=[ \t])))*+[ \t]*")
_FENCE = re.compile(r"`{3,}+(?!.*`)|~{3,}")
_ATX = re.compile(r"(#{1,6})(?:[ \t](.*))?$")
_HTML_HEADING = re.compile(r"<h([1-6])\b[^<>]*>(.*?)</h\1>", re.IGNORECASE | re.DOTALL)
_UNDERLINE = re.compile(r" {0,3}(?:=+|-+)\s*$")
_RULE = re.compile(r"([-*_])(?:[ \t]*\1){2,}+\s*$")
_RAW = re.compile(r"<!--|<(pre|script|style|textarea)(?=[\s>])|\$\$\s*$", re.IGNORECASE)
_NO_SETEXT = re.compile(r"\s*(?:\||</?[a-zA-Z][\w-]*[\s/>]|\[[^\]]*\]:)")
_HTML_HEADING_LINES = 8
_SETEXT_LINES = 3  # above more lines than these, the author meant a rule


class BlockKind(Enum):
    PROSE = auto()
    HEADING = auto()
    VERBATIM = auto()


class Block(NamedTuple):
    kind: BlockKind
    source: str
    level: int = 0
    title: str = ""


def blocks(text: str) -> Iterator[Block]:
    """Their sources add up to the text."""
    return _Scanner(re.findall(r".*\n|.+", text)).scan()


def _width(prefix: str) -> int:
    return len(prefix.expandtabs(4))


def _indent(line: str) -> int:
    return _width(line[: len(line) - len(line.lstrip(" \t"))])


def _markers(line: str) -> str:
    found = _MARKERS.match(line)
    return found[0] if found else ""


class _Scanner:
    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._items: list[int] = []
        """The column at which the content of each open list item starts."""
        self._paragraph: list[str] = []
        self._contained = False
        """Whether the paragraph began in a list or a quotation."""

    def scan(self) -> Iterator[Block]:
        at = 0
        while at < len(self._lines):
            line = self._lines[at]
            if self._is_underline(line):
                title, level = "".join(self._paragraph), 1 if "=" in line else 2
                yield Block(BlockKind.HEADING, title + line, level, title)
                self._paragraph = []
            elif opened := self._open(at):
                yield from self._flush()
                yield opened
                at += opened.source.count("\n", 0, -1)
            else:
                if marked := bool(_markers(line).strip()):
                    yield from self._flush()
                if not self._paragraph:
                    self._contained = marked or bool(self._items)
                self._paragraph.append(line)
            at += 1
        yield from self._flush()

    def _flush(self) -> Iterator[Block]:
        if self._paragraph:
            yield Block(BlockKind.PROSE, "".join(self._paragraph))
            self._paragraph = []

    def _is_underline(self, line: str) -> bool:
        above = self._paragraph
        return (
            0 < len(above) <= _SETEXT_LINES
            and not self._contained
            and bool(_UNDERLINE.match(line))
            and not any(map(_NO_SETEXT.match, above))
        )

    def _open(self, at: int) -> Block | None:
        """The block that starts on this line, unless it is a paragraph."""
        line = self._lines[at]
        if not line.strip():
            return Block(BlockKind.VERBATIM, line)
        indent, prefix = _indent(line), _markers(line)
        while self._items and indent < self._items[-1]:
            self._items.pop()
        margin = self._items[-1] if self._items else 0
        indented = indent >= margin + 4
        if _RULE.match(line.lstrip()):
            return Block(BlockKind.VERBATIM, line)
        if prefix.strip() and ">" not in prefix and (self._items or not indented):
            margin, indented = _width(prefix), False
            self._items.append(margin)
        content = line[len(prefix) :]
        if fence := _FENCE.match(content):
            return self._fenced(at, fence[0], prefix, margin + 4 * indented)
        quoted_code = ">" in prefix and _width(prefix.rpartition(">")[2]) > 4
        if indented or quoted_code:
            return None if self._paragraph else Block(BlockKind.VERBATIM, line)
        if raw := _RAW.match(content):
            return self._raw(at, raw)
        return None if prefix.strip() else self._heading(at, content)

    def _heading(self, at: int, content: str) -> Block | None:
        if atx := _ATX.match(content):
            title = (atx[2] or "").strip()
            unclosed = title.rstrip("#")
            title = unclosed if unclosed[-1:] in ("", " ", "\t") else title
            return Block(BlockKind.HEADING, self._lines[at], len(atx[1]), title.strip())
        if content[:2] not in ("<h", "<H"):
            return None
        near = "".join(self._lines[at : at + _HTML_HEADING_LINES])
        if html := _HTML_HEADING.match(near, len(self._lines[at]) - len(content)):
            source = near[: near.find("\n", html.end()) + 1 or len(near)]
            return Block(BlockKind.HEADING, source, int(html[1]), html[2].strip())
        return None

    def _fenced(self, at: int, fence: str, prefix: str, margin: int) -> Block:
        """A fence also ends with the list item or the quotation that holds it."""
        quoted = ">" in prefix
        end = at + 1
        while end < len(self._lines):
            line = self._lines[end]
            code = (line.lstrip("> \t") if quoted else line).strip()
            closes = code.startswith(fence) and not code.strip(fence[0])
            if closes and _indent(line) < _width(prefix) + 4:
                end += 1
                break
            if not line.lstrip().startswith(">") if quoted else code and _indent(line) < margin:
                break
            end += 1
        return Block(BlockKind.VERBATIM, "".join(self._lines[at:end]))

    def _raw(self, at: int, opening: re.Match[str]) -> Block:
        """Comments, preformatted HTML and display mathematics."""
        maths = opening[0].startswith("$")
        closing = "$$" if maths else f"</{opening[1].lower()}>" if opening[1] else "-->"
        end = at + maths
        while end < len(self._lines) and closing not in self._lines[end].lower():
            if maths and not self._lines[end].strip():
                break
            end += 1
        return Block(BlockKind.VERBATIM, "".join(self._lines[at : end + 1]))
