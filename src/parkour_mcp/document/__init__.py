"""The one form that every source and format takes, and the ways of finding things in it."""

from parkour_mcp.document.builder import Builder, code_block, table
from parkour_mcp.document.model import Document, Format, Heading, Section, Span

__all__ = ["Builder", "Document", "Format", "Heading", "Section", "Span", "code_block", "table"]
