"""Semantic Scholar's Graph API. It is off until the user accepts its licence."""

from parkour_mcp.sources.semantic_scholar.source import SemanticScholar

__all__ = ["SemanticScholar"]
