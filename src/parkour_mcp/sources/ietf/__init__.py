"""RFCs, Internet-Drafts and subseries, from the RFC Editor, the Datatracker and BibXML."""

from parkour_mcp.sources.ietf.source import Ietf

__all__ = ["Ietf"]
