"""A site's pages as a list, in which the folders of a large site are folded."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple
from urllib.parse import urlsplit

from parkour_mcp.envelope.fence import one_line
from parkour_mcp.selections.windows import WINDOW
from parkour_mcp.sites.addresses import is_within
from parkour_mcp.sites.discovery import Site
from parkour_mcp.sites.index import ListedPage


class Folder(NamedTuple):
    url: str
    pages: int


def rows(site: Site, under: str, depth: int | None) -> list[ListedPage | Folder]:
    """In the index's own order. `depth` counts folders below the one that the pages share."""
    pages = [page for page in site.index.pages if is_within(page.url, under)]
    if depth is None and len(pages) <= WINDOW:
        return list(pages)
    top = urlsplit(site.bound).path
    paths = [urlsplit(page.url).path[len(top) :].split("/")[:-1] for page in pages]
    level = _shared_depth(paths) + (depth or 1)
    folders = ["/".join(path[:level]) if len(path) >= level else "" for path in paths]
    sizes = Counter(filter(None, folders))
    listed = (
        Folder(f"{site.bound}{folder}/", sizes[folder]) if sizes[folder] > 1 else page
        for page, folder in zip(pages, folders, strict=True)
    )
    return list(dict.fromkeys(listed))


def line(row: ListedPage | Folder) -> str:
    if isinstance(row, Folder):
        return f"- {one_line(row.url)} [+{row.pages}]"
    return page_line(row.title, row.url)


def page_line(title: str, url: str) -> str:
    return f"- [{one_line(title)}]({one_line(url)})" if title else f"- {one_line(url)}"


def _shared_depth(paths: Sequence[Sequence[str]]) -> int:
    """Pages at the top are left aside: all of Javadoc's others may lie in `org/example/`."""
    levels = zip(*filter(None, paths), strict=False)
    return len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
