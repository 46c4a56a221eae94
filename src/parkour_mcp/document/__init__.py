"""The one form that every source and format takes, and the ways of finding things in it."""

from parkour_mcp.document.builder import Builder
from parkour_mcp.document.definitions import Definition
from parkour_mcp.document.formats import Format
from parkour_mcp.document.markup import code_block, table
from parkour_mcp.document.model import Document
from parkour_mcp.document.payload import Payload
from parkour_mcp.document.regions import Region, Regions, Role, Span
from parkour_mcp.document.sections import Heading, Section

__all__ = [
    "Builder",
    "Definition",
    "Document",
    "Format",
    "Heading",
    "Payload",
    "Region",
    "Regions",
    "Role",
    "Section",
    "Span",
    "code_block",
    "table",
]
