"""PubMed records and PMC full texts, from NCBI's E-utilities and from Europe PMC."""

from parkour_mcp.sources.pubmed.source import PubMed

__all__ = ["PubMed"]
