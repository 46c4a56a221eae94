"""What a packed file may hold, and the refusals."""

from __future__ import annotations

from dataclasses import dataclass

from parkour_mcp.document import Format
from parkour_mcp.envelope import Safe, say
from parkour_mcp.errors import TooLarge, Unreadable

MIB = 1 << 20
MAX_MEMBERS = 20_000
MAX_DEPTH = 3
MAX_MEMBER = 50 * MIB
"""Of a file that is taken out whole: as much as may be downloaded."""
MAX_DOCUMENT = 200 * MIB
"""Of all that is read from an Office file or an EPUB."""
MAX_TEXT = 100 * MIB
"""Of what such a file makes by repeating: shared strings, merged cells, a link's address."""
MAX_TAR = 500 * MIB
"""A tar has no index, so listing it unpacks all of it."""

ELSEWHERE = say("look for the same content in another format")
UNPACK_IT = say("unpack it with another program")


@dataclass
class UnpackBudget:
    """Of one document, with those embedded in it. What is read twice counts twice."""

    unpacked: int = 0
    written: int = 0

    def unpack(self, size: int) -> None:
        self.unpacked += size
        if self.unpacked > MAX_DOCUMENT:
            raise too_large(say("the file"), MAX_DOCUMENT)

    def write(self, size: int) -> None:
        self.written += size
        if self.written > MAX_TEXT:
            raise too_large(say("the file's text"), MAX_TEXT)


class Damaged(Unreadable):
    pass


def damaged(format: Format) -> Damaged:
    return Damaged(say("the {} file is damaged or cut short", format), ELSEWHERE)


def too_large(what: Safe, limit: int) -> TooLarge:
    cause = say("{} unpacks to more than the limit of {} MiB", what, limit // MIB)
    return TooLarge(cause, say("look for a smaller file, or unpack it with another program"))


def check_members(count: int, format: Format) -> None:
    if count > MAX_MEMBERS:
        cause = say("the {} file holds more than the limit of {} members", format, MAX_MEMBERS)
        raise TooLarge(cause, UNPACK_IT)


def check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        cause = say("files are packed in each other beyond the limit of {} levels", MAX_DEPTH)
        raise TooLarge(cause, UNPACK_IT)
