"""A site's pages as a list, in which the folders of a large site are folded."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from urllib.parse import urlsplit

from parkour_mcp.envelope.fence import one_line
from parkour_mcp.selections.windows import WINDOW
from parkour_mcp.sites.addresses import is_within
from parkour_mcp.sites.index import ListedPage


def pages_under(pages: Sequence[ListedPage], folder: str) -> list[ListedPage]:
    return [page for page in pages if is_within(page.url, folder)]


def lines(pages: Sequence[ListedPage], bound: str, depth: int | None) -> list[str]:
    """In the index's own order. `depth` counts folders below the one that all the pages share."""
    if depth is None and len(pages) <= WINDOW:
        return [page_line(page.title, page.url) for page in pages]
    paths = [urlsplit(page.url).path.removeprefix(urlsplit(bound).path) for page in pages]
    shared = _shared_depth([path for path in paths if "/" in path])
    folders = [_folder(path, shared + (depth or 1)) for path in paths]
    sizes = Counter(folders)
    return list(
        dict.fromkeys(
            f'- under="{one_line(folder)}" [+{sizes[folder]}]'
            if folder and sizes[folder] > 1
            else page_line(page.title, page.url)
            for page, folder in zip(pages, folders, strict=True)
        )
    )


def page_line(title: str, url: str) -> str:
    return f"- [{one_line(title)}]({one_line(url)})" if title else f"- {one_line(url)}"


def _shared_depth(paths: list[str]) -> int:
    levels = zip(*(path.split("/")[:-1] for path in paths), strict=False)
    return len(list(takewhile(lambda names: len(set(names)) == 1, levels)))


def _folder(path: str, depth: int) -> str:
    """The folder at this depth that the page lies in, if it lies so deep."""
    names = path.split("/")
    return "".join(f"{name}/" for name in names[:depth]) if len(names) > depth else ""
