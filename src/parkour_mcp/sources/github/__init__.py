"""GitHub, from its REST API and its raw file host."""

from parkour_mcp.sources.github.source import GitHub

__all__ = ["GitHub"]
