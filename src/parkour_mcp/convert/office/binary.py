"""Microsoft's compound files, which are refused by name: the old formats, and encrypted files."""

from __future__ import annotations

import re
from typing import NoReturn

from parkour_mcp.document import Format, Payload
from parkour_mcp.envelope import say
from parkour_mcp.errors import Unreadable

_ENTRY = 128  # the file's directory has an entry this long for each stream
_ENCRYPTED = "EncryptedPackage"
_KINDS = {
    _ENCRYPTED: say("an Office file that is encrypted with a password"),
    "WordDocument": say("an old binary Word file (.doc)"),
    "Workbook": say("an old binary Excel file (.xls)"),
    "Book": say("an old binary Excel file (.xls)"),
    "PowerPoint Document": say("an old binary PowerPoint file (.ppt)"),
    "__properties_version1.0": say("an Outlook message (.msg)"),
}
_STREAMS = re.compile(b"|".join(re.escape(f"{name}\0".encode("utf-16-le")) for name in _KINDS))
_BY_EXTENSION = {".doc": "WordDocument", ".xls": "Workbook", ".ppt": "PowerPoint Document"}
_UNKNOWN = say("an old binary Office file (.doc, .xls or .ppt), or an encrypted one,")


def convert(payload: Payload, format: Format) -> NoReturn:
    found = (each for each in _STREAMS.finditer(payload.body) if each.start() % _ENTRY == 0)
    streams = [each[0].decode("utf-16-le").rstrip("\0") for each in found]
    named = _BY_EXTENSION.get(payload.extension, "")
    # An embedded object brings the streams of its own kind.
    stream = streams[0] if streams and named not in streams else named
    if stream == _ENCRYPTED:
        hint = say("look for a copy without a password")
    else:
        hint = say("look for a PDF, DOCX, XLSX or PPTX version; LibreOffice can save one")
    raise Unreadable(say("{} cannot be read", _KINDS.get(stream, _UNKNOWN)), hint)
