"""DOIs of every registration agency."""

from parkour_mcp.sources.doi.source import Doi

__all__ = ["Doi"]
