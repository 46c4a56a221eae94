"""The one way from an address to a document, for any caller."""

from parkour_mcp.library.address import Address
from parkour_mcp.library.library import Library
from parkour_mcp.library.members import member_place
from parkour_mcp.library.need import Need
from parkour_mcp.library.opened import Opened

__all__ = ["Address", "Library", "Need", "Opened", "member_place"]
