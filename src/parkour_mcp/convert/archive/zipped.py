"""A zip in memory, of which no more than a set amount is ever unpacked."""

from __future__ import annotations

import io
import zipfile
import zlib
from collections.abc import Iterable, Iterator

from parkour_mcp.convert.archive import limits
from parkour_mcp.convert.archive.limits import UnpackBudget
from parkour_mcp.document import Format
from parkour_mcp.envelope import say
from parkour_mcp.errors import Unreadable

_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError)
_DIRECTORY_ENTRY = b"PK\x01\x02"
_ENCRYPTED = 1
_CHUNK = limits.MIB  # expat reads an unfinished tag again with each chunk


class Zip:
    def __init__(self, body: bytes, format: Format, budget: UnpackBudget | None = None) -> None:
        self.format = format
        self.budget = budget or UnpackBudget()
        limits.check_members(body.count(_DIRECTORY_ENTRY), format)  # before they become objects
        try:
            self._archive = _opened(body)
        except _FAULTS:
            raise limits.damaged(format) from None
        paths = ((each.filename.replace("\\", "/"), each) for each in self._archive.infolist())
        self.members = {path: each for path, each in paths if path and not path.endswith("/")}
        self._by_lower_case = {path.lower(): path for path in self.members}

    def find(self, path: str) -> str | None:
        """A member's own spelling of its path: documents refer to theirs in any letter case."""
        return path if path in self.members else self._by_lower_case.get(path.lower())

    def check_size(self, paths: Iterable[str]) -> None:
        """Refuses at once what would pass the limit only after much work."""
        UnpackBudget().unpack(
            sum(self.members[path].file_size for path in paths if path in self.members)
        )

    def is_encrypted(self, path: str) -> bool:
        return bool(self.members[path].flag_bits & _ENCRYPTED)

    def read(self, path: str) -> bytes:
        if path in self.members and self.members[path].file_size > limits.MAX_MEMBER:
            raise limits.too_large(say("a member"), limits.MAX_MEMBER)
        return b"".join(self.chunks(path))

    def chunks(self, path: str) -> Iterator[bytes]:
        """zipfile gives no more than the size that the member declares."""
        if path not in self.members:
            raise limits.damaged(self.format)
        member = self.members[path]
        if self.is_encrypted(path):
            cause = say("the {} file is encrypted with a password", self.format)
            raise Unreadable(cause, say("look for a copy without a password"))
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # zipfile unpacks the other methods without any bound.
            cause = say("a member is packed by zip method {}, not by deflate", member.compress_type)
            raise Unreadable(cause, limits.UNPACK_IT)
        self.budget.unpack(member.file_size)
        try:
            with self._archive.open(member) as stream:
                while chunk := stream.read(_CHUNK):
                    yield chunk
        except _FAULTS:
            raise limits.damaged(self.format) from None


def _opened(body: bytes) -> zipfile.ZipFile:
    """macOS writes names in UTF-8 without saying so."""
    try:
        return zipfile.ZipFile(io.BytesIO(body), metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return zipfile.ZipFile(io.BytesIO(body))
