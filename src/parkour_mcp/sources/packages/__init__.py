"""Packages, their dependencies and advisories, and OpenSSF Scorecards, from deps.dev."""

from parkour_mcp.sources.packages.source import Packages

__all__ = ["Packages"]
