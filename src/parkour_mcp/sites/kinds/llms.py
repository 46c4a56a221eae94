"""`llms.txt` lists pages with a note on each, and `llms-full.txt` has their text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from urllib.parse import urljoin

from parkour_mcp.convert.markdown.blocks import BlockKind, MarkdownBlock, blocks
from parkour_mcp.convert.markdown.inline import plain
from parkour_mcp.document import Payload
from parkour_mcp.document.words import LINK_TARGET
from parkour_mcp.envelope import say
from parkour_mcp.net.urls import resolve
from parkour_mcp.sites.addresses import folders_between
from parkour_mcp.sites.kind import IndexEntry, IndexKind, Start, Survey
from parkour_mcp.sites.markup import links_of

_LIST, _FULL = "llms.txt", "llms-full.txt"
_STATED_ADDRESS = re.compile(
    r"""^(?:url|source|source_url):[ \t]*["'<]?((?:https?:/)?/[^\s"'>]*)["'>]?[ \t]*$""",
    re.IGNORECASE | re.MULTILINE,
)
_ADDRESS_IN_TITLE = re.compile(r"\(((?:https?:/)?/[^\s()]*)\)$")
_NEAR_THE_TITLE = 300


async def _gather(survey: Survey) -> list[Payload]:
    """A product in a folder of a large site may have a list of its own."""
    offered = [each.url for each in survey.start.pointers if each.url.endswith(f"/{_LIST}")]
    below_top = folders_between(survey.start.url, urljoin(survey.root, "/"))[1:2]
    folders = ["./", *below_top, "/"]
    places = [*offered[:1], *(folder + _LIST for folder in folders)]
    listed = await survey.first(*places, html=False)
    full = urljoin(listed[0].url, _FULL) if listed else _FULL
    return listed + await survey.first(full, html=False)


def _entries(files: Sequence[Payload], _: Start) -> Iterator[IndexEntry]:
    listed = [entry for file in files if file.name != _FULL for entry in links_of(file)]
    yield from listed
    by_title: dict[str, list[str]] = {}
    for entry in reversed(listed):
        by_title.setdefault(entry.title.casefold(), []).append(entry.url)
    for file in files:
        if file.name == _FULL:
            yield from _full_text(file, by_title)


def _full_text(file: Payload, by_title: dict[str, list[str]]) -> Iterator[IndexEntry]:
    """A page states its address above or below its title, or has the title that the list gives it.

    Text that cannot be placed so is found in the file itself.
    """
    url, above, states_addresses = file.url, None, False
    for heading, text in _sections(file.text()):
        title = plain(heading.title)
        stated = list(_STATED_ADDRESS.finditer(text))
        below = stated.pop(0) if stated and not text[: stated[0].start()].strip() else None
        address = _ADDRESS_IN_TITLE.search(heading.title) or below or above
        if address:
            url, states_addresses = resolve(file.url, address[1]) or file.url, True
        elif heading.level == 1 and not states_addresses:
            url = (by_title.get(title.casefold()) or [file.url]).pop()
        above = stated[-1] if stated and len(text) - stated[-1].end() < _NEAR_THE_TITLE else None
        yield IndexEntry(url, title, LINK_TARGET.sub("]", text))


def _sections(text: str) -> Iterator[tuple[MarkdownBlock, str]]:
    """The rule that closes front matter makes no heading of the line above it."""
    heading, lines = MarkdownBlock(BlockKind.HEADING, range(0)), text.split("\n")
    for block in blocks(text):
        if block.kind is BlockKind.HEADING and lines[block.lines.start].startswith("#"):
            yield heading, "\n".join(lines[heading.lines.stop : block.lines.start])
            heading = block
    yield heading, "\n".join(lines[heading.lines.stop :])


KIND = IndexKind(say("llms.txt"), _gather, _entries)
