"""An OpenAPI or Swagger description: its operations, and the schemas that each refers to."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import unquote

from parkour_mcp.convert.data.nesting import Node, Scanner, keys_in, outline
from parkour_mcp.document import Document, Heading, Section, Span
from parkour_mcp.envelope.fence import one_line

_VERSION = re.compile(r"""(?:openapi|swagger)["']?\s*:\s*["']?[2-9]""")
_HOLDERS = ("paths", "webhooks")
_METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace", "query")
_SHARED = ("parameters", "servers")  # what a path gives to each of its operations
# A `$ref` or a discriminator's mapping, in quotes or in YAML's folded style.
_REFERENCE = re.compile(r"""(?:["']|\$ref: *+[>|]-?\s++)(#\\?/[^"'\n]{1,500}+)""")
_LEVELS = 3  # components > schemas > Pet
_LONGEST_SUMMARY = 120


class _Operation(NamedTuple):
    heading: Heading
    shared: list[tuple[str, Span]]


class _Description:
    """Finds members by name, and scans each part only once."""

    def __init__(self, text: str, scanner: Scanner) -> None:
        self.text, self.scanner, self.root = text, scanner, scanner.root(text)
        self._members: dict[Node, dict[str, Node]] = {}

    def members(self, node: Node | None) -> dict[str, Node]:
        if node is None:
            return {}
        if node not in self._members:
            self._members[node] = {
                each.key: each for each in self.scanner.children(self.text, node)
            }
        return self._members[node]

    def resolve(self, reference: str) -> Node | None:
        node = self.root
        for key in keys_in(unquote(reference)):
            node = self.members(node).get(key)
        return node

    def value(self, node: Node, key: str) -> str:
        member = self.members(node).get(key)
        return self.scanner.scalar(self.text, member) if member else ""


@dataclass(frozen=True)
class Schemas:
    """Gives what an operation refers to, the nearest first and each once."""

    targets: dict[str, Span]
    shared: dict[int, list[tuple[str, Span]]]
    """By the operation's offset."""

    def __call__(self, document: Document, section: Section) -> list[tuple[str, Span]] | None:
        if section.heading.start not in self.shared:
            return None
        found = [("", section.whole), *self.shared[section.heading.start]]
        seen: set[str] = set()
        for _, span in found:  # it grows while it is read
            for name in _references(document.text, span):
                if name in self.targets and name not in seen:
                    seen.add(name)
                    found.append((name, self.targets[name]))
        return found[1:]


def described(text: str, scanner: Scanner) -> tuple[list[Heading], Schemas] | None:
    """The outline, with operations in place of paths, if the text describes an API."""
    if not _VERSION.search(text):
        return None
    api = _Description(text, scanner)
    top = api.members(api.root)
    if top.keys().isdisjoint(("openapi", "swagger")) or not (operations := list(_operations(api))):
        return None

    def children(_: str, node: Node) -> Iterator[Node]:
        return iter(() if node in map(top.get, _HOLDERS) else api.members(node).values())

    keys, _ = outline(text, api.root, children, _LEVELS)
    headings = sorted([*keys, *(each.heading for each in operations)], key=lambda h: h.start)
    nodes = {name: api.resolve(name) for name in set(_references(text, Span(0, len(text))))}
    targets = {name: node.span for name, node in nodes.items() if node}
    return headings, Schemas(targets, {each.heading.start: each.shared for each in operations})


def _operations(api: _Description) -> Iterator[_Operation]:
    for holder in map(api.members(api.root).get, _HOLDERS):
        for path, item in api.members(holder).items():
            members = api.members(item)
            shared = [(f"{key} of {path}", members[key].span) for key in _SHARED if key in members]
            for method, node in members.items():
                if method in _METHODS:
                    yield _Operation(_heading(api, f"{method.upper()} {path}", node), shared)
            if "$ref" in members:  # its operations stand elsewhere
                yield _Operation(_heading(api, path, members["$ref"]), shared)


def _heading(api: _Description, title: str, node: Node) -> Heading:
    title, name = one_line(title), one_line(api.value(node, "operationId"))
    summary = api.value(node, "summary") or api.value(node, "description")
    entry = title + (f" — {one_line(summary, _LONGEST_SUMMARY)}" if summary else "")
    entry += " [deprecated]" * (api.value(node, "deprecated") == "true")
    return Heading(title, 2, node.start, name, entry + (f" (#{name})" if name else ""), node.end)


def _references(text: str, span: Span) -> Iterator[str]:
    return (found[1].replace("\\/", "/").strip() for found in _REFERENCE.finditer(text, *span))
