"""Positions of keys and items in YAML's block style."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain, pairwise

from parkour_mcp.convert.data.nesting import Node

_CONTENT = re.compile(r"^( *+)(?!#|---|%|$)(-\s)?", re.MULTILINE)
_KEY = r"""("[^"\n]*+"|'[^'\n]*+'|[^\s#"'\[{-][^\n]{0,200}?):(?=\s|\Z)(.*)"""
_NO_VALUE = re.compile(r"\s*(?:[&!]\S*\s*){0,2}(?:#.*)?")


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
