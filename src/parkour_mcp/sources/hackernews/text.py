"""Hacker News's HTML as Markdown."""

import re
from collections.abc import Sequence

from parkour_mcp.convert.workers import Workers
from parkour_mcp.sources.common.markup import to_markdown
from parkour_mcp.sources.hackernews.api import SITE

_SHORTENED_LINK = re.compile(r'<a href="([^"<>]*)"[^<>]*>[^<>]*\.\.\.</a>')


async def markdown(workers: Workers, texts: Sequence[str]) -> list[str]:
    if not any(texts):
        return list(texts)
    whole_links = [_SHORTENED_LINK.sub(r'<a href="\1">\1</a>', text) for text in texts]
    return await workers.run(to_markdown, whole_links, SITE + "/")
