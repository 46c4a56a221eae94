"""Source files: the text as it is, with its definitions as the outline."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from parkour_mcp.document import Document, Format, Payload


def convert(payload: Payload, format: Format) -> Document:
    # Imported late: the server reads `languages` at start, and only a worker needs the parsers.
    from parkour_mcp.convert.code.outline import outlined

    return outlined(payload)
