"""Turning bytes into text, as a browser does, for pages, files and settings alike."""

from __future__ import annotations

# Where a few undeclared bytes fit several encodings, w3lib goes by an address's country. With
# none, it reads `£5` as `Ł5`.
_LEANS_TO_WINDOWS_1252 = "https://example.uk/"


def decode(data: bytes, content_type: str = "") -> str:
    """The text, with every kind of line end as a line feed."""
    from w3lib.encoding import html_to_unicode

    _, text = html_to_unicode(content_type, data, url=_LEANS_TO_WINDOWS_1252)
    if "\r" in text:  # Windows programs that convert line ends twice write \r\r\n
        text = text.replace("\r\r\n", "\n") if "\r\r\r" not in text else text
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text


def is_utf8(data: bytes, content_type: str = "") -> bool:
    """Whether `decode` would read it so, for what is too large to decode at once."""
    from w3lib.encoding import html_encoding

    return html_encoding(content_type, data, url=_LEANS_TO_WINDOWS_1252) == "utf-8"
