"""A sitemap gives addresses alone, so pages are chosen by the words in those."""

from __future__ import annotations

import asyncio
import html
import re
import zlib
from collections.abc import Iterator, Sequence

from parkour_mcp.document import Payload
from parkour_mcp.envelope import say
from parkour_mcp.sites.addresses import page_key
from parkour_mcp.sites.kind import IndexEntry, IndexKind, Start, Survey

_MOST_PARTS = 2
_MANY_LINKS = 50
_MOST_UNPACKED = 50 << 20  # the protocol's own limit
_LOCATION = re.compile(rb"<loc>\s*+(?:<!\[CDATA\[)?([^<\]\s]++)")
_OF_PAGES = re.compile(r"doc|page|manual|guide")


async def _gather(survey: Survey) -> list[Payload]:
    offered = [each.url for each in survey.start.pointers if each.rel == "sitemap"]
    found = await survey.first(*offered[:1], "sitemap.xml", "/sitemap.xml", html=False)
    if not found and not await _front_page_has_many_links(survey):
        found = await survey.first("sitemap.xml.gz", "/sitemap_index.xml", html=False)
    parts = await asyncio.to_thread(_parts, found[0], survey.root) if found else []
    return await survey.every(*parts) if parts else found


async def _front_page_has_many_links(survey: Survey) -> bool:
    """Then two more pages are a better use of two requests than unlikely guesses are."""
    pointers = [each for page in await survey.front_page() for each in await survey.pointers(page)]
    return len({page_key(each.url) for each in pointers}) > _MANY_LINKS


def _parts(file: Payload, root: str) -> list[str]:
    """The sitemaps that an index of them names: those nearest to our part of the site."""
    xml = _unpacked(file)
    if b"<sitemapindex" not in xml[:2000]:
        return []
    ours = _words(root)

    def nearness(url: str) -> tuple[int, bool]:
        return len(ours & _words(url)), bool(_OF_PAGES.search(url.split("/", 3)[-1]))

    return sorted(_locations(xml), key=nearness, reverse=True)[:_MOST_PARTS]


def _words(url: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", url))


def _entries(files: Sequence[Payload], _: Start) -> Iterator[IndexEntry]:
    for file in files:
        yield from map(IndexEntry, _locations(_unpacked(file)))


def _unpacked(file: Payload) -> bytes:
    if not file.body.startswith(b"\x1f\x8b"):
        return file.body
    try:
        return zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(file.body, _MOST_UNPACKED)
    except zlib.error:
        return b""


def _locations(xml: bytes) -> Iterator[str]:
    return (html.unescape(each[1].decode("utf-8", "replace")) for each in _LOCATION.finditer(xml))


KIND = IndexKind(say("sitemap"), _gather, _entries)
