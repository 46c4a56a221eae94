"""HTML from an API as Markdown. Run these through `Workers.run`, many fragments at a time."""

from collections.abc import Sequence


def to_markdown(fragments: Sequence[str], base_url: str) -> list[str]:
    from parkour_mcp.convert.html.page import fragment  # only the worker loads the parser

    return [fragment(html, base_url).text for html in fragments]
