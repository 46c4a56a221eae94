"""Bytes become a Document, one module for each format. Conversion runs in a worker process."""

from parkour_mcp.convert.payload import Payload

__all__ = ["Payload"]
