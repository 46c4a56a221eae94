"""Word documents: mammoth writes HTML, which is then read like any other."""

from __future__ import annotations

import html
import io
import re
import zipfile
import zlib
from dataclasses import replace

import mammoth

from parkour_mcp.convert.docx.margins import with_margins
from parkour_mcp.convert.html.page import fragment
from parkour_mcp.document import Document, Format, Payload
from parkour_mcp.envelope import Front, say
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.errors import TooLarge, Unreadable

MAX_MEMBERS = 10_000
MAX_XML_MIB = 20
_ELSEWHERE = say("look for a PDF or HTML version")
_TITLE_ID = "document-title"
_STYLES = f"""
p[style-name='Title'] => h1[id='{_TITLE_ID}']:fresh
p[style-name='Quote'] => blockquote > p:fresh
p[style-name='Intense Quote'] => blockquote > p:fresh
p[style-name='List Bullet'] => ul > li:fresh
p[style-name='List Number'] => ol > li:fresh
p[style-name='Code'] => pre:separator('\\n')
p[style-name='Source Code'] => pre:separator('\\n')
p[style-name='HTML Preformatted'] => pre:separator('\\n')
r[style-name='Verbatim Char'] => code
"""
_MATHS = re.compile(rb"<m:oMath[ >]")


def convert(payload: Payload, format: Format = Format.DOCX) -> Document:
    parts = _xml_parts(payload.body)
    try:
        written = mammoth.convert_to_html(
            _archive(parts),
            style_map=_STYLES,
            include_embedded_style_map=False,
            external_file_access=False,
            convert_image=mammoth.images.img_element(lambda _: {}),  # leaves the description
        )
    except RecursionError:
        raise
    except Exception:  # mammoth has no error type of its own
        raise _damaged(payload.body) from None
    document = fragment(written.value, payload.url)
    headings = [h._replace(level=0) if h.anchor == _TITLE_ID else h for h in document.headings]
    title = next((h.title for h in headings if h.level == 0), "") or _stated_title(parts)
    equations = sum(len(_MATHS.findall(part)) for part in parts.values())
    lost = say("its equations ({}) cannot be read and are missing from the text", equations)
    front = Front(warning=lost if equations else None)
    body = replace(document, title=title, format=Format.DOCX, headings=headings, front=front)
    return with_margins(body, parts)


def _damaged(content: bytes) -> Unreadable:
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        cause = say("the DOCX is encrypted, or is an old .doc file ({} bytes)", len(content))
    else:
        cause = say("the DOCX is damaged or cut short ({} bytes)", len(content))
    return Unreadable(cause, _ELSEWHERE)


def _xml_parts(content: bytes) -> dict[str, bytes]:
    """Pictures stay packed, and no part is unpacked past the size that it declares."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = archive.infolist()
            wanted = [each for each in members if each.filename.endswith((".xml", ".rels"))]
            if len(members) > MAX_MEMBERS:
                raise TooLarge(say("the DOCX holds over {} files", MAX_MEMBERS), _ELSEWHERE)
            if sum(each.file_size for each in wanted) > MAX_XML_MIB << 20:
                cause = say("the DOCX unpacks to more than the limit of {} MiB", MAX_XML_MIB)
                raise TooLarge(cause, _ELSEWHERE)
            return {each.filename: _unpacked(archive, each) for each in wanted}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError):
        raise _damaged(content) from None


def _unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile  # Word writes no other, and zipfile does not bound them
    with archive.open(member) as stream:
        part = stream.read(member.file_size)
    if b"<!ENTITY" in part.replace(b"\0", b""):
        raise Unreadable(say("the DOCX declares XML entities, which are refused"), _ELSEWHERE)
    return part


def _archive(parts: dict[str, bytes]) -> io.BytesIO:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return packed


def _stated_title(parts: dict[str, bytes]) -> str:
    found = re.search(rb"<dc:title>([^<]*)", parts.get("docProps/core.xml", b""))
    return one_line(html.unescape(found[1].decode("utf-8", "replace")), 300) if found else ""
