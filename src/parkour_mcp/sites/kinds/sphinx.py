"""Sphinx: `searchindex.js` has each page's stems, titles and objects; `objects.inv`, the last."""

from __future__ import annotations

import html
import re
import zlib
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import quote

from parkour_mcp.document import Payload
from parkour_mcp.envelope import say
from parkour_mcp.sites.addresses import folder_of
from parkour_mcp.sites.kind import IndexEntry, IndexKind, Start, Survey
from parkour_mcp.sites.scripts import data_in

_MOST_UNPACKED = 50 << 20
_INVENTORY_LINE = re.compile(r"(.{1,300}?) (\S+:\S+) -?\d+ (\S*) (.*)")


def _root(start: Start) -> str | None:
    stated = start.stated(r"""(?:data-(?:content|url)_root=|URL_ROOT:\s*)["']([./]*)["']""")
    own = start.folder_with(r"_static/(?:documentation_options|doctools|pygments)\.")
    return stated or own or start.folder_with(r"genindex(?:\.html|/)$")


async def _gather_search_index(survey: Survey) -> list[Payload]:
    return await survey.first("searchindex.js", html=False)


def _search_entries(files: Sequence[Payload], start: Start) -> Iterator[IndexEntry]:
    index, root = data_in(files[0]), folder_of(files[0].url)
    names = index.get("docnames") or index["filenames"]
    as_folders = _has_a_folder_for_each_page(start, root)
    urls = [root + _path(name, as_folders) for name in names]
    stems, title_stems = (_by_page(index[key], len(urls)) for key in ("terms", "titleterms"))
    for url, title, own, in_titles in zip(urls, index["titles"], stems, title_stems, strict=True):
        title = html.unescape(re.sub(r"<[^<>]*>", "", title))
        yield IndexEntry(url, title, words=" ".join(own + in_titles))
    for title, places in index.get("alltitles", {}).items():
        yield from (
            IndexEntry(f"{urls[page]}#{anchor}", title) for page, anchor in places if anchor
        )
    defined = set()
    for name, page, anchor in _objects(index):
        defined.add((page, anchor))
        yield IndexEntry(f"{urls[page]}#{anchor}", term=name)
    for term, places in index.get("indexentries", {}).items():
        for page, anchor, *_ in places:
            if (page, anchor) not in defined:
                yield IndexEntry(f"{urls[page]}#{anchor}", text=term)


def _has_a_folder_for_each_page(start: Start, root: str) -> bool:
    """The `dirhtml` builder writes `guide/` where the usual one writes `guide.html`."""
    own = [start.url, *(each.url for each in start.pointers if each.url.startswith(root))]
    paths = {url.partition("#")[0].removeprefix(root) for url in own} - {"", "index.html"}
    as_files = sum(path.endswith(".html") and not path.endswith("/index.html") for path in paths)
    return sum(path.endswith("/") for path in paths) > as_files


def _path(name: str, as_folders: bool) -> str:
    return quote(f"{name}/".removesuffix("index/") if as_folders else f"{name}.html")


def _by_page(pages_by_stem: dict[str, Any], count: int) -> list[list[str]]:
    stems: list[list[str]] = [[] for _ in range(count)]
    for stem, pages in pages_by_stem.items():
        for page in pages if isinstance(pages, list) else [pages]:
            stems[page].append(stem)
    return stems


def _objects(index: dict[str, Any]) -> Iterator[tuple[str, int, str]]:
    for prefix, members in index.get("objects", {}).items():
        if isinstance(members, dict):  # before Sphinx 4.3
            members = [[*place, name] for name, place in members.items()]
        for page, kind, _, anchor, member in members:
            name = html.unescape(f"{prefix}.{member}" if prefix else member)
            role = index["objnames"][str(kind)][1]
            if not role.endswith("Param"):
                yield name, page, f"{role}-{name}" if anchor == "-" else anchor or name


async def _gather_inventory(survey: Survey) -> list[Payload]:
    return await survey.first("objects.inv", html=False)


def _inventory_entries(files: Sequence[Payload], _: Start) -> Iterator[IndexEntry]:
    *_header, packed = files[0].body.split(b"\n", 4)
    lines = zlib.decompressobj().decompress(packed, _MOST_UNPACKED).decode("utf-8", "replace")
    root = folder_of(files[0].url)
    for line in filter(None, map(_INVENTORY_LINE.match, lines.splitlines())):
        name, role, path, title = line.groups()
        url = root + (path[:-1] + name if path.endswith("$") else path)
        is_heading = role in ("std:doc", "std:label")
        yield (
            IndexEntry(url, name if title == "-" else title)
            if is_heading
            else IndexEntry(url, term=name)
        )


SEARCH_INDEX = IndexKind(say("Sphinx search index"), _gather_search_index, _search_entries, _root)
INVENTORY = IndexKind(say("Sphinx inventory"), _gather_inventory, _inventory_entries, _root)
