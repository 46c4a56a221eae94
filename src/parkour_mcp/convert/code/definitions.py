"""The definitions in a syntax tree: their kinds, names and nesting."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node, QueryCursor

from parkour_mcp.convert.code.parsing import Parsed, query_of
from parkour_mcp.envelope.fence import one_line

_PARTS = frozenset(("name", "declarator", "owner", "implements", "docstring"))
_CALLABLES = ("function", "method", "constructor")
_NAMESPACES = ("module", "namespace")
_LONGEST_NAME = 120
# Real code is far shallower. The bound keeps the query linear on a hostile file.
_DEEPEST = 150

Captures = dict[str, list[Node]]


@dataclass(frozen=True)
class CodeDefinition:
    node: Node
    kind: str
    name: str
    trait: str
    docstring: Node | None
    parent: CodeDefinition | None
    depth: int


def definitions(parsed: Parsed, source: bytes) -> Iterator[CodeDefinition]:
    """In order of position."""
    parent: CodeDefinition | None = None
    for node, kind, parts in _matches(parsed):
        while parent and node.start_byte >= parent.node.end_byte:
            parent = parent.parent
        name = _name(parts, source)
        if not name or not _belongs(node, kind, parent):
            continue
        if kind == "prototype":
            kind = "function"
        if kind == "function" and parent and parent.kind not in _CALLABLES + _NAMESPACES:
            kind = "function" if parent.kind == "constant" else "method"
        trait = _text(parts["implements"][0], source) if "implements" in parts else ""
        docstring = parts["docstring"][0] if "docstring" in parts else None
        depth = parent.depth + 1 if parent else 0
        parent = CodeDefinition(node, kind, name, trait, docstring, parent, depth)
        yield parent


def _matches(parsed: Parsed) -> list[tuple[Node, str, Captures]]:
    cursor = QueryCursor(query_of(parsed.language))
    cursor.set_max_start_depth(_DEEPEST)
    found: dict[int, tuple[Node, str, Captures]] = {}
    for _, parts in sorted(cursor.matches(parsed.tree.root_node), key=lambda match: match[0]):
        (kind,) = parts.keys() - _PARTS
        found.setdefault(parts[kind][0].id, (parts[kind][0], kind, parts))
    return sorted(found.values(), key=lambda each: (each[0].start_byte, -each[0].end_byte))


def _belongs(node: Node, kind: str, parent: CodeDefinition | None) -> bool:
    """Locals and one-line values would drown the outline."""
    if kind == "constant":
        outermost = parent is None or parent.kind in _NAMESPACES
        return outermost and node.end_point.row > node.start_point.row and not _is_local(node)
    # In a function's body, `Lock guard(mutex);` looks like a prototype.
    return kind != "prototype" or not _is_local(node)


def _is_local(node: Node) -> bool:
    outer = node.parent
    for _ in range(2):
        if outer is None or outer.type in ("statement_block", "compound_statement", "block"):
            return outer is not None
        outer = outer.parent
    return False


def _name(parts: Captures, source: bytes) -> str:
    if "declarator" in parts:
        node = _declared_function(parts["declarator"][0])
        name = _text(node, source) if node else ""
        return name.partition("(")[0] if node and "operator " in name else name
    name = _text(_bare(parts["name"][0]), source).strip("\"'`").replace(".prototype.", ".")
    return f"{_text(_bare(parts['owner'][0]), source)}.{name}" if "owner" in parts else name


def _bare(node: Node) -> Node:
    """The name in `*Name`, `&mut Name<T>` or `(*name)(int)`."""
    while node.type.endswith(("_declarator", "pointer_type", "reference_type", "generic_type")):
        if (inner := _inner(node)) is None:
            break
        node = inner
    return node


def _declared_function(node: Node | None) -> Node | None:
    """The name in a C declarator, unless it declares a variable or a pointer to a function."""
    called = False
    while node and node.type.endswith("_declarator") and node.type != "init_declarator":
        if node.type != "parenthesized_declarator":
            called = node.type == "function_declarator"
        node = _inner(node)
    last = node
    while last and last.type == "qualified_identifier":
        last = last.child_by_field_name("name")
    return node if called or (last and last.type == "operator_cast") else None


def _inner(node: Node) -> Node | None:
    named = node.child_by_field_name("declarator") or node.child_by_field_name("type")
    return named or next(iter(node.named_children), None)


def _text(node: Node, source: bytes) -> str:
    end = min(node.end_byte, node.start_byte + 4 * _LONGEST_NAME)
    return one_line(source[node.start_byte : end].decode(errors="ignore"), _LONGEST_NAME)
