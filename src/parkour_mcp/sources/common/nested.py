"""JSON that nests as deep as a conversation does, which is deeper than parsers recurse."""

from __future__ import annotations

import asyncio
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from parkour_mcp.envelope import say
from parkour_mcp.errors import Unreadable
from parkour_mcp.net.response import Response

T = TypeVar("T")

MAX_NESTING = 100_000
_SPACE = re.compile(r"[ \t\r\n]*")
_CLOSERS = {"[": "]", "{": "}"}

Detach = Callable[[dict[str, Any]], object]
"""Takes a node's replies out of it, and returns them."""


async def read_tree(response: Response, shape: type[T], reshape: Callable[[Any], object]) -> T:
    """`response.json(shape)`, after `reshape` has made the parsed reply shallow."""

    def read() -> T:
        try:
            shallow = json.dumps(reshape(loads(response.text)), ensure_ascii=False)
        except (ValueError, RecursionError):
            return response.json(shape)  # which says what is wrong with it
        return replace(response, body=shallow.encode("utf-8", "replace")).json(shape)

    return await asyncio.to_thread(read)


def flattened(nodes: object, detach: Detach) -> Iterator[object]:
    """A list of nodes and all their replies, in reading order."""
    stack = nodes[::-1] if isinstance(nodes, list) else [nodes]
    while stack:
        node = stack.pop()
        if isinstance(node, dict) and isinstance(replies := detach(node), list):
            stack += replies[::-1]
        yield node


def loads(text: str) -> Any:
    try:
        return json.loads(text)
    except RecursionError:
        return loads_without_recursion(text)


def loads_without_recursion(text: str) -> Any:
    scanner = _JsonScanner(text)
    top: list[Any] = []
    inside: list[Any] = [top]
    while True:
        key = scanner.key() if isinstance(inside[-1], dict) else None
        opener = scanner.take("[{")
        value = ([] if opener == "[" else {}) if opener else scanner.scalar()
        if key is None:
            inside[-1].append(value)
        else:
            inside[-1][key] = value
        if opener and not scanner.take(_CLOSERS[opener]):
            inside.append(value)
            if len(inside) > MAX_NESTING:
                cause = say("the reply is nested more than {} levels deep", MAX_NESTING)
                raise Unreadable(cause, say("read a link to a comment further down"))
            continue
        while len(inside) > 1 and scanner.take("]" if isinstance(inside[-1], list) else "}"):
            inside.pop()
        if len(inside) == 1 and scanner.at_end():
            return top[0]
        if len(inside) == 1 or not scanner.take(","):
            raise ValueError("expected a comma or the end")


class _JsonScanner:
    def __init__(self, text: str) -> None:
        self._text = text
        self._at = 0
        self._decoder = json.JSONDecoder()

    def take(self, marks: str) -> str:
        """The next character if it is one of these; else nothing is consumed."""
        if self.at_end() or self._text[self._at] not in marks:
            return ""
        self._at += 1
        return self._text[self._at - 1]

    def at_end(self) -> bool:
        space = _SPACE.match(self._text, self._at)
        self._at = space.end() if space else self._at
        return self._at == len(self._text)

    def scalar(self) -> Any:
        if self.take("[{"):
            raise ValueError("expected a plain value")
        value, self._at = self._decoder.raw_decode(self._text, self._at)
        return value

    def key(self) -> str:
        key = self.scalar()
        if not isinstance(key, str) or not self.take(":"):
            raise ValueError("expected a key")
        return key
