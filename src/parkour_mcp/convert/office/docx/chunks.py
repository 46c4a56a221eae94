"""Files of other formats that Word shows as part of the document."""

from __future__ import annotations

import email
import email.policy
from dataclasses import replace

from parkour_mcp.convert import formats
from parkour_mcp.document import Document, Payload
from parkour_mcp.errors import Unreadable

_PAGES = (".html", ".htm", ".xhtml")
_MAILED_PAGES = (".mht", ".mhtml")


def read_text_chunk(content: bytes, path: str) -> Document | None:
    name, content_type = path.lower(), "text/html"
    if name.endswith(_MAILED_PAGES):
        message = email.message_from_bytes(content, policy=email.policy.default)
        page = next((p for p in message.walk() if p.get_content_type() == "text/html"), None)
        decoded = page.get_payload(decode=True) if page else None
        if page is None or not isinstance(decoded, bytes):
            return None
        content, content_type = decoded, str(page["content-type"])
    elif not name.endswith(_PAGES):
        content_type = ""
    payload = Payload(content, "", content_type, full_page=True)
    try:
        if formats.choose(payload).traits.signature:
            return None
        return replace(formats.convert(payload), locate=None)
    except Unreadable:
        return None
