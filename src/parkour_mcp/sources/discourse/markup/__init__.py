"""Discourse posts as plain Markdown. Run `bodies` through `Workers.run`."""

from collections.abc import Sequence

from parkour_mcp.sources.discourse.markup.raw import from_raw


def bodies(posts: Sequence[tuple[str, str]], root: str) -> list[str]:
    """Each post is its `raw` Markdown, which may be empty, and its `cooked` HTML."""
    # Only the worker loads the parser.
    from parkour_mcp.sources.discourse.markup.cooked import from_cooked, uploads

    return [
        from_raw(raw, root, uploads(cooked, root) if "upload://" in raw else {})
        if raw.strip()
        else from_cooked(cooked, root)
        for raw, cooked in posts
    ]
