"""Text that is returned as it is."""

from parkour_mcp.convert.html.encoding import decode
from parkour_mcp.convert.payload import Payload
from parkour_mcp.document import Document, Format


def convert(payload: Payload, format: Format) -> Document:
    return Document(decode(payload.body, payload.charset), format=format)
