"""mdBook: its `searchindex.js` stores the text of every section."""

from __future__ import annotations

import html
from collections.abc import Iterator, Sequence

from parkour_mcp.document import Payload
from parkour_mcp.envelope import say
from parkour_mcp.sites.addresses import folder_of
from parkour_mcp.sites.kind import IndexEntry, IndexKind, Start, Survey
from parkour_mcp.sites.markup import links_of
from parkour_mcp.sites.scripts import data_in


def _root(start: Start) -> str | None:
    return start.stated(r"""\bpath_to_root\s*=\s*["']([./]*)["']""")


async def _gather(survey: Survey) -> list[Payload]:
    """Newer books put a hash in the file's name. One without a search has only its contents."""
    hashed = survey.start.stated(r"""path_to_searchindex_js\s*=\s*["']([^"']+)["']""")
    index = await survey.first(hashed or "searchindex.js", html=False)
    return index or await survey.every("toc.html")


def _entries(files: Sequence[Payload], _: Start) -> Iterator[IndexEntry]:
    if files[0].extension != ".js":
        yield from links_of(files[0])
        return
    index, root = data_in(files[0]), folder_of(files[0].url)
    sections = index["index"]["documentStore"]["docs"]
    for number, path in enumerate(index["doc_urls"]):
        section = sections[str(number)]
        title, text = html.unescape(section["title"]), html.unescape(section["body"])
        yield IndexEntry(root + path, title, text, words=section.get("breadcrumbs", ""))


KIND = IndexKind(say("mdBook search index"), _gather, _entries, _root)
