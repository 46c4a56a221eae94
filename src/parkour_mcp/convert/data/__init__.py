"""JSON, XML, YAML and CSV are returned as they are.

They are scanned for positions and never loaded, so no entity or alias expands, no number is
rounded, and a file that is cut short or not quite valid can still be read.
"""

from __future__ import annotations

import re

from parkour_mcp.convert.data import csv_text, json_text, openapi, xml_text, yaml_text
from parkour_mcp.convert.data.nesting import Scanner, outline
from parkour_mcp.document import Document, Format, Payload
from parkour_mcp.envelope import Front, Safe, say

_JSON = Scanner(json_text.root, json_text.children, json_text.scalar, json_text.locate)
_YAML = Scanner(yaml_text.root, yaml_text.children, yaml_text.scalar, yaml_text.locate)


def convert(payload: Payload, format: Format) -> Document:
    return from_data(payload.text(), format)


def from_data(text: str, format: Format) -> Document:
    if format is Format.CSV:
        return csv_text.tabulated(text)
    if format is Format.XML:
        headings, complete = outline(text, xml_text.root(text), xml_text.children)
        front = _partial(complete, say("search finds the others"))
        return Document(text, "", format, headings, front=front)
    is_json = format is Format.JSON or re.match(r'\s*\{\s*"', text)  # JSON is YAML too
    scanner = _JSON if is_json else _YAML
    if api := openapi.described(text, scanner):
        headings, schemas = api
        return Document(text, "", format, headings, locate=scanner.locate, referred_to=schemas)
    headings, complete = outline(text, scanner.root(text), scanner.children)
    front = _partial(complete, say("section takes any JSON Pointer"))
    return Document(text, "", format, headings, locate=scanner.locate, front=front)


def _partial(complete: bool, way: Safe) -> Front:
    return Front(
        info=None if complete else say("the outline lists only the first entries; {}", way)
    )
