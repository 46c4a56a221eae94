"""Choosing a converter: by Content-Type, then by sniffing, then by extension."""

from __future__ import annotations

import importlib
import re

from parkour_mcp.convert.payload import Payload
from parkour_mcp.document import Document, Format
from parkour_mcp.envelope import ident, say
from parkour_mcp.errors import Unreadable

# Each module has `convert(payload, format) -> Document`, and is imported on first use.
_CONVERTERS = {
    Format.HTML: "html.page",
    Format.MARKDOWN: "markdown",
    Format.TEXT: "text",
    Format.JSON: "text",
    Format.XML: "text",
    Format.YAML: "text",
}
_MEDIA_TYPES = {
    "text/html": Format.HTML,
    "application/xhtml+xml": Format.HTML,
    "text/markdown": Format.MARKDOWN,
    "text/x-markdown": Format.MARKDOWN,
}
_SUBTYPES = {"json": Format.JSON, "xml": Format.XML, "yaml": Format.YAML, "x-yaml": Format.YAML}
_EXTENSIONS = {
    ".html": Format.HTML,
    ".htm": Format.HTML,
    ".md": Format.MARKDOWN,
    ".markdown": Format.MARKDOWN,
    ".json": Format.JSON,
    ".xml": Format.XML,
    ".yaml": Format.YAML,
    ".yml": Format.YAML,
}
_HTML_START = re.compile(
    rb"(?:\s|<\?xml[^>]*>|<!--.*?-->)*<(?:!doctype html|html|head|body|title|meta|h1|div|p)[\s>]",
    re.IGNORECASE | re.DOTALL,
)


def convert(payload: Payload) -> Document:
    chosen = choose(payload)
    module = importlib.import_module(f"parkour_mcp.convert.{_CONVERTERS[chosen]}")
    document: Document = module.convert(payload, chosen)
    _ = document.sections, document.tokens  # computed here, off the server's event loop
    return document


def choose(payload: Payload) -> Format:
    media_type = payload.media_type
    start = payload.body[:2048]
    if start[:2] in (b"\xff\xfe", b"\xfe\xff"):
        start = start.decode("utf-16", "ignore").encode()
    if re.search(rb"[\x00-\x06]", start) and not (payload.charset or "").startswith("utf-16"):
        kind = ident(media_type, r"[a-z]{1,12}/[\w.+-]{1,70}") or say("unknown")
        cause = say("binary content (type {}, {} bytes) cannot be read", kind, len(payload.body))
        raise Unreadable(cause, say("look for an HTML, PDF or text version"))
    if declared := _MEDIA_TYPES.get(media_type) or _SUBTYPES.get(re.split("[/+]", media_type)[-1]):
        return declared
    by_extension = _EXTENSIONS.get(payload.extension, Format.TEXT)
    if by_extension is not Format.MARKDOWN and _HTML_START.match(
        start.removeprefix(b"\xef\xbb\xbf")
    ):
        return Format.HTML
    return by_extension
