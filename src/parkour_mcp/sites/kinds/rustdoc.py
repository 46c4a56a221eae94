"""rustdoc: a crate's `all.html` names its items, and its front page describes its modules.

Up to Rust 1.77, `search-index.js` adds the methods and everything's first sentence. Later forms of
it are packed, and are not read.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any

from parkour_mcp.document import Payload
from parkour_mcp.envelope import say
from parkour_mcp.sites.kind import IndexEntry, IndexKind, Start, Survey
from parkour_mcp.sites.markup import links_of
from parkour_mcp.sites.scripts import data_in

_LAST_PLAIN = 77


def _setting(start: Start, name: str) -> str:
    found = re.search(rf'\bdata-{name}="([\w./-]*)', start.source)
    return found[1] if found else ""


def _root(start: Start) -> str | None:
    crate, crates = _setting(start, "current-crate"), start.stated(r'data-root-path="([./]*)"')
    return f"{crates}{crate}/" if crate and crates else None


async def _gather(survey: Survey) -> list[Payload]:
    files = await survey.front_page() + await survey.every("all.html")
    version = re.match(r"1\.(\d{1,3})", _setting(survey.start, "rustdoc-version"))
    if version and int(version[1]) > _LAST_PLAIN:
        return files
    script = f"../search-index{_setting(survey.start, 'resource-suffix')}.js"
    return files + await survey.first(script, html=False)


def _entries(files: Sequence[Payload], start: Start) -> Iterator[IndexEntry]:
    pages: dict[str, str] = {}
    for file in files:
        if file.extension == ".js":
            yield from _described(dict(data_in(file))[_setting(start, "current-crate")], pages)
            continue
        for entry in links_of(file):
            pages[entry.title] = entry.url.partition("#")[0]
            yield entry


def _described(crate: dict[str, Any], pages: dict[str, str]) -> Iterator[IndexEntry]:
    """In columns: `n` names, `d` descriptions, `q` modules where they change, `i` places in `p`."""
    changes = crate["q"]
    modules = dict(changes if changes and isinstance(changes[0], list) else enumerate(changes))
    module = ""
    for number, (name, said, owner) in enumerate(zip(*map(crate.get, "ndi"), strict=True)):
        module = modules.get(number) or module
        item = crate["p"][owner - 1][1] if owner else name
        page = pages.get(f"{module}::{item}".partition("::")[2])
        if page and said:  # what has no description only implements a trait
            url = f"{page}#method.{name}" if owner else page
            yield IndexEntry(
                url, "", re.sub("<[^<>]*>", "", said), f"{item}::{name}" if owner else name
            )


KIND = IndexKind(say("rustdoc index"), _gather, _entries, _root)
