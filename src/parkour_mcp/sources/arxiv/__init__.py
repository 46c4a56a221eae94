"""arXiv: its search, its papers' records and their full text."""

from parkour_mcp.sources.arxiv.source import Arxiv

__all__ = ["Arxiv"]
