"""What a converter is given."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from parkour_mcp.decoding import decode


@dataclass(frozen=True)
class Payload:
    body: bytes
    url: str
    """Relative links resolve against it, and its last segment is the file name."""
    content_type: str = ""
    full_page: bool = False
    """Keep navigation and other boilerplate, and the position of every id."""
    as_source: bool = False
    """Show any text as source code, with its true line numbers, whatever its format."""

    @property
    def media_type(self) -> str:
        return self.content_type.partition(";")[0].partition(",")[0].strip().lower()

    @property
    def web_base(self) -> str:
        """What relative links are made absolute against. Those of a local file stay relative."""
        return "" if self.url.startswith("file:") else self.url

    def text(self) -> str:
        return decode(self.body, self.content_type)

    @property
    def is_svg(self) -> bool:
        return self.media_type == "image/svg+xml" or self.extension == ".svg"

    @property
    def name(self) -> str:
        return PurePosixPath(unquote(urlsplit(self.url).path)).name

    @property
    def extension(self) -> str:
        return PurePosixPath(self.name).suffix.lower()
