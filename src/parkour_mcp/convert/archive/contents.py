"""An archive is a list of its members, and a compressed file is what it holds."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import groupby
from urllib.parse import quote, urlsplit

from parkour_mcp.convert import formats
from parkour_mcp.convert.archive import limits, streams
from parkour_mcp.convert.archive.zipped import Zip
from parkour_mcp.document import Document, Format, Heading, Payload
from parkour_mcp.document.regions import MEMBER
from parkour_mcp.envelope import Front, say
from parkour_mcp.envelope.fence import one_line

_PACKED_NAME = re.compile(r"\.(?:gz|gzip|bz2|xz)$|(?<=\.svg)z$", re.IGNORECASE)
_LONGEST_LINE = 400
_HOW_TO_READ = say("read a member by adding section=<its path>")


def convert(payload: Payload, format: Format) -> Document:
    if format is Format.ZIP:
        return _zip_listing(Zip(payload.body, format))
    if format is Format.COMPRESSED and Format.by_signature(payload.body) is not format:
        raise limits.damaged(format)
    if format is Format.TAR or streams.holds_a_tar(payload.body):
        return _tar_listing(payload.body)
    return _as_itself(_decompressed(payload))


def read_member(archive: Payload, format: Format, path: str) -> Document:
    """Its address is its path, so that its relative links become the paths of other members."""
    if format is Format.ZIP:
        content = Zip(archive.body, format).read(path)
    else:
        content = streams.tar_member(archive.body, path)
    document = _as_itself(Payload(content, quote(path.lstrip("/"), errors="replace")))
    return replace(document, needs_scripts=False) if document.needs_scripts else document


def _as_itself(payload: Payload) -> Document:
    """Pictures and the full page are made from these bytes, not from those that held them."""
    document = formats.convert(payload)
    return document if document.original else document.with_original(payload)


def _decompressed(payload: Payload) -> Payload:
    body, url, depth = payload.body, urlsplit(payload.url), 0
    while Format.by_signature(body) is Format.COMPRESSED and not streams.holds_a_tar(body):
        limits.check_depth(depth := depth + 1)
        body, url = streams.decompressed(body), url._replace(path=_PACKED_NAME.sub("", url.path))
    return replace(payload, body=body, url=url.geturl(), content_type="")


def _zip_listing(archive: Zip) -> Document:
    details = {
        path: f"{member.file_size:,} bytes{', encrypted' if archive.is_encrypted(path) else ''}"
        for path, member in archive.members.items()
    }
    front = Front()
    if any(map(archive.is_encrypted, details)):
        front += Front(warning=say("members that are encrypted with a password cannot be read"))
    if {"mimetype", "content.xml"} <= details.keys():
        front += Front(note=say("an OpenDocument file: its text is in content.xml, as XML"))
    return _listing(details, Format.ZIP, front)


def _tar_listing(body: bytes) -> Document:
    details = {
        path: f"{member.size:,} bytes" if member.isfile() else f"link to {member.linkname}"
        for path, member in streams.tar_members(body).items()
    }
    return _listing(details, Format.TAR, Front())


def _listing(details: Mapping[str, str], format: Format, front: Front) -> Document:
    """A section for each folder, and in it one for each member, whose anchor holds its path."""
    lines: list[str] = []
    headings: list[Heading] = []
    at = 0

    def add(line: str, heading: Heading) -> None:
        nonlocal at
        lines.append(line)
        headings.append(heading)
        at += len(line) + 1

    for folder, paths in groupby(sorted(details, key=posixpath.split), posixpath.dirname):
        if folder:
            name = one_line(f"{folder}/", _LONGEST_LINE)
            add(name, Heading(name, 1, at, entry=name))
        for path in paths:
            name = one_line(path, _LONGEST_LINE)
            entry = f"{name} ({one_line(details[path], _LONGEST_LINE)})"
            add(f"- {entry}", Heading(name, 2, at, MEMBER + path, entry, at + len(entry) + 2))
    summary = Front(total_members=len(details), hint=_HOW_TO_READ if details else None)
    return Document("\n".join(lines), "", format, headings, whole_front=summary + front)
