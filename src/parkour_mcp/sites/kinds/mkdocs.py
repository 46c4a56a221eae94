"""MkDocs: `search/search_index.json` has the text of every section."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator, Sequence
from urllib.parse import urljoin

from parkour_mcp.document import Payload
from parkour_mcp.envelope import say
from parkour_mcp.sites.kind import IndexEntry, IndexKind, Start, Survey
from parkour_mcp.sites.scripts import data_in


def _root(start: Start) -> str | None:
    root = start.folder_with(r"search/main\.js|assets/javascripts/bundle\.")
    if not root and "mkdocs" in start.source.lower():
        root = start.stated(r"""(?:\bbase_url\s*=|"base":)\s*["']([./]*)["']""")
    return root and root.removesuffix("/") + "/"


async def _gather(survey: Survey) -> list[Payload]:
    return await survey.first("search/search_index.json", html=False)


def _entries(files: Sequence[Payload], _: Start) -> Iterator[IndexEntry]:
    root, sections = urljoin(files[0].url, ".."), data_in(files[0])["docs"]
    # The standard plugin gives a page's whole text, and then each section's again.
    divided = {each["location"].partition("#")[0] for each in sections if "#" in each["location"]}
    for section in sections:
        location, text = section["location"], _plain(section.get("text", ""))
        url, title = root + location.lstrip("/"), _plain(section.get("title", ""))
        yield (
            IndexEntry(url, title, words=text)
            if location in divided
            else IndexEntry(url, title, text)
        )


def _plain(text: str) -> str:
    """The Material theme keeps some markup."""
    return html.unescape(re.sub(r"</?[a-z]+>", " ", text)).strip()


KIND = IndexKind(say("MkDocs search index"), _gather, _entries, _root)
