"""Noticing a body that is cut short, where httpx2 does not: Brotli, deflate, and status 206."""

from __future__ import annotations

import re
import zlib
from collections.abc import AsyncIterator
from contextlib import suppress

import httpx2

from parkour_mcp.envelope import say
from parkour_mcp.errors import BadReply

_RANGE = re.compile(r"bytes 0-(\d{1,18})/(\d{1,18})")


class Completeness:
    """Made before the body is read, and asked afterwards."""

    def __init__(self, reply: httpx2.Response) -> None:
        self._reply = reply
        self._encoding = reply.headers.get("content-encoding", "").strip().lower()
        self._compressed: list[bytes] = []
        if self._encoding in ("br", "deflate") and isinstance(reply.stream, httpx2.AsyncByteStream):
            reply.stream = _Recorded(reply.stream, self._compressed)

    def check(self) -> None:
        if self._is_a_part() or not self._decompresses_to_its_end():
            cause = say("the site sent only a part of the content")
            raise BadReply(cause, say("try again later, or use another source"))

    def _is_a_part(self) -> bool:
        if self._reply.status_code != httpx2.codes.PARTIAL_CONTENT:
            return False
        sent = _RANGE.fullmatch(self._reply.headers.get("content-range", "").strip())
        is_all = sent and int(sent[1]) + 1 == int(sent[2])
        return not is_all and "range" not in self._reply.request.headers

    def _decompresses_to_its_end(self) -> bool:
        """It is no bomb: it has been decompressed once already, within the size limit."""
        if not (data := b"".join(self._compressed)):
            return True
        if self._encoding == "br":
            import brotli

            with suppress(brotli.error):
                return brotli.decompress(data) is not None
            return False
        for window in (zlib.MAX_WBITS, -zlib.MAX_WBITS):  # some servers leave the header out
            with suppress(zlib.error):
                return zlib.decompress(data, window) is not None
        return False


class _Recorded(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream, chunks: list[bytes]) -> None:
        self._stream = stream
        self._chunks = chunks

    async def __aiter__(self) -> AsyncIterator[bytes]:
        async for chunk in self._stream:
            self._chunks.append(chunk)
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()
