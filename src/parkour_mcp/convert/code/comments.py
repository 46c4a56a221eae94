"""What belongs to a definition besides its own node: decorators, attributes and its doc."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import takewhile
from typing import NamedTuple

from tree_sitter import Node

from parkour_mcp.envelope.fence import one_line

# Nodes that wrap a definition in keywords, as `export const` and `template <...>` do.
_WRAPPERS = frozenset(
    (
        "ambient_declaration",
        "decorated_definition",
        "export_statement",
        "expression_statement",
        "friend_declaration",
        "lexical_declaration",
        "template_declaration",
        "type_declaration",
        "variable_declaration",
    )
)
_ATTRIBUTES = ("attribute_item", "decorator")
_MOST_ABOVE = 1000
_LONGEST_DOC = 120
_MARKS = re.compile(
    r"^\s*(?:/\*+!?|//[/!]*|#+|\*+(?!/))?\s*(?:[@\\](?:brief|description|summary)\s+)?"
)
_QUOTES = re.compile(r"""^[A-Za-z]{0,2}("{3}|'{3}|"|')(.*?)(?:\1)?$""", re.DOTALL)
_NOT_PROSE = re.compile(r"[@\\]\w|go:\w|[et]slint|prettier-|noinspection|clang-format|NOLINT|\W*$")
_DETAILS = re.compile(r"[@\\:](?:t?param|return|throw|exception|deprecated|example|see)")


class Extent(NamedTuple):
    start: int
    end: int
    comments: list[Node]


def extent(node: Node, source: bytes) -> Extent:
    while (outer := node.parent) and outer.type in _WRAPPERS and _wraps_only(outer, node):
        node = outer
    first, comments = node, []
    for _ in range(_MOST_ABOVE):
        above = _above(first)
        if above is None or not _is_attached(above, first, source):
            break
        first = above
        if above.type.endswith("comment"):
            comments.append(above)
    return Extent(first.start_byte, last_token(node).end_byte, comments[::-1])


def last_token(node: Node) -> Node:
    """Where indentation ends a block, a grammar may count the next comment as a part of it."""
    while True:
        code = (each for each in reversed(node.children) if not each.type.endswith("comment"))
        if (last := next((each for each in code if each.end_byte > each.start_byte), None)) is None:
            return node
        node = last


def summary(docstring: Node | None, comments: list[Node], source: bytes) -> str:
    """The first line of the doc. Among plain comments, a doc comment wins."""
    if docstring:
        quoted = _QUOTES.match(_start_of(docstring, source))
        return _first_prose(quoted[2].split("\n") if quoted else ())
    texts = [_start_of(comment, source) for comment in comments]
    texts = [text for text in texts if text.startswith(("/**", "///", "/*!"))] or texts
    lines = (line.rstrip().removesuffix("*/") for text in texts for line in text.split("\n"))
    return _first_prose(_MARKS.sub("", line) for line in lines)


def _wraps_only(outer: Node, node: Node) -> bool:
    """False for one of several, as in `const a = ..., b = ...`."""
    if outer.named_child_count > 50:
        return False
    return sum(child.type == node.type for child in outer.named_children) == 1


def _above(node: Node) -> Node | None:
    """The node before this one, or a comment that the grammar has put one level out or in."""
    if node.prev_sibling is None and node.parent and node.parent.type == "block":
        node = node.parent
    inner = above = node.prev_sibling
    while inner and inner.child_count and not inner.type.endswith("comment"):
        inner = inner.child(inner.child_count - 1)
    is_comment = inner and inner.type.endswith("comment")
    return inner if inner and is_comment and inner.start_point[1] == node.start_point[1] else above


def _is_attached(above: Node, below: Node, source: bytes) -> bool:
    if above.type in _ATTRIBUTES:
        return True
    if not above.type.endswith("comment") or source.startswith((b"//!", b"#!"), above.start_byte):
        return False
    indent = source[above.start_byte - min(above.start_point.column, 200) : above.start_byte]
    blank_lines = source.count(b"\n", above.end_byte - 1, below.start_byte) - 1
    return not indent.strip() and blank_lines <= source.startswith(b"/**", above.start_byte)


def _start_of(node: Node, source: bytes) -> str:
    end = min(node.end_byte, node.start_byte + 1000)
    return source[node.start_byte : end].decode(errors="ignore")


def _first_prose(lines: Iterable[str]) -> str:
    opening = takewhile(lambda line: not _DETAILS.match(line), map(str.strip, lines))
    prose = (line for line in opening if not _NOT_PROSE.match(line))
    return one_line(next(prose, "").rstrip("\\"), _LONGEST_DOC)
