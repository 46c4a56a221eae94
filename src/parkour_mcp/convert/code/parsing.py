"""Running a grammar, and judging how much of the file it understood."""

from __future__ import annotations

import importlib
import re
import time
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from tree_sitter import Language as Grammar
from tree_sitter import Node, Parser, Query, Tree

from parkour_mcp.convert.code.languages import Language
from parkour_mcp.convert.code.preprocessor import without_macros
from parkour_mcp.envelope import Safe, say

MAX_MIB = 10
_SECONDS = 20  # error recovery is slower than linear on text that is not the language at all
_CHUNK = 1 << 16
_MOST_DAMAGE = 0.25
_LONG_RUN = 40  # lines
_CPP_ONLY = re.compile(rb"^[ \t]*(?:namespace\s|template\s*<|class\s+\w|public:)", re.MULTILINE)


class Unparsed(Exception):
    def __init__(self, reason: Safe) -> None:
        self.reason = reason


class Parsed(NamedTuple):
    language: Language
    tree: Tree
    errors: list[Node]

    @property
    def damage(self) -> int:
        return sum(max(1, node.end_byte - node.start_byte) for node in self.errors)


def likeliest(languages: Sequence[Language], source: bytes) -> Language:
    return languages[-1] if len(languages) > 1 and _CPP_ONLY.search(source) else languages[0]


def parse(language: Language, source: bytes) -> Parsed:
    """A tree whose errors, if it has any, are local."""
    if not language.grammar:
        raise Unparsed(say("there is no grammar for this language"))
    if len(source) > MAX_MIB << 20:
        raise Unparsed(say("the file is over {} MiB", MAX_MIB))
    deadline = time.monotonic() + _SECONDS
    source = re.sub(language.comment_run, _joined, source, flags=re.MULTILINE)
    parsed = _parse(language, source, deadline)
    if parsed.errors and language.has_preprocessor:
        plainer = _parse(language, without_macros(source), deadline)
        parsed = min(plainer, parsed, key=lambda each: each.damage)
    if parsed.damage > _MOST_DAMAGE * len(source):
        raise Unparsed(say("the file has syntax errors, or syntax that the grammar does not know"))
    return parsed


def _joined(block: re.Match[bytes]) -> bytes:
    """A long run of comments becomes one, but for its last lines, which may be a definition's doc.

    Else it takes quadratic time: at each comment, Python's grammar looks ahead for the next line
    of code, and a search for a node's sibling passes every comment before it.
    """
    first, *last = block[0].rsplit(b"\n", _LONG_RUN)
    return b"\n".join([first.replace(b"\n", b" "), *last])


@cache
def query_of(language: Language) -> Query:
    return Query(load_grammar(language), language.query)


def load_grammar(language: Language) -> Grammar:
    module, _, function = language.grammar.partition(":")
    try:
        return Grammar(getattr(importlib.import_module(module), function)())
    except (ImportError, ValueError):
        raise Unparsed(say("its grammar is missing; reinstall Parkour to get it")) from None


def _parse(language: Language, source: bytes, deadline: float) -> Parsed:
    def read(offset: int, _: object) -> bytes:
        """Out of time, the file seems to end, and so does the parse."""
        return source[offset : offset + _CHUNK] if time.monotonic() < deadline else b""

    tree = Parser(load_grammar(language)).parse(read)
    if time.monotonic() >= deadline:
        raise Unparsed(say("parsing took over {} s", _SECONDS))
    return Parsed(language, tree, list(_errors(tree.root_node)))


def _errors(root: Node) -> Iterator[Node]:
    """The outermost nodes that did not parse, in order."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if node.is_error or node.is_missing:
            yield node
        else:
            waiting += [child for child in reversed(node.children) if child.has_error]
