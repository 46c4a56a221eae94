"""A wiki's article HTML as a Document, and its references. Run these through `Workers.run`."""

from __future__ import annotations

from collections.abc import Sequence

from parkour_mcp.sources.mediawiki.markup.results import Article, References


def article(html: str, url: str, full_page: bool) -> Article:
    # Only the worker loads the parser.
    from parkour_mcp.sources.mediawiki.markup import wikitree

    return wikitree.article(html, url, full_page)


def references(html: str, url: str, labels: Sequence[str], keys: Sequence[str]) -> References:
    from parkour_mcp.sources.mediawiki.markup import wikitree

    return wikitree.references(html, url, labels, keys)
