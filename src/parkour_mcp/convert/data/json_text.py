"""Positions in JSON text. Nothing here recurses, so nesting costs no stack."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from itertools import count
from urllib.parse import unquote

from parkour_mcp.convert.data.nesting import Node, keys_in
from parkour_mcp.document import Document, Span

_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"'
_SPACE = r"(?:\s++|//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+\*/)*+"
_BLANK = re.compile(_SPACE)
_KEY = re.compile(rf"({_STRING}){_SPACE}:{_SPACE}", re.DOTALL)
_SCALAR = re.compile(rf"{_STRING}|[^\s,\[\]{{}}\"]++", re.DOTALL)
_FLAT = rf'[^"\[\]{{}}]*+(?:{_STRING}[^"\[\]{{}}]*+)*+'
# Small containers are passed inside the regex engine, which is several times faster.
_SHALLOW = rf"{_FLAT}(?:[\[{{]{_FLAT}[\]}}]{_FLAT}){{0,50}}+"
_TO_BRACKET = re.compile(
    rf"{_FLAT}(?:[\[{{]{_SHALLOW}[\]}}]{_FLAT}){{0,500}}+(?:([\[{{])|[\]}}])", re.DOTALL
)
_SEPARATOR = re.compile(rf"{_SPACE}(,)(?:[ \t]*\n)?|(?:[ \t]*\n)?")
_NAME = re.compile(rf'"(?:name|title|id|key|label)"\s*:\s*({_STRING}|\d+)')


def root(text: str) -> Node | None:
    """None for JSON Lines, which has many."""
    start = _skip_blank(text, 0)
    end = _value_end(text, start)
    return Node("", start, start, end) if _skip_blank(text, end) == len(text) else None


def children(text: str, parent: Node) -> Iterator[Node]:
    is_array = text.startswith("[", parent.inner)
    for key, start, value in _members(text, parent.inner):
        end, _ = _after(text, _value_end(text, value))
        name = is_array and _NAME.search(text, value, min(end, value + 300))
        yield Node(key, start, value, end, is_array, unquoted(name[1]) if name else "")


def scalar(text: str, node: Node) -> str:
    found = _SCALAR.match(text, node.inner)
    return unquoted(found[0]) if found else ""


def locate(document: Document, pointer: str) -> Span | None:
    """The value that an RFC 6901 pointer names."""
    if not pointer.startswith("/"):
        return None
    text = document.text
    at: int | None = _skip_blank(text, 0)
    for wanted in keys_in(pointer):
        members = _members(text, at) if at is not None else ()
        # The reader has percent-decoded the pointer, whether or not it came from a URL.
        at = next((value for key, _, value in members if wanted in (key, unquote(key))), None)
    return None if at is None else Span(at, _value_end(text, at))


def _members(text: str, opening: int) -> Iterator[tuple[str, int, int]]:
    """Each member's key or index, its start, and the start of its value."""
    if not text.startswith(("{", "["), opening):
        return
    start, _ = _after(text, opening + 1)
    for index in count():
        value, key = _skip_blank(text, start), str(index)
        if text[opening] == "{":
            if not (found := _KEY.match(text, value)):
                return
            value, key = found.end(), unquoted(found[1])
        if value == len(text) or text[value] in "]},":
            return
        yield key, start, value
        start, more = _after(text, _value_end(text, value))
        if not more:
            return


def _after(text: str, at: int) -> tuple[int, bool]:
    """Past the comma and the line end that follow a value, and whether there was a comma."""
    found = _SEPARATOR.match(text, at)
    return (found.end(), bool(found[1])) if found else (at, False)


def _skip_blank(text: str, at: int) -> int:
    found = _BLANK.match(text, at)
    return found.end() if found else at


def _value_end(text: str, at: int) -> int:
    """A value that is never closed runs to the end."""
    if not text.startswith(("{", "["), at):
        scalar = _SCALAR.match(text, at)
        return scalar.end() if scalar else len(text)
    depth, at = 1, at + 1
    while bracket := _TO_BRACKET.match(text, at):
        depth += 1 if bracket[1] else -1
        at = bracket.end()
        if not depth:
            return at
    return len(text)


def unquoted(string: str) -> str:
    if "\\" not in string:
        return string.strip('"')
    try:
        decoded: str = json.loads(string, strict=False)
    except ValueError:
        return string[1:-1]
    return decoded.encode("utf-8", "replace").decode()
