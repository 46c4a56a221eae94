"""gzip, bzip2 and xz hold one stream of bytes, which may be a tar. It is read within bounds."""

from __future__ import annotations

import bz2
import gzip
import io
import lzma
import tarfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from parkour_mcp.convert.archive import limits
from parkour_mcp.document import Format
from parkour_mcp.envelope import say
from parkour_mcp.errors import Unreadable

_OPENERS: dict[bytes, Callable[[io.BytesIO], io.BufferedIOBase]] = {
    b"\x1f": lambda packed: gzip.GzipFile(fileobj=packed),
    b"B": bz2.BZ2File,
    b"\xfd": lzma.LZMAFile,
}
_FAULTS = (OSError, EOFError, zlib.error, lzma.LZMAError, tarfile.TarError, ValueError, IndexError)
_LONGEST_READ = 1 << 16


@contextmanager
def _opened(body: bytes) -> Iterator[io.BufferedIOBase]:
    is_packed = Format.by_signature(body) is Format.COMPRESSED
    try:
        yield _OPENERS[body[:1]](io.BytesIO(body)) if is_packed else io.BytesIO(body)
    except _FAULTS:
        raise limits.damaged(Format.COMPRESSED if is_packed else Format.TAR) from None


def holds_a_tar(body: bytes) -> bool:
    with _opened(body) as stream:
        return Format.by_signature(stream.read(tarfile.BLOCKSIZE)) is Format.TAR


def decompressed(body: bytes) -> bytes:
    with _opened(body) as stream:
        content = stream.read(limits.MAX_MEMBER + 1)
    if len(content) > limits.MAX_MEMBER:
        raise limits.too_large(say("the compressed file"), limits.MAX_MEMBER)
    return content


def tar_members(body: bytes) -> dict[str, tarfile.TarInfo]:
    with _opened(body) as stream, tarfile.TarFile(fileobj=_Bounded(stream)) as archive:
        return _members(archive)


def tar_member(body: bytes, path: str) -> bytes:
    """A link gives the member that it leads to."""
    with _opened(body) as stream, tarfile.TarFile(fileobj=_Bounded(stream)) as archive:
        try:
            member = archive.extractfile(_members(archive)[path])
        except (KeyError, RecursionError):
            member = None
        if member is None:
            raise Unreadable(say("the member is a link that leads to no file"), say("read another"))
        content = io.BytesIO()
        while chunk := member.read(_LONGEST_READ):
            content.write(chunk)
            if content.tell() > limits.MAX_MEMBER:
                raise limits.too_large(say("the member"), limits.MAX_MEMBER)
        return content.getvalue()


def _members(archive: tarfile.TarFile) -> dict[str, tarfile.TarInfo]:
    members = {}
    for count, member in enumerate(archive, 1):
        limits.check_members(count, Format.TAR)
        member.pax_headers = {}  # each has its own copy of all the global ones
        if member.isfile() or member.issym() or member.islnk():
            members[member.name.removeprefix("./")] = member
    return members


class _Bounded(io.BufferedIOBase):
    """A header that claims a huge member is refused before anything is unpacked to skip it."""

    def __init__(self, stream: io.BufferedIOBase) -> None:
        self._stream = stream

    def read(self, size: int | None = -1) -> bytes:
        if size is None or not 0 <= size <= _LONGEST_READ:
            raise tarfile.ReadError  # a name or a header of that length
        self._check(self.tell() + size)
        return self._stream.read(size)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._check(offset)
        return self._stream.seek(offset, whence)

    def tell(self) -> int:
        return self._stream.tell()

    def _check(self, offset: int) -> None:
        if offset > limits.MAX_TAR:
            raise limits.too_large(say("the tar file"), limits.MAX_TAR)
