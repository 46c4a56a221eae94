"""Every source, in the order in which they are offered a URL."""

from parkour_mcp.sources.base import Source

SOURCES: tuple[type[Source], ...] = (
    # scholarship
    # code
    # wikis and forums
    # search
)
