"""Positions of keys and items in YAML's block style."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain, pairwise
from urllib.parse import unquote

from parkour_mcp.convert.data import json_text
from parkour_mcp.convert.data.nesting import Node, keys_in
from parkour_mcp.document import Document, Span

_CONTENT = re.compile(r"^( *+)(?!#|---|%|$)(-\s)?", re.MULTILINE)
_KEY = r"""("[^"\n]*+"|'[^'\n]*+'|[^\s#"'\[{-][^\n]{0,200}?):(?=\s|\Z)(.*)"""
_NO_VALUE = re.compile(r"\s*(?:[&!]\S*\s*){0,2}(?:#.*)?")
_LONGEST_SCALAR = 600


def root(text: str) -> Node:
    return Node("", 0, 0, len(text))


def children(text: str, parent: Node) -> Iterator[Node]:
    first = _CONTENT.search(text, parent.inner, parent.end)
    if not first:
        return
    is_list = bool(first[2])
    entry = re.compile(rf"^ {{{len(first[1])}}}" + (r"(-)(?=\s)(.*)" if is_list else _KEY), re.M)
    entries = chain(entry.finditer(text, first.start(), parent.end), [None])
    for index, (found, following) in enumerate(pairwise(entries)):
        assert found
        end = following.start() if following else parent.end
        # Lines under a key that has a value of its own belong to that scalar.
        inner = found.end() if _NO_VALUE.fullmatch(found[2][:300]) else end
        if is_list:
            yield Node(str(index), found.start(), inner, end, True, found[2].strip())
        else:
            yield Node(found[1].strip("\"' "), found.start(), inner, end)


def scalar(text: str, node: Node) -> str:
    """The start of a key's value, without its quotes or its folding."""
    value = text[node.start : min(node.end, node.start + _LONGEST_SCALAR)].partition(":")[2].strip()
    if quoted := re.match(r""""((?:[^"\\]|\\.)*+)|'((?:[^']|'')*+)""", value, re.DOTALL):
        in_double, in_single = quoted.groups("")
        return in_single.replace("''", "'") or json_text.unquoted(f'"{in_double}"')
    if value.startswith((">", "|")):
        return value.partition("\n")[2].strip()
    return re.split(r"\s#", value)[0].strip()


def locate(document: Document, pointer: str) -> Span | None:
    """The key or item that an RFC 6901 pointer names, with its value."""
    node: Node | None = root(document.text) if pointer.startswith("/") else None
    for wanted in keys_in(pointer):
        members = children(document.text, node) if node else ()
        node = next((each for each in members if wanted in (each.key, unquote(each.key))), None)
    return node.span if node else None
