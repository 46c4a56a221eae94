"""What an EPUB says about itself: its title, its files and their order, and its contents."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from parkour_mcp.convert.archive import limits
from parkour_mcp.convert.archive.trees import whole_tree
from parkour_mcp.convert.archive.zipped import Zip
from parkour_mcp.envelope.fence import one_line

_ENCRYPTION = "META-INF/encryption.xml"
_TITLE = 300


class ContentsEntry(NamedTuple):
    title: str
    level: int
    anchor: str


class Book:
    def __init__(self, archive: Zip) -> None:
        self.archive = archive
        roots = whole_tree(archive, self.path("", "META-INF/container.xml")).iter("rootfile")
        own = self.path("", next((each.get("full-path", "") for each in roots), ""))
        root = whole_tree(archive, own)
        self.title = one_line(root.findtext("metadata//title", ""), _TITLE)
        self.authors = [each.text for each in root.iterfind("metadata//creator") if each.text]
        self._items = {self.path(own, each.get("href", "")): each for each in root.iter("item")}
        paths = {item.get("id"): path for path, item in self._items.items()}
        listed = (paths.get(each.get("idref"), "") for each in root.iter("itemref"))
        self.spine = {path: number for number, path in enumerate(dict.fromkeys(listed), 1)}

    def path(self, referrer: str, reference: str) -> str:
        """Of the member that a reference in another one leads to."""
        if not (reference := reference.partition("#")[0]):
            return referrer
        joined = posixpath.join("/", posixpath.dirname(referrer), unquote(reference))
        path = posixpath.normpath(joined).lstrip("/")
        return self.archive.find(path) or path

    def anchor(self, path: str, name: str = "") -> str:
        """Each file has ids of its own, so they are given its number in the spine."""
        return f"c{self.spine[path]}-{name}".removesuffix("-") if path in self.spine else ""

    def anchor_of(self, referrer: str, link: str) -> str:
        return self.anchor(self.path(referrer, link), unquote(link.partition("#")[2]))

    def stylesheets(self) -> list[str]:
        return [path for path in self.archive.members if path.lower().endswith(".css")]

    def is_encrypted(self) -> bool:
        """Books without DRM list their scrambled fonts in the same place."""
        if _ENCRYPTION not in self.archive.members:
            return False
        locked = whole_tree(self.archive, _ENCRYPTION).iter("CipherReference")
        return any(self.path("", each.get("URI", "")) in self.spine for each in locked)

    def contents(self) -> list[ContentsEntry]:
        """From EPUB 3's navigation page, or else from the older list."""
        items = self._items.items()
        pages = [path for path, item in items if "nav" in item.get("properties", "").split()]
        lists = [path for path, item in items if "dtbncx" in item.get("media-type", "")]
        for path in (*pages[:1], *lists[:1]):
            try:
                root = whole_tree(self.archive, path)
            except limits.Damaged:
                continue
            tables = (
                each for each in root.iter("nav") if re.search(r"\btoc\b", each.get("type", ""))
            )
            if entries := list(self._entries(path, next(tables, root), 1)):
                return entries
        return []

    def _entries(self, path: str, element: Element, level: int) -> Iterator[ContentsEntry]:
        for each in element:
            is_entry = each.tag in ("li", "navPoint")
            for link in (*each.findall("a"), *each.findall("content")) if is_entry else ():
                title = each.findtext("navLabel/text") or "".join(link.itertext())
                anchor = self.anchor_of(path, link.get("href") or link.get("src", ""))
                yield ContentsEntry(one_line(title, _TITLE), level, anchor)
            yield from self._entries(path, each, level + is_entry)
