"""JSON, XML, YAML and CSV are returned as they are.

They are scanned for positions and never loaded, so no entity or alias expands, no number is
rounded, and a file that is cut short or not quite valid can still be read.
"""

from __future__ import annotations

from parkour_mcp.convert.data import json_text, xml_text, yaml_text
from parkour_mcp.convert.data.nesting import outline
from parkour_mcp.document import Document, Format, Heading, Payload
from parkour_mcp.envelope import Front, say
from parkour_mcp.envelope.fence import one_line

_SCANNERS = {Format.JSON: json_text, Format.XML: xml_text, Format.YAML: yaml_text}


def convert(payload: Payload, format: Format) -> Document:
    return from_data(payload.text(), format)


def from_data(text: str, format: Format) -> Document:
    if format is Format.CSV:
        # As the one heading, the column names label every search hit.
        columns = one_line(text[:2000].lstrip().partition("\n")[0], 300)
        return Document(text, "", format, [Heading(columns, 1, 0, "rows")] if columns else [])
    scanner = _SCANNERS[format]
    headings, complete = outline(text, scanner.root(text), scanner.children)
    if format is Format.JSON:
        partial = say("the outline lists only the first entries; section takes any JSON Pointer")
    else:
        partial = say("the outline lists only the first entries; search finds the others")
    return Document(
        text,
        format=format,
        headings=headings,
        locate=json_text.locate if format is Format.JSON else None,
        front=Front(info=None if complete else partial),
    )
