"""An Office file is a zip of XML parts that name each other through relationships."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from enum import Enum
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from parkour_mcp.convert.archive import limits
from parkour_mcp.convert.archive.trees import records, whole_tree
from parkour_mcp.convert.archive.zipped import Zip
from parkour_mcp.envelope import Front, joined, say
from parkour_mcp.envelope.fence import one_line

NOTHING = Element("")
"""Stands for an element that is not there."""
_TITLE = 300
_IS_READ = re.compile(r"(?!xl/pivotCache/|xl/calcChain).*\.xml")
# Of the extensions that a file offers in place of a fallback, those that are read here.
_UNDERSTOOD = re.compile(r"wp[sgc]|wp14|w14|a14|p14|x14|v|cx\d*")


class Omission(Enum):
    HIDDEN_TEXT = "hidden text"
    OBJECT = "embedded objects"
    SYMBOL = "symbols of a picture font"
    NUMBER = "numbers that a field would count"
    DAMAGED = "missing or damaged parts"


class Package:
    def __init__(self, archive: Zip) -> None:
        self.archive = archive
        archive.check_size(filter(_IS_READ.fullmatch, archive.members))
        self.spend = archive.budget.write
        self.omitted: list[Omission] = []
        self._parts: dict[str, PackagePart] = {}

    def part(self, path: str) -> PackagePart:
        path = self.archive.find(path) or self.archive.find(unquote(path)) or path
        return self._parts.setdefault(path, PackagePart(self, path))

    def main(self, usual_path: str) -> PackagePart:
        return next(iter(self.part("").of_kind("officeDocument")), self.part(usual_path))

    def title(self) -> str:
        properties = self.part("docProps/core.xml")
        return one_line(properties.tree().findtext("title", ""), _TITLE) if properties else ""

    def warning(self) -> Front:
        counts = [say("{} ({})", kind, count) for kind, count in Counter(self.omitted).items()]
        return Front(warning=say("left out: {}", joined(counts)) if counts else None)


class _Relationship(NamedTuple):
    kind: str
    target: str
    is_external: bool


class PackagePart:
    def __init__(self, package: Package, path: str) -> None:
        self.package = package
        self.path = path

    def __bool__(self) -> bool:
        return self.path in self.package.archive.members

    def records(self, container: str) -> Iterator[Element]:
        return records(self.package.archive, self.path, container)

    def required_tree(self) -> Element:
        return whole_tree(self.package.archive, self.path)

    def tree(self) -> Element:
        """A part that cannot be read is announced, and does not cost the others."""
        try:
            return self.required_tree()
        except limits.Damaged:
            self.package.omitted.append(Omission.DAMAGED)
            return NOTHING

    def related(self, name: str | None) -> PackagePart:
        found = self._relationships.get(name or "")
        if not found or found.is_external:
            return self.package.part("")
        path = posixpath.join("/", posixpath.dirname(self.path), found.target.replace("\\", "/"))
        return self.package.part(posixpath.normpath(path).lstrip("/"))

    def address(self, name: str | None) -> str:
        """Where a relationship leads outside the file."""
        found = self._relationships.get(name or "")
        address = found.target if found and found.is_external else ""
        self.package.spend(len(address))
        return address

    def of_kind(self, kind: str) -> list[PackagePart]:
        return [self.related(name) for name in self._by_kind.get(kind, ())]

    def companions(self, kind: str) -> list[PackagePart]:
        """A main part's styles or headers. Without a relationship, they go by their names."""
        usual = re.compile(rf"{re.escape(posixpath.dirname(self.path))}/{kind}\d*\.xml")
        paths = filter(usual.fullmatch, self.package.archive.members)
        return self.of_kind(kind) or [self.package.part(path) for path in paths]

    def companion_tree(self, kind: str) -> Element:
        return next((part.tree() for part in self.companions(kind)), NOTHING)

    @cached_property
    def _by_kind(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for name, relationship in self._relationships.items():
            names.setdefault(relationship.kind, []).append(name)
        return names

    @cached_property
    def _relationships(self) -> dict[str, _Relationship]:
        folder, name = posixpath.split(self.path)
        listing = self.package.part(posixpath.join(folder, "_rels", f"{name}.rels"))
        return {
            each.get("Id", ""): _Relationship(
                posixpath.basename(each.get("Type", "")),
                each.get("Target", ""),
                each.get("TargetMode") == "External",
            )
            for each in (listing.tree() if listing else ())
        }


def child(element: Element, *tags: str) -> Element:
    """The first child of that name, and so on downward."""
    for tag in tags:
        found = element.find(tag)
        if found is None:
            return NOTHING
        element = found
    return element


def value(element: Element, *tags: str) -> str:
    return child(element, *tags).get("val", "")


def integer(text: str | None, default: int = 0) -> int:
    return int(text) if text and re.fullmatch(r"-?[0-9]{1,12}", text) else default


def is_true(text: str | None) -> bool:
    return text in ("1", "true", "on")


def chosen(alternatives: Element) -> Element:
    """An `AlternateContent` says the same thing in several ways, of which one is read."""
    for each in alternatives:
        if all(map(_UNDERSTOOD.fullmatch, each.get("Requires", "").split())):
            return each
    return child(alternatives, "Choice")
